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

/** Make `fingerprinter`, `guard` and `search.index` once, and share them between servers. */
export interface InstrumentOptions extends CallOptions {
  /** What calls name as their server. By default, the server's own name. A gateway can name one for each tool. */
  server?: PerCall | undefined;
  /** Servers only. */
  search?: SearchOptions | undefined;
  /** Who is calling. By default, and in preference to fixed text, the subject of the verified token. */
  principal?: PerCall | undefined;
  /** Groups calls where there is no session. A client sends it to the server. */
  conversationId?: PerCall | undefined;
  /** Returns something truthy for a result that failed in its text only. The result itself is not changed. */
  isFailure?: IsFailure | undefined;
  /** Advertises an optional `intent` argument, records its text, and keeps it from the tool. Default false. */
  captureIntent?: boolean | undefined;
}

/** A tool as `tools/list` gives it. */
export interface McpTool {
  name: string;
  description?: string | undefined;
  inputSchema: { type: "object"; properties?: Record<string, unknown> | undefined };
}
