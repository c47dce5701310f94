import { decodeFingerprint } from "toolsift";
import { judge } from "../../js/shared/pasted/judge.js";
import { parsePasted } from "../../js/shared/pasted/parse.js";
import type { Pasted } from "../../js/shared/pasted/scan.js";
import { counted } from "../../js/shared/wording.js";
import { bitGrid } from "../bits/grid.js";
import { type Child, fill, h, styled } from "../ui/dom.js";
import { pairScore, pairShade } from "../ui/format.js";
import { button, card, empty, field, notice, PRIVATE_INPUT, table } from "../ui/parts.js";
import { oneTabStop } from "../ui/tab-stop.js";
import { demoRecords } from "./demo.js";
import { linkTo, readLink } from "./link.js";
import { pairParts } from "./pair.js";

const NAMES = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];

const EXAMPLES = {
  "A corrected typo": ["Contacts", "contact"],
  "A longer path": ["report.csv", "/srv/exports/2026/q3/eu/final/report.csv"],
  "Four attempts": ["invoce 2024", "invoice 2024", "invoices 2024", "shipping delays"],
};

const nameOf = (position: number): string => NAMES[position] ?? "";

/** Compares fingerprints and records that are pasted as text. */
export function pastedPanel(): { element: HTMLElement; open(parameters: URLSearchParams): void } {
  const input = h("textarea", { ...PRIVATE_INPUT, class: "code", rows: 4 });
  const remarks = h("div", { class: "stack", role: "status" });
  const sentence = h("div", { role: "status" });
  const picture = h("div", { class: "stack" });
  const decoded = h("div", { class: "decoded whole" });
  /** False while the box holds an example or a link's pair, which new input replaces. */
  let isOwn = false;
  /** What the box held before a link took it, for the way back. */
  let beforeLink: { text: string; isOwn: boolean } | undefined;
  let offeredLink = "";

  function update(warnings: string[] = []): void {
    const { values: found, problems } = parsePasted(input.value);
    const values = found.slice(0, NAMES.length);
    if (found.length > values.length) problems.push(`Only the first ${values.length} of ${found.length} are shown.`);
    fill(
      remarks,
      [...warnings, ...problems].map((problem) => notice("warning", problem)),
    );
    const allPairs = values.length > 2 && matrix(values, (row, column) => showPair(values, row, column));
    fill(decoded, allPairs, values.map(decodedCard));
    showPair(values, ...openingPair(values));
  }

  function showPair(values: Pasted[], first: number, second: number): void {
    const [a, b] = [values[first], values[second]];
    if (!a || !b) {
      fill(
        sentence,
        empty(a ? "Paste one more to compare." : "Paste two fingerprints: 32 hex digits each, or whole records."),
      );
      fill(picture);
      return;
    }
    const names = [nameOf(first), nameOf(second)] as const;
    const judgement = judge(a, b, names);
    const [words, overlay] = pairParts(judgement, names);
    fill(sentence, words);
    offeredLink = linkTo(a, b);
    fill(picture, overlay, judgement.overlap && footer(offeredLink));
    for (const cell of decoded.querySelectorAll("button")) cell.ariaPressed = String(cell.value === names.join(""));
  }

  function show(text: string, warnings?: string[]): void {
    [input.value, isOwn, beforeLink] = [text, false, undefined];
    update(warnings);
  }

  function open(parameters: URLSearchParams): void {
    const link = readLink(parameters);
    const kept = beforeLink ?? { text: input.value, isOwn };
    if (link && `#${parameters}` !== offeredLink) {
      show(link.text, link.faults);
      beforeLink = kept;
    } else if (!link && beforeLink) {
      show(kept.text);
      isOwn = kept.isOwn;
    }
  }

  function clear(): void {
    show("");
    input.focus();
  }

  function showExample(texts: string[]): void {
    show(demoRecords(texts));
    const quoted = texts.map((text, position) => `${nameOf(position)} is “${text}”`).join(", ");
    fill(remarks, h("p", { class: "hint" }, `In this example ${quoted}.`));
  }

  input.addEventListener("beforeinput", ({ inputType }) => {
    const isEdit = inputType === "insertText" && input.selectionStart !== input.selectionEnd;
    if (!isOwn && inputType.startsWith("insert") && !isEdit) input.value = "";
  });
  input.addEventListener("input", () => {
    [isOwn, beforeLink] = [true, undefined];
    update();
  });
  showExample(EXAMPLES["A corrected typo"]);

  const examples = Object.entries(EXAMPLES).map(([name, texts]) => button(name, () => showExample(texts), "small"));
  const element = h(
    "div",
    { class: "compare" },
    card(
      "Input",
      field("Fingerprints or records, as you copied them", input),
      h("div", { class: "remarks" }, remarks, button("Clear", clear, "small")),
      h("div", { class: "row" }, h("span", { class: "hint" }, "Examples"), examples),
    ),
    card("Overlay", sentence, picture),
    decoded,
  );
  return { element, open };
}

