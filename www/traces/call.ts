import { type ArgumentRecord, relate } from "../../js/shared/records.js";
import { byteSize, counted, duration, figure, placeOf } from "../../js/shared/wording.js";
import { overlay } from "../bits/overlay.js";
import { type Child, h } from "../ui/dom.js";
import { button, icon, notice } from "../ui/parts.js";
import type { ArgumentDetail, CallDetail } from "../worker/detail.js";
import type { SeriesChoice } from "../worker/series.js";
import type { CallText, NoText, Run } from "../worker/text.js";
import type { ScopeRow } from "../worker/timeline.js";
import { findingTag, OUTCOMES } from "./labels.js";
import { excerpt, QUOTED } from "./text.js";
import { undeclaredNotice } from "./undeclared.js";

export interface CallActions {
  showCall(index: number): void;
  showHeatMap(choice: SeriesChoice): void;
}

const SCOPE_KINDS = new Map([
  ["conversation", "These calls came from one caller in one conversation."],
  ["transport_session", "These calls came from one caller in one MCP session."],
  ["approximate", "These calls came from one caller and client within half an hour, perhaps in several conversations."],
]);

const ANSWERS = {
  same: "The result is the same, apart from times and ids.",
  changed: "The result changed.",
  unknown: "It is not known whether the result changed.",
};

const UNDECLARED = { same: "and did not change", changed: "and changed", unknown: "and may have changed" };

const CHANGE_TONES: Record<string, string> = { similar: "similar", different: "info", added: "info", removed: "info" };

export function scopeDetail({ id, kind, calls, failures }: ScopeRow): Child {
  const meaning = id
    ? `${SCOPE_KINDS.get(kind ?? "") ?? ""} Each session is hashed under its own keys, so its calls can be compared only with one another.`
    : "These calls cannot be compared. The fingerprinter records hashes only when it has a key and a verified caller.";
  return [
    h("h3", {}, id ? ["Session ", h("span", { class: "code" }, id)] : "No session"),
    h("p", {}, `${counted(calls, "call")}, ${figure(failures)} failed.`),
    h("p", {}, meaning),
  ];
}

/** A call's answer and arguments, against an earlier call of its tool. Only a call from a raw log has text. */
export function callDetail(
  call: CallDetail,
  read: CallText | NoText | "reading" | undefined,
  actions: CallActions,
): Child {
  const { tool, number, outcome, previous, skips, unrecorded, findings } = call;
  const text = typeof read === "object" && "arguments" in read ? read : undefined;
  const recorded = new Set(call.arguments.map(({ name }) => name));
  const onlyQuoted = [...(text?.arguments ?? [])].filter(([name]) => !recorded.has(name));
  const answer = text?.answer && quotedSection("Result", text.answer);
  const isChanged = ({ change }: ArgumentDetail) => change !== undefined && change !== "same";
  const drawArgument = (argument: ArgumentDetail) =>
    argumentDetail(argument, text?.arguments.get(argument.name), call, actions);
  return [
    h(
      "div",
      {},
      h("h3", { class: "row" }, icon(outcome), h("span", { class: "code" }, tool), findings.map(findingTag)),
      h("p", { class: "hint" }, [`Call ${figure(number)}`, OUTCOMES[outcome], ...circumstances(call)].join(" · ")),
      text?.session && h("p", { class: `hint ${QUOTED}` }, "Session ", h("span", { class: "code" }, text.session)),
    ),
    previous
      ? h(
          "p",
          {},
          "Compared with ",
          button(`call ${figure(previous.number)}`, () => actions.showCall(previous.index), "link"),
          ` (${OUTCOMES[previous.outcome]}), ${skips ? "an earlier" : "the previous"} call of this tool. `,
          ANSWERS[call.answer],
        )
      : h(
          "p",
          {},
          call.scopeId
            ? "This is the first call of this tool in its session."
            : "This call has no session, so it cannot be compared.",
        ),
    read === "reading" && h("p", { class: `hint ${QUOTED}` }, "Reading its text…"),
    typeof read === "object" && "fault" in read && notice("warning", read.fault),
    text && h("p", { class: "hint when-hidden" }, "Its text is hidden."),
    text?.earlierError &&
      quotedSection(`Error of call ${figure(previous?.number ?? 0)}`, [{ text: text.earlierError, mark: "error" }]),
    undeclaredNotice(call.undeclaredCount, onlyQuoted),
    // An error comes first, and then what changed.
    outcome === "failed" && answer,
    call.arguments.filter(isChanged).map(drawArgument),
    outcome !== "failed" && answer,
    call.arguments.filter((argument) => !isChanged(argument)).map(drawArgument),
    onlyQuoted.map(([name, runs]) => quotedSection(h("span", { class: "code" }, name), runs)),
    recorded.size + onlyQuoted.length + call.undeclaredCount === 0 &&
      h("p", { class: "hint" }, "No argument was recorded."),
    unrecorded > 0 &&
      notice("info", `${counted(unrecorded, "more argument")} had no record, ${UNDECLARED[call.undeclared]}.`),
  ];
}

function quotedSection(title: Child, runs: Run[]): HTMLElement {
  return h("section", { class: `argument-detail stack ${QUOTED}` }, h("h4", {}, title), excerpt(runs));
}

function circumstances(call: CallDetail): string[] {
  const { server, time, endTime, traceId, resultBytes = 0 } = call;
  const format = { dateStyle: "medium", timeStyle: "medium" } as const;
  return [
    server !== undefined && `server ${server}`,
    time !== undefined && endTime !== undefined && endTime >= time && duration(endTime - time),
    // Sizes are recorded too roughly to give a small one.
    resultBytes >= 1000 && `result of about ${byteSize(resultBytes)}`,
    time !== undefined && new Date(time).toLocaleString(undefined, format),
    traceId !== undefined && `trace ${traceId}`,
    placeOf(call),
  ].filter((part) => typeof part === "string");
}

function argumentDetail(
  { name, change, before, now }: ArgumentDetail,
  runs: Run[] | undefined,
  call: CallDetail,
  actions: CallActions,
): Child {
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
  const records = h(
    "dl",
    { class: "facts" },
    Object.entries(sides).map(([side, record]) => [h("dt", {}, side), h("dd", {}, recordText(record))]),
  );
  // Folded, because ten unchanged arguments would otherwise take ten grids. Hashes add little to the text.
  const folded = [runs && records, change === "same" && picture].filter(Boolean);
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
    runs && excerpt(runs),
    change !== "same" && picture,
    !runs && records,
    folded.length > 0 &&
      h(
        "details",
        {},
        h("summary", { class: "hint" }, runs ? "Record" : "Overlay"),
        h("div", { class: "stack" }, folded),
      ),
  );
}

function recordText(record: ArgumentRecord | undefined): Child {
  if (!record) return "Not given";
  const members = Object.entries(record).filter(([, value]) => value !== undefined);
  if (members.length === 0) return "Given, and nothing more is recorded";
  const shown = (name: string, value: string): Child =>
    name === "value" ? [h("bdi", { class: QUOTED }, value), h("span", { class: "when-hidden" }, "hidden")] : value;
  return members.map(([name, value]) =>
    h("div", { class: "code member" }, h("span", {}, name), " ", shown(name, `${value}`)),
  );
}
