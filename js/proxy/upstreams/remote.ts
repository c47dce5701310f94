import {
  type FetchLike,
  isJSONRPCRequest,
  SSEClientTransport,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { Agent, fetch } from "undici";
import { waitAtMost } from "../../host/time.js";
import { maskReply } from "../integers.js";
import type { RemoteTarget } from "../settings/types.js";
import { type Channel, STREAM_ENDED, statusOf } from "./channel.js";

const GOODBYE_MS = 500;

/** Node's own fetch gives up on a call, or on a quiet stream, after five minutes. */
const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 });
const patientFetch = (async (url: string, init: object) =>
  keepingIntegers((await fetch(url, { ...init, dispatcher })) as unknown as Response)) as unknown as FetchLike;

/** Masks a JSON body as a whole, and a stream's events line by line. */
function keepingIntegers(response: Response): Response {
  if (response.status !== 200 || !response.body) return response;
  const isStream = /event-stream/i.test(response.headers.get("content-type") ?? "");
  let rest = "";
  const masking = new TransformStream<string, string>({
    transform(text, output) {
      const end = isStream ? Math.max(text.lastIndexOf("\n"), text.lastIndexOf("\r")) + 1 : 0;
      if (end > 0) output.enqueue((rest + text.slice(0, end)).replace(/(?<=^data:)[^\r\n]+/gm, maskReply));
      rest = end > 0 ? text.slice(end) : rest + text;
    },
    flush: (output) => output.enqueue(maskReply(rest)),
  });
  const text = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(masking);
  return new Response(text.pipeThrough(new TextEncoderStream()), { headers: [...response.headers] });
}

/** The SDK's transports follow no redirect to another origin, so the headers reach this server alone. */
export function openRemote({ transport: kind, url, headers }: RemoteTarget): Channel {
  const options = { requestInit: { headers }, fetch: patientFetch };
  const explain = async (error: unknown) => explainHttp(error, "authorization" in headers);
  if (kind === "sse") {
    const transport = new SSEClientTransport(url, options);
    return { transport, explain, close: () => transport.close() };
  }
  const transport = failingCutStreams(new StreamableHTTPClientTransport(url, options));
  const close = () => waitAtMost(GOODBYE_MS, transport.terminateSession()).then(() => transport.close());
  return { transport, explain, close };
}

/** The SDK would wait for ever on a request whose stream has ended. It ignores this error if an answer came first. */
function failingCutStreams(transport: StreamableHTTPClientTransport): StreamableHTTPClientTransport {
  const send = transport.send.bind(transport);
  transport.send = (message, options) => {
    if (!isJSONRPCRequest(message)) return send(message, options);
    const fail = () => transport.onmessage?.({ jsonrpc: "2.0", id: message.id, error: STREAM_ENDED });
    return send(message, { ...options, onRequestStreamEnd: options?.onRequestStreamEnd ?? fail });
  };
  return transport;
}

/** By status and code alone: the SDK's messages quote the address and the body. */
function explainHttp(error: unknown, hasToken: boolean): string {
  const status = statusOf(error);
  const advice = "The proxy cannot sign in: leave this server in the host's file";
  if (status === 401 && hasToken) return `it refused its token (HTTP 401), and may want OAuth. ${advice}`;
  if (status === 401) return `it wants OAuth or a token (HTTP 401). ${advice}`;
  if (status !== undefined) return `it answered with HTTP ${status}`;
  const code = networkCodeOf(error);
  return code ? `it cannot be reached (${code})` : "it gave no answer in MCP";
}

function networkCodeOf(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  const { code, message, cause, data } = error as NodeJS.ErrnoException & { data?: { cause?: unknown } };
  const own = /\b(?:E(?:CONN|HOST|NET|NOTFOUND|TIMEDOUT|AI_)\w*|UND_ERR_\w+|\w*CERT\w*)/.exec(`${code} ${message}`);
  return networkCodeOf(cause ?? data?.cause) ?? own?.[0];
}
