import { counted, figure } from "../../js/shared/wording.js";
import { type Child, h } from "../ui/dom.js";
import { words } from "../ui/format.js";
import { button, empty, gradually, icon } from "../ui/parts.js";
import { oneTabStop } from "../ui/tab-stop.js";
import type { FindingCard } from "../worker/service.js";
import { kindName } from "./labels.js";

/** The findings, worst first. Choosing one leads to its place on the timeline and the heat map. */
export function findingList(
  findings: FindingCard[],
  whenNone: string,
  onChoose: (finding: FindingCard) => void,
): Child {
  if (findings.length === 0) return empty(whenNone);
  const item = (finding: FindingCard) =>
    h(
      "li",
      {},
      button(contentOf(finding), () => onChoose(finding)),
    );
  return oneTabStop(h("div", { class: "stack" }, gradually(h("ol", { class: "findings" }), findings, item)));
}

function contentOf({ kind, severity, message, calls, from = 1, scopeId }: FindingCard): Child {
  return [
    icon(severity),
    h("strong", {}, kindName(kind)),
    h("span", { class: `tag ${severity}` }, words(severity)),
    h("span", { class: "message" }, message),
    h(
      "span",
      { class: "hint" },
      `${counted(calls, "call")} from call ${figure(from)}, scope `,
      h("span", { class: "code" }, scopeId.slice(0, 8)),
    ),
  ];
}
