import { searchesNote } from "../../js/shared/problems.js";
import { doubtsOf, inferenceNote } from "../../js/shared/summary.js";
import { counted, figure } from "../../js/shared/wording.js";
import { formatList } from "../../js/traces/formats.js";
import { type Child, h } from "../ui/dom.js";
import { notice } from "../ui/parts.js";
import type { Overview } from "../worker/service.js";
import { withCode } from "./labels.js";

const NAMES_SHOWN = 3;
const NOTICES_SHOWN = 3;

/** The first few of some files' names. */
export function someNames(names: string[]): string {
  const more = names.length > NAMES_SHOWN ? [`${figure(names.length - NAMES_SHOWN)} more`] : [];
  return [...names.slice(0, NAMES_SHOWN), ...more].join(", ");
}

/** Where the trace is from, and how much it holds. */
export function caption({ origins, readings, summary, scopes, findings }: Overview): Child {
  const read = readings.filter(({ isPassedOver }) => !isPassedOver);
  const formats = new Set(read.flatMap(({ format }) => (format && format !== "unknown" ? [format] : [])));
  const totals = [
    counted(summary.calls, "call"),
    `${figure(summary.failures)} failed`,
    counted(scopes, "session"),
    counted(findings, "finding"),
  ];
  if (read.some(({ isInFolder }) => isInFolder)) totals.unshift(counted(read.length, "file"));
  if (summary.duplicates > 0) totals.push(`${counted(summary.duplicates, "duplicate span")} left out`);
  return [
    h("strong", {}, h("bdi", {}, someNames(origins))),
    [...formats].map((format) => h("span", { class: "tag" }, format === "live" ? "Live" : formatList().titles[format])),
    h("span", { class: "lead" }, totals.join(" · ")),
  ];
}

/** What could not be read or compared. It is an error where nothing could. */
export function problemNotices({ readings, summary }: Overview): HTMLElement[] {
  const notices = fileNotices(readings, summary.calls > 0);
  // Where no call can be compared, the reader has already said why.
  if (summary.notComparable > 0 && summary.notComparable < summary.calls) {
    const text = `${counted(summary.notComparable, "call")} cannot be compared, for lack of a session. Such calls are at the end of the timeline.`;
    notices.push(notice("info", text));
  }
  const notes = [...doubtsOf(summary), inferenceNote(readings) ?? [], searchesNote(summary)].flat();
  const ignored = summary.calls > 0 ? readings.filter(({ isUnknownJson }) => isUnknownJson) : [];
  if (ignored.length > 0) {
    const names = h("bdi", {}, someNames(ignored.map(({ name }) => name)));
    notices.push(
      h("p", { class: "hint" }, "Ignored JSON in no known format: ", names, ". Open a file alone to learn why."),
    );
  }
  return [...notices, ...notes.map((note) => h("p", { class: "hint" }, withCode(note)))];
}

/** One notice for all files with the same problem. Past a few they are folded, or the trace would be out of sight. */
function fileNotices(readings: Overview["readings"], hasCalls: boolean): HTMLElement[] {
  const namesOf = new Map<string, string[]>();
  for (const { name, problems, isPassedOver } of readings) {
    for (const problem of isPassedOver && hasCalls ? [] : problems) {
      if (!namesOf.has(problem)) namesOf.set(problem, []);
      namesOf.get(problem)?.push(name);
    }
  }
  const notices = [...namesOf].map(([problem, names]) =>
    notice(hasCalls ? "warning" : "critical", h("strong", {}, h("bdi", {}, someNames(names)), ": "), withCode(problem)),
  );
  const rest = notices.splice(NOTICES_SHOWN);
  if (rest.length === 0) return notices;
  const label = h("summary", { class: "hint" }, counted(rest.length, "more notice"));
  return [...notices, h("details", {}, label, h("div", { class: "stack" }, rest))];
}
