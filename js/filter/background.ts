import { waitAtMost } from "../host/time.js";

/**
 * An option of `createToolIndex`, for the proxy: tools are embedded while the index is in use, and keywords rank until
 * that is done. `onProgress` then hears of every batch, and the snapshot serves later updates too.
 */
export const IN_BACKGROUND: unique symbol = Symbol("inBackground");

/** Enough for a hosted model to embed a query, and little beside a model's own turn. */
const MAX_WAIT_MS = 2000;

/** Waits for the embedder only while none of its work is overdue, so a slow embedder delays one query and not each. */
export class BoundedWait {
  readonly #startedAt = new Map<Promise<unknown>, number>();

  /** The result, or nothing if it is late. The work goes on either way. */
  async for<Result>(work: Promise<Result>): Promise<Result | undefined> {
    const end = () => this.#startedAt.delete(work);
    this.#startedAt.set(work, Date.now());
    work.then(end, end);
    const [oldest = 0] = this.#startedAt.values();
    return (await waitAtMost(Math.max(0, oldest + MAX_WAIT_MS - Date.now()), work)) ? work : undefined;
  }
}
