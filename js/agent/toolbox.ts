// Which of an agent's tools are on offer at a step.
//
// An offer depends only on the messages and the agent. Each step selects with the last step's tools as `previous`, and
// steps that are not cached are replayed. So conversations share no state, and one that resumes, even in another
// process, is offered the same list as before and keeps its prompt cache.

import { createToolIndex, type SearchTool, type SelectOptions, type ToolIndex, type ToolSelection } from "toolsift";
import { type Message, readMessage, textsIn } from "../filter/messages.js";
import { Finder } from "../host/finder.js";
import { Lru } from "../host/lru.js";
import { property } from "../host/tools.js";
import { listTools } from "./calls.js";
import type { Sifting, StepOffer } from "./sifting.js";
import type { OfferReason } from "./types.js";

/** An offer starts afresh after this many steps, which bounds its size and the work of a replay. */
const STEPS_KEPT = 32;
/** A long turn may find many tools, and each one that is pinned stays in the prompt. */
const MAX_PINNED = 32;
/** Each run may be limited to a subset of the tools. The toolboxes of this many subsets are cached. */
const MAX_SUBSETS = 16;

/** A tool by the name that the model calls it. */
export interface NamedTool {
  name: string;
  tool: object;
  /** A provider's own tool has no words to be found by, and is always on offer. */
  isBuiltIn: boolean;
}

interface Offer extends StepOffer {
  ids: string[];
  /** What the model found or asked for in this turn, the latest first. */
  pinned: string[];
  /**
   * The tools from the latest reply that found or called a tool not on offer. The model was told that it now has them,
   * so they are offered even past the limits.
   */
  promised: string[];
  /** The ids that the next turn starts from. A degraded selection is too wide, so it is not carried over. */
  kept: string[];
  isDegraded: boolean;
}

/** The messages that a model was given: those before `end`. The ones from `start` are new to it. */
interface StepRange {
  start: number;
  end: number;
}

const NO_OFFER: Offer = { names: [], ids: [], pinned: [], promised: [], kept: [], isDegraded: false };

export class Toolbox {
  readonly search: Pick<SearchTool, "definition" | "run"> | undefined;
  /** The names of the tools that `never` or `only` rules out. */
  readonly ruledOut: ReadonlySet<string>;
  readonly #sifting: Sifting;
  readonly #index: ToolIndex;
  readonly #indexed: ReadonlySet<string>;
  /** The allowed tools that the index cannot choose. */
  readonly #unindexed: string[];
  readonly #rules: SelectOptions;
  /** Cached offers, by a step's last message if that is a tool's. A user's message may be shared by conversations. */
  readonly #offers = new WeakMap<object, { profile: string; offer: Offer }>();
  readonly #subsets = new Lru<string, Toolbox>(MAX_SUBSETS);
  readonly #tools: readonly NamedTool[];

  static async of(sifting: Sifting, tools: readonly NamedTool[]): Promise<Toolbox> {
    const { search, settings, indexOptions, selectOptions } = sifting;
    if (tools.some(({ name }) => name === search?.name)) {
      throw new TypeError(
        `toolsift: a tool is already called ${search?.name}. Rename the search tool with search: { name }`,
      );
    }
    const allowed = new Set(sifting.allowedAmong(tools).map(({ name }) => name));
    const own = new Map(tools.filter(({ isBuiltIn }) => !isBuiltIn).map(({ name, tool }) => [name, tool]));
    listTools(settings, own);
    const index = (settings.index ?? (await createToolIndex(Object.fromEntries(own), indexOptions))) as ToolIndex;
    const all = await index.select(undefined);
    const indexed = all.ids.map((id, slot) => ({ id, name: all.names[slot] as string, tool: all.tools[slot] }));
    sifting.checkNames(tools, indexed);
    const choosable = indexed.filter(({ name }) => allowed.has(name) && own.has(name));
    const pinned = new Finder(indexed).matching(selectOptions.always ?? []).flatMap((slot) => indexed[slot] ?? []);
    const always = pinned.filter((entry) => choosable.includes(entry)).map(({ id }) => id);
    const only = choosable.map(({ name }) => name);
    return new Toolbox(sifting, index, tools, allowed, only, always);
  }

