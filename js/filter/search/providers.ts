// A search in the shapes of Anthropic's and OpenAI's own, whose APIs load a found tool without losing the prompt cache.

import { property, readTool } from "../../host/tools.js";
import type { Entry } from "../entries.js";
import { SEARCH_PROPERTIES, type SearchDefinition } from "./definition.js";
import { type Finds, type SearchSource, toAnswer } from "./find.js";
import { checkDistinct, summarizerFor } from "./namesakes.js";
import { parsedIfJson } from "./request.js";
import type { AnthropicSearch, AnthropicTool, OpenAiFunction, OpenAiNamespace, OpenAiSearch } from "./types.js";

/** What a search must know of the request that it is answered in. */
type RequestFacts<Tool> = Pick<SearchSource<Entry<Tool>>, "isOnOffer" | "hasText">;

/** What the two shapes need of a search tool. */
export interface Searcher<Tool> {
  definition(): SearchDefinition;
  entries(): readonly Entry<Tool>[];
  /** Text says what is wrong with the arguments. */
  find(args: unknown, facts: RequestFacts<Tool>): Promise<Finds<Entry<Tool>> | string>;
}

const FUNCTION_TYPES = ["function", "custom"];
const NO_ARGUMENTS = { type: "object", properties: {} } as const;

export function forAnthropic<Tool>(searcher: Searcher<Tool>): AnthropicSearch {
  function distinctEntries(): readonly Entry<Tool>[] {
    const entries = searcher.entries();
    checkDistinct("Anthropic", withoutBuiltIns(entries), ({ name }) => name);
    return entries;
  }

  return {
    get tools() {
      const { name, description, inputSchema } = searcher.definition();
      return [{ name, description, input_schema: inputSchema }, ...distinctEntries().map(deferred)];
    },

    async answer({ id, input }) {
      const entries = distinctEntries();
      const result = { type: "tool_result", tool_use_id: id } as const;
      const finds = await searcher.find(input, { isOnOffer: isLoadedAtOnce, hasText: true });
      if (typeof finds === "string") return { ...result, content: finds, is_error: true };
      if (finds.tools.length > 0 && !finds.weak) {
        return { ...result, content: finds.tools.map(({ name }) => ({ type: "tool_reference", tool_name: name })) };
      }
      // A result holds either tool references or text. Weak matches need a note, so they are named in text and not
      // loaded.
      const note = finds.weak ? `${finds.note} To use one of these, get it by "names".` : finds.note;
      return { ...result, content: toAnswer({ ...finds, note }, summarizerFor(entries)) };
    },
  };
}

export function forOpenAi<Tool>(searcher: Searcher<Tool>): OpenAiSearch {
  const checkNames = (): void =>
    checkDistinct("OpenAI", withoutBuiltIns(searcher.entries()), ({ name, group }) =>
      group?.namespace ? `${group.name}\n${name}` : name,
    );

  return {
    get definition() {
      checkNames();
      const { description, inputSchema } = searcher.definition();
      return { type: "tool_search", execution: "client", description, parameters: inputSchema } as const;
    },

    async answer(call) {
      checkNames();
      // This answer cannot hold text. So a listing gives whole definitions, no more than a search would. And unknown
      // arguments are ignored, because an error would reach the model as an empty list, which means no match.
      const args = parsedIfJson(call.arguments);
      const known = Object.keys(SEARCH_PROPERTIES).map((key) => [key, property(args, key)]);
      const finds = await searcher.find(Object.fromEntries(known), { isOnOffer: () => false, hasText: false });
      const tools = typeof finds === "string" ? [] : inNamespaces(finds);
      return { type: "tool_search_output", call_id: call.call_id ?? null, execution: "client", tools };
    },
  };
}

/** A provider's own tool, such as `web_search` or `mcp_toolset`. Each kind has other members, so none is changed. */
function isBuiltIn({ tool, sent }: Entry<unknown>): boolean {
  const type = property(tool, "type");
  return typeof type === "string" && !FUNCTION_TYPES.includes(type) && property(sent, "inputSchema") === undefined;
}

function withoutBuiltIns<Tool>(entries: readonly Entry<Tool>[]): Entry<Tool>[] {
  return entries.filter((entry) => !isBuiltIn(entry));
}

/** Whether Anthropic's model has a tool with no search. */
function isLoadedAtOnce(entry: Entry<unknown>): boolean {
  return isBuiltIn(entry) && property(entry.tool, "defer_loading") !== true;
}

/** A tool in Anthropic's shape keeps its settings, except `cache_control`, which a deferred tool may not have. */
function deferred(entry: Entry<unknown>): AnthropicTool {
  if (isBuiltIn(entry)) return entry.tool as AnthropicTool;
  if (property(entry.tool, "input_schema")) {
    const { cache_control: _, ...own } = entry.tool as AnthropicTool & { cache_control?: unknown };
    return { ...own, name: entry.name, defer_loading: true };
  }
  const { schema, ...heading } = wholeOf(entry);
  return { ...heading, input_schema: { ...schema, type: "object" }, defer_loading: true };
}

function inNamespaces({ tools, weak }: Finds<Entry<unknown>>): (OpenAiFunction | OpenAiNamespace)[] {
  const outermost = new Map<unknown, OpenAiFunction | OpenAiNamespace>();
  for (const entry of tools) {
    const { group } = entry;
    if (isBuiltIn(entry)) {
      outermost.set(entry, entry.tool as OpenAiFunction);
      continue;
    }
    const found = asFunction(entry);
    if (weak) found.description = `(A weak match for the search.) ${found.description ?? ""}`.trim();
    if (group?.namespace) {
      const members = (outermost.get(group) as OpenAiNamespace | undefined)?.tools ?? [];
      const description = String(group.namespace.description ?? "");
      outermost.set(group, { type: "namespace", name: group.name, description, tools: [...members, found] });
    } else {
      outermost.set(entry, found);
    }
  }
  return [...outermost.values()];
}

/** A tool that is in the shape of the Responses API keeps its other settings. */
function asFunction(entry: Entry<unknown>): OpenAiFunction {
  const { tool } = entry;
  const isOwnShape = FUNCTION_TYPES.includes(String(property(tool, "type"))) && property(tool, "name");
  // The tools of the Agents SDK look the same, and have methods.
  if (isOwnShape && !Object.values(tool as object).some((value) => typeof value === "function")) {
    return { ...(tool as OpenAiFunction), defer_loading: true };
  }
  const { schema, ...heading } = wholeOf(entry);
  const strict = property(property(tool, "function") ?? tool, "strict") === true;
  return { type: "function", ...heading, parameters: schema, strict, defer_loading: true };
}

function wholeOf({ name, tool }: Entry<unknown>) {
  const { description, inputSchema } = readTool(tool);
  const schema = (typeof inputSchema === "object" && inputSchema) || NO_ARGUMENTS;
  return { name, ...(typeof description === "string" && { description }), schema: schema as Record<string, unknown> };
}
