import { type Relation, relate } from "../records.js";
import type { Pasted } from "./parse.js";
import { canBeFp } from "./scan.js";

/** Either how two values relate, or a clause on why that cannot be said. */
export type Judgement = Relation & { obstacle?: string };

export function judge(a: Pasted, b: Pasted, names: readonly [string, string]): Judgement {
  const obstacle = whyApart(a, b);
  if (obstacle) return { obstacle };
  const relation = relate(a, b);
  const { equal, overlap } = relation;
  if (overlap && overlap.shared + Math.min(overlap.onlyA, overlap.onlyB) === 0) {
    return { obstacle: "a fingerprint has no bit set, which no value gives" };
  }
  const dense = [a, b].findIndex(({ fp }) => fp && !canBeFp(fp));
  if (dense >= 0) return { obstacle: `${names[dense]} has more bits set than an fp can, so it may be an id or an eq` };
  if (overlap || equal !== undefined) return relation;
  const without = [a, b].findIndex(({ fp, fpx }) => !fp && !fpx);
  const kinds = "one is an fp and the other a wide fpx, and the two kinds have different keys";
  return { obstacle: without < 0 ? kinds : `${names[without]} has no fingerprint` };
}

/** Why two records were not made with one key, or may not have been. */
function whyApart(a: Pasted, b: Pasted): string | undefined {
  for (const place of ["scope", "tool", "argument"] as const) {
    const [ofA = [], ofB = []] = [a[place], b[place]];
    const [first, second] = new Set([...ofA, ...ofB]);
    if (second === undefined) continue;
    const keys = `different ${place}s, ${first} and ${second}, and each ${place} has its own keys`;
    if (ofA.length === 1 && ofB.length === 1) return `they come from ${keys}`;
    return `the text names ${keys}. Paste only the records of one ${place}, or whole spans as JSON`;
  }
  const differ = (member: keyof Pasted): boolean => Boolean(a[member] && b[member] && a[member] !== b[member]);
  if (a.eq && a.eq === b.eq && (differ("fp") || differ("fpx"))) {
    return "they have one eq but different fingerprints, so they are not of one argument of one tool";
  }
  if (a.value && a.value === b.value && differ("eq")) {
    return "they have one value but different eq hashes, so they are not of one scope";
  }
  return undefined;
}