  private constructor(
    sifting: Sifting,
    index: ToolIndex,
    tools: readonly NamedTool[],
    allowed: Set<string>,
    only: string[],
    always: string[],
  ) {
    const { never: _never, ...limits } = sifting.selectOptions;
    this.#sifting = sifting;
    this.#tools = tools;
    this.ruledOut = new Set(tools.filter(({ name }) => !allowed.has(name)).map(({ name }) => name));
    this.#index = index;
    this.#indexed = new Set(only);
    this.#unindexed = [...allowed].filter((name) => !this.#indexed.has(name));
    this.#rules = { ...limits, only, always };
    const { minCosine } = limits;
    const rules = { only, ...(minCosine !== undefined && { minCosine }) };
    this.search = sifting.search && index.searchTool({ ...sifting.search, ...rules });
  }

  /** The toolbox of a run that may use only these tools. It shares the index. */
  limitedTo(names: ReadonlySet<string>): Toolbox {
    const allowed = new Set([...this.#unindexed, ...this.#indexed].filter((name) => names.has(name)));
    if (allowed.size === this.#unindexed.length + this.#indexed.size) return this;
    const key = JSON.stringify([...allowed]);
    const only = [...this.#indexed].filter((name) => allowed.has(name));
    const always = this.#rules.always as string[];
    const subset =
      this.#subsets.get(key) ?? new Toolbox(this.#sifting, this.#index, this.#tools, allowed, only, always);
    this.#subsets.set(key, subset);
    return subset;
  }

  /** The tools to offer an agent with this profile. Those that never change come first, for the prompt cache. */
  async offer(messages: readonly object[], profile: string): Promise<StepOffer> {
    const fixed = [...(this.search ? [this.#sifting.search?.name as string] : []), ...this.#unindexed];
    try {
      const { names, selection, reasons } = await this.#replay(messages, profile);
      return { names: [...fixed, ...names], selection, reasons };
    } catch (cause) {
      this.#sifting.settings.report("selecting tools failed, so the model is offered all of them", cause);
      return { names: [...fixed, ...this.#indexed] };
    }
  }

  /**
   * Answers the search tool, or throws what is wrong with the call. Later steps read the found tools from this text.
   */
  async answerSearch(args: unknown, offered?: readonly string[]): Promise<string> {
    const { text, names, isError } = await (this.search as SearchTool).run(args, { offered });
    if (isError) throw new Error(text);
    return JSON.stringify({ ...JSON.parse(text), offered: names });
  }

  async #replay(given: readonly object[], profile: string): Promise<Offer> {
    const messages = given.map(readMessage);
    const steps = recentSteps(messages);
    const keyOf = ({ end }: StepRange) => (messages[end - 1]?.role === "tool" ? given[end - 1] : undefined);
    const remembered = steps.slice(0, -1).map((step) => this.#offers.get(keyOf(step) as object));
    // One agent may hand a conversation to another, which has no use for the first one's tools.
    const done = remembered.findLastIndex((each) => each?.profile === profile);
    const rest = steps.slice(done + 1);
    // Selects for all the steps at once first, so that their queries are embedded in one batch and cached.
    if (rest.length > 2)
      await Promise.all(
        rest.map(({ end }) => this.#index.select(given.slice(0, end), { ...this.#rules, agent: profile })),
      );

    let offer = remembered[done]?.offer ?? NO_OFFER;
    for (const step of rest) {
      offer = await this.#next(offer, given.slice(0, step.end), messages.slice(step.start, step.end), profile);
      const key = keyOf(step);
      if (key) this.#offers.set(key, { profile, offer });
    }
    return offer;
  }

  async #next(last: Offer, query: readonly object[], added: Message[], agent: string): Promise<Offer> {
    const earlier = added.some(isRequest) ? { ...NO_OFFER, ids: last.kept, kept: last.kept } : last;
    const always = this.#rules.always as string[];
    const room = Math.min(MAX_PINNED, Math.max(0, (this.#rules.limit ?? Infinity) - always.length));
    const pinned = [...new Set([...this.#wantedIn(added, last.names), ...earlier.pinned])].slice(0, room);
    const reply = added.slice(Math.max(0, added.findLastIndex(hasCalls)));
    // All of the reply's calls count, even of tools on offer. Otherwise two tools that are called together could
    // displace each other at every step.
    const promised = this.#wantedIn(reply, last.names).length > 0 ? this.#wantedIn(reply, []) : earlier.promised;
    const options = { ...(await this.#rulesWith(promised, pinned)), previous: earlier.ids, agent };
    const selection = await this.#index.select(query, options);
    const { names, ids, degraded } = selection;
    const reasons = reasonsFor(selection, always, options.always as string[], earlier);
    const isDegraded = earlier.isDegraded || degraded !== undefined;
    return { names, ids, selection, reasons, pinned, promised, isDegraded, kept: isDegraded ? earlier.kept : ids };
  }

  /**
   * Pins both lists if they fit. Otherwise it pins only `promised`, and raises the limits as far as those tools need.
   */
  async #rulesWith(promised: string[], pinned: string[]): Promise<SelectOptions> {
    const { limit = Infinity, maxTokens = Infinity } = this.#rules;
    const required = [...(this.#rules.always as string[]), ...promised];
    const always = [...required, ...pinned];
    if (promised.length === 0 || Math.min(limit, maxTokens) === Infinity) return { ...this.#rules, always };
    const all = await this.#index.select(undefined, { only: always });
    if (all.names.length <= limit && all.tokens <= maxTokens) return { ...this.#rules, always };
    const { names, tokens } = await this.#index.select(undefined, { only: required });
    return {
      ...this.#rules,
      always: required,
      ...(names.length > limit && { limit: names.length }),
      ...(tokens > maxTokens && { maxTokens: tokens }),
    };
  }

  /** The tools that the model called though they were not on offer, and those that it found. */
  #wantedIn(added: Message[], offered: string[]): string[] {
    const called = added.flatMap(({ calls }) => calls).reverse();
    const hasSearched = called.some((name) => name === this.#sifting.search?.name);
    const answers = hasSearched ? added.flatMap(({ answers }) => answers).reverse() : [];
    const wanted = [...called.filter((name) => !offered.includes(name)), ...answers.flatMap(textsIn).flatMap(findsIn)];
    return wanted.filter((name) => this.#indexed.has(name));
  }
}

/** A tool that has several reasons gets the first. */
function reasonsFor(selection: ToolSelection, always: string[], pinned: string[], earlier: Offer) {
  const wasFallback = (slot: number): boolean => earlier.reasons?.get(earlier.names[slot] as string) === "fallback";
  const byReason: [OfferReason, Set<string>][] = [
    ["always", new Set(always)],
    ["requested", new Set(pinned)],
    ["match", new Set(selection.matches.map(({ id }) => id))],
    ["companion", new Set(selection.companions.map(({ id }) => id))],
    ["earlier", new Set(earlier.ids.filter((_, slot) => !wasFallback(slot)))],
  ];
  const reasonOf = (id: string): OfferReason => byReason.find(([, ids]) => ids.has(id))?.[0] ?? "fallback";
  return new Map(selection.ids.map((id, slot) => [selection.names[slot] as string, reasonOf(id)]));
}

function hasCalls({ calls }: Message): boolean {
  return calls.length > 0;
}

function isRequest({ role, texts }: Message): boolean {
  return role === "user" && texts.length > 0;
}

/** The steps since the offer last started afresh, up to the one that is about to be taken. */
function recentSteps(messages: Message[]): StepRange[] {
  const isReply = (position: number): boolean => messages[position]?.role === "assistant";
  const ends = [...messages.keys()].filter((position) => position > 0 && isReply(position) && !isReply(position - 1));
  ends.push(messages.length);
  const recent = ends.slice(Math.floor((ends.length - 1) / STEPS_KEPT) * STEPS_KEPT);
  // A fresh start in the middle of a turn must not lose what that turn has found.
  const turnStart = Math.max(0, messages.slice(0, recent[0]).findLastIndex(isRequest));
  return recent.map((end, position) => ({ start: recent[position - 1] ?? turnStart, end }));
}

/** The tools that a search's answer offered. Only its first line is JSON, since the guard's warning may follow. */
function findsIn(text: string): string[] {
  try {
    const offered = text.startsWith("{") && property(JSON.parse(text.split("\n", 1)[0] as string), "offered");
    return Array.isArray(offered) ? offered : [];
  } catch {
    return [];
  }
}
