import { type Comparison, decodeFingerprint } from "toolsift";
import { meaningOfDifferent, type Overlap, type Relation } from "../../js/shared/records.js";
import { counted, sentence } from "../../js/shared/wording.js";
import { h } from "../ui/dom.js";
import { score } from "../ui/format.js";
import { bar } from "../ui/parts.js";
import { bitGrid, type Mark, swatch } from "./grid.js";

/** What the two sides are called. */
export type Names = readonly [string, string];

const UNSEEN = "Bits do not show letter case, spacing or repeated characters, so 1000 and 100000 set the same bits.";

/** Two fingerprints on one grid, with their scores. */
export function overlay(overlap: Overlap, [nameA, nameB]: Names, collisions?: ReadonlySet<number>): HTMLElement {
  const marks = new Map<number, Mark>(decodeFingerprint(overlap.a).map((bit) => [bit, "a"]));
  for (const bit of decodeFingerprint(overlap.b)) marks.set(bit, marks.has(bit) ? "shared" : "b");

  const legend: [Mark, string][] = [
    ["shared", `${overlap.shared} shared`],
    ["a", `${overlap.onlyA} only in ${nameA}`],
    ["b", `${overlap.onlyB} only in ${nameB}`],
  ];
  const label = `Overlay of bits: ${legend.map(([, text]) => text).join(", ")}`;
  return h(
    "div",
    { class: "overlay" },
    h(
      "div",
      {},
      bitGrid(marks, { label, numbered: true, collisions }),
      h(
        "ul",
        { class: "legend" },
        legend.map(([mark, text]) => h("li", {}, swatch(mark), text)),
      ),
    ),
    scores(overlap),
  );
}

function scores({ estimate, jaccard, containment }: Comparison): HTMLElement {
  const rows: [string, number, string][] = [
    ["Estimate", estimate, "Similarity, less the bits shared by chance"],
    ["Jaccard", jaccard, "Shared bits, divided by all set bits"],
    ["Containment", containment, "Shared bits, divided by the smaller side’s bits"],
  ];
  return h(
    "dl",
    { class: "scores" },
    rows.map(([name, value, meaning]) =>
      h(
        "div",
        {},
        h("dt", {}, name),
        h("dd", { class: "figure" }, score(value)),
        h("dd", { class: "meaning" }, bar(value), h("span", {}, meaning)),
      ),
    ),
  );
}

/** What a pair means, in a headline and a sentence. */
export function verdict(relation: Relation, names: Names): HTMLElement {
  const [headline, meaning] = wording(relation, names);
  const { overlap } = relation;
  const bits =
    overlap && `${counted(overlap.shared, "shared bit")} of ${overlap.shared + overlap.onlyA + overlap.onlyB}. `;
  return h("p", { class: "verdict" }, h("strong", {}, `${headline}.`), " ", bits, meaning);
}

function wording({ equal, overlap }: Relation, [nameA, nameB]: Names): [string, string] {
  if (equal) return ["Same value", "The records are equal, so the argument did not change."];
  if (!overlap) {
    return equal === false
      ? ["Different", "The values are not equal. It takes two fingerprints of one kind to tell how alike they are."]
      : ["Not comparable", "These records do not even say whether the values are equal."];
  }
  const [smaller, larger] = overlap.onlyA < overlap.onlyB ? [nameA, nameB] : [nameB, nameA];
  const wordings: Record<Comparison["verdict"], [string, string]> = {
    same:
      equal === false
        ? ["Same bits, but not the same value", `The values still differ. ${UNSEEN}`]
        : ["Same bits", `The values may be equal. To be sure, paste whole records, with their eq. ${UNSEEN}`],
    similar: ["Similar", "One value looks like a small edit of the other, as when a typo is corrected."],
    contained: ["Contained", `Most of ${smaller} is inside ${larger}, as when a file name becomes its full path.`],
    different: ["Different", sentence(meaningOfDifferent(overlap))],
  };
  return wordings[overlap.verdict];
}
