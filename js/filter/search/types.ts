import type { SearchDefinition } from "./definition.js";

/** A tool with which a model finds the others. Make one for each conversation. */
export interface SearchTool<Tool = unknown, Name extends string = string> {
  /** The tool to offer, in MCP's shape. It describes the tools that the index has now. */
  readonly definition: SearchDefinition;
  /** The ids of the 32 tools found last, the latest first. Pass them to `select` as `always`. */
  readonly found: string[];
  /**
   * Answers a call, whose arguments may be an object or JSON text. In `offered`, pass the ids or names of the tools
   * that the model already has, so that they do not count toward `limit`.
   */
  run(args: unknown, options?: { offered?: readonly string[] | undefined }): Promise<SearchAnswer<Tool, Name>>;
  /** The same search for Anthropic's Messages API. */
  readonly anthropic: AnthropicSearch;
  /** The same search for OpenAI's Responses API. */
  readonly openai: OpenAiSearch;
}

/** What a search found. */
export interface SearchAnswer<Tool = unknown, Name extends string = string> {
  /** For the model: JSON with each tool's name and summary, and a note on what it can do next. */
  text: string;
  /** Your own tool objects, to offer at the next step. Tools that the model must still ask for by name are left out. */
  tools: Tool[];
  names: Name[];
  ids: string[];
  /** No tool fits, and these are the nearest. */
  weak?: true;
  /** The page to ask for, if there are more. */
  nextPage?: number;
  /** The arguments were malformed, and `text` says how. */
  isError?: true;
}

export interface AnthropicSearch {
  /** The request's `tools`: the search tool, then your own with `defer_loading`. Throws if two share a name. */
  readonly tools: AnthropicTool[];
  /** Answers a `tool_use` block that names the search tool. */
  answer(toolUse: { id: string; input: unknown }): Promise<{
    type: "tool_result";
    tool_use_id: string;
    content: string | { type: "tool_reference"; tool_name: string }[];
    is_error?: true;
  }>;
}

export interface AnthropicTool {
  name: string;
  description?: string;
  input_schema: { type: "object"; [keyword: string]: unknown };
  defer_loading?: true;
}

export interface OpenAiSearch {
  /** One of the request's `tools`. The others need not be there. Throws if two share a name and a namespace. */
  readonly definition: { type: "tool_search"; execution: "client"; description: string; parameters: object };
  /** Answers a `tool_search_call` item. */
  answer(call: { call_id?: string | null; arguments: unknown }): Promise<{
    type: "tool_search_output";
    call_id: string | null;
    execution: "client";
    tools: (OpenAiFunction | OpenAiNamespace)[];
  }>;
}

export interface OpenAiFunction {
  type: "function";
  name: string;
  description?: string;
  parameters: Record<string, unknown>;
  strict: boolean;
  defer_loading: true;
}

export interface OpenAiNamespace {
  type: "namespace";
  name: string;
  description: string;
  tools: OpenAiFunction[];
}
