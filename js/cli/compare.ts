import { type Comparison, compareFingerprints } from "toolsift";
import { type Command, EXIT, Failure, parse, UsageError } from "./command.js";
import { bar, counted, table } from "./layout.js";
import { type GivenRecord, readGivenRecord } from "./record.js";
import { bold, cyan, dim, print, printJson } from "./terminal.js";

const MEASURES = [
  ["estimate", "similarity, corrected for collisions"],
  ["jaccard", "shared bits over all set bits"],
  ["containment", "shared bits over the smaller side's"],
] as const;

const VERDICTS: Record<Comparison["verdict"], string> = {
  same: "the values are probably equal, apart from letter case and spacing",
  similar: "one value looks like a small edit of the other",
  contained: "one value looks like a part of the other",
  different: "the values have little in common",
};

function checkComparable(a: GivenRecord, b: GivenRecord): void {
  if (a.kind !== b.kind) {
    throw new Failure("not comparable: one is an fp and the other a wide fpx, and the two kinds have different keys");
  }
  if ([a, b].some(({ fingerprint }) => /^0+$/.test(fingerprint))) {
    throw new Failure("not comparable: a fingerprint has no bit set, which no value gives");
  }
}

/** Unlike values can have the same bits, so the records' `eq` has the last word. */
function meaningOf(verdict: Comparison["verdict"], equal: boolean | undefined): string {
  if (verdict !== "same" || equal === undefined) return VERDICTS[verdict];
  return equal
    ? "the values are equal"
    : "the bits match, but the values differ, perhaps only in letter case or spacing";
}

export const compare: Command = {
  summary: "Measure how alike two fingerprints are",
  usage: "compare <fp> <fp> [--json]",
  help: `Each <fp> is 32 hex digits, or a whole record copied from a span. Bare digits count as an fp,
not a wide fpx. The result means something only if both come from one scope, tool and argument.

Options:
  --json  Print the result as JSON`,

  async run(args) {
    const { values, positionals } = parse(args, { json: { type: "boolean" } });
    const [a, b, extra] = positionals;
    if (a === undefined || b === undefined || extra !== undefined) throw new UsageError("give two fingerprints");

    const [first, second] = [readGivenRecord(a, "first"), readGivenRecord(b, "second")];
    checkComparable(first, second);
    const comparison = compareFingerprints(first.fingerprint, second.fingerprint);
    const equal = first.eq && second.eq ? first.eq === second.eq : undefined;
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
    print(`${rows.join("\n")}\n\n${bold(verdict)}: ${meaningOf(verdict, equal)}`);
    return EXIT.ok;
  },
};
