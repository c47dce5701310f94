export type { ClientIndex } from "./clients/following.js";
export { indexClient, type McpClient } from "./clients/index-client.js";
export { type ClientsIndex, indexClients, type ToolRoute } from "./clients/index-clients.js";
export { instrument } from "./instrument.js";
export type {
  CallContext,
  InstrumentOptions,
  McpPeer,
  McpTool,
  McpToolResult,
  PerCall,
  SearchIndex,
  SearchOptions,
  TracedCall,
  TracedOutcome,
  TracerLike,
  VerifiedAuth,
} from "./types.js";
