import { randomUUID } from "node:crypto";
import type { LoggingLevel, Notification, Request, Server, ServerContext } from "@modelcontextprotocol/server";
import { FOREVER_MS } from "../../host/time.js";
import { type Fields, fieldsOf, type Params } from "../../mcp/wire/messages.js";
import type { Tool } from "../../mcp/wire/tools.js";
import { ANY_RESULT } from "../upstreams/link.js";
import type { Upstream } from "../upstreams/upstream.js";
import type { Names } from "./names.js";
import { Rounds, type Send } from "./rounds.js";
import { TaskIds } from "./tasks.js";

/** The requests that may be answered with `input_required`. */
const HAS_ROUNDS = ["tools/call", "prompts/get", "resources/read"];
const TASK_STATUS = "notifications/tasks/status";
/** Log messages wait for the handshake. Any more are dropped, since pausing their server would stall it. */
const MAX_EARLY_LOGS = 1000;

/** The proxy's one client. It hides which revision of MCP the host speaks. */
export class Host {
  readonly #taskIds: TaskIds;
  #server: Server | undefined;
  #isModern = false;
  #isListening = false;
  #earlyLogs = 0;
  #listen = (): void => {};
  readonly #listening = new Promise<void>((resolve) => (this.#listen = resolve));
  readonly #rounds = new Map<Upstream, Rounds>();
  readonly #latestRequests = new Map<Upstream, ServerContext>();

  constructor(names: Names) {
    this.#taskIds = new TaskIds(names);
  }

  /** A client that has probed for the modern era may yet fall back, and then gets a second server. */
  attach(server: Server, isModern: boolean): void {
    this.#server = server;
    this.#isModern = isModern;
  }

  /** The handshake is over, so the host may be sent requests and notifications. */
  open(): void {
    this.#isListening = true;
    this.#listen();
  }

  /** Passes a host's request on to a server, with its progress and its cancellation. */
  async relay(upstream: Upstream, { method, params }: Request, context: ServerContext, tool?: Tool): Promise<Fields> {
    const isAboutTask = method.startsWith("tasks/");
    const sent = params && this.#taskIds.forServer(upstream, params, isAboutTask);
    const send: Send = (signal, currentContext) => {
      const onprogress = (progress: object): void => {
        const { notify, _meta: { progressToken } = {} } = currentContext().mcpReq;
        notify({ method: "notifications/progress", params: { ...progress, progressToken } }).catch(() => {});
      };
      const wantsProgress = params?._meta?.progressToken !== undefined;
      return upstream.request(method, sent as Params, { signal, tool, ...(wantsProgress && { onprogress }) });
    };
    if (this.#isModern && HAS_ROUNDS.includes(method)) {
      this.#latestRequests.set(upstream, context);
      return this.#roundsOf(upstream)
        .run(context, send)
        .finally(() => this.#latestRequests.get(upstream) === context && this.#latestRequests.delete(upstream));
    }
    const answer = await send(context.mcpReq.signal, () => context);
    const result = this.#taskIds.forHost(upstream, tool ? this.#taskIds.ofCall(upstream, answer) : answer, isAboutTask);
    if (!tool || !upstream.link?.isModern) return result;
    // Structured content that is no object has to be wrapped for an older host.
    return this.#server?.projectCallToolResult(result as never, tool.outputSchema as Fields) ?? result;
  }

  /** Passes a server's request on to the host. */
  async ask(upstream: Upstream, request: Request, signal: AbortSignal): Promise<Fields> {
    await this.#listening;
    if (this.#isModern || !this.#server) return this.#roundsOf(upstream).ask(request, signal);
    const { method, params } = withElicitationId(request);
    const asked = { method, params: params && this.#taskIds.forHost(upstream, params) };
    return this.#taskIds.forServer(
      upstream,
      await this.#server.request(asked, ANY_RESULT, { signal, timeout: FOREVER_MS }),
    );
  }

  /** `upstream` is the server that sent it, unless the proxy did. */
  notify({ method, params: given }: Notification, upstream?: Upstream): void {
    const params = upstream && given ? this.#taskIds.forHost(upstream, given, method === TASK_STATUS) : given;
    // The SDK rejects a notification that the host's revision or capabilities do not allow.
    if (this.#isListening) this.#server?.notification({ method, params }).catch(() => {});
  }

  /** A modern host takes a log message only as part of a request that asked for them. */
  async log(upstream: Upstream, params: unknown): Promise<void> {
    if (!this.#isListening && ++this.#earlyLogs > MAX_EARLY_LOGS) return;
    await this.#listening;
    const message: Fields = { logger: upstream.name, ...fieldsOf(params) };
    if (!this.#isModern) return this.notify({ method: "notifications/message", params: message });
    const { mcpReq } = this.#latestRequests.get(upstream) ?? {};
    await mcpReq?.log(message.level as LoggingLevel, message.data, String(message.logger)).catch(() => {});
  }

  #roundsOf(upstream: Upstream): Rounds {
    const rounds = this.#rounds.get(upstream) ?? new Rounds(async () => upstream.link?.announceRoots());
    this.#rounds.set(upstream, rounds);
    return rounds;
  }
}

/** Revision 2025-11-25 requires an id of an elicitation by URL, and the next has none. */
function withElicitationId(request: Request): Request {
  const { method, params } = request;
  if (method !== "elicitation/create" || params?.mode !== "url") return request;
  return { method, params: { ...params, elicitationId: params.elicitationId ?? randomUUID() } };
}
