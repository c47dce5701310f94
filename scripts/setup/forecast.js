/**
 * @typedef {{ steps: number, weight: number }} Ending A compile's last steps, each as long as `weight` of the others.
 * @typedef {{ done: number, total: number, ending?: Ending | undefined }} Count
 */

/** Cargo first counts the steps that are already done, which say nothing of its pace. So this much time is ignored. */
const SETTLING_MS = 3000;

/** Before this share of the work is done, an estimate would be a guess. */
const MIN_SHARE = 0.1;

/** Estimates when several compiles will all have ended, from their pace so far. Times are in milliseconds. */
export class Forecast {
  /** @type {Map<string, Count & { since: number }>} */
  #compiles = new Map();
  #start = 0;
  #workDone = 0;
  /** @type {number | undefined} */
  #end;

  /**
   * @param {string} name
   * @param {Count} count
   * @param {number} now
   */
  update(name, count, now) {
    if (this.#compiles.size === 0) [this.#start, this.#workDone, this.#end] = [now, 0, undefined];
    const before = this.#compiles.get(name) ?? { ...count, since: now };
    this.#compiles.set(name, { ...count, since: before.since });
    if (count.done === before.done || now - before.since < SETTLING_MS) return;

    this.#workDone += workLeft(before) - workLeft(count);
    const left = [...this.#compiles.values()].reduce((sum, compile) => sum + workLeft(compile), 0);
    const isKnown = this.#workDone >= MIN_SHARE * (this.#workDone + left);
    this.#end = isKnown ? now + ((now - this.#start) * left) / this.#workDone : undefined;
  }

  /** @param {string} name */
  finish(name) {
    this.#compiles.delete(name);
  }

  /**
   * @param {number} now
   * @returns {string} Empty if nothing is being compiled.
   */
  describe(now) {
    const counts = [...this.#compiles].map(([name, { done, total }]) => `${name} ${done}/${total}`);
    if (counts.length === 0) return "";
    const left = this.#end === undefined ? [] : [leftInWords(this.#end - now)];
    return `${[`${Math.round((now - this.#start) / 1000)} s so far`, ...left].join(", ")}: ${counts.join(", ")}`;
  }
}

/** @param {Count} count */
function workLeft({ done, total, ending = { steps: 0, weight: 1 } }) {
  return total - done + Math.min(total - done, ending.steps) * (ending.weight - 1);
}

/** @param {number} ms */
function leftInWords(ms) {
  if (ms <= 0) return "longer than estimated";
  return ms < 90_000 ? `about ${Math.ceil(ms / 10_000) * 10} s left` : `about ${Math.round(ms / 60_000)} min left`;
}
