export type { TracedCall } from "../calls/types.js";
export type { WrapToolOptions } from "./types.js";
export { wrapTool } from "./wrap-tool.js";
