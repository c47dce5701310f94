import { waitAtMost } from "../../host/time.js";
import type { Fields } from "../../mcp/wire/messages.js";

/** How long a server's list may hold up the others'. After that its last list stands in. */
const PATIENCE_MS = 3000;

/** One of a server's lists, as it was last read. It outlasts the server's restarts. */
export class UpstreamList {
  items: readonly Fields[] = [];
  readonly #read: () => Promise<Fields[]>;
  readonly #onChange: (isLate: boolean) => void;
  #last: Promise<unknown> = Promise.resolve();
  #queued: Promise<void> | undefined;
  #unfinished = 0;
  #busySince = 0;
  #askedAt = 0;

  constructor(read: () => Promise<Fields[]>, onChange: (isLate: boolean) => void) {
    this.#read = read;
    this.#onChange = onChange;
  }

  /** Reads the list after any reading that is under way, which may have missed a change. */
  refresh(): Promise<void> {
    if (this.#queued) return this.#queued;
    this.#askedAt = Date.now();
    if (this.#unfinished++ === 0) this.#busySince = this.#askedAt;
    this.#queued = this.#last.then(() => this.#update()).finally(() => this.#unfinished--);
    this.#last = this.#queued.catch(() => {});
    return this.#queued;
  }

  /** The list, read again if it is older than this. It never rejects. */
  async current(maxAgeMs: number): Promise<readonly Fields[]> {
    if (Date.now() - this.#askedAt >= maxAgeMs) this.refresh();
    if (this.#unfinished > 0) await waitAtMost(this.#busySince + PATIENCE_MS - Date.now(), this.#last);
    return this.items;
  }

  async #update(): Promise<void> {
    this.#queued = undefined;
    const items = await this.#read();
    if (JSON.stringify(items) === JSON.stringify(this.items)) return;
    this.items = items;
    this.#onChange(Date.now() - this.#busySince >= PATIENCE_MS);
  }
}
