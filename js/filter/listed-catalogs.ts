// A server's callers may each list other tools, or other definitions under one name. So each list is ranked in a
// catalog of its own, and the most recent of those are kept.

import { Lru } from "../host/lru.js";
import type { Embedded } from "./catalog-vectors.js";

/** The most tools in all the catalogs together. A catalog's weight is clamped, so that 4 to 256 catalogs are kept. */
const MAX_TOOLS = 16_384;
const MIN_WEIGHT = MAX_TOOLS / 256;
const MAX_WEIGHT = MAX_TOOLS / 4;

interface Held<Tool> extends Embedded<Tool> {
  /** A reference count: one for the LRU, and one for each search under way. At zero the catalog is freed. */
  holders: number;
}

export class ListedCatalogs<Tool> {
  /** Set whenever the catalogs or their vectors may have changed. */
  hasChanged = false;
  readonly #build: (tools: readonly unknown[]) => Embedded<Tool>;
  readonly #live = new Set<Held<Tool>>();
  readonly #byList = new Lru<readonly unknown[], Held<Tool>>(
    MAX_TOOLS,
    (_, tools) => Math.min(Math.max(tools.length, MIN_WEIGHT), MAX_WEIGHT),
    (held) => this.#release(held),
  );

  constructor(build: (tools: readonly unknown[]) => Embedded<Tool>) {
    this.#build = build;
  }

  /** Oldest first. */
  get all(): Embedded<Tool>[] {
    return [...this.#live];
  }

  /** Runs `use` on the catalog of a list. A list is known by its array, which must never change. */
  async with<Result>(tools: readonly unknown[], use: (listed: Embedded<Tool>) => Promise<Result>): Promise<Result> {
    const held = this.#byList.get(tools) ?? this.#add(tools);
    const wasBehind = held.vectors?.isBehind;
    held.holders++;
    try {
      return await use(held);
    } finally {
      if (wasBehind) this.hasChanged = true;
      this.#release(held);
    }
  }

  /** Searches under way finish first. */
  clear(): void {
    this.#byList.clear();
  }

  #add(tools: readonly unknown[]): Held<Tool> {
    const held = { ...this.#build(tools), holders: 1 };
    this.#live.add(held);
    this.#byList.set(tools, held);
    this.hasChanged = true;
    return held;
  }

  #release(held: Held<Tool>): void {
    if (--held.holders > 0) return;
    this.#live.delete(held);
    held.catalog.free();
    this.hasChanged = true;
  }
}
