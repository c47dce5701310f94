import type { Fingerprinter, LoopGuard, OnError } from "toolsift";

/** A `McpServer`, `Server` or `Client` of the MCP SDK, 1.x or 2.x. */
export interface McpPeer {
  connect(transport: never, options?: never): Promise<void>;
}

/** The part of an OpenTelemetry `Tracer` that toolsift uses. */
export interface TracerLike {
  startSpan(name: string, options: never, context: never): unknown;
}

/** A token that the server has verified: the SDK's `AuthInfo`. */
export interface VerifiedAuth {
  token: string;
  clientId: string;
  scopes: string[];
  extra?: Record<string, unknown>;
}

/** What a `principal` or `conversationId` callback knows of a call. Only `authInfo` is verified. */
export interface CallContext {
  tool: string;
  authInfo: VerifiedAuth | undefined;
  sessionId: string | undefined;
  /** The request's `_meta`. */
  meta: Readonly<Record<string, unknown>>;
  /** A header of the HTTP request that brought the call to a server. */
  header(name: string): string | undefined;
}

/** Text that holds for every call, or a synchronous callback that gives it for each. */
export type PerCall = string | ((context: CallContext) => string | undefined);

/** A tool's result, as `isFailure` sees it. */
export interface McpToolResult {
  content: { type: string; text?: string }[];
  structuredContent?: unknown;
  isError?: boolean;
}

/** How a call ended. `task` means that the server accepted it and answered with a task handle. */
export type TracedOutcome =
  | "success"
  | "task"
  | "tool_error"
  | "protocol_error"
  | "transport_error"
  | "cancelled"
  | "connection_closed"
  | "blocked";

/** A finished call, ready for `analyze` or for a line of JSON. */
export interface TracedCall {
  tool: string;
  /** The argument records, as `fingerprinter.record` gave them. */
  attributes: Record<string, string | number>;
  /** Whether the outcome is other than `success` and `task`. */
  failed: boolean;
  outcome: TracedOutcome;
  /** Milliseconds since 1970. */
  time: number;
  endTime: number;
  /** Only with `captureIntent`. */
  intent?: string;
  /** The ids are there when the call has a span. */
  traceId?: string;
  spanId?: string;
  parentSpanId?: string;
}

/** The part of a `ToolIndex`, of tools in any shape, that search uses. */
export interface SearchIndex {
  readonly tools: readonly unknown[];
  rank(query: string, options: object): Promise<{ tool: unknown }[]>;
  update(tools: unknown): Promise<unknown>;
}

/** Makes a server list a search tool and a call tool in place of its whole catalog. */
export interface SearchOptions {
  /** Ranks the tools. Definitions that the server lists and the index lacks are added to it. */
  index: SearchIndex;
  /** The names of tools that stay in the list. */
  pinned?: readonly string[] | undefined;
  /** The most tools that one search returns. Default 5. */
  limit?: number | undefined;
  /** With an embedder, a tool whose cosine is lower is no match. */
  minCosine?: number | undefined;
  /** The search tool's name. Default `search_tools`. */
  searchTool?: string | undefined;
  /** The call tool's name. Default `call_tool`. */
  callTool?: string | undefined;
}

/** Make `fingerprinter`, `guard` and `search.index` once, and share them between servers. */
export interface InstrumentOptions {
  /** Writes the argument records. It learns the schemas from `tools/list`. */
  fingerprinter?: Fingerprinter | undefined;
  /** Its warnings are appended to the result, and a block answers in the tool's place. */
  guard?: LoopGuard | undefined;
  /** Servers only. */
  search?: SearchOptions | undefined;
  /** Who is calling. By default, and in preference to fixed text, the subject of the verified token. */
  principal?: PerCall | undefined;
  /** Groups calls where there is no session. A client sends it to the server. */
  conversationId?: PerCall | undefined;
  /** Returns something truthy for a result that failed in its text only. The result itself is not changed. */
  isFailure?: ((result: McpToolResult, tool: string) => unknown) | undefined;
  /** Advertises an optional `intent` argument, records its text, and keeps it from the tool. Default false. */
  captureIntent?: boolean | undefined;
  /** By default, a tracer of the global OpenTelemetry provider, if there is one. */
  tracer?: TracerLike | undefined;
  /** Receives each finished call. It needs no OpenTelemetry. */
  onCall?: ((call: TracedCall) => void) | undefined;
  /** Hears of failures that toolsift worked around. By default each kind is one console warning. */
  onError?: OnError | undefined;
}

/** A tool as `tools/list` gives it. */
export interface McpTool {
  name: string;
  description?: string | undefined;
  inputSchema: { type: "object"; properties?: Record<string, unknown> | undefined };
}
