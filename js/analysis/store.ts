// A shared guard's store, and what the guard does when that fails.

import type { StoreRequest } from "../generated/types.js";
import type { OnError } from "../host/report.js";
import { waitAtMost } from "../host/time.js";

/** An entry of a history. */
export interface StoredEntry {
  /** As it was appended. */
  entry: string;
  /** When that was, in milliseconds by the store's own clock. */
  time: number;
}

/**
 * Keeps lists of entries by name. Both methods give a list's entries, oldest first, and may leave out those before the
 * first that starts with `since`.
 */
export interface GuardStore {
  read(name: string, options: { since: string }): Promise<readonly StoredEntry[]>;
  /** In one atomic step: adds an entry, keeps the last `keep`, and has the list expire in `ttlMs`. */
  append(
    name: string,
    entry: string,
    options: { since: string; keep: number; ttlMs: number },
  ): Promise<readonly StoredEntry[]>;
}

/** A store that has failed is left alone for this long. Then one call tries it. */
const RETRY_MS = 1000;

/** Asks a store, and turns its failures and delays into no answer. */
export class StoreLink {
  /** How far the store's clock is ahead of this process's, as far as writes have shown. */
  clockOffset = 0;
  readonly #store: GuardStore;
  readonly #timeoutMs: number;
  readonly #report: OnError;
  /** While the store is down: when to try it again. */
  #retryAt: number | undefined;

  constructor(store: GuardStore, timeoutMs: number, report: OnError) {
    this.#store = store;
    this.#timeoutMs = timeoutMs;
    this.#report = report;
  }

  /** The entries as the core takes them, or nothing if the store is down. */
  async ask({ name, entry, since, keep, ttlMs }: StoreRequest): Promise<string | undefined> {
    if (this.#retryAt !== undefined) {
      // Only a write shows that the store is back, since one that is full or read-only still reads.
      if (!entry || performance.now() < this.#retryAt) return undefined;
      this.#retryAt = performance.now() + this.#timeoutMs + RETRY_MS;
    }
    const asking = (async () => {
      const [store, sentAt] = [this.#store, Date.now()];
      const stored = await (entry ? store.append(name, entry, { since, keep, ttlMs }) : store.read(name, { since }));
      if (entry) this.#setClock(sentAt, stored.findLast((it) => it.entry === entry)?.time);
      return stored.map((it) => `${it.time} ${it.entry}`).join("\n");
    })();
    try {
      // Timers run before a socket is read, so after a stall the answer may already be there. Check once more.
      if ((await waitAtMost(this.#timeoutMs, asking)) || (await waitAtMost(0, asking))) return await asking;
      this.failed(`did not answer within ${this.#timeoutMs} ms`);
    } catch (cause) {
      this.failed("failed", cause);
    }
    return undefined;
  }

  /** The store timed the entry between its sending and now. The offset moves only as far as it must to agree. */
  #setClock(sentAt: number, storedAt = Number.NaN): void {
    if (!Number.isFinite(storedAt)) return;
    const time = Math.floor(storedAt);
    this.clockOffset = Math.min(Math.max(this.clockOffset, time - Date.now()), time - sentAt);
  }

  /** Says that the store has taken an entry. */
  worked(): void {
    this.#retryAt = undefined;
  }

  /** Each outage is reported once. */
  failed(how: string, cause?: unknown): void {
    const isNewOutage = this.#retryAt === undefined;
    this.#retryAt = performance.now() + RETRY_MS;
    const message = `toolsift: the loop guard's store ${how}. Until it is back, this process warns by itself and blocks nothing`;
    if (isNewOutage) this.#report(new Error(message, { cause }));
  }
}
