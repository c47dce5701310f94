import { whenAborted } from "../../host/abort.js";
import { randomId } from "../../host/random-id.js";
import type { Reporter } from "../../host/report.js";
import { type Fields, isRequest, LIST_CHANGED, type Message, type Request } from "../wire/messages.js";
import { isTool, type Tool } from "../wire/tools.js";
import { Calls } from "./calls.js";
import type { ListCache } from "./list-cache.js";
import { Lister } from "./lister.js";
import { OwnRequests } from "./own-requests.js";
import { createQueue } from "./queue.js";
import { Schemas } from "./schemas.js";
import type {
  Call,
  Connection,
  Endpoint,
  Extra,
  Incoming,
  ListAnswer,
  Listener,
  Origin,
  ServerTools,
  Step,
} from "./types.js";

const UNSEEN_WARNING =
  "the model may have missed a loop warning: many hosts show it only a result's structuredContent, and this tool's " +
  "has no place for a warning. With `block: true`, the guard refuses a call that keeps failing, which every host shows";

/** What all the connections of one instrumented server or client share. */
export interface Relay {
  steps: readonly Step[];
  cache: ListCache;
  reporter: Reporter;
  callerOf(request: Request, origin: Origin, connection: Connection): Incoming["caller"];
  /** The server as calls name it. */
  serverOf(incoming: Incoming, connection: RelayedConnection): string;
}

/** Routes one connection's messages. Those that are not about tools pass untouched, and in order. */
export class RelayedConnection implements Connection, Listener {
  readonly endpoint: Endpoint;
  readonly state = { isOpen: true };
  readonly #relay: Relay;
  readonly #queue = createQueue();
  readonly #requests: OwnRequests;
  readonly #lister: Lister;
  readonly #schemas: Schemas;
  readonly #calls: Calls;
  /** The caller's own lists that are under way, each with the function that caches its page. */
  readonly #awaited = new Map<unknown, (page: Fields) => void>();
  readonly #openedAt = performance.now();
  #id: string | undefined;
  /** Both are false until a request about tools shows which it is. */
  #isSession = false;
  #isStateless = false;
  #hasListed = false;

