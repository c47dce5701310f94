export { instrument } from "./instrument.js";
export type {
  CallContext,
  CallOutcome,
  InstrumentOptions,
  McpPeer,
  McpTool,
  McpToolResult,
  PerCall,
  SearchOptions,
  TracedCall,
  TracerLike,
  VerifiedAuth,
} from "./types.js";
