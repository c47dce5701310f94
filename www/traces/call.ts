import { type ArgumentRecord, relate } from "../../js/shared/records.js";
import { counted, duration, figure, placeOf } from "../../js/shared/wording.js";
import { overlay } from "../bits/overlay.js";
import { type Child, h } from "../ui/dom.js";
import { button, icon, notice } from "../ui/parts.js";
import type { ArgumentDetail, CallDetail } from "../worker/detail.js";
import type { SeriesChoice } from "../worker/series.js";
import type { ScopeRow } from "../worker/timeline.js";
import { findingTag, OUTCOMES } from "./labels.js";

export interface CallActions {
  showCall(index: number): void;
  showHeatMap(choice: SeriesChoice): void;
}

const SCOPE_KINDS = new Map([
  ["conversation", "These calls came from one caller in one conversation."],
  ["transport_session", "These calls came from one caller in one session."],
  ["approximate", "These calls came from one caller and client within half an hour, perhaps in several conversations."],
]);

const ANSWERS = {
  same: "The answer is the same, apart from times and ids.",
  changed: "The answer changed.",
  unknown: "It is not known whether the answer changed.",
};

const UNDECLARED = { same: "and did not change", changed: "and changed", unknown: "and may have changed" };

const CHANGE_TONES: Record<string, string> = { similar: "similar", different: "info", added: "info", removed: "info" };

export function scopeDetail({ id, kind, calls, failures }: ScopeRow): Child {
  const meaning = id
    ? `${SCOPE_KINDS.get(kind ?? "") ?? ""} A scope has its own keys, so its calls can be compared only with one another.`
    : "These calls cannot be compared. For hashes, the fingerprinter needs a key and a verified caller.";
  return [
    h("h3", {}, id ? ["Scope ", h("span", { class: "code" }, id)] : "No scope id"),
    h("p", {}, `${counted(calls, "call")}, ${figure(failures)} failed.`),
    h("p", {}, meaning),
  ];
}

/** A call's arguments, each against the previous call of its tool. */
export function callDetail(call: CallDetail, actions: CallActions): Child {
  const { tool, number, outcome, previous, unrecorded, findings } = call;
  // What changed comes first.
  const ordered = call.arguments.toSorted((a, b) => Number(a.change === "same") - Number(b.change === "same"));
  return [
    h(
      "div",
      {},
      h("h3", { class: "row" }, icon(outcome), h("span", { class: "code" }, tool), findings.map(findingTag)),
      h("p", { class: "hint" }, [`Call ${figure(number)}`, OUTCOMES[outcome], ...circumstances(call)].join(" · ")),
    ),
    previous
      ? h(
          "p",
          {},
          "Against ",
          button(`call ${figure(previous.number)}`, () => actions.showCall(previous.index), "link"),
          ` (${OUTCOMES[previous.outcome]}), the previous call of this tool. `,
          ANSWERS[call.answer],
        )
      : h(
          "p",
          {},
          call.scopeId ? "The first call of this tool in its scope." : "With no scope id, it cannot be compared.",
        ),
    ordered.map((argument) => argumentDetail(argument, call, actions)),
    ordered.length === 0 && h("p", { class: "hint" }, "No argument was recorded."),
    unrecorded > 0 &&
      notice("info", `${counted(unrecorded, "more argument")} had no record, ${UNDECLARED[call.undeclared]}.`),
  ];
}

function circumstances(call: CallDetail): string[] {
  const { server, time, endTime, traceId } = call;
  const format = { dateStyle: "medium", timeStyle: "medium" } as const;
  return [
    server !== undefined && `server ${server}`,
    time !== undefined && endTime !== undefined && endTime >= time && duration(endTime - time),
    time !== undefined && new Date(time).toLocaleString(undefined, format),
    traceId !== undefined && `trace ${traceId}`,
    placeOf(call),
  ].filter((part) => typeof part === "string");
}

function argumentDetail({ name, change, before, now }: ArgumentDetail, call: CallDetail, actions: CallActions): Child {
  const { label: tool, scopeId, previous, number, index } = call;
  const overlap = before && now && relate(before, now).overlap;
  const heatMap = button(
    "Heat map",
    () => actions.showHeatMap({ tool, argument: name, scopeId, pair: [index] }),
    "small",
  );
  heatMap.ariaLabel = `Heat map of ${name}`;
  const sides = change === "same" || !previous ? { Record: now } : { Before: before, Now: now };
  const names = [`call ${previous?.number}`, `call ${number}`] as const;
  const picture = overlap && overlay(overlap, names);
  return h(
    "section",
    { class: "argument-detail stack" },
    h(
      "div",
      { class: "row spread" },
      h(
        "h4",
        { class: "row" },
        h("span", { class: "code" }, name),
        change && h("span", { class: `tag ${CHANGE_TONES[change] ?? ""}` }, change),
      ),
      scopeId !== undefined && heatMap,
    ),
    change !== "same" && picture,
    h(
      "dl",
      { class: "facts" },
      Object.entries(sides).map(([side, record]) => [h("dt", {}, side), h("dd", {}, recordText(record))]),
    ),
    // Folded away, or a call with ten unchanged arguments would be ten grids long.
    change === "same" && picture && h("details", {}, h("summary", { class: "hint" }, "Overlay"), picture),
  );
}

function recordText(record: ArgumentRecord | undefined): Child {
  if (!record) return "Not given";
  const members = Object.entries(record).filter(([, value]) => value !== undefined);
  if (members.length === 0) return "Given, and nothing more is recorded";
  return members.map(([name, value]) => h("div", { class: "code member" }, h("span", {}, name), ` ${value}`));
}
