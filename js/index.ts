/// <reference lib="esnext.disposable" preserve="true" />

export * from "./analysis/index.js";
export * from "./filter/index.js";
export * from "./fingerprint/index.js";
export type { OnError } from "./host/report.js";
export type { ToolList } from "./host/tools.js";
export * from "./traces/index.js";
