// Answers one search, for `index.searchTool()` and for a server's search mode alike.

import type { SearchOutcome } from "../../host/ending.js";
import { finderAmong, membersOf, type Searchable } from "./directory.js";
import { groupsOf } from "./overview.js";
import type { SearchRequest } from "./request.js";
import { firstSentence, label, listWithin } from "./wording.js";

/** The definitions on a page of matches: about 4,000 tokens. */
const MATCHES_BYTES = 16_000;
/** The definitions asked for by name or group. More is allowed, but Gemini CLI cuts an answer at 40,000 characters. */
const ASKED_BYTES = 32_000;
/** Tools on a page that has their names and summaries only. */
const LISTING_PAGE_SIZE = 50;
/** A group's tools on one page, which all come on offer. */
const GROUP_PAGE_SIZE = 30;
/** Weak matches that are shown when nothing fits, since one of them is sometimes right. */
const MAX_NEAREST = 3;
const MAX_COMPANIONS = 3;
const MAX_NAMES_BYTES = 2000;
/** The core counts in 32 bits, and no catalog is this large. */
const MAX_RANKED = 2 ** 30;

const ADVICE = 'Try other words, or ask by "names". "query": "*" lists every tool.';

/** What is searched. */
export interface SearchSource<Item extends Searchable> {
  /** The same array for as long as it has the same tools. */
  tools: readonly Item[];
  /** The matches, best first: all of them if there is no limit. */
  rank(query: string, limit: number | undefined): Promise<{ item: Item; weak?: boolean | undefined }[]>;
  /** The other tools that these were declared to require. */
  requiredBy(items: readonly Item[]): Promise<Item[]>;
  /** The other tools that these are likely no use without, the most needed first. */
  companionsOf(items: readonly Item[]): Promise<Item[]>;
  /** The size of a tool's whole definition. */
  bytesOf(item: Item): number;
  /** Whether the model can call it already. */
  isOnOffer(item: Item): boolean;
  /** The servers whose tools are missing or cannot be run. */
  unavailable: readonly string[];
  /** The matches on one page. */
  limit: number;
  /** Whether an answer can hold text, and so tools in brief. */
  hasText: boolean;
}

export interface Finds<Item> {
  /** Given whole, to be called. */
  tools: Item[];
  /** Given by name and summary: the model is to ask by name for those that it wants. */
  brief: Item[];
  /** Found, and on offer already. */
  onOffer: Item[];
  /** All the matches are weak. */
  weak?: true | undefined;
  nextPage?: number | undefined;
  /** What the model should know besides, and can do next. */
  note?: string | undefined;
}

/** What a request leads to, before companions and the budget. */
type Page<Item> = Partial<Finds<Item>>;

interface Heading {
  name: string;
  id?: string | undefined;
  description?: unknown;
}

export async function find<Item extends Searchable>(
  source: SearchSource<Item>,
  request: SearchRequest,
): Promise<Finds<Item>> {
  const { tools: found = [], brief: listed = [], weak, nextPage, note } = await lookUp(source, request);
  const isLacking = (item: Item): boolean => !found.includes(item) && !source.isOnOffer(item);
  const required = found.length > 0 ? (await source.requiredBy(found)).filter(isLacking) : [];
  // A model that asks by name or group has seen what else there is.
  const companions = request.query && found.length > 0 && !weak ? await source.companionsOf(found) : [];
  const likely = companions.slice(0, MAX_COMPANIONS).filter((item) => isLacking(item) && !required.includes(item));
  const [onOffer, fresh] = [found.filter(source.isOnOffer), found.filter((item) => !source.isOnOffer(item))];

  // The best match has the first claim on the budget, and then what it cannot do without.
  const claims = [...fresh.slice(0, 1), ...required, ...fresh.slice(1), ...likely];
  const whole = fitting(claims, source, request.query && request.names.length === 0 ? MATCHES_BYTES : ASKED_BYTES);
  const all = [...fresh, ...required, ...likely];
  const brief = all.filter((item) => !whole.has(item));
  const notes = [
    note,
    sentence("You have these already:", onOffer),
    sentence("The others require", required),
    sentence("You may also need", likely),
    sentence('Get these by "names" before you call them, since they did not fit:', brief),
    nextPage && `There are more: ask again with "page": ${nextPage}.`,
    source.unavailable.length > 0 && `These servers are down or starting: ${source.unavailable.map(label).join(", ")}.`,
  ];
  const tools = all.filter((item) => whole.has(item));
  return { tools, brief: [...brief, ...listed], onOffer, weak, nextPage, note: joined(notes) };
}

export function outcomeOf({ tools, brief, onOffer, weak }: Finds<unknown>): SearchOutcome {
  if (weak) return "weak";
  return tools.length + brief.length + onOffer.length > 0 ? "found" : "none";
}

/** The answer for the model. */
export function toAnswer<Item extends Searchable>(
  { tools, brief, weak, nextPage, note }: Finds<Item>,
  define: (tool: Item) => Heading,
): string {
  return JSON.stringify({ note, weak, nextPage, tools: [...tools.map(define), ...brief.map(define).map(summarize)] });
}

/** A tool's name, and the first sentence of its description. */
export function summarize({ name, id, description }: Heading): Heading {
  return typeof description === "string" ? { name, id, description: firstSentence(description) } : { name, id };
}

