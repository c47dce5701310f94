import { sharedCore } from "../core/instance.js";
import type { Comparison } from "../generated/types.js";

/** Measures how two fingerprints overlap. */
export function compareFingerprints(a: string, b: string): Comparison {
  return JSON.parse(sharedCore().compareFingerprints(a, b));
}
