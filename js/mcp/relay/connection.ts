import { listAudienceOf } from "../caller.js";
import { type Extra, headerOf, isStateless, type Protocol, type Side, type Transport } from "../sdk/protocol.js";
import type { Settings } from "../settings.js";
import { advertiseIntent } from "../steps/intent.js";
import type { SearchMode } from "../steps/search/index.js";
import { isRequest, LIST_CHANGED, META, type Message, type Request } from "../wire/messages.js";
import { toolsOf } from "../wire/pager.js";
import { type Calls, trackCalls } from "./calls.js";
import type { Link, Listener } from "./link.js";
import { createQueue, type Queue } from "./queue.js";
import { createRecorder } from "./recording.js";
import type { Learn } from "./schemas.js";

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
  queue: Queue;
  protocolVersion(request: Request, extra: Extra | undefined): string | undefined;
  /** Sends the caller a response of toolsift's own. */
  reply(response: Message): void;
}

/** Sorts one connection's messages. Those that are not about tools pass untouched, and in order. */
export function listen(instrumented: Instrumented, transport: Transport, link: Link): Listener {
  const { settings, protocol, side, search } = instrumented;
  /** The open requests whose responses are of interest: each list, with what learns it, and `initialize`. */
  const awaited = new Map<unknown, Learn | "initialize">();
  const queue = createQueue();
  let negotiated: unknown;

  const connection: Connection = {
    settings,
    protocol,
    side,
    transport,
    link,
    queue,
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
  const recorder = createRecorder(connection);
  const calls: Calls = trackCalls(connection, recorder);

  function fromCaller(message: Message, extra?: Extra): Promise<void> | void {
    if (message.method === "notifications/cancelled") {
      awaited.delete(message.params?.requestId);
      queue.cancel(message.params?.requestId);
      calls.end(message.params?.requestId, { outcome: "cancelled" });
    }
    if (!isRequest(message)) return link.toServer(message, extra);

    const { id, method } = message;
    if (method === "tools/call") {
      instrumented.abandonLastCall = () => calls.end(id, { outcome: "cancelled" });
      return calls.start(search?.route(message, extra, transport, recorder) ?? { request: message }, extra);
    }
    // A ping must not time out behind a slow list. Nor do responses and notifications wait: the list may need them.
    if (queue.isEmpty() || method === "ping") return passRequest(message, extra);
    extra?.requestSignal?.addEventListener("abort", () => queue.cancel(id));
    return queue.holdUnlessCancelled(id, () => passRequest(message, extra));
  }

  function passRequest(message: Request, extra: Extra | undefined): Promise<void> | void {
    const { id, method } = message;
    if (method === "tools/list" && search) {
      return search
        .list(message, extra, recorder)
        .then((answer) => connection.reply({ jsonrpc: "2.0", id, ...answer }));
    }
    if (method !== "tools/list" && method !== "initialize") return link.toServer(message, extra);

    const audience = isStateless(side, transport, extra) ? listAudienceOf(settings, extra) : undefined;
    awaited.set(id, method === "initialize" ? method : recorder.expectList(audience));
    extra?.requestSignal?.addEventListener("abort", () => awaited.delete(id));
    const sending = link.toServer(message, extra);
    // What a server's `onmessage` returns is no send.
    if (side === "client") sending?.catch(() => awaited.delete(id));
    return sending;
  }

  function readResponse(response: Message): Message {
    const learn = awaited.get(response.id);
    awaited.delete(response.id);
    const { result } = response;
    if (learn === "initialize") negotiated = result?.protocolVersion;
    if (learn === "initialize" || !Array.isArray(result?.tools)) return response;
    learn?.(toolsOf(result));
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
      queue.cancelAll();
      calls.endAll({ outcome: "connection_closed" });
    },
  };
}
