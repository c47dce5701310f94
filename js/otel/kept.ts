import { sharedCore } from "../core/record.js";
import type { OnError } from "../host/report.js";

/** A caller may choose attribute names, so the number that is remembered needs a limit. */
const MAX_SCRUBBED_NAMES = 1024;

/** The names in `keep`. Spans differ, so one that matches nothing is a typo only if a similar name is scrubbed. */
export class Kept {
  readonly #names: ReadonlySet<string>;
  /** Those that have neither matched nor been reported. */
  readonly #unmatched: Set<string>;
  readonly #scrubbed = new Set<string>();
  readonly #report: OnError;
  #comparedCount = 0;

  constructor(names: readonly string[], report: OnError) {
    this.#names = new Set(names);
    this.#unmatched = new Set(names);
    this.#report = report;
  }

  has(name: string): boolean {
    this.#unmatched.delete(name);
    return this.#names.has(name);
  }

  noteScrubbed(name: string): void {
    if (this.#unmatched.size > 0 && this.#scrubbed.size < MAX_SCRUBBED_NAMES) this.#scrubbed.add(name);
  }

  reportTypos(): void {
    if (this.#scrubbed.size === this.#comparedCount) return;
    const scrubbed = [...this.#scrubbed].slice(this.#comparedCount);
    this.#comparedCount = this.#scrubbed.size;
    for (const name of this.#unmatched) {
      const hint = sharedCore().didYouMean(name, scrubbed);
      if (!hint) continue;
      this.#unmatched.delete(name);
      this.#report(new Error(`toolsift: the keep option lists ${name}, but no span has had that attribute${hint}`));
    }
  }
}
