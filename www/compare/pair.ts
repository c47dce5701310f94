import type { Judgement } from "../../js/shared/pasted/judge.js";
import { sentence } from "../../js/shared/wording.js";
import { type Names, overlay, verdict } from "../bits/overlay.js";
import { type Child, h } from "../ui/dom.js";

/** The sentence for a pair, and its overlay if it has one. */
export function pairParts(judgement: Judgement, names: Names, collisions?: ReadonlySet<number>): [Child, Child] {
  const { obstacle, overlap } = judgement;
  if (!obstacle) return [verdict(judgement, names), overlap && overlay(overlap, names, collisions)];
  return [h("p", { class: "verdict" }, h("strong", {}, "Not comparable."), ` ${sentence(obstacle)}`), null];
}
