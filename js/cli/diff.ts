import { diffCalls } from "../shared/diff.js";
import { readOptions } from "./analyze-options.js";
import { blaming, type Command, countOption, EXIT, parse } from "./command.js";
import { diffReport } from "./diff-report.js";
import { readSides } from "./diff-sides.js";
import { printJson, printLines } from "./terminal.js";

const DEFAULT_LIMIT = 10;

export const diff: Command = {
  summary: "Compare calls before and after a change, to see whether it helped",
  usage: "diff <before> <after> | <files> --at <time> | <files> --by-version [--json] [--limit <n>]",
  help: `Each side is a file or a folder of what analyze reads. Or split one set of files, by time or by version.
A rate is called better or worse only if chance does not explain it, and each scope counts as one observation.

Options:
  --at <time>               Split at a time with its zone, such as 2026-03-14T09:30Z
  --by-version              Split by service.version, of which there must be two
  --before <version>        With --after, the two versions to compare
  --after <version>
  --json                    Print the whole comparison as JSON
  --limit <n>               Show this many tools (default: ${DEFAULT_LIMIT})
  --ignore-argument <name>  As for analyze
  --options <file>          As for analyze`,

  async run(args) {
    const { values, positionals: paths } = parse(args, {
      at: { type: "string" },
      "by-version": { type: "boolean" },
      before: { type: "string" },
      after: { type: "string" },
      json: { type: "boolean" },
      limit: { type: "string" },
      "ignore-argument": { type: "string", multiple: true },
      options: { type: "string" },
    });
    const limit = countOption("limit", values.limit) ?? DEFAULT_LIMIT;
    const options = await readOptions(values.options, values["ignore-argument"]);
    const sides = await readSides(paths, values);
    const result = await blaming("cannot compare", () => diffCalls(sides, options));

    if (values.json) await printJson({ labels: sides.labels, leftOut: sides.leftOut, ...result });
    else await printLines(diffReport(result, sides.labels, limit));
    return sides.hasBadFile ? EXIT.trouble : EXIT.ok;
  },
};
