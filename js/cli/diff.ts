import { type Diff, diffCalls } from "../shared/diff.js";
import { hasWorsened, obstacleToDiff, SESSIONS_NEEDED } from "../shared/diff-wording.js";
import { readOptions } from "./analyze-options.js";
import { blaming, type Command, countOption, EXIT, parse, UsageError } from "./command.js";
import { diffReport } from "./diff-report.js";
import { readSides } from "./diff-sides.js";
import { failUnchecked, passIfWhole } from "./gate.js";
import { printJson, printLines, warn } from "./terminal.js";

const DEFAULT_LIMIT = 10;

export const diff: Command = {
  summary: "Compare calls before and after a change, to see whether it helped",
  usage: "diff <before> <after> | <files> --at <time> | <files> --by-version [--json] [--fail-on worse]",
  help: `<before> and <after> are each a log, a trace export or a folder of them. If the same files hold both
periods, split them with --at or --by-version. A rate is called better or worse only if chance does
not explain the change. That takes ${SESSIONS_NEEDED}, and more for a small change.

Options:
  --at <time>               Split at a day in UTC, or at a time with its zone: 2026-03-14T09:30Z
  --by-version              Split spans by their service.version, if there are two versions
  --before <version>        Among more versions, the earlier one to compare
  --after <version>         Among more versions, the later one to compare
  --fail-on worse           Exit with 1 if a tool did worse, or all tools together did
  --allow-partial           Let --fail-on pass even if part of the input could not be read
  --json                    Print the whole comparison as JSON
  --limit <n>               Show this many tools (default: ${DEFAULT_LIMIT})
  --ignore-argument <name>  Compare calls without this argument; may be repeated
  --options <file>          Read thresholds for loops from JSON, such as {"retryFailures": 4}`,

  async run(args) {
    const { values, positionals: paths } = parse(args, {
      at: { type: "string" },
      "by-version": { type: "boolean" },
      before: { type: "string" },
      after: { type: "string" },
      "fail-on": { type: "string" },
      "allow-partial": { type: "boolean" },
      json: { type: "boolean" },
      limit: { type: "string" },
      "ignore-argument": { type: "string", multiple: true },
      options: { type: "string" },
    });
    const failOn = values["fail-on"];
    if (failOn !== undefined && failOn !== "worse") throw new UsageError(`--fail-on must be worse, not "${failOn}"`);
    const limit = countOption("limit", values.limit) ?? DEFAULT_LIMIT;
    const options = await readOptions(values.options, values["ignore-argument"]);
    const sides = await readSides(paths, values);
    const result = await blaming("cannot compare", () => diffCalls(sides, options));

    if (values.json) await printJson({ labels: sides.labels, leftOut: sides.leftOut, ...result });
    else await printLines(diffReport(result, sides, limit));
    const allowsPartial = values["allow-partial"] === true;
    if (sides.hasBadFile && !allowsPartial) return EXIT.trouble;
    return failOn ? gate(result, sides.isWhole || allowsPartial) : EXIT.ok;
  },
};

function gate(result: Diff, mayPass: boolean): number {
  const obstacle = obstacleToDiff(result);
  if (obstacle) return failUnchecked(obstacle);
  if (hasWorsened(result)) return EXIT.findings;
  if (result.hasEnoughScopes) return passIfWhole(mayPass);
  warn(`toolsift: --fail-on has too few sessions to judge. Collect ${SESSIONS_NEEDED}`);
  return EXIT.trouble;
}
