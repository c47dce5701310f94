import type { Call } from "../analysis/index.js";
import type { CompanionReason, SelectLimits, SlotMatch } from "../generated/types.js";
import type { OnError } from "../host/report.js";
import type { ToolList } from "../host/tools.js";
import type { SearchTool } from "./search/types.js";

/**
 * Turns texts into vectors, one for each text and in the same order. `kind` is for models that
 * treat queries and documents differently. `signal` aborts when toolsift stops waiting.
 */
export type Embed = (
  texts: string[],
  info: { kind: "query" | "tool"; signal: AbortSignal },
) => ArrayLike<number>[] | Promise<ArrayLike<number>[]>;

/** How the embedder is called. */
export interface EmbedderOptions {
  /** The most texts in one call. Default 64 for an index, 256 for a per-tool filter. */
  batchSize?: number;
  /** How long one call of `embed` may take, in milliseconds. Default 10,000. */
  timeoutMs?: number;
  /** How long `embed` or `choose` is not called after it times out, in milliseconds. Default 30,000. */
  cooldownMs?: number;
  /**
   * Is called with each failure that toolsift worked around. Default: one console warning for each distinct message.
   */
  onError?: OnError;
}

/**
 * Asks a model of yours which tools a task needs, and gives their names, the likeliest first. `catalog` has a line for
 * each tool that may be chosen. `signal` aborts when toolsift stops waiting.
 */
export type Choose = (question: {
  query: string;
  catalog: string;
  signal: AbortSignal;
}) => readonly string[] | Promise<readonly string[]>;

/** How a model helps to choose tools. */
export interface ChooseOptions {
  /** The tools that it picks come first in `select`, `rank` and searches. If it fails, they go on without it. */
  choose?: Choose;
  /** When to call `choose`. Default `"weak"`: only when the matches are weak or missing. */
  chooseWhen?: "weak" | "always";
  /** How long `choose` may take, in milliseconds. Default 10,000. */
  chooseTimeoutMs?: number;
}

/**
 * An agent and its task. The task is the query, and tools that suit the agent are preferred. With no task, the agent's
 * description is the query.
 */
export interface AgentContext {
  /** Describes the agent: text, or its `role`, `goal` and `backstory`, or else its `instructions`. */
  agent?: object | string | null;
  /** Holds the task in the property that `runContextKey` names, directly or under `context`. */
  runContext?: object | null;
}

/** A message in the shape of OpenAI, Anthropic, Gemini, MCP, LangChain or the `ai` package. */
export interface ChatMessage {
  role?: string;
  type?: string;
  content?: unknown;
  parts?: unknown;
}

/** What tools are chosen for: a task as text, an agent with its task, or a conversation. */
export type ToolQuery = string | AgentContext | readonly (ChatMessage | object | string)[] | null | undefined;

/**
 * Some of an index's tools: a list of ids, names, patterns with `*` and regular expressions, or a function that tests
 * each tool. A string matches `server__tool` with or without the server. One that matches no tool goes to `onError`.
 */
export type ToolPatterns<Tool = unknown> = readonly (string | RegExp)[] | ((tool: Tool, id: string) => boolean);

/** Maps an id, a name or a pattern with `*` to the other tools that the matching tools need. */
export type Requirements<Tool = unknown> = Readonly<Record<string, ToolPatterns<Tool>>>;

/** Maps an id, a name or a pattern with `*` to example requests or keywords for the matching tools, in any language. */
export type Hints = Readonly<Record<string, string | readonly string[]>>;

/** A per-tool predicate, for hosts that ask about one tool at a time. It never rejects. */
export type ToolFilter = (context: ToolQuery, tool: unknown) => Promise<boolean>;

/** The options of `update`. */
export interface UpdateOptions {
  /** Stops the work. The promise then rejects with the signal's reason, and nothing has changed. */
  signal?: AbortSignal;
  /** Called after each batch, with the number of tools and hints embedded so far and the number to embed. */
  onProgress?: (progress: { done: number; total: number }) => void;
}

/** The options of `createToolIndex`. */
export interface ToolIndexOptions<Tool = unknown> extends EmbedderOptions, ChooseOptions, UpdateOptions {
  /** Adds ranking by meaning. Without it, tools are ranked by keywords. */
  embed?: Embed;
  /**
   * Any name for the embedding model. A snapshot with vectors needs it, and loads only under the same name.
   */
  model?: string;
  /** Bytes from `snapshot()`. Only the tools that it lacks are embedded. */
  snapshot?: Uint8Array | ArrayBuffer;
  /** Gives each tool an id, to tell apart tools that share a name. Default: the name. */
  id?: (tool: Tool, name: string) => string;
  /** The tokens that a tool's definition takes. Default: an estimate from the length of its JSON. */
  countTokens?: (tool: Tool, name: string) => number;
  /** Tools that `select` brings along with others, such as `{ "browser_*": ["browser_navigate"] }`. */
  requires?: Requirements<Tool>;
  /** Text that is searched and never shown, such as `{ retrieve_balance: ["how much money do we have"] }`. */
  hints?: Hints;
  /**
   * Returns the name and instructions of a tool's server. Their first kilobyte is searched, with a low weight. Default:
   * the key or the namespace that the tool is listed under.
   */
  describeServer?: (tool: Tool, name: string) => string | undefined;
  /** The property of a run context that holds the task. Default `"query"`. */
  runContextKey?: string;
}

