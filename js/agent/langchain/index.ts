export type { TracedCall } from "../../host/ending.js";
export type { AgentCall, SiftOptions } from "../types.js";
export { type SiftMiddleware, siftMiddleware } from "./middleware.js";
