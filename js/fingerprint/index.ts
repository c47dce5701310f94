export type { Comparison } from "../generated/types.js";
export { compareFingerprints } from "./bitsets.js";
