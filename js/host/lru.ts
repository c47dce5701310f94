/**
 * A map that forgets its least recently used entries once their total weight passes `maxWeight`.
 * An entry that is heavier than that by itself is not kept, and displaces nothing.
 * `onRemove` hears of each value that leaves, for whatever reason.
 */
export class Lru<Key, Value> {
  // A Map iterates in order of insertion, so its first entry is the least recently used.
  readonly #entries = new Map<Key, { value: Value; weight: number }>();
  readonly #maxWeight: number;
  readonly #weigh: (value: Value, key: Key) => number;
  readonly #onRemove: ((value: Value) => void) | undefined;
  #weight = 0;
  /** The last entry, which `get` need not move. Moves are costly: a Map rebuilds its table after every few. */
  #newest: object | undefined;

  constructor(
    maxWeight: number,
    weigh: (value: Value, key: Key) => number = () => 1,
    onRemove?: (value: Value) => void,
  ) {
    this.#maxWeight = maxWeight;
    this.#weigh = weigh;
    this.#onRemove = onRemove;
  }

  get size(): number {
    return this.#entries.size;
  }

  /** From the least recently used. */
  *values(): Generator<Value> {
    for (const { value } of this.#entries.values()) yield value;
  }

  get(key: Key): Value | undefined {
    const entry = this.#entries.get(key);
    if (!entry || entry === this.#newest) return entry?.value;
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    this.#newest = entry;
    return entry.value;
  }

  /** The value is weighed now: set it again after it has grown. */
  set(key: Key, value: Value): void {
    this.delete(key);
    const weight = this.#weigh(value, key);
    if (weight > this.#maxWeight) return;
    const entry = { value, weight };
    this.#entries.set(key, entry);
    this.#newest = entry;
    this.#weight += weight;
    for (const oldest of this.#entries.keys()) {
      if (this.#weight <= this.#maxWeight) break;
      this.delete(oldest);
    }
  }

  delete(key: Key): void {
    const entry = this.#entries.get(key);
    if (!entry) return;
    if (entry === this.#newest) this.#newest = undefined;
    this.#weight -= entry.weight;
    this.#entries.delete(key);
    this.#onRemove?.(entry.value);
  }

  clear(): void {
    for (const key of this.#entries.keys()) this.delete(key);
  }
}