  constructor(relay: Relay, endpoint: Endpoint) {
    const { steps, cache, reporter } = relay;
    this.endpoint = endpoint;
    this.#relay = relay;
    this.#requests = new OwnRequests(endpoint);
    this.#lister = new Lister({
      cache,
      reporter,
      requests: this.#requests,
      sharingKeyOf: (incoming) =>
        incoming.origin.isStateless ? JSON.stringify(incoming.server ?? relay.serverOf(incoming, this)) : this.id(),
      onListed(list) {
        for (const step of steps) step.listed?.(list);
      },
    });
    this.#schemas = new Schemas(this.#lister, cache, reporter);
    const onUnseenNote = () => reporter.warnOnce(UNSEEN_WARNING);
    this.#calls = new Calls({ endpoint, steps, reporter, onUnseenNote, queue: this.#queue, schemas: this.#schemas });
  }

  id(): string {
    this.#id ??= randomId();
    return this.#id;
  }

  /** A stateless server cannot see the earlier request that listed the tools, but that request was instrumented too. */
  get isListAdvertised(): boolean {
    return this.#hasListed || this.#isStateless;
  }

  listAs(incoming: Incoming): Promise<ListAnswer> {
    return this.#lister.listAs(incoming);
  }

  trustedList(incoming: Incoming): ServerTools | undefined {
    return this.#lister.trusted(incoming);
  }

  listOf(tools: readonly Tool[]): ServerTools {
    return this.#relay.cache.intern(tools);
  }

  redirect(call: Call, tool: string): void {
    call.request = { ...call.request, params: { ...call.request.params, name: tool } };
    call.tool = tool;
    call.server = this.#relay.serverOf(call, this);
  }

  advertise(tool: Tool): Tool {
    return this.#relay.steps.reduce((shown, step) => step.advertise?.(shown) ?? shown, tool);
  }

  fromCaller(message: Message, extra?: Extra): Promise<void> | void {
    if (message.method === "notifications/cancelled") this.abandoned(message.params?.requestId);
    if (!isRequest(message)) return this.endpoint.toServer(message, extra);
    if (message.method === "tools/call") return this.#calls.start(this.#callOf(message, extra));
    // A ping must not time out behind a slow list. Nor do responses and notifications wait: the list may need them.
    if (this.#queue.isEmpty() || message.method === "ping") return this.#passRequest(message, extra);
    const held = this.#queue.holdUnlessCancelled(message.id, () => this.#passRequest(message, extra));
    whenAborted(extra?.requestSignal, () => this.abandoned(message.id));
    return held;
  }

  fromServer(message: Message, extra?: Extra): Promise<void> | void {
    if (message.method === LIST_CHANGED) {
      this.#lister.expire(this.#isStateless);
      this.#schemas.expire();
    }
    if (this.#requests.concerns(message, extra)) return this.#requests.take(message, extra);
    if (message.method !== undefined) return this.endpoint.toCaller(message, extra);
    if (!this.#awaited.has(message.id)) return this.#calls.respond(message, extra);
    return this.endpoint.toCaller(this.#readList(message), extra);
  }

  abandoned(id: unknown): void {
    this.#awaited.delete(id);
    this.#queue.cancel(id);
    this.#calls.end(id, { outcome: "cancelled" });
  }

  closing(): Promise<unknown> | undefined {
    return this.#calls.settle();
  }

  closed(): void {
    this.state.isOpen = false;
    this.#awaited.clear();
    this.#queue.cancelAll();
    this.#calls.closeAll();
    this.#requests.close();
    if (!this.#isSession) return;
    this.#isSession = false;
    for (const step of this.#relay.steps) step.sessionEnded?.(this, (performance.now() - this.#openedAt) / 1000);
  }

  #incomingOf(request: Request, extra: Extra | undefined): Incoming {
    const origin = this.endpoint.originOf(extra);
    this.#isSession = !origin.isStateless;
    this.#isStateless ||= origin.isStateless;
    return { request, extra, origin, caller: this.#relay.callerOf(request, origin, this) };
  }

  #callOf(received: Request, extra: Extra | undefined): Call {
    const request = this.#relay.steps.reduce((routed, step) => step.route?.(routed) ?? routed, received);
    const incoming = this.#incomingOf(request, extra);
    const { origin, caller } = incoming;
    const { name, arguments: args } = request.params ?? {};
    const tool = typeof name === "string" ? name : "";
    const server = this.#relay.serverOf(incoming, this);
    return { request, extra, origin, caller, connection: this, tool, server, received, args, notes: [] };
  }

  #passRequest(request: Request, extra: Extra | undefined): Promise<void> | void {
    const { toServer, toCaller, side } = this.endpoint;
    if (request.method !== "tools/list") return toServer(request, extra);
    this.#hasListed = true;
    const { id, params } = request;
    const incoming = this.#incomingOf(request, extra);
    const answering = this.#relay.steps.find(({ list }) => list)?.list?.(incoming, this);
    if (answering) {
      const { attempt } = this.#relay.reporter;
      return answering.then(
        (answer) => void attempt("sending a response", () => toCaller({ jsonrpc: "2.0", id, ...answer })),
      );
    }
    const learn = this.#lister.expect(incoming);
    this.#awaited.set(id, (page) => learn([page], params?.cursor !== undefined));
    whenAborted(extra?.requestSignal, () => this.abandoned(id));
    const sending = toServer(request, extra);
    // Only a client's `send` returns a promise. On a server, this is the result of `onmessage`.
    if (side === "client") sending?.catch(() => this.abandoned(id));
    return sending;
  }

  #readList(response: Message): Message {
    const { steps, reporter } = this.#relay;
    const { id, result } = response;
    const learn = this.#awaited.get(id);
    this.#awaited.delete(id);
    const listed: unknown = result?.tools;
    if (!result || !Array.isArray(listed)) return response;
    learn?.(result);
    if (!steps.some(({ advertise }) => advertise)) return response;
    const show = () => listed.map((tool) => (isTool(tool) ? this.advertise(tool) : tool));
    return { ...response, result: { ...result, tools: reporter.attempt("advertising the tools", show) ?? listed } };
  }
}
