import { type Relation, relate } from "../records.js";
import type { Pasted } from "./scan.js";

/** Either how two values relate, or a clause on why that cannot be said. */
export type Judgement = Relation & { obstacle?: string };

type Names = readonly [string, string];

export function judge(a: Pasted, b: Pasted, names: Names): Judgement {
  const differ = (name: keyof Pasted): boolean => a[name] !== undefined && b[name] !== undefined && a[name] !== b[name];
  if (differ("scopeId")) return { obstacle: "they come from different scopes, and each scope has its own keys" };
  if (differ("tool")) return { obstacle: `they come from ${a.tool} and ${b.tool}, and each tool has its own keys` };
  if (differ("argument")) {
    return { obstacle: `they are the arguments ${a.argument} and ${b.argument}, and each argument has its own key` };
  }

  const relation = relate(a, b);
  const { equal, overlap } = relation;
  if (overlap && overlap.shared + Math.min(overlap.onlyA, overlap.onlyB) === 0) {
    return { obstacle: "a fingerprint has no bit set, which no value gives" };
  }
  return overlap || equal !== undefined ? relation : { obstacle: whyNoOverlap(a, b, names) };
}

/** Why two records of one argument have no fingerprints to lay over each other. */
export function whyNoOverlap(a: Pasted, b: Pasted, names: Names): string {
  const without = [a, b].findIndex(({ fp, fpx }) => !fp && !fpx);
  return without < 0
    ? "one is an fp and the other a wide fpx, and the two kinds have different keys"
    : `${names[without]} has no fingerprint`;
}
