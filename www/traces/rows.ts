import { counted, duration, figure } from "../../js/shared/wording.js";
import { type Child, h, styled } from "../ui/dom.js";
import { score } from "../ui/format.js";
import type { CallRow, LanePiece, ScopeRow } from "../worker/timeline.js";
import type { DigestChange } from "../worker/trace.js";
import { findingTag, kindName, outcomeMark } from "./labels.js";

/** One row of the timeline. */
export function drawRow(row: ScopeRow | CallRow): Child {
  return row.type === "scope" ? scopeRow(row) : callRow(row);
}

function scopeRow({ id, calls, failures }: ScopeRow): HTMLElement {
  return h(
    "div",
    { class: "scope-row" },
    h("strong", {}, id ? ["Session ", h("span", { class: "code" }, id)] : "No session"),
    h("span", { class: "hint" }, ` ${counted(calls, "call")}, ${figure(failures)} failed`),
  );
}

function callRow({ number, of, outcome, tool, change, findings, lanes, offset, sameResultAs }: CallRow): HTMLElement {
  return h(
    "div",
    { class: "call-row" },
    styled(h("span", { class: "number hint" }, `${number} `), { digits: String(of).length }),
    h("span", { class: "lanes" }, lanes.map(lanePiece)),
    outcomeMark(outcome),
    h("span", { class: "code tool" }, tool),
    h("span", { class: "change hint" }, change && ` ${changeSummary(change)} `),
    findings.map((finding) =>
      finding.labelled ? findingTag(finding) : h("span", { class: "unseen" }, `in ${kindName(finding.kind)} `),
    ),
    h("span", { class: "answer hint" }, change && resultSummary(change.answer, sameResultAs)),
    h("span", { class: "offset hint" }, offset !== undefined && ` +${duration(offset)}`),
  );
}

/** In a cycle, each result differs from the one before it, yet none is new. */
function resultSummary(answer: DigestChange, sameResultAs: number | undefined): string {
  if (answer === "same") return " same result";
  if (sameResultAs !== undefined) return ` same result as call ${sameResultAs}`;
  return answer === "changed" ? " new result" : "";
}

function lanePiece(piece: LanePiece | undefined): HTMLElement {
  if (!piece) return h("span");
  const parts = (["first", "last", "member"] as const).filter((part) => piece[part]);
  return h("span", { class: ["lane", piece.severity, ...parts].join(" ") });
}

function changeSummary({ whole, arguments: changed }: NonNullable<CallRow["change"]>): string {
  if (whole === "same") return "same arguments";
  const parts = changed.map(({ name, change, comparison }) =>
    change === "similar" && comparison ? `${name} similar, ${score(comparison.estimate)}` : `${name} ${change}`,
  );
  return parts.join(" · ") || "arguments unknown";
}
