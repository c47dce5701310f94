import { checkCallbacks, checkOptions, mustBe } from "../../host/options.js";
import { shielded } from "../../host/report.js";
import { SEARCH_DEFAULTS } from "../../host/search-defaults.js";
import { property } from "../../host/tools.js";
import type { Catalog } from "../catalog.js";
import type { Entry } from "../entries.js";
import { checkSelectOptions, RANK_OPTIONS } from "../options.js";
import { checkIds } from "../patterns.js";
import type { RankOptions, SearchToolOptions, ToolMatch } from "../types.js";
import { checkDescriptionBytes, defineSearch } from "./definition.js";
import { type Finds, find, type SearchSource, toAnswer } from "./find.js";
import { summarizerFor } from "./namesakes.js";
import { forAnthropic, forOpenAi, type Searcher } from "./providers.js";
import { readRequest } from "./request.js";
import type { SearchAnswer, SearchTool } from "./types.js";
import { bytesOf } from "./wording.js";

const MAX_FOUND = 32;

/** What a search tool needs of its index. */
export interface Searched<Tool> {
  catalog(): Catalog<Tool>;
  checkNames(rules: RankOptions<Tool>): void;
  rank(query: string, options: RankOptions<Tool>): Promise<ToolMatch<Tool>[]>;
}

/** Checks the options, and fills in their defaults. */
export function searchSettings<Tool>(options: SearchToolOptions<Tool>) {
  checkOptions(options);
  const {
    name = SEARCH_DEFAULTS.name,
    limit = SEARCH_DEFAULTS.limit,
    maxDescriptionBytes = SEARCH_DEFAULTS.maxDescriptionBytes,
    unavailable,
    ...rules
  } = options;
  checkDescriptionBytes("maxDescriptionBytes", maxDescriptionBytes);
  checkSelectOptions(rules, RANK_OPTIONS);
  checkCallbacks({ unavailable });
  if (typeof name !== "string" || name === "") throw mustBe("name", "a tool name", name);
  if (!Number.isInteger(limit) || limit < 1) throw new RangeError("toolsift: limit must be a whole number, 1 or more");
  return { name, limit, maxDescriptionBytes, unavailable, rules };
}

export function createSearchTool<Tool>(index: Searched<Tool>, options: SearchToolOptions<Tool>): SearchTool<Tool> {
  const { name, limit, maxDescriptionBytes, unavailable, rules } = searchSettings(options);
  let found: string[] = [];

  /** An index may hold the search tool too, so that `select` can offer it. */
  function entries(): readonly Entry<Tool>[] {
    const { entries, finder } = index.catalog();
    index.checkNames(rules);
    const hidden = finder.hiddenBy(rules);
    if (hidden.length === 0 && !finder.lookUp(name)) return entries;
    return entries.filter((entry, slot) => !hidden[slot] && entry.name !== name);
  }

  async function rank(query: string, count: number | undefined, among: readonly Entry<Tool>[]) {
    // One more, in case the search tool finds itself.
    const matches = await index.rank(query, { ...rules, ...(count && { limit: count + 1 }) });
    const byId = new Map(among.map((entry) => [entry.id, entry]));
    const byTool = new Map(among.map((entry) => [entry.tool, entry]));
    return matches.flatMap(({ id, tool, weak }) => {
      // Matches by object first, since tools may share an id. Then by id, since an update replaces the objects.
      const item = [byTool.get(tool), byId.get(id)].find((entry) => entry?.id === id);
      return item ? [{ item, weak }] : [];
    });
  }

  const searcher: Searcher<Tool> = {
    entries,
    definition: () =>
      defineSearch(name, "You can call what it finds at your next step.", entries(), maxDescriptionBytes),
    async find(args, facts) {
      const request = readRequest(args);
      if (typeof request === "string") return `${name} ${request}`;
      const down = (await unavailable?.()) ?? [];
      const tools = entries();
      // Matches by id, since an update may have replaced the catalog's entries meanwhile.
      const among = (others: readonly { id: string }[]) =>
        others.flatMap(({ id }) => tools.find((entry) => entry.id === id) ?? []);
      const source: SearchSource<Entry<Tool>> = {
        tools,
        unavailable: down,
        limit,
        ...facts,
        bytesOf: definitionBytes,
        rank: (query, count) => rank(query, count, tools),
        requiredBy: async (finds) => among(index.catalog().requiredBy(finds, rules)),
        companionsOf: async (finds) => among(index.catalog().companionsOf(finds, rules)),
      };
      const finds = await find(source, request);
      found = [...new Set([...toOffer(finds).map(({ id }) => id), ...found])].slice(0, MAX_FOUND);
      return finds;
    },
  };

  return {
    get definition() {
      return searcher.definition();
    },
    get found() {
      return [...found];
    },
    async run(args, options = {}) {
      checkOptions(options, ["offered"]);
      checkIds("offered", options.offered ?? []);
      const offered = new Set(options.offered);
      const isOnOffer = ({ id, name }: Entry<Tool>) => offered.has(id) || offered.has(name);
      return answerOf(await searcher.find(args, { isOnOffer, hasText: true }), entries());
    },
    anthropic: forAnthropic(searcher),
    openai: forOpenAi(searcher),
  };
}

/** Includes the found tools that are on offer already, which must stay on offer. */
function toOffer<Tool>({ tools, onOffer }: Finds<Entry<Tool>>): Entry<Tool>[] {
  return [...onOffer, ...tools];
}

/** A schema that is no JSON cannot be sent to a model either, so its size does not matter. */
function definitionBytes({ sent }: Entry<unknown>): number {
  return (shielded(() => bytesOf(JSON.stringify(sent))) ?? 0) + Number(property(sent, "unread") ?? 0);
}

function answerOf<Tool>(finds: Finds<Entry<Tool>> | string, among: readonly Entry<Tool>[]): SearchAnswer<Tool> {
  if (typeof finds === "string") return { text: finds, tools: [], names: [], ids: [], isError: true };
  const { weak, nextPage } = finds;
  const entries = toOffer(finds);
  return {
    text: toAnswer(finds, summarizerFor(among)),
    tools: entries.map(({ tool }) => tool),
    names: entries.map(({ name }) => name),
    ids: entries.map(({ id }) => id),
    ...(weak && { weak }),
    ...(nextPage && { nextPage }),
  };
}
