import { checkDescriptionBytes } from "../../../filter/search/definition.js";
import { checkCallbacks, checkMethod, checkOptions, mustBe } from "../../../host/options.js";
import { SEARCH_DEFAULTS } from "../../../host/search-defaults.js";
import { isFields } from "../../wire/messages.js";

/** The members of a `ToolIndex` that search mode uses. */
export interface SearchIndex {
  readonly tools: readonly unknown[];
  rank(query: string, options: object): Promise<{ tool: unknown }[]>;
  update(tools: unknown): Promise<unknown>;
}

/** Makes a server list a search tool and a call tool in place of its whole catalog. */
export interface SearchOptions {
  /** Ranks the tools. Definitions that the server lists and the index lacks are added to it. */
  index: SearchIndex;
  /** The tools that stay in the list: names, with or without their server, or patterns with `*`. */
  pinned?: readonly string[] | undefined;
  /** The matches on one page of a search. Default 5. */
  limit?: number | undefined;
  /** With an embedder, the lowest cosine between a query and a tool that counts as a match. */
  minCosine?: number | undefined;
  /** The search tool's name. Default `search_tools`. */
  searchTool?: string | undefined;
  /** The call tool's name. Default `call_tool`. */
  callTool?: string | undefined;
  /**
   * Adds a call tool that runs only tools with `readOnlyHint`, so that a host can approve it once.
   * `true` names it `call_read_only_tool`.
   */
  readOnlyCallTool?: boolean | string | undefined;
  /** The size limit of the search tool's description, which names the tools. Default 8,000, or about 2,000 tokens. */
  maxDescriptionBytes?: number | undefined;
  /** Returns the names of servers that are down or starting. Each search calls it, and tells the model. */
  unavailable?: (() => readonly string[] | Promise<readonly string[]>) | undefined;
}

const NAME_OPTIONS = ["searchTool", "callTool", "readOnlyCallTool"];

export function readOptions(options: SearchOptions) {
  if (!isFields(options)) throw mustBe("search", "an object", options);
  checkOptions(options, [
    "index",
    "pinned",
    "limit",
    "minCosine",
    "maxDescriptionBytes",
    "unavailable",
    ...NAME_OPTIONS,
  ]);
  const { index, pinned = [], limit = SEARCH_DEFAULTS.limit, minCosine, unavailable } = options;
  const { maxDescriptionBytes = SEARCH_DEFAULTS.maxDescriptionBytes } = options;
  checkDescriptionBytes("search.maxDescriptionBytes", maxDescriptionBytes);
  checkCallbacks({ "search.unavailable": unavailable });
  checkMethod("search.index", index, "rank", "the index that createToolIndex resolves to");
  if (!Array.isArray(pinned) || pinned.some((name) => typeof name !== "string")) {
    throw mustBe("search.pinned", "an array of names", pinned);
  }
  if (!Number.isInteger(limit) || limit < 1)
    throw new RangeError("toolsift: search.limit must be a whole number, 1 or more");
  if (minCosine !== undefined && !(typeof minCosine === "number" && Math.abs(minCosine) <= 1)) {
    throw new RangeError("toolsift: search.minCosine must be a number from -1 to 1");
  }
  return { index, pinned, limit, minCosine, maxDescriptionBytes, unavailable, ...readNames(options) };
}

function readNames(options: SearchOptions) {
  const { searchTool = SEARCH_DEFAULTS.name, callTool = "call_tool", readOnlyCallTool = false } = options;
  const readOnlyName = readOnlyCallTool === true ? "call_read_only_tool" : readOnlyCallTool;
  const names = { searchTool, callTool, ...(readOnlyName !== false && { readOnlyCallTool: readOnlyName }) };
  const optionsByName = new Map<string, string>();
  for (const [option, name] of Object.entries(names)) {
    if (typeof name !== "string" || name === "") throw mustBe(`search.${option}`, "a tool name", name);
    const other = optionsByName.get(name);
    if (other) throw new TypeError(`toolsift: search.${other} and search.${option} must be different names`);
    optionsByName.set(name, option);
  }
  return names;
}
