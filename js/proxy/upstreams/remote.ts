import {
  extractWWWAuthenticateParams,
  InsufficientScopeError,
  isJSONRPCRequest,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { waitAtMost } from "../../host/time.js";
import { httpFetch, UnusableProxy } from "../http.js";
import { MessageBuffer, type Received } from "../limits.js";
import { Credentials } from "../oauth/credentials.js";
import type { RemoteTarget } from "../settings/types.js";
import { type Backlog, type Channel, STREAM_ENDED, statusOf } from "./channel.js";
import { HttpSession } from "./http-session.js";
import { screen } from "./screen.js";

const END_SESSION_MS = 500;
/** Hosts kill a proxy that takes much longer to end. */
const LAST_REFRESH_MS = 3000;

async function screened(
  response: Response,
  init: RequestInit,
  backlog: Backlog,
  credentials: Credentials,
): Promise<Response> {
  const { status, headers, body } = response;
  const challenge = status === 403 && init.method === "POST" ? extractWWWAuthenticateParams(response) : {};
  if (challenge.error === "insufficient_scope") {
    // Only one of the SDK's two transports tells this from any other 403.
    await body?.cancel();
    throw new InsufficientScopeError({ requiredScope: challenge.scope });
  }
  if (!body) return response;
  const screening = /event-stream/i.test(headers.get("content-type") ?? "") ? eventByEvent(backlog) : asOneMessage();
  // Each chunk is a whole message by then, so none ends within a token.
  const redacting = new TransformStream<string, string>({
    transform: (message, output) => output.enqueue(credentials.redactTokens(message)),
  });
  const text = body.pipeThrough(new TextDecoderStream()).pipeThrough(screening).pipeThrough(redacting);
  return new Response(text.pipeThrough(new TextEncoderStream()), { status, headers: [...headers] });
}

function asOneMessage(): TransformStream<string, string> {
  const body = new MessageBuffer();
  return new TransformStream({
    transform: (text) => body.append(text),
    flush: (output) => output.enqueue(screen(body.take())),
  });
}

/** An event ends with an empty line, and its message may be spread over several `data:` lines. */
function eventByEvent(backlog: Backlog): TransformStream<string, string> {
  const event = new MessageBuffer();
  let last = "\n";
  return new TransformStream({
    transform(chunk, output) {
      const text = (last === "\r" ? chunk.replace(/^\n/, "") : chunk).replace(/\r\n?/g, "\n");
      let isLineStart = last === "\n" || last === "\r";
      last = chunk.at(-1) ?? last;
      for (const piece of text.split(/(?<=\n)/).filter(Boolean)) {
        if (isLineStart && piece === "\n") output.enqueue(screenEvent(event.take()));
        else event.append(piece);
        isLineStart = true;
      }
      return backlog();
    },
  });
}

function screenEvent({ text, isCut }: Received): string {
  const lines = text.split("\n").filter(Boolean);
  const isData = (line: string) => line.startsWith("data:");
  const data = lines
    .filter(isData)
    .map((line) => line.slice("data:".length))
    .join("\n");
  const screened = screen({ text: data, isCut });
  if (screened === data) return `${text}\n`;
  return `${[...lines.filter((line) => !isData(line)), `data:${screened.replaceAll("\n", " ")}`].join("\n")}\n\n`;
}

/** The SDK's transports follow no redirect to another origin, so the headers reach this server alone. */
export function openRemote(target: RemoteTarget, backlog: Backlog, probeWaitMs: number): Channel {
  const { transport: kind, url, headers } = target;
  const credentials = new Credentials(target);
  const send = credentials.authorize(httpFetch);
  const session = new HttpSession(url, async (address, init = {}) =>
    screened(await send(address, init), init, backlog, credentials),
  );
  const options = { requestInit: { headers }, fetch: session.fetch };
  const common = {
    explain: async (error: unknown) => explainHttp(error, credentials),
    retryAfterMs: () => session.retryAfterMs,
    credentials: () => [...credentials.sent, ...session.cookies],
  };
  const end = async (transport: Transport): Promise<void> => {
    await transport.close();
    await waitAtMost(LAST_REFRESH_MS, credentials.close());
  };
  if (kind === "sse") {
    const transport = new SSEClientTransport(url, options);
    return { ...common, transport, close: () => end(transport) };
  }
  const transport = endingEachRequest(new StreamableHTTPClientTransport(url, options), probeWaitMs);
  const close = () => waitAtMost(END_SESSION_MS, transport.terminateSession()).then(() => end(transport));
  return { ...common, transport, close };
}

/** The SDK would wait for ever on a request whose stream has ended. It ignores this error if an answer came first. */
function endingEachRequest(
  transport: StreamableHTTPClientTransport,
  probeWaitMs: number,
): StreamableHTTPClientTransport {
  const send = transport.send.bind(transport);
  transport.send = (message, options) => {
    if (!isJSONRPCRequest(message)) return send(message, options);
    const fail = () => transport.onmessage?.({ jsonrpc: "2.0", id: message.id, error: STREAM_ENDED });
    const sending = send(message, { ...options, onRequestStreamEnd: options?.onRequestStreamEnd ?? fail });
    if (message.method !== "server/discover" || transport.protocolVersion) return sending;
    // Older servers and their gateways fail the probe in any way, and only after an error does the SDK try `initialize`.
    setTimeout(fail, probeWaitMs).unref();
    return sending.catch(fail);
  };
  return transport;
}

/** Uses only the status and the error code, because the SDK's messages quote the URL, which may hold a key. */
function explainHttp(error: unknown, credentials: Credentials): string {
  const lack = causesOf(error).find((cause) => cause instanceof InsufficientScopeError);
  if (lack) return `its token lacks ${scopeIn(lack)} (HTTP 403)${credentials.scopeAdvice}`;
  const status = statusOf(error);
  const unauthorized = credentials.explain(status);
  if (unauthorized) return unauthorized;
  if (status !== undefined && Math.floor(status / 100) === 3)
    return `it redirects elsewhere (HTTP ${status}). If you trust the new address, make that the "url" of its entry`;
  if (status !== undefined) return `it answered with HTTP ${status}`;
  const unusable = causesOf(error).find((cause) => cause instanceof UnusableProxy);
  if (unusable) return unusable.message;
  const code = causesOf(error).map(networkCodeOf).findLast(Boolean);
  return code ? `it cannot be reached (${code})` : "it gave no valid MCP answer";
}

/** The server chose this text and the model reads it, so it must have the form of OAuth's scopes. */
function scopeIn({ requiredScope = "" }: InsufficientScopeError): string {
  return /^[ !#-[\]-~]{1,200}$/.test(requiredScope) ? `the scope "${requiredScope}"` : "a scope that this needs";
}

/** The error and those behind it, outermost first. */
function causesOf(error: unknown): Error[] {
  if (!(error instanceof Error)) return [];
  return [error, ...causesOf(error.cause ?? (error as { data?: { cause?: unknown } }).data?.cause)];
}

function networkCodeOf({ code, message }: NodeJS.ErrnoException): string | undefined {
  return /\b(?:E(?:CONN|HOST|NET|NOTFOUND|TIMEDOUT|AI_)\w*|UND_ERR_\w+|\w*CERT\w*)/.exec(`${code} ${message}`)?.[0];
}
