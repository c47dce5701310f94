export { type ClientIndex, indexClient, type McpClient } from "./client-index.js";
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
