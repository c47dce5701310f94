import type { Notification } from "@modelcontextprotocol/server";
import { type Fields, LIST_CHANGED } from "../mcp/wire/messages.js";
import { Cache } from "./cache.js";
import { Host } from "./routing/host.js";
import { HostState } from "./routing/host-state.js";
import { Names } from "./routing/names.js";
import { Resources } from "./routing/resources.js";
import { Router } from "./routing/router.js";
import { statusTools } from "./routing/status.js";
import { Tools } from "./routing/tools.js";
import { ServerCache } from "./server-cache.js";
import type { Settings } from "./settings/index.js";
import { Startup } from "./startup.js";
import type { ProxyOptions } from "./types.js";
import type { Backlog } from "./upstreams/channel.js";
import type { HostIdentity } from "./upstreams/link.js";
import type { Peer } from "./upstreams/profile.js";
import { UNREADABLE } from "./upstreams/screen.js";
import { Upstream, type UpstreamListener } from "./upstreams/upstream.js";

/** All the servers as one: it starts and stops them, and tells the host what becomes of them. */
export class Hub {
  readonly upstreams: readonly Upstream[];
  readonly host: Host;
  readonly cache: Cache;
  readonly names: Names;
  readonly tools: Tools;
  readonly router: Router;
  readonly hostState: HostState;
  /** Called when the first list is ready, and of each change after that. */
  onTools = (): void => {};
  /** Shows the user what a server writes while it starts, which may be a code to sign in with. */
  onOutput: (message: string, from: Upstream) => void;
  readonly #options: ProxyOptions;
  readonly #startup: Startup;
  /** The connection or the fault of each server that was last announced. */
  readonly #announced = new Map<Upstream, Peer | string | undefined>();
  #opened: Promise<void> | undefined;
  /** The tools that the host was last told of, as JSON. It is not set until the first list is ready. */
  #listed: string | undefined;

  /** `backlog` tells when the host is behind with its reading. */
  constructor(settings: Settings, options: ProxyOptions, backlog: Backlog = () => undefined) {
    const listener: UpstreamListener = {
      ask: (upstream, request, signal) => this.host.ask(upstream, request, signal),
      notify: (upstream, notification) => this.#notify(upstream, notification),
      changed: (upstream) => this.#changed(upstream),
      onStderr: (upstream, text) =>
        this.onOutput(`${JSON.stringify(upstream.name)} is starting, and writes: ${text}`, upstream),
      warn: options.warn,
      backlog,
    };
    this.onOutput = options.say;
    this.cache = new Cache(options.cache, options.warn);
    const upstreams = settings.servers.map((server) => {
      const cache = options.lazy ? new ServerCache(this.cache, settings.file, server) : undefined;
      return new Upstream(server, listener, { cache, idleMs: options.idleMs });
    });
    const names = new Names(upstreams, settings.file !== undefined);
    const resources = new Resources(upstreams, names, options.warn);
    const host = new Host(names);
    this.upstreams = upstreams;
    this.host = host;
    this.names = names;
    this.tools = new Tools(upstreams, names, settings.rules, options);
    settings.rules.watch(() => {
      // A file that is half saved must not end a server, which may hold a browser or a transaction.
      if (settings.rules.fault) options.warn(settings.rules.fault.message);
      else for (const upstream of upstreams) upstream.setRefusal(settings.rules.refusalOf(upstream.settings));
      this.tools.judgeAgain();
      this.#announceTools();
    });
    this.hostState = new HostState(upstreams, resources);
    this.#options = options;
    this.#startup = new Startup(upstreams, settings, this.cache, options.waitMs);
    const { tools, hostState } = this;
    const [opened, listTools] = [async () => this.#opened, () => this.#listTools()];
    this.router = new Router({
      upstreams,
      host,
      names,
      tools,
      resources,
      hostState,
      opened,
      listTools,
      warn: options.warn,
    });
  }

  /** Starts the servers, unless that has been done. Resolves when the first lists are ready. */
  start(identity: HostIdentity): Promise<void> {
    if (this.#opened) return this.#opened;
    for (const upstream of this.upstreams) upstream.start(identity);
    this.#opened = this.#startup.waitForTools().then(() => {
      this.#listed = JSON.stringify(this.#shown());
      for (const upstream of this.upstreams) if (upstream.state === "starting") this.#tell(upstream, "notice");
      this.#warnOfUnmatched();
      this.onTools();
    });
    return this.#opened;
  }

