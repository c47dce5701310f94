import { type Names, overlay, verdict } from "../bits/overlay.js";
import { type Relation, relate } from "../records.js";
import { type Child, h } from "../ui/dom.js";
import type { Pasted } from "./scan.js";

/** Either how two values relate, or why that cannot be said. */
export type Judgement = Relation & { obstacle?: string };

export function judge(a: Pasted, b: Pasted, names: Names): Judgement {
  const differ = (name: keyof Pasted): boolean => a[name] !== undefined && b[name] !== undefined && a[name] !== b[name];
  if (differ("scopeId")) return { obstacle: "They come from different scopes, and each scope has its own keys." };
  if (differ("tool")) return { obstacle: `They come from ${a.tool} and ${b.tool}, and each tool has its own keys.` };
  if (differ("argument")) {
    return { obstacle: `They are the arguments ${a.argument} and ${b.argument}, and each argument has its own key.` };
  }

  const relation = relate(a, b);
  const { equal, overlap } = relation;
  if (overlap && overlap.shared + Math.min(overlap.onlyA, overlap.onlyB) === 0) {
    return { obstacle: "A fingerprint has no bit set, which no value gives." };
  }
  if (overlap || equal !== undefined) return relation;
  const without = [a, b].findIndex(({ fp, fpx }) => !fp && !fpx);
  return {
    obstacle:
      without < 0
        ? "One is an fp and the other a wide fpx, and the two kinds have different keys."
        : `${names[without]} has no fingerprint.`,
  };
}

/** The sentence for a pair, and its overlay if it has one. */
export function pairParts(judgement: Judgement, names: Names, collisions?: ReadonlySet<number>): [Child, Child] {
  const { obstacle, overlap } = judgement;
  if (obstacle) return [h("p", { class: "verdict" }, h("strong", {}, "Not comparable."), ` ${obstacle}`), null];
  return [verdict(judgement, names), overlap && overlay(overlap, names, collisions)];
}
