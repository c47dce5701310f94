import { setTimeout as sleep } from "node:timers/promises";
import {
  type CallToolRequestParams,
  Client,
  type ClientCapabilities,
  type Implementation,
  LOG_LEVEL_META_KEY,
  type McpSubscription,
  type Notification,
  ProtocolError,
  ProtocolErrorCode,
  type Request,
  type RequestOptions,
  SdkError,
  SdkErrorCode,
  type Tool as SdkTool,
  SseError,
  type StandardSchemaV1,
} from "@modelcontextprotocol/client";
import { FOREVER_MS } from "../../host/time.js";
import { type Fields, fieldsOf, type Params } from "../../mcp/wire/messages.js";
import type { Tool } from "../../mcp/wire/tools.js";
import { type Backlog, type Channel, STREAM_ENDED, statusOf } from "./channel.js";
import { errorIn, ServerFault } from "./errors.js";
import type { Peer } from "./profile.js";
import { UNREADABLE, UnreadableReply } from "./screen.js";

/** Accepts any result unchanged. The SDK's own schemas drop the members that they do not know. */
export const ANY_RESULT: StandardSchemaV1<Fields> = {
  "~standard": { version: 1, vendor: "toolsift", validate: (value) => ({ value: value as Fields }) },
};

/** Each request of a server is held until the host answers, so one that asks without end would use up the memory. */
const MAX_OPEN_REQUESTS = 1000;
/** A request waits for a server that will take it this soon, and is refused at once otherwise. */
export const MAX_AWAITED_PAUSE_MS = 2000;
/** A server is probed once this many requests were cancelled or timed out with no message from it. */
const MAX_ABANDONED = 2;
const PROBE_TIMEOUT_MS = 10_000;
/** Time for a server to process its roots once they are sent. */
const ROOTS_SETTLE_MS = 100;
/** The code with which the SDK's servers say that they do not know a session. */
const SESSION_NOT_FOUND = -32001;
/** These may mean that the session or the sign-in has ended. Any other concerns only its request. */
const LOSS_STATUSES: unknown[] = [400, 401, 404];
const HOST_REQUESTS = { roots: "roots/list", sampling: "sampling/createMessage", elicitation: "elicitation/create" };

/** The host, as a server is to see it. */
export interface HostIdentity {
  info: Implementation;
  capabilities: ClientCapabilities;
}

export interface LinkListener {
  ask(request: Request, signal: AbortSignal): Promise<Fields>;
  notify(notification: Notification): void;
  /** The connection has ended, or its session has. */
  lost(error?: unknown): void;
  /** The server is still starting, and has written this to standard error. */
  onStderr(text: string): void;
  backlog: Backlog;
}

export interface SendOptions extends Pick<RequestOptions, "signal" | "onprogress" | "timeout"> {
  /** The definition of the tool that is called. */
  tool?: Tool | undefined;
}

/** One connection to a server. It hides which revision of MCP the server speaks. */
export class Link implements Peer {
  readonly client: Client;
  readonly channel: Channel;
  /** Ends when the server has the roots that it has asked for so far. */
  hasRoots: Promise<unknown> = Promise.resolve();
  readonly #host: HostIdentity;
  readonly #listener: LinkListener;
  readonly #subscriptions = new Map<unknown, McpSubscription>();
  /** The requests that await an answer, oldest first. */
  readonly #pending = new Set<RequestOptions>();
  #abandoned = 0;
  #logLevel: unknown;
  #openRequests = 0;
  #isChecking = false;
  #closing: Promise<void> | undefined;

  /** With `probes`, it asks for revision 2026-07-28 before it falls back on `initialize`. */
  constructor(channel: Channel, host: HostIdentity, listener: LinkListener, probes: boolean) {
    this.channel = channel;
    this.#host = host;
    this.#listener = listener;
    const { info, capabilities } = host;
    this.client = new Client(info, { capabilities, versionNegotiation: { mode: probes ? "auto" : "legacy" } });
    this.client.fallbackRequestHandler = ({ method, params }, { mcpReq }) =>
      this.#ask({ method, params }, mcpReq.signal);
    this.client.fallbackNotificationHandler = async ({ method, params }) => listener.notify({ method, params });
  }