  async stop(): Promise<void> {
    await Promise.all(this.upstreams.map((upstream) => upstream.stop()));
  }

  /** Starts the servers only if it has to: a client may run a second proxy just to ask this, and kill it. */
  async instructions(identity: HostIdentity, isProbe: boolean): Promise<string[]> {
    if (this.#startup.unknown.length > 0) this.start(identity);
    await this.#startup.waitForInstructions(isProbe);
    return this.upstreams.flatMap((upstream) => {
      const [text, prefix] = [this.#startup.instructionsOf(upstream), this.names.prefixOf(upstream)];
      if (!text) return [];
      return prefix ? `# ${upstream.name} (its tools' names begin with ${prefix}__)\n\n${text}` : text;
    });
  }

  broadcast(notification: Notification): void {
    for (const { link } of this.upstreams) link?.client.notification(notification).catch(() => {});
  }

  async #listTools(): Promise<Fields[]> {
    await this.#opened;
    await this.tools.catchUp();
    return this.#shown();
  }

  /** Search mode needs no status tool, since its answers name the missing servers. */
  #shown(): Fields[] {
    return [...this.tools.all, ...(this.#options.search ? [] : statusTools(this.upstreams))];
  }

  #notify(upstream: Upstream, { method, params }: Notification): void {
    if (method === "notifications/message") this.host.log(upstream, params);
    else if (method === UNREADABLE)
      this.#options.warn(`a message of ${JSON.stringify(upstream.name)} was dropped: ${params?.reason}`);
    else if (method !== "notifications/resources/updated") this.host.notify({ method, params }, upstream);
    else this.host.notify({ method, params: { ...params, uri: this.hostState.hostUriOf(upstream, params?.uri) } });
  }

  #changed(upstream: Upstream): void {
    const { state, link } = upstream;
    const fault = upstream.withStderr(upstream.fault);
    const [last, news] = [this.#announced.get(upstream), state === "ready" ? link : fault];
    if (state !== "starting" && news !== last) {
      this.#announced.set(upstream, news);
      if (state === "down" || typeof last === "string") this.#tell(upstream, state === "down" ? "error" : "notice");
      if (state === "ready") this.#started(upstream);
      if (state === "ready" || upstream.refusal) this.#announceOtherLists(upstream);
    }
    this.#announceTools();
  }

  #announceTools(): void {
    if (this.#listed) this.#warnOfUnmatched();
    const listed = this.#listed && JSON.stringify(this.#shown());
    if (listed === this.#listed) return;
    this.#listed = listed;
    this.onTools();
    this.host.notify({ method: LIST_CHANGED });
  }

  #warnOfUnmatched(): void {
    for (const warning of this.tools.unmatched()) this.#options.warn(warning);
  }

  #started(upstream: Upstream): void {
    this.#startup.started(upstream);
    this.hostState.restore(upstream);
  }

  #announceOtherLists({ link }: Upstream): void {
    for (const kind of this.#listed ? (["prompts", "resources"] as const) : []) {
      if (link?.client.getServerCapabilities()?.[kind])
        this.host.notify({ method: `notifications/${kind}/list_changed` });
    }
  }

  #tell(upstream: Upstream, level: string): void {
    this.#options.say(upstream.withStderr(upstream.status));
    this.host.log(upstream, { level, logger: "toolsift", data: upstream.status });
  }
}
