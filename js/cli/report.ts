import type { Analysis, AnalysisSummary, Call, Finding, Severity, ToolSummary, Traces } from "toolsift";
import { counted, duration, FORMAT_NAMES, figure } from "../shared/wording.js";
import { nameOf } from "./input.js";
import { paragraph, table } from "./layout.js";
import { bold, cyan, dim, green, red, type Style, safe, yellow } from "./terminal.js";

/** An export, with the path that it came from. */
export interface TraceFile extends Traces {
  file: string;
}

interface Subject {
  files: TraceFile[];
  calls: Call[];
  analysis: Analysis;
  /** The most rows in any one list. */
  limit: number;
}

/** Worst first. */
export const SEVERITIES: readonly Severity[] = ["critical", "warning", "info"];

const SEVERITY_STYLES: Record<Severity, Style> = { critical: red, warning: yellow, info: cyan };

const CAUSES: Record<keyof AnalysisSummary["notComparableBecause"], string> = {
  noKey: "recorded without a key",
  noScope: "without a verified caller",
  error: "whose recording failed or lost its scope id",
  noRecords: "without argument records",
};

const ARGUMENTS_SHOWN = 3;
const UNDER_SEVERITY = " ".repeat(12);

/** The lines of the readable report, with all outside text made safe. */
export function report(subject: Subject): string[] {
  return [...overview(subject), "", ...findingsSection(subject), "", ...toolsSection(subject)];
}

function overview({ files, analysis: { summary, scopes, tools }, limit }: Subject): string[] {
  const sources = files.slice(0, limit).map(({ file, format, spans, skipped }) => {
    const skips = skipped.count > 0 ? `, ${figure(skipped.count)} skipped` : "";
    return `${safe(nameOf(file))} ${dim(`(${FORMAT_NAMES[format]}, ${counted(spans, "span")}${skips})`)}`;
  });
  const wasted = tools.reduce((sum, tool) => sum + tool.wasted, 0);
  const totals = `${counted(summary.calls, "tool call")} in ${counted(scopes.length, "scope")}`;
  return [
    ...sources,
    ...rest(files.length - limit, "file", ""),
    `${bold(totals)}: ${figure(summary.failures)} failed, ${figure(wasted)} wasted in loops`,
    ...leftOut(summary).flatMap((note) => paragraph(note)),
  ];
}

function leftOut({ notComparable, notComparableBecause, duplicates, malformed }: AnalysisSummary): string[] {
  const causes = (Object.keys(CAUSES) as (keyof typeof CAUSES)[])
    .filter((cause) => notComparableBecause[cause] > 0)
    .map((cause) => `${figure(notComparableBecause[cause])} ${CAUSES[cause]}`);
  return [
    notComparable > 0 && `${counted(notComparable, "call")} cannot be compared: ${causes.join(", ")}.`,
    duplicates > 0 && `${counted(duplicates, "span")} showed a call that was already counted.`,
    malformed > 0 && `${counted(malformed, "malformed call")} could not be analyzed.`,
  ].filter((note) => note !== false);
}

function findingsSection({ calls, analysis: { findings, scopes }, limit }: Subject): string[] {
  if (scopes.length === 0) return [yellow("No findings are possible, since no call can be compared.")];
  if (findings.length === 0) return [green("No loops, corrections or repeats.")];
  const tally = SEVERITIES.flatMap((severity) => {
    const { length } = findings.filter((finding) => finding.severity === severity);
    const text = severity === "warning" ? counted(length, severity) : `${figure(length)} ${severity}`;
    return length > 0 ? [SEVERITY_STYLES[severity](text)] : [];
  });
  // In a large trace, the longest loops are the ones to see.
  const rank = ({ severity }: Finding) => SEVERITIES.indexOf(severity);
  const shown = findings.toSorted((a, b) => rank(a) - rank(b) || b.calls.length - a.calls.length).slice(0, limit);
  return [
    `${bold("Findings")}: ${tally.join(", ")}`,
    ...shown.flatMap((finding) => ["", ...findingLines(finding, calls)]),
    ...(findings.length > limit ? ["", ...rest(findings.length - limit, "finding")] : []),
  ];
}

function findingLines({ severity, kind, tool, message, scopeId, calls: indexes }: Finding, calls: Call[]): string[] {
  const [first, last] = [indexes[0], indexes.at(-1)].map((index) => calls[index ?? -1]);
  const where = [period(first, last), first?.traceId ? `trace ${first.traceId}` : `scope ${scopeId}`];
  return [
    `  ${SEVERITY_STYLES[severity](severity.padEnd(8))}  ${bold(kind)}  ${safe(tool)}`,
    ...paragraph(message, UNDER_SEVERITY),
    UNDER_SEVERITY + dim(safe(where.filter(Boolean).join(", "))),
  ];
}

/** "2026-03-14 09:30:03 UTC for 2.3 s", as far as the calls have times. */
function period(first: Call | undefined, last: Call | undefined): string {
  const start = new Date(first?.time ?? Number.NaN);
  if (Number.isNaN(start.getTime())) return "";
  const when = start.toISOString().replace(/T(.{8}).*/, " $1 UTC");
  const millis = (last?.endTime ?? last?.time ?? 0) - (first?.time ?? 0);
  return millis >= 1 ? `${when} for ${duration(millis)}` : when;
}

function toolsSection({ analysis: { tools }, limit }: Subject): string[] {
  const shown = tools.slice(0, limit);
  const count = (title: string, of: (tool: ToolSummary) => number, style?: Style) => ({
    title,
    right: true,
    text: (tool: ToolSummary) => figure(of(tool)),
    style: (tool: ToolSummary) => (of(tool) === 0 ? dim : style),
  });
  const hasCorrections = shown.some(({ corrected }) => corrected.length > 0);
  return [
    bold("Tools"),
    "",
    ...table(shown, [
      { title: "tool", text: ({ tool }) => tool },
      count("calls", ({ calls }) => calls),
      count("failed", ({ failures }) => failures),
      count("wasted", ({ wasted }) => wasted, red),
      { title: hasCorrections ? "most corrected arguments" : "", text: mostCorrected },
    ]),
    ...rest(tools.length - limit, "tool"),
    ...(hasCorrections ? ["", dim("An argument that agents often correct may need a clearer description.")] : []),
  ];
}

function mostCorrected({ corrected }: ToolSummary): string {
  const shown = corrected.slice(0, ARGUMENTS_SHOWN);
  return shown.map(({ argument, corrections }) => `${argument} (${figure(corrections)})`).join(", ");
}

function rest(count: number, noun: string, indent = "  "): string[] {
  return count > 0 ? [indent + dim(`and ${counted(count, `more ${noun}`)}: raise --limit, or use --json`)] : [];
}
