import { waitAtMost } from "../../host/time.js";
import { listLifetime } from "../relay/list-cache.js";
import { type Client, listAll, needsSubscription, type Subscription, watchList } from "../sdk/client.js";

/** How long queries wait for a server's new list. After that the old one answers, until the new one comes. */
const WAIT_MS = 1000;
/** How long queries wait for a server's first list. */
const FIRST_WAIT_MS = 3000;
/**
 * The timeout for a page of the first list is the SDKs' default. Later it is twice the last list's time, or the
 * minimum.
 */
const FIRST_TIMEOUT_MS = 60_000;
const MIN_TIMEOUT_MS = 10_000;

export interface ToolsListener<Tool> {
  /** Called with each list that differs from the last. Queries wait for it. */
  onTools(tools: Tool[]): Promise<void>;
  report(problem: string, cause?: unknown): void;
}

/** Keeps up with one client's list of tools: when a change is announced, the list expires, or it connects again. */
export class Follower<Tool> {
  readonly #client: Client<Tool>;
  readonly #listener: ToolsListener<Tool>;
  #subscription: Subscription | undefined;
  #isFollowing = true;
  /** The last list as JSON. */
  #known: string | undefined;
  /** When the list must be read again. Zero if a change may have been missed. */
  #staleAt = 0;
  #timeoutMs = FIRST_TIMEOUT_MS;
  #hasFailed = false;
  /** Whether the server has kept a query waiting too long, and has not been quick since. */
  #isSlow = false;
  /** When the pending `tools/list` was sent. */
  #askedAt: number | undefined;
  #loads = 0;
  #latest: Promise<unknown> = Promise.resolve();
  #queued: Promise<void> | undefined;

  constructor(client: Client<Tool>, listener: ToolsListener<Tool>) {
    this.#client = client;
    this.#listener = listener;
    watchList(
      client,
      () => this.#expire(),
      () => this.#follow(),
    );
  }

  /** Whether the client is not connected, its last list failed, or its first has not come. */
  get isDown(): boolean {
    return !this.#client.transport || this.#hasFailed || this.#known === undefined;
  }

  /** One load runs at a time, and a burst of changes meanwhile makes one more. */
  refresh(): Promise<void> {
    if (!this.#queued) {
      this.#loads++;
      this.#staleAt = Infinity;
      this.#queued = this.#latest.then(() => this.#load()).finally(() => this.#loads--);
      this.#latest = this.#queued.catch(() => this.#expire());
    }
    return this.#queued;
  }

  /** Resolves when the list is current, or the wait for the server has run out. Never rejects. */
  async whenCurrent(isStale = false): Promise<void> {
    if (isStale || Date.now() >= this.#staleAt) this.#follow();
    const latest = this.#latest;
    // Only the wait for the server is limited here. The embedding that follows has limits of its own.
    while (this.#loads > 0 && !this.#isOverdue()) {
      if (await waitAtMost(this.#waitLeft(), latest)) return;
    }
  }

  async close(): Promise<void> {
    this.#isFollowing = false;
    await this.#subscription?.close();
  }

  #expire(): void {
    this.#staleAt = 0;
  }

  #follow(): void {
    if (!this.#isFollowing || !this.#client.transport) return;
    // Closing the client ends a list that is under way, which is no failure.
    this.refresh().catch((cause) => {
      if (!this.#client.transport) return;
      this.#listener.report(
        "refreshing the tool index failed. It keeps its tools, and the next query tries again",
        cause,
      );
    });
  }

  #waitLeft(): number {
    const waitMs = this.#known === undefined ? FIRST_WAIT_MS : WAIT_MS;
    return this.#askedAt === undefined ? waitMs : this.#askedAt + waitMs - Date.now();
  }

  #isOverdue(): boolean {
    if (!this.#isSlow && this.#waitLeft() <= 0) {
      this.#isSlow = true;
      this.#listener.report(
        "the server is slow to answer tools/list. Until it does, queries use the tools known so far",
      );
    }
    return this.#isSlow;
  }

  async #load(): Promise<void> {
    this.#queued = undefined;
    const tools = await this.#list();
    const json = JSON.stringify(tools);
    if (json !== this.#known) await this.#listener.onTools(tools);
    this.#known = json;
  }

  async #list(): Promise<Tool[]> {
    const askedAt = Date.now();
    this.#askedAt = askedAt;
    try {
      await this.#subscribe().catch((cause) => {
        this.#listener.report("subscribing to changes of the tool list failed. Call refresh() to see a change", cause);
      });
      const { tools, ttlMs } = await listAll(this.#client, this.#timeoutMs);
      this.#staleAt = Math.min(this.#staleAt, Date.now() + listLifetime(ttlMs));
      this.#timeoutMs = Math.max(MIN_TIMEOUT_MS, 2 * (Date.now() - askedAt));
      this.#hasFailed = false;
      return tools;
    } catch (error) {
      this.#hasFailed = true;
      throw error;
    } finally {
      if (Date.now() - askedAt < WAIT_MS) this.#isSlow = false;
      this.#askedAt = undefined;
    }
  }

  async #subscribe(): Promise<void> {
    if (!this.#isFollowing || this.#subscription || !needsSubscription(this.#client)) return;
    const opened = await this.#client.listen({ toolsListChanged: true });
    if (!this.#isFollowing) return opened.close();
    this.#subscription = opened;
    opened.closed.then(() => {
      this.#subscription = undefined;
      this.#expire();
    });
  }
}