/** Whole spans bring several arguments each, so the first two values may have nothing to do with each other. */
function openingPair(values: Pasted[]): [number, number] {
  const firstPair = (fits: (a: Pasted, b: Pasted) => unknown): [number, number] | undefined => {
    for (const [first, a] of values.entries()) {
      const second = values.findIndex((b, position) => position > first && fits(a, b));
      if (second >= 0) return [first, second];
    }
    return undefined;
  };
  const overlapping = firstPair((a, b) => judge(a, b, ["A", "B"]).overlap);
  return overlapping ?? firstPair((a, b) => a.argument === b.argument) ?? [0, 1];
}

function footer(href: string): HTMLElement {
  return h(
    "p",
    { class: "hint" },
    "Bits mean something only within one scope, tool and argument. ",
    h("a", { href }, "Link to this pair"),
  );
}

function decodedCard(value: Pasted, position: number): HTMLElement {
  const name = nameOf(position);
  const fingerprint = value.fp ?? value.fpx;
  const bits = fingerprint ? decodeFingerprint(fingerprint) : [];
  const { tool, argument, scopeId, fp, fpx, eq, count: items } = value;
  const facts = Object.entries({ tool, argument, scope: scopeId, fp, fpx, eq, count: items, value: value.value });
  if (fingerprint) facts.push([counted(bits.length, "bit"), bits.join(" ")]);
  return card(
    `Value ${name}`,
    fingerprint
      ? bitGrid(new Map(bits.map((bit) => [bit, "set"])), { label: `The bits of ${name}`, numbered: true })
      : h(
          "p",
          { class: "hint" },
          eq || value.value ? "This record has no fingerprint." : "This record says only that the argument was there.",
        ),
    h(
      "dl",
      { class: "facts" },
      facts.map(([term, fact]) => fact !== undefined && [h("dt", {}, term), h("dd", { class: "code" }, String(fact))]),
    ),
  );
}

function matrix(values: Pasted[], onChoose: (row: number, column: number) => void): HTMLElement {
  const cell = (a: Pasted, row: number, b: Pasted, column: number): Child => {
    if (row === column) return null;
    const [first, second] = [nameOf(row), nameOf(column)];
    const judgement = judge(a, b, [first, second]);
    const text = pairScore(judgement) ?? "n/a";
    const element = styled(
      button(text, () => onChoose(row, column)),
      { share: pairShade(judgement) },
    );
    return Object.assign(element, { value: first + second, ariaLabel: `${first} against ${second}: ${text}` });
  };
  return card(
    "Similarity matrix",
    h(
      "p",
      { class: "hint" },
      "The estimate for every pair: = for equal values, ≠ for different ones with the same bits or none, and n/a where " +
        "two are not comparable. Choose one to see its overlay.",
    ),
    oneTabStop(
      table(
        "Estimates",
        [h("span", { class: "unseen" }, "Value"), ...NAMES.slice(0, values.length)],
        values.map((a, row) => [nameOf(row), ...values.map((b, column) => cell(a, row, b, column))]),
        "matrix",
      ),
    ),
  );
}
