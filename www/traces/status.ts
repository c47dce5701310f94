import { doubtsOf } from "../../js/shared/summary.js";
import { counted, FORMAT_NAMES, figure } from "../../js/shared/wording.js";
import { type Child, h } from "../ui/dom.js";
import { notice } from "../ui/parts.js";
import type { Overview } from "../worker/service.js";

const NAMES_SHOWN = 3;

const SOURCE_NAMES = { ...FORMAT_NAMES, live: "Live" };

/** The first few of some files' names. */
export function someNames(names: string[]): string {
  const more = names.length > NAMES_SHOWN ? [`${names.length - NAMES_SHOWN} more`] : [];
  return [...names.slice(0, NAMES_SHOWN), ...more].join(", ");
}

/** Where the trace is from, and how much it holds. */
export function caption({ readings, summary, scopes, findings }: Overview): Child {
  const formats = new Set(readings.flatMap(({ format }) => (format && format !== "unknown" ? [format] : [])));
  const totals = [
    counted(summary.calls, "call"),
    `${figure(summary.failures)} failed`,
    counted(scopes, "scope"),
    counted(findings, "finding"),
  ];
  if (summary.duplicates > 0) totals.push(`${counted(summary.duplicates, "duplicate span")} left out`);
  return [
    h("strong", {}, h("bdi", {}, someNames(readings.map(({ name }) => name)))),
    [...formats].map((format) => h("span", { class: "tag" }, SOURCE_NAMES[format])),
    h("span", { class: "lead" }, totals.join(" · ")),
  ];
}

/** What could not be read or compared. It is an error where nothing could. */
export function problemNotices({ readings, summary }: Overview): HTMLElement[] {
  const level = summary.calls > 0 ? "warning" : "critical";
  const notices = readings.flatMap(({ name, problems }) =>
    problems.map((problem) => notice(level, h("strong", {}, h("bdi", {}, name), ": "), withCode(problem))),
  );
  // Where no call can be compared, the reader has already said why.
  if (summary.notComparable > 0 && summary.notComparable < summary.calls) {
    const text = `With no scope id, ${counted(summary.notComparable, "call")} cannot be compared. The timeline ends with such calls.`;
    notices.push(notice("info", text));
  }
  return [...notices, ...doubtsOf(summary).map((doubt) => h("p", { class: "hint" }, doubt))];
}

/** The library's messages put names in backticks. */
function withCode(message: string): Child {
  return message.split("`").map((part, position) => (position % 2 ? h("code", {}, part) : part));
}
