import { setTimeout as sleep } from "node:timers/promises";
import { type Notification, ProtocolError, ProtocolErrorCode, type Request } from "@modelcontextprotocol/client";
import { waitAtMost } from "../../host/time.js";
import { type Fields, fieldsOf, isFields, LIST_CHANGED, type Params } from "../../mcp/wire/messages.js";
import { duration, sentence } from "../../shared/wording.js";
import { GrantFile } from "../oauth/store.js";
import type { ServerCache } from "../server-cache.js";
import type { ServerSettings } from "../settings/types.js";
import { Attempt, refusesCredentials } from "./attempt.js";
import { type Backlog, statusOf } from "./channel.js";
import { ServerFault } from "./errors.js";
import { IdleTimer } from "./idle.js";
import { type HostIdentity, isTimeout, type Link, MAX_AWAITED_PAUSE_MS, type SendOptions } from "./link.js";
import { LIST_METHODS, LISTS, type ListMethod, readItems, UpstreamList } from "./list.js";
import { withValidOutputSchemas } from "./output-schemas.js";
import { type Peer, type Profile, peerOf, profileOf } from "./profile.js";

/** Enough for npx or uvx to download a server. */
const START_TIMEOUT_MS = 60_000;
const LIST_TIMEOUT_MS = 60_000;
/** A server that declares no tools is asked even so, but may ignore the question. A later answer still adds its tools. */
const UNDECLARED_WAIT_MS = 2000;
/** How long a start waits for the lists of prompts and resources, and for the host's roots. It can do without them. */
const EXTRAS_WAIT_MS = 500;
/** The first restart is quick, so that one crash barely shows. A server that keeps failing is retried once a minute. */
const FIRST_PAUSE_MS = 250;
const MAX_PAUSE_MS = 60_000;
/** A server that ran this long starts again from the first pause. */
const STEADY_MS = 30_000;
/** A stale session stays open this long, so that its other requests get their own errors and can be sent again. */
const LINGER_MS = 2000;

export interface UpstreamListener {
  ask(upstream: Upstream, request: Request, signal: AbortSignal): Promise<Fields>;
  notify(upstream: Upstream, notification: Notification): void;
  /** It has become ready or gone down, or its tools have changed. */
  changed(upstream: Upstream): void;
  /** It is still starting, and has written this. Redaction can miss a secret, so this is never for the model. */
  onStderr(upstream: Upstream, text: string): void;
  warn(message: string): void;
  backlog: Backlog;
}

/** When a server need not run (`--lazy`, `--idle`). It still counts as ready, and its next request starts it. */
export interface Standby {
  /** Before its first request, if its lists are here. */
  cache?: ServerCache | undefined;
  /** After this long with no request. */
  idleMs?: number | undefined;
}

/** A request got no answer from its server. The message is for the model and the user. */
export class Unanswered extends Error {}

/** One server behind the proxy, through all its restarts. */
export class Upstream {
  readonly name: string;
  readonly settings: ServerSettings;
  readonly lists: Record<ListMethod, UpstreamList>;
  state: "starting" | "ready" | "down" = "starting";
  /** Why it is down, as a clause. */
  fault = "";
  /** Why the host's rules forbid it now, as a clause. Nothing of it is listed meanwhile. */
  refusal: string | undefined;
  /** The end of its standard error. Redaction can miss a secret, so this is never for the model. */
  #stderrTail: string | undefined;
  /** The latest connection that became ready, or what answers for it while the server is on standby. */
  link: Peer | undefined;
  /** Resolves after the start that is under way or next due. It never rejects. */
  settled: Promise<void> = Promise.resolve();
  readonly #listener: UpstreamListener;
  /** The current one, and any that are still closing. */
  readonly #attempts = new Set<Attempt>();
  readonly #cache: ServerCache | undefined;
  readonly #idle: IdleTimer | undefined;
  #isStopped = false;
  /** It is not running, and nothing but a request starts it. */
  #awaitsRequest = false;
  #current: Attempt | undefined;
  /** Resolves when the last process has exited. It may hold a port or a lock that the next one needs. */
  #exited: Promise<unknown> | undefined;
  #host: HostIdentity | undefined;
  #pauseMs = FIRST_PAUSE_MS;
  #readyAt = 0;
  #restartAt = Infinity;

