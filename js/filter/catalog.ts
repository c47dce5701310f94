import { type Core, sendOptions } from "../core/select.js";
import { sendEach } from "../core/send.js";
import type { SlotCompanion, SlotMatch, SlotSelection } from "../generated/types.js";
import { Finder } from "../host/finder.js";
import type { Entry } from "./entries.js";
import { hintsBySlot } from "./hints.js";
import { limits } from "./limits.js";
import { NO_QUERY, type QueryText } from "./query.js";
import type { Hints, Requirements, SelectOptions, ToolCompanion, ToolMatch, ToolSelection } from "./types.js";

/** A query with its vectors, which are empty when tools are ranked by keywords. */
export interface Question extends QueryText {
  vector: Float64Array;
  contextVector: Float64Array;
  /** Those of its clauses, end to end. Only `select` needs them. */
  clauseVectors: Float64Array;
  profileVector: Float64Array;
  /** The ids of the tools that the host's own model picked, the likeliest first. They lead a selection. */
  picks?: readonly string[];
  /** Whether the embedder, or `choose`, failed for this query. */
  isDegraded: boolean;
}

export const NO_VECTOR: Float64Array = new Float64Array();

export const NO_QUESTION: Question = {
  ...NO_QUERY,
  vector: NO_VECTOR,
  contextVector: NO_VECTOR,
  clauseVectors: NO_VECTOR,
  profileVector: NO_VECTOR,
  isDegraded: false,
};

const NO_SLOTS = new Uint32Array();

/** One version of an index's tool list: the caller's objects here, and their scores in the core. */
export class Catalog<Tool> {
  readonly entries: readonly Entry<Tool>[];
  readonly tools: readonly Tool[];
  readonly finder: Finder<Tool>;
  readonly core: Core["CoreCatalog"]["prototype"];
  isFreed = false;

  constructor(core: Core, entries: Entry<Tool>[], hints: Hints, embeds: boolean) {
    this.finder = new Finder(entries);
    const hinted = hintsBySlot(hints, this.finder);
    const { chunk, tool: budget } = limits();
    const builder = new core.CoreCatalogBuilder(embeds);
    try {
      for (let start = 0; start < entries.length; start += chunk) {
        const tools = entries.slice(start, start + chunk).map(({ sent, server }, position) => {
          const hints = hinted.get(start + position);
          return hints || server ? { aboutServer: server, hints, ...sent } : sent;
        });
        sendEach(tools, budget, (bytes) => builder.add(bytes));
      }
    } catch (error) {
      builder.free();
      throw error;
    }
    this.core = builder.finish();
    this.entries = entries;
    this.tools = Object.freeze(entries.map((entry) => entry.tool));
  }

  rank({ text, context, vector, contextVector }: Question, options: SelectOptions<Tool>): ToolMatch<Tool>[] {
    const hidden = this.finder.hiddenBy(options);
    const json = sendLimits(options, (limits) => this.core.rank(text, context, vector, contextVector, limits, hidden));
    return (JSON.parse(json) as SlotMatch[]).map((match) => this.#match(match));
  }

  /** Also says for how many pinned tools there was no room. */
  select(question: Question, options: SelectOptions<Tool>): [ToolSelection<Tool>, number] {
    const { slots, matches, companions, doubt, crowdedOut, tokens, catalogTokens } = this.#choose(question, options);
    const entries = slots.map((slot) => this.entry(slot));
    const selection: ToolSelection<Tool> = {
      tools: entries.map((entry) => entry.tool),
      names: entries.map((entry) => entry.name),
      ids: entries.map((entry) => entry.id),
      matches: matches.map((match) => this.#match(match)),
      companions: companions.map((companion) => this.#companion(companion)),
      tokens,
      catalogTokens,
    };
    if (question.isDegraded) selection.degraded = "embedder";
    else if (doubt) selection.degraded = question.text ? doubt : "no_query";
    return [selection, crowdedOut];
  }

  require(requires: Requirements<Tool>): void {
    for (const [pattern, required] of Object.entries(requires)) {
      const dependents = this.finder.matchingWidely([pattern]);
      if (dependents.length === 0) continue;
      this.core.require(Uint32Array.from(dependents), Uint32Array.from(this.finder.matching(required)));
    }
  }

  /** The other tools that these were declared to require. With no query, a selection has no other companions. */
  requiredBy(dependents: readonly Entry<Tool>[], rules: SelectOptions<Tool> = {}): Entry<Tool>[] {
    const ids = new Set(dependents.map(({ id }) => id));
    const { companions } = this.#choose(NO_QUESTION, { ...rules, always: (_, id) => ids.has(id), fallback: "always" });
    return companions.map(({ slot }) => this.entry(slot));
  }

  /** The tools that are likely needed along with those `found`, the most needed first. See `requiredBy` too. */
  companionsOf(found: readonly Entry<Tool>[], rules: SelectOptions<Tool> = {}): ToolCompanion<Tool>[] {
    const json = this.core.companionsOf(this.#slotsOf(found.map(({ id }) => id)), this.finder.hiddenBy(rules));
    return (JSON.parse(json) as SlotCompanion[]).map((companion) => this.#companion(companion));
  }

  entry(slot: number): Entry<Tool> {
    return this.entries[slot] as Entry<Tool>;
  }

  free(): void {
    if (!this.isFreed) this.core.free();
    this.isFreed = true;
  }

  #choose(question: Question, options: SelectOptions<Tool>): SlotSelection {
    const { text, context, vector, contextVector, clauseVectors, answers, profile, profileVector } = question;
    const hidden = this.finder.hiddenBy(options);
    const always = options.always ? Uint32Array.from(this.finder.matching(options.always)) : NO_SLOTS;
    const [previous, used] = [this.#slotsOf(options.previous), this.#slotsOf(question.used)];
    const picks = this.#slotsOf(question.picks);
    const request = [text, context, vector, contextVector, clauseVectors] as const;
    const agent = [used, answers, picks, profile, profileVector] as const;
    return sendLimits(options, (limits) => this.core.select(...request, ...agent, limits, hidden, always, previous));
  }

  #slotsOf(ids: readonly string[] | undefined): Uint32Array {
    return ids?.length ? Uint32Array.from(this.finder.exactly(ids)) : NO_SLOTS;
  }

  #match({ slot, score, cosine, terms, weak }: SlotMatch): ToolMatch<Tool> {
    const { id, name, tool } = this.entry(slot);
    const match: ToolMatch<Tool> = { id, name, tool, score, terms: terms ? terms.split(" ") : [] };
    if (cosine !== undefined) match.cosine = cosine;
    if (weak) match.weak = weak;
    return match;
  }

  #companion({ slot, broughtBy, reason }: SlotCompanion): ToolCompanion<Tool> {
    const { id, name, tool } = this.entry(slot);
    return { id, name, tool, broughtBy: this.entry(broughtBy).id, reason };
  }
}

export function sendLimits<Tool, Result>(options: SelectOptions<Tool>, read: (bytes: Uint8Array) => Result): Result {
  const { limit, maxTokens, minCosine, fallback } = options;
  return sendOptions({ limit, maxTokens, minCosine, fallback }, read);
}
