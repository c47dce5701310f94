export type { MeterProviderLike, TracedCall, TracedOutcome, TracerLike } from "../calls/types.js";
export type { ClientIndex } from "./clients/following.js";
export { indexClient, type McpClient } from "./clients/index-client.js";
export { type ClientsIndex, indexClients, type ToolRoute } from "./clients/index-clients.js";
export { instrument } from "./instrument.js";
export type { VerifiedAuth } from "./relay/types.js";
export type { SearchIndex, SearchOptions } from "./steps/search/options.js";
export type { CallContext, InstrumentOptions, McpPeer, McpTool, PerCall } from "./types.js";
export type { McpToolResult } from "./wire/tools.js";
