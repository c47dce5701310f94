import type { CallOptions } from "../calls/types.js";
import type { VerifiedAuth } from "./relay/types.js";
import type { SearchOptions } from "./steps/search/options.js";
import type { IsFailure } from "./steps/text-failure.js";

/** A `McpServer`, `Server` or `Client` of the MCP SDK, 1.x or 2.x. */
export interface McpPeer {
  connect(transport: never, options?: never): Promise<void>;
}

/** What a `server`, `principal` or `conversationId` callback knows of a call. Only `authInfo` is verified. */
export interface CallContext {
  /** The name of the tool that is called. */
  tool: string;
  /** What the server's token verifier returned for this request. */
  authInfo: VerifiedAuth | undefined;
  /** The transport's session id, if it has one. */
  sessionId: string | undefined;
  /** The request's `_meta`. */
  meta: Readonly<Record<string, unknown>>;
  /** A header of the HTTP request that brought the call to a server. */
  header(name: string): string | undefined;
}

/** Fixed text, or a synchronous callback that returns the text for each call. */
export type PerCall = string | ((context: CallContext) => string | undefined);

/** Make `fingerprinter`, `guard` and `search.index` once, and share them between servers. */
export interface InstrumentOptions extends CallOptions {
  /** The server's name in traces. By default, its own name. A gateway can return a different name for each tool. */
  server?: PerCall | undefined;
  /** Makes a server list a search tool and a call tool in place of all its tools. Not for clients. */
  search?: SearchOptions | undefined;
  /**
   * The user who is calling. Without one, arguments get no hashes. By default, the subject of the verified token.
   * Fixed text is used only for calls that have no such subject.
   */
  principal?: PerCall | undefined;
  /** Says which calls belong to one chat, and so are compared. An instrumented client sends it to the server. */
  conversationId?: PerCall | undefined;
  /** Return true to count a result as a failure although it has no `isError`. The result itself is not changed. */
  isFailure?: IsFailure | undefined;
  /**
   * Adds an optional `intent` argument to each tool, in which the model says why it calls. The text is traced as it
   * is, and the tool does not receive it. Default false.
   */
  captureIntent?: boolean | undefined;
}

/** A tool as `tools/list` gives it. */
export interface McpTool {
  name: string;
  description?: string | undefined;
  inputSchema: { type: "object"; properties?: Record<string, unknown> | undefined };
}
