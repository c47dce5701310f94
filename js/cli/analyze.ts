import { type Analysis, analyze as findPatterns, type Severity } from "toolsift";
import { readTraceFile } from "../shared/files.js";
import { figure } from "../shared/wording.js";
import { blaming, type Command, countOption, EXIT, Failure, parse, UsageError } from "./command.js";
import { nameOf, openInput, readObject } from "./input.js";
import { createProgress } from "./progress.js";
import { report, SEVERITIES, type TraceFile } from "./report.js";
import { printAll, printJson, safe, warn } from "./terminal.js";

const DEFAULT_LIMIT = 20;
const PLACES_SHOWN = 5;

export const analyze: Command = {
  summary: "Find retry loops, corrections and new attempts in trace exports",
  usage: "analyze <files or -> [--json] [--fail-on <severity>] [--limit <n>] [--options <file>]",
  help: `Reads OTLP/JSON, Tempo, Jaeger, Zipkin, Datadog, Python's console exporter and JSON lines of calls,
gzipped or not. Several files are analyzed as one, and - is standard input.

Options:
  --json                Print the whole analysis as JSON
  --fail-on <severity>  Exit with 1 if a finding is this severe or worse: ${SEVERITIES.join(", ")}
  --limit <n>           Show this many findings and tools in the report (default: ${DEFAULT_LIMIT})
  --options <file>      Take windows and thresholds from a JSON file, such as {"retryFailures": 4}`,

  async run(args) {
    const { values, positionals: paths } = parse(args, {
      json: { type: "boolean" },
      "fail-on": { type: "string" },
      limit: { type: "string" },
      options: { type: "string" },
    });
    if (paths.length === 0) throw new UsageError("name a trace file, or - for standard input");
    const failOn = severityOption(values["fail-on"]);
    const limit = countOption("limit", values.limit) ?? DEFAULT_LIMIT;
    const options = values.options === undefined ? {} : await readObject(values.options);
    // A misspelt option should not wait for a gigabyte to be read.
    await blaming(nameOf(values.options ?? ""), () => findPatterns([], options));

    const files: TraceFile[] = [];
    for (const path of new Set(paths)) files.push(await readExport(path));
    const calls = files.flatMap((file) => file.calls);
    const analysis = await blaming("cannot analyze", () => findPatterns(calls, options));

    if (values.json) {
      const counts = files.map((file) => ({ ...file, calls: file.calls.length }));
      const { summary, findings, tools, scopes, steps } = analysis;
      await printJson({ files: counts, summary, findings, tools, scopes, steps, calls });
    } else if (calls.length > 0) {
      await printAll(report({ files, calls, analysis, limit }).map((line) => `${line}\n`));
    }
    return exitCode(files, analysis, failOn);
  },
};

function severityOption(text: string | undefined): Severity | undefined {
  const severity = SEVERITIES.find((name) => name === text);
  if (severity || text === undefined) return severity;
  throw new UsageError(`--fail-on must be one of ${SEVERITIES.join(", ")}, not "${text}"`);
}

/** Reads one export, and says on standard error what was wrong with it. */
async function readExport(path: string): Promise<TraceFile> {
  const name = nameOf(path);
  const progress = createProgress(name);
  const { damage, ...traces } = await readTraceFile(path, openInput(path, progress.read)).finally(progress.clear);
  if (damage && (!damage.isCut || traces.calls.length === 0)) throw new Failure(`${name}: ${damage.message}`);
  const notes = damage ? [`${name}: ${damage.message}; what came before is read`] : [];
  // In an unknown format every part is skipped, and the places would only hide the cause.
  const { count, places } = traces.format === "unknown" ? { count: 0, places: [] } : traces.skipped;
  for (const { line, column, reason } of places.slice(0, PLACES_SHOWN)) {
    notes.push(`${name}:${line}:${column}: skipped: ${reason}`);
  }
  if (count > PLACES_SHOWN) notes.push(`${name}: skipped ${figure(count - PLACES_SHOWN)} more`);
  if (traces.problem) notes.push(`${name}: ${traces.problem.message}`);
  if (traces.format === "calls" && looksLikeSeconds(traces.calls[0]?.time)) {
    notes.push(`${name}: the times fall in 1970. They are read as milliseconds: multiply seconds by 1000.`);
  }
  for (const note of notes) warn(`toolsift: ${safe(note)}`);
  return { file: path, ...traces };
}

/** Such times could also be milliseconds since a process started, so they are not converted. */
function looksLikeSeconds(time = 0): boolean {
  return time > 1e9 && time < 4e9;
}

function exitCode(files: TraceFile[], { findings, scopes, summary }: Analysis, failOn: Severity | undefined): number {
  if (summary.calls === 0 || files.some(({ problem }) => problem?.kind === "unknown_format")) return EXIT.trouble;
  if (!failOn) return EXIT.ok;
  if (scopes.length === 0) {
    // A gate that can see nothing must not pass.
    warn("toolsift: no call could be compared, so --fail-on has nothing to judge");
    return EXIT.trouble;
  }
  const failing = SEVERITIES.slice(0, SEVERITIES.indexOf(failOn) + 1);
  return findings.some(({ severity }) => failing.includes(severity)) ? EXIT.findings : EXIT.ok;
}
