import { type Calls, trackCalls } from "./calls.js";
import { advertiseIntent } from "./intent.js";
import type { Link, Listener } from "./link.js";
import { toolsOf } from "./listing.js";
import { isRequest, LIST_CHANGED, META, type Message, type Request } from "./messages.js";
import { createRecorder } from "./recording.js";
import { type Extra, headerOf, type Protocol, type Side, type Transport } from "./sdk.js";
import type { SearchMode } from "./search.js";
import type { Settings } from "./settings.js";

const REVISION = /^\d{4}-\d\d-\d\d$/;

/** An instrumented server or client. */
export interface Instrumented {
  settings: Settings;
  protocol: Protocol;
  side: Side;
  search: SearchMode | undefined;
  /** Set whenever a call starts: it ends that call, if it is still open, as one that its caller gave up on. */
  abandonLastCall?: (() => void) | undefined;
}

export interface Connection extends Pick<Instrumented, "settings" | "protocol" | "side"> {
  transport: Transport;
  link: Link;
  protocolVersion(request: Request, extra: Extra | undefined): string | undefined;
  /** Sends the caller a response of toolsift's own. */
  reply(response: Message): void;
}

/** Sorts one connection's messages. Those that are not about tools pass untouched, and at once. */
export function listen(instrumented: Instrumented, transport: Transport, link: Link): Listener {
  const { settings, protocol, side, search } = instrumented;
  /** The method of each open request whose response is of interest. */
  const awaited = new Map<unknown, string>();
  let negotiated: unknown;

  const connection: Connection = {
    settings,
    protocol,
    side,
    transport,
    link,
    protocolVersion(request, extra) {
      const version =
        request.params?._meta?.[META.protocolVersion] ??
        negotiated ??
        protocol.getNegotiatedProtocolVersion?.() ??
        headerOf(extra, "mcp-protocol-version");
      return typeof version === "string" && REVISION.test(version) ? version : undefined;
    },
    reply: (response) => void settings.attempt("sending a response", () => link.toCaller(response)),
  };
  const recorder = createRecorder(settings, link, side === "server" ? (protocol._serverInfo?.name ?? "") : undefined);
  const calls: Calls = trackCalls(connection, recorder);

  function fromCaller(message: Message, extra?: Extra): Promise<void> | void {
    if (message.method === "notifications/cancelled") {
      awaited.delete(message.params?.requestId);
      calls.end(message.params?.requestId, { outcome: "cancelled" });
    }
    if (!isRequest(message)) return link.toServer(message, extra);

    const { id, method } = message;
    if (method === "tools/call") {
      instrumented.abandonLastCall = () => calls.end(id, { outcome: "cancelled" });
      return calls.start(search?.route(message, extra, transport, recorder) ?? { request: message }, extra);
    }
    if (method === "tools/list" && search) {
      return search
        .list(message, extra, recorder)
        .then((answer) => connection.reply({ jsonrpc: "2.0", id, ...answer }));
    }
    if (method === "tools/list" || method === "initialize") {
      awaited.set(id, method);
      extra?.requestSignal?.addEventListener("abort", () => awaited.delete(id));
    }
    return link.toServer(message, extra);
  }

  function readResponse(response: Message): Message {
    const method = awaited.get(response.id);
    awaited.delete(response.id);
    const { result } = response;
    if (method === "initialize") negotiated = result?.protocolVersion;
    if (method === "initialize" || !Array.isArray(result?.tools)) return response;
    recorder.learn(toolsOf(result));
    if (!settings.captureIntent) return response;
    const tools = result.tools;
    const advertised = settings.attempt("advertising intent", () => tools.map(advertiseIntent));
    return { ...response, result: { ...result, tools: advertised ?? tools } };
  }

  return {
    fromCaller,
    fromServer(message, extra) {
      if (message.method === LIST_CHANGED) recorder.expire();
      if (message.method !== undefined) return link.toCaller(message, extra);
      return awaited.has(message.id) ? link.toCaller(readResponse(message), extra) : calls.respond(message, extra);
    },
    closed() {
      awaited.clear();
      calls.endAll({ outcome: "connection_closed" });
    },
  };
}
