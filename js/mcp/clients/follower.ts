import { waitAtMost } from "../../host/time.js";
import { listLifetime } from "../relay/list-cache.js";
import { type Client, listAll, needsSubscription, type Subscription, watchList } from "../sdk/client.js";

/** How long queries wait for a server's new list. After that the old one answers, until the new one comes. */
const PATIENCE_MS = 1000;
/** How long queries wait for a server's first list. */
const FIRST_PATIENCE_MS = 3000;
/** A page may take the SDKs' own default at first. Later it gets twice what the last list took, or at least this. */
const FIRST_TIMEOUT_MS = 60_000;
const MIN_TIMEOUT_MS = 10_000;

export interface ToolsListener<Tool> {
  /** Hears of each list that differs from the last. Queries wait for it. */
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
  /** When the list that the server owes was asked for. */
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

  /** Resolves when the list is current, or the server has had its time. Never rejects. */
  async whenCurrent(isStale = false): Promise<void> {
    if (isStale || Date.now() >= this.#staleAt) this.#follow();
    const latest = this.#latest;
    // The time is the server's alone: the embedding that follows has limits of its own.
    while (this.#loads > 0 && !this.#isOverdue()) {
      if (await waitAtMost(this.#patienceLeft(), latest)) return;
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

  #patienceLeft(): number {
    const patience = this.#known === undefined ? FIRST_PATIENCE_MS : PATIENCE_MS;
    return this.#askedAt === undefined ? patience : this.#askedAt + patience - Date.now();
  }

  #isOverdue(): boolean {
    if (!this.#isSlow && this.#patienceLeft() <= 0) {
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
      if (Date.now() - askedAt < PATIENCE_MS) this.#isSlow = false;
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