  constructor(settings: ServerSettings, listener: UpstreamListener, { cache, idleMs }: Standby = {}) {
    this.name = settings.name;
    this.settings = settings;
    this.#listener = listener;
    this.#cache = cache;
    this.#idle = idleMs === undefined ? undefined : new IdleTimer(idleMs, () => this.#stopIdle());
    const lists = LIST_METHODS.map((method) => {
      const onChange = (isLate: boolean): void => {
        this.#cacheLists();
        if (method === "tools/list") listener.changed(this);
        else if (isLate) listener.notify(this, { method: `notifications/${LISTS[method][0]}/list_changed` });
      };
      return [method, new UpstreamList(() => this.#readList(method), onChange)];
    });
    this.lists = Object.fromEntries(lists);
    if ("url" in settings.target) new GrantFile(settings.target.url).watch(() => this.#signedIn());
  }

  /** Its state, as a sentence. */
  get status(): string {
    const state = this.state === "down" ? `down: ${this.fault}` : this.state;
    return sentence(`the server ${JSON.stringify(this.name)} is ${state}`);
  }

  /** The secrets that its connection has sent besides those in its settings: tokens, a helper's headers and cookies. */
  get sentSecrets(): string[] {
    return this.#current?.sentSecrets ?? [];
  }

  /** For the user: `fault` or `status`, with what the server last wrote. */
  withStderr(text: string): string {
    if (this.state !== "down" || !this.#stderrTail) return text;
    return `${text.replace(/\.$/, "")}. Its standard error ends: ${this.#stderrTail}`;
  }

  declares(capability: string): Fields | undefined {
    const declared = fieldsOf(this.link?.client.getServerCapabilities())[capability];
    return this.state !== "down" && isFields(declared) ? declared : undefined;
  }

  start(host: HostIdentity): void {
    this.#host = host;
    const profile = this.refusal ? undefined : this.#cache?.read<Profile>(this.#listsKeyOf(host));
    // With no tool to call, nothing would ever start it.
    if (profile?.lists["tools/list"].length) {
      for (const method of LIST_METHODS) this.lists[method].items = profile.lists[method];
      this.link = peerOf(profile);
      this.#awaitsRequest = true;
      this.#become("ready");
    } else {
      this.#awaitsRequest = false;
      this.#restartAt = Date.now();
      this.settled = this.#attempt();
    }
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    await Promise.all(Array.from(this.#attempts, (attempt) => attempt.close()));
  }

  /** Ends the server when the host's rules come to forbid it, and starts it again when they no longer do. */
  setRefusal(refusal: string | undefined): void {
    const wasRefused = this.refusal !== undefined;
    this.refusal = refusal;
    if (refusal && this.#current) this.#restart(0);
    else if (refusal && this.#awaitsRequest) this.#startAfter(0);
    else if (!refusal && wasRefused && this.#host) this.start(this.#host);
  }

  /** Starts it if it awaits a request, and waits for a start that is under way or near. Rejects if it is down even so. */
  async whenReady(): Promise<Link> {
    if (this.#awaitsRequest) this.#startAfter(0);
    if (this.state !== "ready" && this.#restartAt - Date.now() <= MAX_AWAITED_PAUSE_MS) await this.settled;
    if (this.state === "ready" && this.#current?.link) return this.#current.link;
    const pause = Math.max(1000, this.#restartAt - Date.now());
    throw new Unanswered(`${this.status}${pause < Infinity ? ` It is tried again in ${duration(pause)}.` : ""}`);
  }

  /** Rejects with the server's own error, or with `Unanswered`. What may have been acted on is never sent twice. */
  async request(method: string, params: Params | undefined, options: SendOptions = {}): Promise<Fields> {
    // The level is sent again at each start.
    if (this.#awaitsRequest && method === "logging/setLevel") return {};
    const answer = this.#send(method, params, options, false);
    return this.#idle ? this.#idle.during(method, params, answer) : answer;
  }

  async #send(method: string, params: Params | undefined, options: SendOptions, isRetry: boolean): Promise<Fields> {
    const link = await this.whenReady();
    const attempt = this.#current;
    if (method !== "logging/setLevel") link.channel.discardStderr?.();
    try {
      return await link.send(method, params, options);
    } catch (error) {
      if (options.signal?.aborted) throw error;
      if (!isRetry && (await link.isStale(error))) {
        if (this.#current?.link === link) this.#restart(0);
        return this.#send(method, params, options, true);
      }
      if (error instanceof ProtocolError) throw error;
      const cause = sentence((await attempt?.explain(error, "its answer was not valid")) ?? "it has stopped");
      // Only a 4xx says that the request was turned away. A gateway sends 502 or 504 after it has passed one on.
      const wasRefused = Math.floor((statusOf(error) ?? 0) / 100) === 4;
      const doubt = wasRefused ? "" : " The request may have taken effect.";
      const retryAfterMs = link.channel.retryAfterMs?.() ?? 0;
      const advice = retryAfterMs > 0 ? ` It takes requests again in ${duration(retryAfterMs)}.` : "";
      throw new Unanswered(`The server ${JSON.stringify(this.name)} did not answer. ${cause}${doubt}${advice}`);
    }
  }

  async #attempt(): Promise<void> {
    const { target, secrets, startTimeoutMs = START_TIMEOUT_MS } = this.settings;
    if (target.transport === undefined || this.refusal) {
      this.#restartAt = Infinity;
      return this.#become("down", target.transport === undefined ? target.fault : this.refusal);
    }
    if (!this.#host || this.#isStopped || this.#current || this.#awaitsRequest) return;
    const attempt: Attempt = new Attempt(
      this.#host,
      {
        ask: (request, signal) => this.#listener.ask(this, request, signal),
        notify: (notification) => this.#notify(notification),
        lost: (error) => this.#lose(attempt, error),
        onStderr: (text) => this.#listener.onStderr(this, text),
        backlog: this.#listener.backlog,
      },
      secrets,
    );
    this.#current = attempt;
    this.#attempts.add(attempt);
    const starting = attempt.connect(target).then(() => this.#prepare(attempt));
    attempt.showOutputDuring(starting);
    const [error] = (await waitAtMost(startTimeoutMs, starting))
      ? await starting.then(
          () => [],
          (error: unknown) => [error],
        )
      : [new ServerFault(`it did not start within ${duration(startTimeoutMs)}`)];
    const fault = error ? await attempt.explainStart(error) : undefined;
    if (attempt !== this.#current) return this.settled;
    if (fault) return this.#fail(attempt, fault, error);
    this.link = attempt.link;
    this.#readyAt = Date.now();
    this.#idle?.restart();
    this.#become("ready");
    this.#cacheLists();
  }

  async #prepare({ link }: Attempt): Promise<void> {
    // A server on standby cannot be asked for its other lists, so they are read now.
    const others = this.#cache || this.#idle ? LIST_METHODS.filter((method) => method !== "tools/list") : [];
    const reading = Promise.allSettled(others.map((method) => this.lists[method].refresh()));
    const listing = this.lists["tools/list"].refresh();
    if (link?.client.getServerCapabilities()?.tools || (await waitAtMost(UNDECLARED_WAIT_MS, listing))) await listing;
    // A server that had been ready has a call waiting, which may need the roots.
    await waitAtMost(EXTRAS_WAIT_MS, Promise.all([reading, this.link && link?.hasRoots]));
  }

  #notify(notification: Notification): void {
    if (notification.method === LIST_CHANGED) this.lists["tools/list"].invalidate();
    else this.#listener.notify(this, notification);
  }

  /** A new sign-in may change its tools, and ends the wait of a server that needed one. */
  #signedIn(): void {
    if (this.state === "ready" && this.#current) this.lists["tools/list"].refresh();
    else if (this.#host) this.#restart(0);
  }

  /** A connection that is lost during the start is reported by `#attempt` instead. */
  #lose(attempt: Attempt, error: unknown): void {
    if (attempt !== this.#current || this.state !== "ready") return;
    if (Date.now() - this.#readyAt > STEADY_MS) this.#pauseMs = FIRST_PAUSE_MS;
    this.state = "starting";
    this.settled = attempt.explain(error).then((fault) => {
      this.#fail(attempt, fault, error);
      return this.#restartAt - Date.now() <= MAX_AWAITED_PAUSE_MS ? this.settled : undefined;
    });
  }

  /** Credentials that were refused are sent again only for a request, since too many tries may lock the account. */
  #fail({ link }: Attempt, fault: string, error: unknown): void {
    this.#stderrTail = link?.channel.stderrTail?.();
    if (refusesCredentials(this.settings.target, error)) this.#closeUntilRequest();
    else this.#restart(Math.max(this.#pauseMs, link?.channel.retryAfterMs?.() ?? 0));
    this.#pauseMs = Math.min(2 * this.#pauseMs, MAX_PAUSE_MS);
    this.#become("down", fault);
  }

  #stopIdle(): void {
    const profile = this.#profile;
    if (!profile?.lists["tools/list"].length) return;
    this.link = peerOf(profile);
    this.#closeUntilRequest();
  }

  #closeUntilRequest(): void {
    this.#close();
    this.#awaitsRequest = true;
    this.#restartAt = Infinity;
  }

  #restart(pauseMs: number): void {
    this.#close();
    this.#startAfter(pauseMs);
  }

  #close(): void {
    const attempt = this.#current;
    if (!attempt) return;
    const isLocal = this.settings.target.transport === "stdio";
    const closed = after(isLocal ? 0 : LINGER_MS)
      .then(() => attempt.close())
      .then(() => this.#attempts.delete(attempt));
    this.#current = undefined;
    if (isLocal) this.#exited = closed;
  }

  #startAfter(pauseMs: number): void {
    this.#awaitsRequest = false;
    this.state = "starting";
    this.#restartAt = Date.now() + pauseMs;
    this.settled = Promise.all([after(pauseMs), this.#exited]).then(() => this.#attempt());
  }

  /** Not set unless the server is ready and running. */
  get #profile(): Profile | undefined {
    const link = this.state === "ready" && this.#current?.link;
    const lists = LIST_METHODS.map((method) => [method, this.lists[method].items]);
    return link ? profileOf(link, Object.fromEntries(lists)) : undefined;
  }

  #cacheLists(): void {
    const profile = this.#cache && this.#profile;
    if (profile && this.#host) this.#cache?.write(this.#listsKeyOf(this.#host), profile, this.sentSecrets);
  }

  /** A server may offer other tools to each host, and in each working folder. */
  #listsKeyOf({ info, capabilities }: HostIdentity): ["lists", ...unknown[]] {
    const { target } = this.settings;
    return ["lists", target.transport === "stdio" && (target.cwd ?? process.cwd()), info.name, capabilities];
  }

  #become(state: "ready" | "down", fault = ""): void {
    this.state = state;
    this.fault = fault;
    if (!this.#isStopped) this.#listener.changed(this);
  }

  async #readList(method: ListMethod): Promise<readonly Fields[]> {
    if (this.#awaitsRequest) return this.lists[method].items;
    const link = this.#current?.link;
    if (!link) throw new Unanswered(this.status);
    const isDeclared = Boolean(link.client.getServerCapabilities()?.[LISTS[method][0]]);
    if (!isDeclared && method !== "tools/list") return [];
    try {
      const items = await readItems(method, (params) => link.send(method, params, { timeout: LIST_TIMEOUT_MS }));
      return await withValidOutputSchemas(items, ({ name }) => {
        const tool = `the tool ${name} of ${JSON.stringify(this.name)}`;
        this.#listener.warn(`${tool} is listed without its output schema, which is not valid`);
      });
    } catch (error) {
      if (error instanceof ProtocolError && error.code === ProtocolErrorCode.MethodNotFound) return [];
      if (isDeclared || !(error instanceof ProtocolError || isTimeout(error) || statusOf(error))) throw error;
      return this.lists[method].items;
    }
  }
}

function after(milliseconds: number): Promise<void> {
  return sleep(milliseconds, undefined, { ref: false });
}