/** The options of `rank`. */
export interface RankOptions<Tool = unknown> extends Pick<SelectLimits, "limit" | "minCosine"> {
  /** Tools to leave out, even if `always`, `previous` or `requires` names them. */
  never?: ToolPatterns<Tool>;
  /** Leaves out every other tool. Use it for a user who may see only some tools. */
  only?: ToolPatterns<Tool>;
}

/** The options of `select` and `toolFilter`. */
export interface SelectOptions<Tool = unknown> extends RankOptions<Tool>, SelectLimits {
  /**
   * The agent that has the task. Tools that suit this text, or its `role`, `goal` and `backstory`, or else its
   * `instructions`, are preferred.
   */
  agent?: object | string | null;
  /** Tools to select whatever the query. */
  always?: ToolPatterns<Tool>;
  /**
   * The `ids` of the last turn's selection. They stay first and in order, so that a prompt cache survives. When new
   * matches need room, the oldest that no longer match are dropped. A list of every tool, as the fallback gives, is
   * ignored unless the catalog is small.
   */
  previous?: readonly string[];
}

/** The options of `searchTool`. */
export interface SearchToolOptions<Tool = unknown> extends RankOptions<Tool> {
  /** Default `search_tools`. */
  name?: string;
  /** The matches on one page. Default 5. */
  limit?: number;
  /** The room in the search tool's description for the tools' names. Default 8,000, or about 2,000 tokens. */
  maxDescriptionBytes?: number;
  /** Returns the servers that are down or starting. It is called before each search, and the answer names them. */
  unavailable?: () => readonly string[] | Promise<readonly string[]>;
}

/** A tool that suits a query, and why. */
export interface ToolMatch<Tool = unknown> extends Omit<SlotMatch, "slot" | "terms"> {
  id: string;
  name: string;
  /** The words of the query by which the tool was found. */
  terms: string[];
  /** The caller's own object. */
  tool: Tool;
}

/** A tool that was selected because another was. */
export interface ToolCompanion<Tool = unknown> {
  id: string;
  name: string;
  /** The caller's own object. */
  tool: Tool;
  /** The id of the selected tool that brought it. */
  broughtBy: string;
  reason: CompanionReason;
}

/** The tools to offer for a query. */
export interface ToolSelection<Tool = unknown, Name extends string = string> {
  /** Your own tool objects: those in `previous`, then those in `always`, then the matches, then the rest. */
  tools: Tool[];
  /** Their names, in the same order. */
  names: Name[];
  /** Their ids, in the same order. */
  ids: string[];
  /** The matches among them, best first. */
  matches: ToolMatch<Tool>[];
  /** Those among them that another tool brought. One may be a match too. */
  companions: ToolCompanion<Tool>[];
  /** The tokens that their definitions take. */
  tokens: number;
  /** The tokens of the whole catalog, without what `never` and `only` rule out. */
  catalogTokens: number;
  /**
   * Present if the selection is less reliable than usual. `"no_query"`, `"no_match"` and `"weak_match"` say that there
   * was too little to go by. `"embedder"` and `"chooser"` say that `embed` or `choose` failed.
   */
  degraded?: "no_query" | "no_match" | "weak_match" | "embedder" | "chooser";
}

/** A catalog of tools that can be searched. */
export interface ToolIndex<Tool = unknown, Name extends string = string> {
  /** The tools of the last completed update, without the malformed ones. */
  readonly tools: readonly Tool[];
  /** The tools that match, best first: all of them unless there is a `limit`. */
  rank(query: ToolQuery, options?: RankOptions<Tool>): Promise<ToolMatch<Tool>[]>;
  /** The tools that the whole task needs. With no query or no match, that is all of them. */
  select(query: ToolQuery, options?: SelectOptions<Tool>): Promise<ToolSelection<Tool, Name>>;
  /** `select` as a per-tool predicate. It keeps a tool that the index lacks, unless `never` or `only` rules it out. */
  toolFilter(options?: SelectOptions<Tool>): ToolFilter;
  /** Makes a tool that the model can call to find the tools that it was not offered. */
  searchTool(options?: SearchToolOptions<Tool>): SearchTool<Tool, Name>;
  /** Replaces the catalog, embedding only what is new or changed. Until it resolves, queries use the old catalog. */
  update(tools: ToolList<Tool>, options?: UpdateOptions): Promise<void>;
  /**
   * Learns that a query led to the use of these tools, so that they rank higher for similar queries. Unknown ids go to
   * `onError`.
   */
  learn(query: ToolQuery, usedIds: readonly string[]): Promise<void>;
  /**
   * Learns from past runs which tools go together, and which are used often. Pass a list of ids for each run, in the
   * order of use, or calls as `readTraces` gives them. Failed calls, loops and unknown tools are ignored.
   *
   * @example
   * await index.learnFrom(readTraces(await readFile("trace.json")).calls);
   */
  learnFrom(runs: readonly (readonly string[])[] | readonly Call[]): Promise<void>;
  /** The tools' vectors as bytes. What `learn` and `learnFrom` took in is left out unless `learned` is true. */
  snapshot(options?: { learned?: boolean }): Uint8Array;
  /** Frees the index now. Garbage collection does it otherwise. */
  [Symbol.dispose](): void;
}
