import type { Severity } from "toolsift";
import type { Overview } from "../analysis/report.js";
import type { FindingGroup } from "../generated/types.js";
import { exampleOf } from "../shared/problems.js";
import { obstacleToFindings } from "../shared/summary.js";
import { formatList } from "../traces/formats.js";
import { type CallStore, createCallStore } from "../traces/store.js";
import { readOptions } from "./analyze-options.js";
import { blaming, type Command, countOption, EXIT, parse, UsageError } from "./command.js";
import { failUnchecked, passIfWhole } from "./gate.js";
import { HeapBudget } from "./heap.js";
import { paragraph } from "./layout.js";
import { type Quotes, Rereader } from "./quotes.js";
import { report, SEVERITIES } from "./report.js";
import { type Input, readInput } from "./sources.js";
import { printJson, printLines, warn } from "./terminal.js";

const DEFAULT_LIMIT = 10;

export const analyze: Command = {
  summary: "Find what to fix in agents' logs and trace exports",
  usage: "analyze <files, folders or -> [--show] [--json] [--fail-on <severity>] [--limit <n>] [--options <file>]",
  get help() {
    return `${paragraph(`Reads ${formatList().readable}, gzipped or not.`).join("\n")}
All paths are analyzed together, and - is standard input. In a folder, files that are not logs are ignored.

Options:
  --show                    Quote each example's arguments and result, with secrets hidden
  --json                    Print the whole analysis as JSON
  --fail-on <severity>      Exit with 1 if a finding is this severe or worse: ${SEVERITIES.join(", ")}
  --allow-partial           Let --fail-on pass even if part of the input could not be read
  --ignore-argument <name>  Compare calls without this argument; may be repeated
  --limit <n>               Show this many problems, findings and tools (default: ${DEFAULT_LIMIT})
  --options <file>          Read thresholds for loops from JSON, such as {"retryFailures": 4}`;
  },

  async run(args) {
    const { values, positionals: paths } = parse(args, {
      show: { type: "boolean" },
      json: { type: "boolean" },
      "fail-on": { type: "string" },
      "allow-partial": { type: "boolean" },
      "ignore-argument": { type: "string", multiple: true },
      limit: { type: "string" },
      options: { type: "string" },
    });
    if (paths.length === 0) throw new UsageError("name a trace file, a log or a folder, or - for standard input");
    const failOn = severityOption(values["fail-on"]);
    const limit = countOption("limit", values.limit) ?? DEFAULT_LIMIT;
    const options = await readOptions(values.options, values["ignore-argument"]);

    const rereader = values.show ? new Rereader() : undefined;
    const store = createCallStore(options, values.json === true);
    const input = await blaming("cannot analyze", () =>
      readInput(paths, new HeapBudget(), store, rereader?.open.bind(rereader)),
    );
    const overview = store.overview();
    const isListed = ({ worst }: FindingGroup): boolean =>
      worst.severity !== "info" || failOn === "info" || (values.show === true && worst.kind === "correction");
    const shown = values.json ? undefined : limit;
    const findings = overview.findingGroups.filter(isListed).slice(0, shown);
    const examples = [...overview.problems.slice(0, shown), ...findings.map(({ worst }) => exampleOf(worst))];
    const quotes = await rereader?.quote(examples, store.place);
    if (quotes?.size === 0 && examples.length > 0)
      warn("toolsift: --show has nothing to quote: traces hold only hashes of the calls");
    const { place } = store;
    if (values.json) await printJson(asJson(input, store, quotes));
    else if (input.calls.length > 0) await printLines(report({ ...input, overview, place, limit, isListed, quotes }));

    const allowsPartial = values["allow-partial"] === true;
    if (overview.summary.calls === 0 || (input.hasBadFile && !allowsPartial)) return EXIT.trouble;
    return failOn ? gate(overview, failOn, input.isWhole || allowsPartial) : EXIT.ok;
  },
};

function severityOption(text: string | undefined): Severity | undefined {
  const severity = SEVERITIES.find((name) => name === text);
  if (severity || text === undefined) return severity;
  throw new UsageError(`--fail-on must be one of ${SEVERITIES.join(", ")}, not "${text}"`);
}

function asJson({ sources, files, identicalFiles }: Input, store: CallStore, quotes: Quotes | undefined): object {
  const { summary, problems, findings, tools, scopes, steps, calls } = store.analysis();
  const counts = files.map((file) => ({ ...file, calls: file.calls.length }));
  const passedOver = sources.reduce((sum, source) => sum + (source.passedOver ?? 0), 0);
  const quoted = quotes && { quotes: Array.from(quotes, ([call, quote]) => ({ call, ...quote })) };
  const ignoredJson = sources.flatMap((source) => source.ignoredJson ?? []);
  const read = {
    files: counts,
    ...(passedOver > 0 && { passedOver }),
    ...(ignoredJson.length > 0 && { ignoredJson }),
    ...(identicalFiles.length > 0 && { identicalFiles }),
  };
  return { ...read, summary, problems, findings, ...quoted, tools, scopes, steps, calls };
}

function gate({ summary, sizes }: Overview, failOn: Severity, mayPass: boolean): number {
  const failing = SEVERITIES.slice(0, SEVERITIES.indexOf(failOn) + 1);
  if (failing.some((severity) => sizes[severity] > 0)) return EXIT.findings;
  const obstacle = obstacleToFindings(summary);
  return obstacle ? failUnchecked(obstacle) : passIfWhole(mayPass);
}
