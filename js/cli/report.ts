import type { Problem, Severity, ToolSummary } from "toolsift";
import type { Overview } from "../analysis/report.js";
import type { FindingGroup } from "../generated/types.js";
import { costOf, exampleOf, searchesNote } from "../shared/problems.js";
import { inferenceNote, knowsWaste, notesOn, obstacleToFindings, withoutFindings } from "../shared/summary.js";
import { byteSize, counted, duration, figure, moment, percent, placeOf } from "../shared/wording.js";
import { formatList } from "../traces/formats.js";
import type { CallStore } from "../traces/store.js";
import { nameOf } from "./input.js";
import { paragraph, table } from "./layout.js";
import { type Quotes, quoteLines } from "./quotes.js";
import type { Input, Source, TraceFile } from "./sources.js";
import { bold, cyan, dim, green, red, type Style, safe, yellow } from "./terminal.js";

type Place = ReturnType<CallStore["place"]>;

interface Subject extends Pick<Input, "sources" | "files">, Pick<CallStore, "place"> {
  overview: Overview;
  /** The most rows in any one list. */
  limit: number;
  /** Whether a group is listed, and not only counted. */
  isListed(group: FindingGroup): boolean;
  /** With `--show`. */
  quotes: Quotes | undefined;
}

/** Worst first. */
export const SEVERITIES: readonly Severity[] = ["critical", "warning", "info"];

const SEVERITY_STYLES: Record<Severity, Style> = { critical: red, warning: yellow, info: cyan };

const ARGUMENTS_SHOWN = 3;
const UNDER_SEVERITY = " ".repeat(12);

/** The lines of the readable report, with all outside text made safe. */
export function report(subject: Subject): string[] {
  return [
    ...totalsSection(subject),
    ...problemsSection(subject),
    "",
    ...findingsSection(subject),
    "",
    ...toolsSection(subject),
    "",
    ...nextStep(subject),
  ];
}

function totalsSection({ sources, overview: { summary, sizes, tools }, limit }: Subject): string[] {
  const named = sources.filter(({ files }) => files.length > 0);
  const wasted = tools.reduce((sum, tool) => sum + tool.wasted, 0);
  const totals = `${counted(summary.calls, "tool call")} in ${counted(sizes.scopes, "session")}`;
  const waste = knowsWaste(summary, tools) ? `, ${figure(wasted)} wasted in loops` : "";
  const inferred = inferenceNote(sources.flatMap(({ files }) => files));
  return [
    ...named.slice(0, limit).map((source) => `${safe(nameOf(source.path))} ${dim(`(${contentsOf(source)})`)}`),
    ...rest(named.length - limit, "file", ""),
    `${bold(totals)}: ${figure(summary.failures)} failed${waste}`,
    ...[...notesOn(summary), inferred ?? [], ...searchesNote(summary)].flat().flatMap((note) => paragraph(note)),
  ];
}

/** "OTLP, 7 spans" for a file; "Claude Code, Codex, 31 files, ignored 2 that are not logs" for a folder. */
function contentsOf({ files, passedOver }: Source): string {
  const total = (of: (file: TraceFile) => number) => files.reduce((sum, file) => sum + of(file), 0);
  const [spans, skipped] = [total((file) => file.spans), total((file) => file.skipped.count)];
  const { titles, logs } = formatList();
  const hasSpans = !files.some(({ format }) => format === "calls" || logs.includes(format));
  const size = hasSpans ? counted(spans, "span") : counted(spans, "entry", "entries");
  return [
    ...new Set(files.map(({ format }) => titles[format])),
    passedOver === undefined ? size : counted(files.length, "file"),
    passedOver && `ignored ${counted(passedOver, "that is not a log", "that are not logs")}`,
    skipped && `skipped ${counted(skipped, "unreadable part")}`,
  ]
    .filter(Boolean)
    .join(", ");
}

function problemsSection(subject: Subject): string[] {
  const { overview, limit, quotes, place } = subject;
  const shown = overview.problems.slice(0, limit);
  if (shown.length === 0) return [];
  const width = `${shown.length}.`.length;
  const indent = " ".repeat(width + 3);
  const linesOf = (problem: Problem, rank: number): string[] => {
    const { message, advice, server, example } = problem;
    const [first = "", ...others] = paragraph(message, indent);
    const facts = [
      `cost: ${costOf(problem)}`,
      server && `server: ${server}`,
      `example: ${whereIs(place(example), subject)}`,
    ];
    return [
      "",
      `  ${`${rank + 1}.`.padStart(width)} ${bold(first.trimStart())}`,
      ...others.map(bold),
      ...paragraph(advice, indent),
      indent + dim(safe(facts.filter(Boolean).join("; "))),
      ...quoteLines(quotes, problem, indent),
    ];
  };
  const couldShow = !quotes && shown.some(({ example }) => place(example).line !== undefined);
  return [
    "",
    bold("What to fix") +
      dim(couldShow ? " (most costly first; add --show to see each example's text)" : " (most costly first)"),
    ...shown.flatMap(linesOf),
    ...(overview.problems.length > limit ? ["", ...rest(overview.problems.length - limit, "problem")] : []),
  ];
}

