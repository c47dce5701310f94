export type { Comparison, Explanation, Mode, PlanEntry } from "../generated/types.js";
export { compareFingerprints, decodeFingerprint } from "./bitsets.js";
export type { Caller } from "./caller.js";
export { type ExplainOptions, explainFingerprint } from "./explain.js";
export { createFingerprinter } from "./fingerprinter.js";
export { generateKey, loadKey } from "./keys.js";
export type { Fingerprinter, FingerprinterOptions, RecordAttributes, Rule, Rules } from "./types.js";
