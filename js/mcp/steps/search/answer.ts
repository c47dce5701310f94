import { AMONG, COMPANIONS_AMONG, type KnowsCompanions, REQUIRED_AMONG } from "../../../filter/search/among.js";
import { find, outcomeOf, type SearchSource, toAnswer } from "../../../filter/search/find.js";
import { readRequest } from "../../../filter/search/request.js";
import { bytesOf } from "../../../filter/search/wording.js";
import type { SearchOutcome } from "../../../host/ending.js";
import { type SharedWork, share } from "../../../host/shared-work.js";
import { readHeading, readTool } from "../../../host/tools.js";
import type { Tool } from "../../wire/tools.js";
import type { SearchIndex } from "./options.js";
import type { ToolNames } from "./tools.js";

/** How many tools from other callers' lists stay in a custom index, one that `createToolIndex` did not make. */
const MAX_ADDED_TOOLS = 4096;

export interface SearchSettings extends ToolNames {
  limit: number;
  minCosine?: number | undefined;
  unavailable?: (() => readonly string[] | Promise<readonly string[]>) | undefined;
  /** A tool as the caller is to see it. */
  shown(tool: Tool): Tool;
  /** Whether the caller has a tool in its list. */
  isOnOffer(tool: Tool): boolean;
}

export interface SearchReply {
  text: string;
  outcome: SearchOutcome;
  isError?: true;
  structuredContent?: Record<string, unknown>;
}

const toolsByName = new WeakMap<readonly Tool[], Map<unknown, Tool>>();
const added = new WeakSet<object>();
const lastSearches = new WeakMap<SearchIndex, SharedWork>();

/** Answers a call of the search tool from one caller's list, which must never change. Rejects if the index fails. */
export async function answerSearch(
  index: SearchIndex,
  tools: readonly Tool[],
  args: unknown,
  { limit, minCosine, searchTool, unavailable, shown, isOnOffer }: SearchSettings,
): Promise<SearchReply> {
  const request = readRequest(args);
  if (typeof request === "string") return { text: `${searchTool} ${request}`, outcome: "none", isError: true };
  function define(tool: Tool) {
    const { name, description, inputSchema, annotations } = shown(tool);
    return { name, description, inputSchema, annotations };
  }
  /** A custom index knows no related tools. */
  async function related(kind: keyof KnowsCompanions, finds: readonly Tool[]): Promise<Tool[]> {
    const found = finds.map(({ name }) => name);
    const names = (await (index as Partial<KnowsCompanions>)[kind]?.(tools, found)) ?? [];
    return names.flatMap((name) => byNameOf(tools).get(name) ?? []);
  }
  const source: SearchSource<Tool> = {
    tools,
    rank: (query, limit) => rankListed(index, tools, query, { limit, minCosine }),
    requiredBy: (finds) => related(REQUIRED_AMONG, finds),
    companionsOf: (finds) => related(COMPANIONS_AMONG, finds),
    bytesOf: (tool) => bytesOf(JSON.stringify(define(tool))),
    // A host with its own search may hide listed tools from the model, so a tool asked for by name is given in full.
    isOnOffer: (tool) => request.names.length === 0 && isOnOffer(tool),
    unavailable: (await unavailable?.()) ?? [],
    limit,
    hasText: true,
  };
  const finds = await find(source, request);
  const text = toAnswer(finds, define);
  return { text, outcome: outcomeOf(finds), structuredContent: JSON.parse(text) };
}

/** The listed tools that match, best first. */
async function rankListed(index: SearchIndex, tools: readonly Tool[], query: string, limits: object) {
  const byName = byNameOf(tools);
  const matches: { name?: string; tool: unknown; weak?: true }[] =
    AMONG in index
      ? await index.rank(query, { ...limits, [AMONG]: tools })
      : await oneAtATime(index, () => rankByUpdating(index, tools, query, limits));
  const found = new Map(matches.map(({ name, tool, weak }) => [byName.get(name ?? readHeading(tool).name), weak]));
  return [...found].flatMap(([item, weak]) => (item ? [{ item, weak }] : []));
}

function byNameOf(tools: readonly Tool[]): Map<unknown, Tool> {
  const byName = toolsByName.get(tools) ?? new Map(tools.map((tool) => [tool.name, tool]));
  toolsByName.set(tools, byName);
  return byName;
}

/** A custom index holds only one list, so the caller's definitions first replace those of the same names. */
async function rankByUpdating(index: SearchIndex, tools: readonly Tool[], query: string, limits: object) {
  const textOf = (tool: unknown): string => JSON.stringify(readTool(tool));
  const names = new Set<unknown>(tools.map(({ name }) => name));
  const indexed = new Set(index.tools.map(textOf));
  const listed = new Set(tools.map(textOf));
  if ([...listed].some((text) => !indexed.has(text))) {
    const others = index.tools.filter((tool) => !names.has(readHeading(tool).name));
    const dropped = new Set(others.filter((tool) => added.has(tool as object)).slice(0, -MAX_ADDED_TOOLS));
    const copies: Tool[] = JSON.parse(JSON.stringify(tools));
    for (const copy of copies) added.add(copy);
    await index.update([...others.filter((tool) => !dropped.has(tool)), ...copies]);
  }
  return index.rank(query, { ...limits, only: (tool: unknown) => listed.has(textOf(tool)) });
}

/** One search at a time, so that no other caller's update comes between this one's update and its ranking. */
async function oneAtATime<Result>(index: SearchIndex, search: () => Promise<Result>): Promise<Result> {
  const result = Promise.resolve(lastSearches.get(index)?.wait()).then(search);
  lastSearches.set(index, share(result.catch(() => {})));
  return result;
}