function findingsSection(subject: Subject): string[] {
  const { overview, limit } = subject;
  const { summary, findingGroups, sizes } = overview;
  if (findingGroups.length === 0) return [(obstacleToFindings(summary) ? yellow : green)(withoutFindings(summary))];
  const tally = SEVERITIES.flatMap((severity) => {
    const length = sizes[severity];
    const text = severity === "warning" ? counted(length, severity) : `${figure(length)} ${severity}`;
    return length > 0 ? [SEVERITY_STYLES[severity](text)] : [];
  });
  const listed = findingGroups.filter(subject.isListed);
  const unshown = listed.slice(limit).reduce((sum, { count }) => sum + count, 0);
  const hasUnlisted = listed.length < findingGroups.length;
  return [
    `${bold("Findings in single sessions")}: ${tally.join(", ")}`,
    dim(
      `critical: the agent was stuck. warning: it probably was. info: ordinary work${hasUnlisted ? ", listed by --json" : ""}.`,
    ),
    ...listed.slice(0, limit).flatMap((group) => ["", ...findingLines(group, subject)]),
    ...(unshown > 0 ? ["", ...rest(unshown, "finding")] : []),
  ];
}

function findingLines({ worst, count }: FindingGroup, subject: Subject): string[] {
  const { severity, kind, server, tool, message, scopeId, calls } = worst;
  const [first, last] = [subject.place(calls[0] ?? 0), subject.place(calls.at(-1) ?? 0)];
  const hasId = first.traceId || first.line !== undefined;
  const where = [period(first, last), !hasId && `session ${scopeId}`, whereIs(first, subject)];
  const notes = [server && ` on ${safe(server)}`, count > 1 && `  and ${figure(count - 1)} more like it`];
  return [
    `  ${SEVERITY_STYLES[severity](severity.padEnd(8))}  ${bold(kind)}  ${safe(tool)}${notes.map((note) => (note ? dim(note) : "")).join("")}`,
    ...paragraph(message, UNDER_SEVERITY),
    UNDER_SEVERITY + dim(safe(where.filter(Boolean).join(", "))),
    ...quoteLines(subject.quotes, exampleOf(worst), UNDER_SEVERITY),
  ];
}

/** "session.jsonl:42", or "trace 4bf9…" with its file if there are several, or else "call 7 of calls.jsonl". */
function whereIs(place: Place, { files }: Subject): string {
  const [line, file] = [placeOf(place), nameOf(place.file)];
  if (!place.traceId) return line ?? `call ${figure(place.position + 1)} of ${file}`;
  return [`trace ${place.traceId}`, line ?? (files.length > 1 && file)].filter(Boolean).join(", ");
}

/** "2026-03-14 09:30:03 UTC for 2.3 s", as far as the calls have times. */
function period(first: Place, last: Place): string {
  const when = moment(first.time);
  const millis = (last.endTime ?? last.time ?? 0) - (first.time ?? 0);
  return when && millis >= 1 ? `${when} for ${duration(millis)}` : when;
}

function toolsSection({ overview: { summary, tools }, limit }: Subject): string[] {
  const shown = tools.slice(0, limit);
  const count = (title: string, of: (tool: ToolSummary) => number, style?: Style) => ({
    title,
    right: true,
    text: (tool: ToolSummary) => figure(of(tool)),
    style: (tool: ToolSummary) => (of(tool) === 0 ? dim : style),
  });
  const hasCorrections = shown.some(({ corrected }) => corrected.length > 0);
  const [hasWaste, hasSizes] = [knowsWaste(summary, tools), shown.some(({ resultBytes }) => resultBytes)];
  const legend = [
    hasWaste && "wasted: calls in a loop, after its first round.",
    "first try: how often a call worked, leaving out retries after a failure.",
    hasSizes && "results: the size of all the tool's results together.",
    hasCorrections && "corrected: the arguments that agents changed after a failure, and how often.",
  ];
  return [
    bold("Tools"),
    "",
    ...table(shown, [
      { title: "tool", text: ({ tool }) => tool },
      ...(shown.some(({ server }) => server)
        ? [{ title: "server", text: ({ server = "" }: ToolSummary) => server }]
        : []),
      count("calls", ({ calls }) => calls),
      count("failed", ({ failures }) => failures),
      ...(hasWaste ? [count("wasted", ({ wasted }) => wasted, red)] : []),
      { title: "first try", right: true, text: ({ firstTryRate }) => percent(firstTryRate) },
      ...(hasSizes
        ? [{ title: "results", right: true, text: ({ resultBytes }: ToolSummary) => byteSize(resultBytes) }]
        : []),
      { title: hasCorrections ? "corrected" : "", text: mostCorrected },
    ]),
    ...rest(tools.length - limit, "tool"),
    "",
    ...legend.flatMap((line) => (line ? `  ${dim(line)}` : [])),
  ];
}

function nextStep({ overview: { problems, summary } }: Subject): string[] {
  if (problems.length > 0) return ['After a fix, run "toolsift diff <old logs> <new logs>" to check that it helped.'];
  const verdict = `Found nothing to fix${summary.notComparable > 0 ? " in the calls that could be checked" : ""}.`;
  return [
    ...(obstacleToFindings(summary) ? [] : [verdict]),
    'To browse the calls, run "toolsift view" on the same files.',
  ];
}

function mostCorrected({ corrected }: ToolSummary): string {
  const shown = corrected.slice(0, ARGUMENTS_SHOWN);
  return shown.map(({ argument, corrections }) => `${argument} (${figure(corrections)})`).join(", ");
}

export function rest(count: number, noun: string, indent = "  "): string[] {
  return count > 0 ? [indent + dim(`and ${counted(count, `more ${noun}`)}: raise --limit, or use --json`)] : [];
}
