import type { Comparison } from "toolsift";
import { judge } from "../shared/pasted/judge.js";
import { type Pasted, parsePasted } from "../shared/pasted/parse.js";
import { meaningOfDifferent } from "../shared/records.js";
import { counted } from "../shared/wording.js";
import { type Command, EXIT, Failure, parse, UsageError } from "./command.js";
import { bar, table } from "./layout.js";
import { bold, cyan, dim, print, printJson, safe, warn } from "./terminal.js";

const MEASURES = [
  ["estimate", "similarity, less the bits shared by chance"],
  ["jaccard", "shared bits, divided by all set bits"],
  ["containment", "shared bits, divided by the smaller side's bits"],
] as const;

const VERDICTS: Record<Exclude<Comparison["verdict"], "different">, string> = {
  same: "the values are probably equal, though bits do not show letter case, spacing or repeats",
  similar: "one value looks like a small edit of the other",
  contained: "one value looks like a part of the other",
};

const UNSCORED = "the values are not equal. It takes two fingerprints of one kind to tell how alike they are";

const NAMES = ["the first", "the second"] as const;

function readPasted(text: string, name: string): Pasted {
  const { values, problem } = parsePasted(text);
  const [value, another] = values;
  if (problem) warn(`toolsift: ${name} argument: ${safe(problem)}`);
  if (another) throw new UsageError(`${name} argument holds several records; give one`);
  if (value) return value;
  throw new UsageError(`${name} fingerprint must be 32 hex digits, or a record copied from a span`);
}

/** Different values can have the same bits, so the records' `eq` decides whether they are equal. */
function meaningOf(comparison: Comparison, equal: boolean | undefined): string {
  const { verdict } = comparison;
  if (verdict === "different") return meaningOfDifferent(comparison);
  if (verdict !== "same" || equal === undefined) return VERDICTS[verdict];
  return equal
    ? "the values are equal"
    : "the bits match, but the values differ, perhaps only in letter case, spacing or repeats";
}

export const compare: Command = {
  summary: "Measure how alike two fingerprints are",
  usage: "compare <fp> <fp> [--json]",
  help: `Each <fp> is 32 hex digits, or a whole record copied from a span. For a wide fingerprint, write
fpx=<digits>. The result means something only if both come from one scope, tool and argument.

Options:
  --json  Print the result as JSON`,

  async run(args) {
    const { values, positionals } = parse(args, { json: { type: "boolean" } });
    const [a, b, extra] = positionals;
    if (a === undefined || b === undefined || extra !== undefined) throw new UsageError("give two fingerprints");

    const [first, second] = [readPasted(a, NAMES[0]), readPasted(b, NAMES[1])];
    const { obstacle, overlap, equal } = judge(first, second, NAMES);
    if (obstacle) throw new Failure(`not comparable: ${obstacle}`);
    if (!overlap) {
      if (values.json) await printJson({ equal });
      else print(equal ? `${bold("same")}: the values are equal` : `${bold("different")}: ${UNSCORED}`);
      return EXIT.ok;
    }
    const { a: _a, b: _b, ...comparison } = overlap;
    if (values.json) {
      await printJson(equal === undefined ? comparison : { ...comparison, equal });
      return EXIT.ok;
    }
    const { shared, onlyA, onlyB, verdict } = comparison;
    const [, ...rows] = table(MEASURES, [
      { title: "", text: ([name]) => name },
      { title: "", text: ([name]) => comparison[name].toFixed(2) },
      { title: "", text: ([name]) => bar(comparison[name]), style: () => cyan },
      { title: "", text: ([, meaning]) => meaning, style: () => dim },
    ]);
    print(`${counted(shared, "bit")} shared, ${onlyA} only in the first, ${onlyB} only in the second\n`);
    print(`${rows.join("\n")}\n\n${bold(verdict)}: ${meaningOf(comparison, equal)}`);
    return EXIT.ok;
  },
};
