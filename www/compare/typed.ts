import { type Explanation, explainFingerprint, generateKey } from "toolsift";
import { judge } from "../../js/shared/pasted/judge.js";
import { counted } from "../../js/shared/wording.js";
import { swatch } from "../bits/grid.js";
import { fill, h } from "../ui/dom.js";
import { reasonOf } from "../ui/format.js";
import { button, card, choice, empty, field, PRIVATE_INPUT } from "../ui/parts.js";
import { DEMO, DEMO_KEY } from "./demo.js";
import { pairParts } from "./pair.js";

type Feature = Explanation["features"][number];

const NAMES = ["A", "B"] as const;

const EXAMPLES = { text: ["Contacts", "contact"], list: ["name, email, phone", "Email, name, address"] };

/** Fingerprints two typed values, and shows which feature chose which bit. */
export function typedPanel(): { element: HTMLElement } {
  const inputs = [0, 1].map(() => h("input", { ...PRIVATE_INPUT, type: "text" }));
  const wide = h("input", { type: "checkbox", autocomplete: "off" });
  const kind = choice("Kind of value", { text: "Text", list: "List, with commas" }, showExample);
  const keyName = h("span", { class: "hint", role: "status" });
  const sentence = h("div", { role: "status" });
  const picture = h("div");
  const features = h("div", { class: "decoded whole" });
  let key = DEMO_KEY;
  let isTyped = false;

  function valueIn({ value: text }: HTMLInputElement): string | string[] {
    if (kind.get() === "text") return text;
    // A list's order is not recorded.
    return text
      .split(",")
      .map((item) => item.trim())
      .filter(Boolean)
      .sort();
  }

  function update(): void {
    const values = inputs.map(valueIn);
    const explain = (value: unknown) => explainFingerprint(value, { ...DEMO, key, wide: wide.checked });
    const [a, b] = values.map(explain) as [Explanation, Explanation];
    const equal = JSON.stringify(values[0]) === JSON.stringify(values[1]);
    const collisions = collisionsOf([...a.features, ...b.features]);
    const [words, overlay] = pairParts({ ...judge(recordOf(a), recordOf(b), NAMES), equal }, NAMES, collisions);
    fill(sentence, words);
    fill(picture, overlay);
    fill(features, featureCard("a", a, b, collisions), featureCard("b", b, a, collisions));
    keyName.textContent = key === DEMO_KEY ? "Under the published demo key" : "Under a random key";
  }

  /** Each kind has its example, until something is typed. */
  function showExample(): void {
    if (!isTyped) for (const [position, input] of inputs.entries()) input.value = EXAMPLES[kind.get()][position] ?? "";
    update();
  }

  function useKey(next: string): void {
    key = next;
    update();
  }

  const element = h(
    "div",
    { class: "compare" },
    card(
      "Input",
      kind.element,
      inputs.map((input, position) => field(`Value ${NAMES[position]}`, input)),
      h("label", { class: "check" }, wide, "Wide fingerprints, for longer text"),
      h(
        "div",
        { class: "row" },
        button("Random key", () => useKey(generateKey()), "small"),
        button("Demo key", () => useKey(DEMO_KEY), "small"),
        keyName,
      ),
    ),
    card("Overlay", sentence, picture),
    features,
  );
  for (const input of inputs)
    input.addEventListener("input", () => {
      isTyped = true;
    });
  for (const control of [...inputs, wide]) control.addEventListener("input", update);
  linkBitsOnHover(element);
  showExample();
  return { element };
}

function recordOf({ field: name, fingerprint }: Explanation): { fp?: string; fpx?: string } {
  return name ? { [name]: fingerprint } : {};
}

/** The bits that two different features chose. */
function collisionsOf(features: Feature[]): Set<number> {
  const owners = new Map(features.map(({ bit, feature }) => [bit, feature]));
  return new Set(features.filter(({ bit, feature }) => owners.get(bit) !== feature).map(({ bit }) => bit));
}

function featureCard(side: "a" | "b", own: Explanation, other: Explanation, collisions: Set<number>): HTMLElement {
  const title = `Features of ${side.toUpperCase()}`;
  if (!own.fingerprint) return card(title, empty(`No fingerprint: ${reasonOf(own.reason)}`));

  const otherBits = new Set(own.field === other.field ? other.features.map(({ bit }) => bit) : []);
  const chip = ({ feature, bit }: Feature): HTMLElement =>
    h(
      "li",
      { "data-bit": bit },
      swatch(otherBits.has(bit) ? "shared" : side),
      h("span", { class: "code" }, visible(feature)),
      h("span", { class: "hint" }, `→ ${bit}`),
      otherBits.has(bit) && h("span", { class: "unseen" }, ", shared"),
      collisions.has(bit) && h("span", { class: "tag warning" }, "collision"),
    );
  const bits = new Set(own.features.map(({ bit }) => bit));
  return card(
    title,
    h("p", { class: "code" }, `${own.field} ${own.fingerprint}`),
    h("ul", { class: "features" }, own.features.map(chip)),
    h(
      "p",
      { class: "hint" },
      `${counted(own.features.length, "feature")} on ${counted(bits.size, "bit")}. `,
      own.features.some(({ feature }) => feature.startsWith("\x02")) && "‹ and › mark the ends of the text. ",
      [...bits].some((bit) => collisions.has(bit)) &&
        "A dot on the grid marks a collision: two different features set the same bit.",
    ),
  );
}

function visible(feature: string): string {
  return feature.replaceAll("\x02", "‹").replaceAll("\x03", "›").replaceAll(" ", "␣");
}

/** Pointing at a feature or a cell lights up everything with the same bit. */
function linkBitsOnHover(area: HTMLElement): void {
  area.addEventListener("pointerover", ({ target }) => {
    const bit = (target as Element).closest("[data-bit]")?.getAttribute("data-bit");
    for (const part of area.querySelectorAll("[data-bit]")) {
      part.classList.toggle("lit", part.getAttribute("data-bit") === bit);
    }
  });
}
