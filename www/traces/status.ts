import { type Child, h } from "../ui/dom.js";
import { count, integer } from "../ui/format.js";
import { notice } from "../ui/parts.js";
import type { Reading } from "../worker/files.js";
import type { Overview } from "../worker/service.js";

const NAMES_SHOWN = 3;

const FORMAT_NAMES: Record<Exclude<Reading["format"], "unknown" | undefined>, string> = {
  otlp: "OTLP",
  tempo: "Tempo",
  jaeger: "Jaeger",
  zipkin: "Zipkin",
  datadog: "Datadog",
  "python-console": "Python console",
  calls: "toolsift JSON",
  mixed: "Several formats",
  har: "HAR",
  live: "Live",
};

/** Where the trace is from, and how much it holds. */
export function caption({ readings, summary, scopes, kinds }: Overview): Child {
  const names = readings.slice(0, NAMES_SHOWN).map(({ name }) => name);
  if (readings.length > NAMES_SHOWN) names.push(`${readings.length - NAMES_SHOWN} more`);
  const formats = new Set(readings.flatMap(({ format }) => (format && format !== "unknown" ? [format] : [])));
  const totals = [
    count(summary.calls, "call"),
    `${integer(summary.failures)} failed`,
    count(scopes, "scope"),
    count(
      kinds.reduce((total, [, ofKind]) => total + ofKind, 0),
      "finding",
    ),
  ];
  if (summary.duplicates > 0) totals.push(`${count(summary.duplicates, "duplicate span")} left out`);
  return [
    h("strong", {}, h("bdi", {}, names.join(", "))),
    [...formats].map((format) => h("span", { class: "tag" }, FORMAT_NAMES[format])),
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
    const text = `With no scope id, ${count(summary.notComparable, "call")} cannot be compared. The timeline ends with such calls.`;
    notices.push(notice("info", text));
  }
  return notices;
}

/** The library's messages put names in backticks. */
function withCode(message: string): Child {
  return message.split("`").map((part, position) => (position % 2 ? h("code", {}, part) : part));
}
