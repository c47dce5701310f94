import type { Mode, SelectOptions, ToolSelection } from "toolsift";
import { counted, figure } from "../../js/shared/wording.js";
import { type Child, h } from "../ui/dom.js";
import { score } from "../ui/format.js";
import { bar, gradually, notice } from "../ui/parts.js";
import type { Catalog, Plan } from "./catalog.js";

interface Row {
  name: string;
  description: unknown;
  score?: number;
  terms?: readonly string[];
}

const MODES: Record<Mode, string> = {
  omit: "Nothing is recorded.",
  presence: "Only that it was given.",
  equality: "A keyed hash, which shows repeats.",
  fingerprint: "A keyed hash, and a fingerprint of short text.",
  list: "A count and a keyed hash, and a fingerprint where the items allow it.",
  value: "The value itself, when it is one of a closed set or in range.",
  entity: "The text itself.",
};

/** The headline of a selection, and every tool in order with the cut-off between. */
export async function ranking(
  { index, plans }: Catalog,
  task: string,
  limits: Pick<SelectOptions, "limit" | "maxTokens">,
): Promise<[Child, Child]> {
  const selection = await index.select(task, limits);
  const matches = await index.rank(task);
  const matchOf = new Map(matches.map((match) => [match.tool, match]));
  const kept = new Set(selection.tools);
  const ordered = [...matchOf.keys(), ...index.tools.filter((tool) => !matchOf.has(tool))];

  const item = (tool: object): HTMLElement => {
    const { name, description } = ("function" in tool ? tool.function : tool) as Row;
    return toolItem({ ...matchOf.get(tool), name: String(name), description }, plans.get(name) ?? []);
  };
  const list = (label: string, tools: object[]): Child =>
    tools.length > 0 && gradually(h("ol", { class: "ranking", "aria-label": label }), tools, item);
  const leftOut = ordered.filter((tool) => !kept.has(tool));
  return [
    headline(selection, index.tools.length),
    [
      list(
        "Kept",
        ordered.filter((tool) => kept.has(tool)),
      ),
      leftOut.length > 0 && h("h3", { class: "cut-off" }, `Cut-off: ${counted(leftOut.length, "tool")} left out`),
      list("Left out", leftOut),
    ],
  ];
}

function headline({ tools, tokens, catalogTokens, degraded }: ToolSelection<object>, total: number): HTMLElement {
  const saved = catalogTokens - tokens;
  const stat = (value: string, meaning: string): HTMLElement =>
    h("p", {}, h("span", { class: "figure" }, value), " ", h("span", { class: "hint" }, meaning));
  return h(
    "div",
    { class: "stack" },
    h(
      "div",
      { class: "figures" },
      stat(`${figure(tools.length)} of ${figure(total)}`, "tools kept"),
      stat(figure(saved), `of about ${figure(catalogTokens)} tokens saved`),
      stat(`${Math.round((100 * saved) / Math.max(1, catalogTokens))}%`, "less to send"),
    ),
    degraded === "no_query" && notice("info", "Type a task. Without one, nothing is ranked and no tool is ruled out."),
    degraded === "no_match" && notice("warning", "No tool matches these words, so none is ruled out."),
  );
}

function toolItem({ name, description, score: share, terms = [] }: Row, plan: Plan): HTMLElement {
  return h(
    "li",
    {},
    h("strong", { class: "code name" }, name),
    h(
      "span",
      { class: "score" },
      share === undefined ? h("span", { class: "hint" }, "unranked") : [bar(share), score(share)],
    ),
    typeof description === "string" && h("p", { class: "description" }, description),
    terms.length > 0 &&
      labelled(
        "Matched",
        terms.map((term) => h("mark", {}, term)),
      ),
    plan.length > 0 &&
      labelled(
        "Recorded",
        plan.map(({ argument, mode, reason }) =>
          h("span", { class: "argument", title: reason }, h("span", { class: "code" }, argument), " ", modeTag(mode)),
        ),
      ),
  );
}

function labelled(label: string, parts: Child): HTMLElement {
  return h("div", { class: "labelled" }, h("span", { class: "hint" }, label), h("div", { class: "row" }, parts));
}

/** The modes that record a value in the clear stand out. */
function modeTag(mode: string): HTMLElement {
  return h("span", { class: mode === "value" || mode === "entity" ? "tag warning" : "tag" }, mode);
}

/** Explains the privacy modes that a catalog uses. */
export function modeLegend({ plans }: Catalog): Child {
  const used = new Set([...plans.values()].flatMap((plan) => plan.map(({ mode }): string => mode)));
  const entries = Object.entries(MODES).filter(([mode]) => used.has(mode));
  return (
    entries.length > 0 && [
      h("h3", {}, "What a trace keeps of an argument"),
      h(
        "dl",
        { class: "facts" },
        entries.map(([mode, meaning]) => [h("dt", {}, modeTag(mode)), h("dd", {}, meaning)]),
      ),
    ]
  );
}
