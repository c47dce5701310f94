export type { TracedCall } from "../host/ending.js";
export type { WrapToolOptions } from "./types.js";
export { wrapTool } from "./wrap-tool.js";