async function lookUp<Item extends Searchable>(
  source: SearchSource<Item>,
  { query, group, names, page }: SearchRequest,
): Promise<Page<Item>> {
  const members = group === undefined ? source.tools : membersOf(source.tools, group);
  if (!members) return { note: `There is no such group. There are: ${groupsOf(source.tools)}.` };
  if (names.length === 0) {
    if (query) return search(source, members, query, page);
    return group === undefined ? listAll(source, page) : listGroup(source, members, page);
  }
  const named = byName(members, names);
  if (!query) return named;
  const matched = await search(source, members, query, page);
  // `weak` marks a whole answer. So weak matches are dropped if a tool was also found by name.
  const addsNothing = named.tools.length > 0 && (matched.weak || !matched.tools);
  const rest: Page<Item> = addsNothing ? { note: "No other tool matches the query well." } : matched;
  return {
    ...rest,
    tools: [...new Set([...named.tools, ...(rest.tools ?? [])])],
    note: joined([named.note, rest.note]),
  };
}

function byName<Item extends Searchable>(tools: readonly Item[], names: string[]): Page<Item> & { tools: Item[] } {
  const finder = finderAmong(tools);
  const found = names.map((name) => finder.named(name).map((slot) => tools[slot] as Item));
  const unknown = names.filter((_, position) => found[position]?.length === 0).map(label);
  const note = unknown.length > 0 ? `No tool is called ${unknown.join(", ")}. Try a "query".` : undefined;
  return { tools: [...new Set(found.flat())].slice(0, LISTING_PAGE_SIZE), note };
}

function listAll<Item extends Searchable>(
  { tools: all, limit, hasText }: SearchSource<Item>,
  page: number,
): Page<Item> {
  const isBrief = hasText && all.length > limit;
  const size = isBrief ? LISTING_PAGE_SIZE : limit;
  const tools = all.slice((page - 1) * size, page * size);
  if (tools.length === 0) return pastTheEnd(page);
  const nextPage = all.length > page * size ? page + 1 : undefined;
  const note = `There are ${all.length}. Get those that you want to use by "names".`;
  return isBrief ? { brief: tools, nextPage, note } : { tools, nextPage };
}

/** A page ends where the budget does, so that all of its tools can be called. */
function listGroup<Item extends Searchable>(
  source: SearchSource<Item>,
  all: readonly Item[],
  page: number,
): Page<Item> {
  let [tools, rest]: [Item[], Item[]] = [[], [...all]];
  for (let number = 1; number <= page; number++) {
    if (rest.length === 0) return pastTheEnd(page);
    const whole = fitting(rest.slice(0, GROUP_PAGE_SIZE), source, ASKED_BYTES);
    [tools, rest] = [[...whole], rest.filter((item) => !whole.has(item))];
  }
  return rest.length > 0 ? { tools, nextPage: page + 1, note: sentence("The group also has", rest) } : { tools };
}

/**
 * One page of matches. Tools that are already on offer do not count toward `limit`. The offer grows from page to page,
 * so a page number means a fixed position in the whole ranking, and `nextPage` is the page of the best match that has
 * not been given yet.
 */
async function search<Item extends Searchable>(
  source: SearchSource<Item>,
  members: readonly Item[],
  query: string,
  page: number,
): Promise<Page<Item>> {
  const { limit, isOnOffer } = source;
  const within = members === source.tools ? undefined : new Set(members);
  // The page after this one shows whether there is more to be had.
  const depth = Math.min((page + 1) * limit + members.filter(isOnOffer).length, MAX_RANKED);
  const ranked = await source.rank(query, within ? undefined : depth);
  const matches = ranked.filter(({ item }) => within?.has(item) ?? true).slice((page - 1) * limit);
  if (matches.length === 0) return page > 1 ? pastTheEnd(page) : { note: `No tool matches. ${ADVICE}` };

  const best = matches.slice(0, limit);
  if (best.every(({ weak }) => weak)) {
    const note = `No ${page > 1 ? "other " : ""}tool fits: these are the nearest, and match weakly. ${ADVICE}`;
    return { tools: best.slice(0, MAX_NEAREST).map(({ item }) => item), weak: true, note };
  }
  const freed = best.filter(({ item }) => isOnOffer(item)).length;
  const further = matches.slice(limit).filter(({ item, weak }) => !weak && !isOnOffer(item));
  const tools = [...best, ...further.slice(0, freed)].map(({ item }) => item);
  const next = further[freed];
  return { tools, nextPage: next && page + Math.floor(matches.indexOf(next) / limit) };
}

/** The first tool whatever its size, and each later one that the budget still has room for. */
function fitting<Item extends Searchable>(
  tools: readonly Item[],
  source: SearchSource<Item>,
  bytes: number,
): Set<Item> {
  const whole = new Set<Item>();
  let room = bytes;
  for (const tool of tools) {
    const size = source.bytesOf(tool);
    if (size > room && whole.size > 0) continue;
    whole.add(tool);
    room -= size;
  }
  return whole;
}

function pastTheEnd<Item>(page: number): Page<Item> {
  return page > 1 ? { note: "There are no more." } : {};
}

function sentence(opening: string, tools: readonly Searchable[]): string | undefined {
  const names = tools.map(({ name }) => label(name));
  return names.length > 0 ? `${opening} ${listWithin(names, MAX_NAMES_BYTES)}.` : undefined;
}

function joined(notes: unknown[]): string | undefined {
  return notes.filter(Boolean).join(" ") || undefined;
}