  get isModern(): boolean {
    return this.client.getProtocolEra() === "modern";
  }

  async connect(): Promise<void> {
    const { client } = this;
    await client.connect(this.channel.transport, { timeout: FOREVER_MS });
    client.onclose = () => this.#listener.lost();
    client.onerror = (error) => this.#suspect(error);
    const { transport } = this.channel;
    const { onmessage } = transport;
    transport.onmessage = (message, extra) => {
      this.#abandoned = 0;
      onmessage?.(message, extra);
    };
    if (!this.isModern) return;
    // Only handlers of this kind answer an `input_required` result.
    for (const [capability, method] of Object.entries(HOST_REQUESTS)) {
      if (!(capability in this.#host.capabilities)) continue;
      client.setRequestHandler(method as "roots/list", ({ params }, { mcpReq }) => {
        return this.#listener.ask({ method, params }, mcpReq.signal) as never;
      });
    }
    this.#listenForChanges();
  }

  /** Rejects with a `ProtocolError` if that is the server's answer. */
  async send(method: string, params: Params | undefined, { tool, ...given }: SendOptions = {}): Promise<Fields> {
    // How long a call may run is for the host to say.
    const options = { timeout: FOREVER_MS, ...given };
    const retryAfterMs = this.channel.retryAfterMs?.() ?? 0;
    // A timer may fire a millisecond early.
    if (retryAfterMs > 0 && retryAfterMs <= MAX_AWAITED_PAUSE_MS) await sleep(retryAfterMs + 5);
    this.#pending.add(options);
    try {
      if (this.isModern) return await this.#sendModern(method, params ?? {}, options, tool);
      return await this.client.request({ method, params }, ANY_RESULT, options);
    } catch (error) {
      if (options.signal?.aborted || isTimeout(error)) this.#abandon(options);
      if (error instanceof ProtocolError) UnreadableReply.throwIfStandIn(error);
      if (!(error instanceof ProtocolError && error.message.endsWith(STREAM_ENDED.message))) throw error;
      this.#checkAlive();
      throw new Error(STREAM_ENDED.message);
    } finally {
      this.#pending.delete(options);
    }
  }

  /** Tells the server that the roots have changed. The ping gives it time to ask for them. */
  async announceRoots(): Promise<void> {
    // The client would refuse: a modern host declares no such notification.
    await this.channel.transport.send({ jsonrpc: "2.0", method: "notifications/roots/list_changed" });
    await this.send("ping", undefined, { timeout: 1000 });
  }

  /** Whether the server has forgotten the session, and so has not acted on the request that got this error. */
  async isStale(error: unknown): Promise<boolean> {
    if (this.channel.transport.sessionId === undefined) return false;
    const [status, { code, message }] = [statusOf(error), errorIn(error)];
    // The specification says 404. Servers written after the SDK's examples say 400, and others send only an error.
    const isAboutSession = code === SESSION_NOT_FOUND || /session|initiali[sz]/i.test(String(message));
    if (status !== 404 && !isAboutSession) return false;
    // A tool that did run may fail with the same error, about a record or a session of its own. The session is stale
    // only if a request for the list fails that way too.
    const isAlike = (other: unknown) =>
      status === 404 || status === 400 ? statusOf(other) === status : errorIn(other).message === message;
    return this.send("tools/list", undefined, { timeout: PROBE_TIMEOUT_MS }).then(() => false, isAlike);
  }

  close(): Promise<void> {
    this.#closing ??= this.channel.close().catch(() => {});
    return this.#closing;
  }

  async #ask(request: Request, signal: AbortSignal): Promise<Fields> {
    const refusal = (reason: unknown) =>
      new ProtocolError(ProtocolErrorCode.InvalidRequest, `toolsift did not forward this request: ${reason}`);
    if (request.method === UNREADABLE) throw refusal(request.params?.reason);
    if (this.#openRequests >= MAX_OPEN_REQUESTS)
      throw refusal(`the host has yet to answer ${MAX_OPEN_REQUESTS} others`);
    this.#openRequests++;
    const answer = this.#listener.ask(request, signal).finally(() => this.#openRequests--);
    if (request.method === "roots/list") this.hasRoots = answer.then(() => sleep(ROOTS_SETTLE_MS)).catch(() => {});
    return answer;
  }

  async #sendModern(method: string, params: Params, options: RequestOptions, tool: Tool | undefined): Promise<Fields> {
    const { client } = this;
    if (method === "logging/setLevel") {
      this.#logLevel = params.level;
      return {};
    }
    if (method === "resources/subscribe" || method === "resources/unsubscribe") {
      await this.#subscriptions.get(params.uri)?.close();
      this.#subscriptions.delete(params.uri);
      if (method === "resources/unsubscribe") return {};
      this.#subscriptions.set(params.uri, await client.listen({ resourceSubscriptions: [String(params.uri)] }));
      return {};
    }
    const { task: _task, ...sent } = params;
    if (this.#logLevel) sent._meta = { ...params._meta, [LOG_LEVEL_META_KEY]: this.#logLevel };
    if (!tool) return client.request({ method, params: sent }, ANY_RESULT, options);
    // `callTool` copies arguments into the headers that a schema asks for. Judging the output is left to the host.
    const toolDefinition = { ...tool, outputSchema: undefined } as SdkTool;
    return client.callTool(sent as CallToolRequestParams, { ...options, toolDefinition });
  }

  #listenForChanges(): void {
    const declared = fieldsOf(this.client.getServerCapabilities());
    const kinds = ["tools", "prompts", "resources"].filter((kind) => fieldsOf(declared[kind]).listChanged);
    if (kinds.length === 0) return;
    const filter = Object.fromEntries(kinds.map((kind) => [`${kind}ListChanged`, true]));
    this.client.listen(filter).then(
      ({ closed }) => closed.then((cause) => cause === "local" || this.#listener.lost()),
      // Its lists are still read again from time to time.
      () => {},
    );
  }

  /** Over HTTP nothing closes when a server dies: streams and requests fail. */
  #suspect(error: Error): void {
    // With HTTP+SSE the stream is the session. If it reconnects by itself, the new session is not initialized.
    if (error instanceof SseError) this.#listener.lost(error);
    else if (isUnreachable(error) || LOSS_STATUSES.includes(statusOf(error))) this.#checkAlive();
  }

  /** An older request that is still wanted may be what keeps the server busy, so the probe waits for its end. */
  #abandon(request: RequestOptions): void {
    const [oldest] = this.#pending;
    if (++this.#abandoned >= MAX_ABANDONED && oldest === request) this.#checkAlive();
  }

  /** A session may hold the user's work, so a server that answers with a mere error keeps it. */
  async #checkAlive(): Promise<void> {
    if (this.#isChecking || this.#closing) return;
    this.#isChecking = true;
    const isSilent = () => this.#abandoned >= MAX_ABANDONED;
    // Some healthy servers ignore a ping, but every one has answered tools/list before.
    const method = this.isModern ? "server/discover" : isSilent() ? "tools/list" : "ping";
    try {
      await this.send(method, undefined, { timeout: PROBE_TIMEOUT_MS });
    } catch (error) {
      const status = statusOf(error);
      const hasAnswered = status ? status !== 401 : error instanceof ProtocolError || error instanceof ServerFault;
      if (!isTimeout(error) && (!hasAnswered || (await this.isStale(error)))) this.#listener.lost(error);
      else if (isTimeout(error) && isSilent()) this.#listener.lost(new ServerFault("it stopped answering"));
    }
    this.#isChecking = false;
  }
}

export function isTimeout(error: unknown): boolean {
  return error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout;
}

/** `fetch` reports a network failure as a TypeError. */
function isUnreachable(error: Error): boolean {
  return error instanceof TypeError || error.cause instanceof TypeError;
}
