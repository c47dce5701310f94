import { decodeFingerprint } from "toolsift";
import { judge } from "../../js/shared/pasted/judge.js";
import { type Pasted, parsePasted } from "../../js/shared/pasted/parse.js";
import { counted } from "../../js/shared/wording.js";
import { bitGrid } from "../bits/grid.js";
import { type Child, fill, h, styled } from "../ui/dom.js";
import { pairScore, pairShade } from "../ui/format.js";
import { button, card, empty, field, notice, PRIVATE_INPUT, table } from "../ui/parts.js";
import { oneTabStop } from "../ui/tab-stop.js";
import { demoRecords } from "./demo.js";
import { linkTo, readLink } from "./link.js";
import { pairParts } from "./pair.js";

type Named = Pasted & { name: string };

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
/** A list's bullet or number, an id, a record, or a label. */
const NO_NAME = /^(?:\d*\p{P})?$|[\da-f]{16}|[{=]|\barg\.|\b(?:eq|fpx?)$/iu;
const PREMISE = "This holds only if both come from one scope, tool and argument. ";
const HOW = "Paste two records as they stand in a span, or two fingerprints of 32 hex digits, one to a line.";

const EXAMPLES = {
  "A corrected typo": ["Contacts", "contact"],
  "A longer path": ["report.csv", "/srv/exports/2026/q3/eu/final/report.csv"],
  "Four attempts": ["invoce 2024", "invoice 2024", "invoices 2024", "shipping delays"],
};

/** Compares fingerprints and records that are pasted as text. */
export function pastedPanel(): { element: HTMLElement; open(parameters: URLSearchParams): void } {
  const input = h("textarea", { ...PRIVATE_INPUT, class: "code", rows: 4 });
  const remarks = h("div", { class: "stack", role: "status" });
  const sentence = h("div", { role: "status" });
  const picture = h("div", { class: "stack" });
  const decoded = h("div", { class: "decoded whole" });
  const back = button("Back to your text", () => showTyped(setAside), "small");
  /** The last text of each origin that the box held, and the typed text that another has replaced. */
  let [typed, linked, example, setAside] = ["", "", "", ""];
  /** The links to pairs of what is in the box. To open one of them changes nothing. */
  const offered = new Set<string>();

  function show(text: string, warnings: string[] = []): void {
    if (input.value !== text) {
      if (typed && input.value === typed) setAside = typed;
      input.value = text;
    }
    const { values: found, problem } = parsePasted(text);
    const values = named(found.slice(0, LETTERS.length));
    const excess = found.length > values.length && `Only the first ${values.length} of ${found.length} are shown.`;
    const notices = [...warnings, problem, excess].map((warning) => warning && notice("warning", warning));
    fill(remarks, notices);
    back.hidden = setAside === "" || setAside === text;
    offered.clear();
    fill(decoded, values.length > 2 && matrix(values, showPair), values.map(decodedCard));
    showPair(...openingPair(values));
  }

  function showPair(a?: Named, b?: Named): void {
    if (!a || !b) {
      fill(sentence, empty(a ? "Paste one more to compare." : HOW));
      fill(picture);
      return;
    }
    const names = [a.name, b.name] as const;
    const judgement = judge(a, b, names);
    const [words, overlay] = pairParts(judgement, names);
    const link = judgement.overlap && h("a", { href: linkTo(a, b) }, "Link to this pair");
    offered.add(linkTo(a, b));
    fill(sentence, words);
    fill(picture, overlay, !judgement.obstacle && h("p", { class: "hint" }, PREMISE, link));
    for (const cell of decoded.querySelectorAll("button")) cell.ariaPressed = String(cell.value === names.join("\n"));
  }

  /** The address loses its pair, so that a link to that pair opens it again. */
  function replace(text: string): void {
    if (/[#&][ab]=/.test(location.hash)) history.replaceState(null, "", "#compare");
    show(text);
  }

  function showTyped(text: string): void {
    replace(text);
    typed = text;
  }

  function open(parameters: URLSearchParams): void {
    const link = readLink(parameters);
    if (link && !offered.has(`#${parameters}`)) {
      linked = link.text;
      show(linked, link.faults);
    } else if (!link && setAside && linked && input.value === linked) showTyped(setAside);
  }

  function clear(): void {
    typed = setAside = "";
    replace("");
    input.focus();
  }

  function showExample(texts: string[], put = replace): void {
    example = demoRecords(texts);
    put(example);
    const quoted = texts.map((text, position) => `${LETTERS[position]} is “${text}”`).join(", ");
    fill(remarks, h("p", { class: "hint" }, `In this example ${quoted}.`));
  }

  // Pasting replaces an example, while typing edits it.
  input.addEventListener("paste", () => input.value === example && input.select());
  input.addEventListener("input", () => showTyped(input.value));
  showExample(EXAMPLES["A corrected typo"], show);

  const examples = Object.entries(EXAMPLES).map(([name, texts]) => button(name, () => showExample(texts), "small"));
  const element = h(
    "div",
    { class: "compare" },
    card(
      "Input",
      field("Fingerprints or records, as you copied them", input),
      h("div", { class: "remarks" }, remarks, back, button("Clear", clear, "small")),
      h("div", { class: "row" }, h("span", { class: "hint" }, "Examples"), examples),
    ),
    card("Overlay", sentence, picture),
    decoded,
  );
  return { element, open };
}

/** Each value goes by the first column of its row, unless all rows have the same there. */
function named(values: Pasted[]): Named[] {
  const given = values.map(({ name = "" }, position) =>
    NO_NAME.test(name) || Number(name) === position + 1 ? "" : name.replace(/^(.{30}).{2,}/su, "$1…"),
  );
  return values.map((value, position) => {
    const [name, letter = ""] = [given[position], LETTERS[position]];
    const namesakes = given.filter((other) => other === name).length;
    if (!name || namesakes === values.length) return { ...value, name: letter };
    return { ...value, name: namesakes > 1 ? `${name} (${letter})` : name };
  });
}

/** Whole spans bring several arguments each, so the first two values may have nothing to do with each other. */
function openingPair(values: Named[]): Named[] {
  const pairs = values.flatMap((a, position) => values.slice(position + 1).map((b): [Named, Named] => [a, b]));
  const overlapping = pairs.find(([a, b]) => judge(a, b, ["A", "B"]).overlap);
  return overlapping ?? pairs.find(([a, b]) => `${a.argument}` === `${b.argument}`) ?? values.slice(0, 2);
}

function decodedCard(value: Named): HTMLElement {
  const { name, fp, fpx, eq, count } = value;
  const fingerprint = fp ?? fpx;
  const bits = fingerprint ? decodeFingerprint(fingerprint) : [];
  const [tool, argument, scope] = [value.tool, value.argument, value.scope].map((it) => it?.join(" or ") || undefined);
  const facts = Object.entries({ tool, argument, scope, fp, fpx, eq, count, value: value.value });
  if (fingerprint) facts.push([counted(bits.length, "bit"), bits.join(" ")]);
  return card(
    LETTERS.includes(name) ? `Value ${name}` : `Value “${name}”`,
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

function matrix(values: Named[], onChoose: (a: Named, b: Named) => void): HTMLElement {
  const cell = (a: Named, b: Named): Child => {
    if (a === b) return null;
    const judgement = judge(a, b, [a.name, b.name]);
    const text = pairScore(judgement) ?? "n/a";
    const element = styled(
      button(text, () => onChoose(a, b)),
      { share: pairShade(judgement) },
    );
    return Object.assign(element, { value: `${a.name}\n${b.name}`, ariaLabel: `${a.name} against ${b.name}: ${text}` });
  };
  return card(
    "Similarity matrix",
    h(
      "p",
      { class: "hint" },
      "Choose a pair to see its overlay. Equal values get =, other values get a score or ≠, and n/a means not comparable.",
    ),
    oneTabStop(
      table(
        "Estimates",
        [h("span", { class: "unseen" }, "Value"), ...values.map(({ name }) => name)],
        values.map((a) => [a.name, ...values.map((b) => cell(a, b))]),
        "matrix",
      ),
    ),
  );
}
