// A log can be read only from its start, which takes seconds in a large one. So a reading also keeps the text of the
// calls that are likely to be chosen next, and waits where it stopped.

import type { Quote } from "../../js/generated/types.js";
import { GzipFault, type Pieces, unzipped } from "../../js/shared/gzip.js";
import { quotesIn } from "../../js/traces/quotes.js";

/** Milliseconds of reading after which the page's other questions get their turn. */
const TURN = 20;

/** One reading of a log, for the text of some of its calls. They go by their positions in the log. */
export class Quoting {
  readonly #wanted: Set<number>;
  readonly #found = new Map<number, Quote>();
  readonly #stop = new AbortController();
  readonly #rest: ReturnType<typeof quotesIn>;
  /** The step that was taken last. If it failed, every later question fails with it. */
  #step: Promise<boolean> = Promise.resolve(true);

  constructor(pieces: Pieces, positions: number[]) {
    this.#wanted = new Set(positions);
    this.#rest = quotesIn(inTurns(pieces, this.#stop.signal), this.#wanted);
  }

  covers(positions: number[]): boolean {
    return positions.every((position) => this.#wanted.has(position));
  }

  /** Reads on, as far as this call. */
  async quote(position: number): Promise<Quote | undefined> {
    while (!this.#found.has(position)) {
      this.#step = this.#step.then(() => this.#advance());
      if (!(await this.#step)) break;
    }
    return this.#found.get(position);
  }

  close(): void {
    this.#stop.abort();
    // A stream that has failed meanwhile fails again when it is cancelled.
    this.#rest.return().catch(() => {});
  }

  async #advance(): Promise<boolean> {
    const { value } = await this.#rest.next();
    if (value) this.#found.set(...value);
    return value !== undefined;
  }
}

async function* inTurns(pieces: Pieces, signal: AbortSignal): Pieces {
  let since = performance.now();
  try {
    for await (const piece of unzipped(pieces)) {
      if (performance.now() - since > TURN) {
        await new Promise((resolve) => setTimeout(resolve));
        since = performance.now();
      }
      signal.throwIfAborted();
      yield piece;
    }
  } catch (error) {
    // The first reading has reported the damage, and kept the calls before it.
    if (!(error instanceof GzipFault)) throw error;
  }
}
