export type { TracedCall } from "../../calls/types.js";
export type { AgentCall, SiftOptions } from "../types.js";
export { type SiftMiddleware, siftMiddleware } from "./middleware.js";
