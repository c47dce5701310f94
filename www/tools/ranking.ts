import type { Mode, SelectOptions, ToolCompanion, ToolMatch, ToolSelection } from "toolsift";
import { descriptionOf, whyBrought } from "../../js/shared/selection.js";
import { counted, figure } from "../../js/shared/wording.js";
import { type Child, h } from "../ui/dom.js";
import { score } from "../ui/format.js";
import { bar, gradually, notice } from "../ui/parts.js";
import type { Catalog, Listed } from "./catalog.js";

interface Row extends Listed {
  description: string | undefined;
  match: ToolMatch | undefined;
  companion: ToolCompanion | undefined;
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
  { index, listed }: Catalog,
  task: string,
  limits: Pick<SelectOptions, "limit" | "maxTokens">,
): Promise<[Child, Child]> {
  const selection = await index.select(task, limits);
  // A kept tool is scored by its clause, and any other by the whole task.
  const matchOf = new Map([...(await index.rank(task)), ...selection.matches].map((match) => [match.tool, match]));
  const companionOf = new Map(selection.companions.map((companion) => [companion.tool, companion]));

  const item = (tool: object): HTMLElement => {
    const [match, companion] = [matchOf.get(tool), companionOf.get(tool)];
    return toolItem({ id: "", plan: [], ...listed.get(tool), description: descriptionOf(tool), match, companion });
  };
  const list = (label: string, tools: object[]): Child =>
    tools.length > 0 && gradually(h("ol", { class: "ranking", "aria-label": label }), tools, item);
  // A selection may end in a marker that is no tool, as Bedrock's cache point.
  const kept = new Set(selection.tools.slice(0, selection.names.length));
  const leftOut = [...new Set([...matchOf.keys(), ...index.tools])].filter((tool) => !kept.has(tool));
  return [
    headline(selection, index.tools.length),
    [
      list("Kept", [...kept]),
      leftOut.length > 0 && h("h3", { class: "cut-off" }, `Cut-off: ${counted(leftOut.length, "tool")} left out`),
      list("Left out", leftOut),
    ],
  ];
}

function headline({ names, tokens, catalogTokens, degraded }: ToolSelection<object>, total: number): HTMLElement {
  const saved = catalogTokens - tokens;
  const fallback = names.length < total ? "the first tools that fit the limits are kept" : "no tool is ruled out";
  const stat = (value: string, meaning: string): HTMLElement =>
    h("p", {}, h("span", { class: "figure" }, value), " ", h("span", { class: "hint" }, meaning));
  return h(
    "div",
    { class: "stack" },
    h(
      "div",
      { class: "figures" },
      stat(`${figure(names.length)} of ${figure(total)}`, "tools kept"),
      stat(figure(saved), `of about ${figure(catalogTokens)} tokens saved`),
      stat(`${Math.round((100 * saved) / Math.max(1, catalogTokens))}%`, "less to send"),
    ),
    degraded === "no_query" && notice("info", `Type a task. Without one, nothing is ranked, and ${fallback}.`),
    degraded === "no_match" && notice("warning", `No tool matches these words, so ${fallback}.`),
    degraded === "weak_match" &&
      notice("warning", "The matches are weak, so a tool that the task needs may be missing."),
  );
}

function toolItem({ id, plan, description, match, companion }: Row): HTMLElement {
  const unranked = h("span", { class: "hint" }, companion ? "brought along" : "unranked");
  const terms = (match?.terms ?? []).map((term) => h("mark", {}, term));
  return h(
    "li",
    {},
    h("strong", { class: "code name" }, id),
    h("span", { class: "score" }, match ? [bar(match.score), score(match.score)] : unranked),
    description !== undefined && h("p", { class: "description" }, description),
    terms.length > 0 && labelled("Matched", terms),
    companion && labelled("Because it", whyBrought(companion)),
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
export function modeLegend({ listed }: Catalog): Child {
  const used = new Set([...listed.values()].flatMap(({ plan }) => plan.map(({ mode }): string => mode)));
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
