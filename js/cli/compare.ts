import { type Comparison, compareFingerprints } from "toolsift";
import { type Command, EXIT, parse, UsageError } from "./command.js";
import { bar, counted, table } from "./layout.js";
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

/** The digits themselves, or those in a record that was pasted whole. */
function fingerprintIn(text: string, which: string): string {
  const [, digits] = /(?:^|"(?:fp|fpx|similarity)\\?":\s*\\?")([\da-f]{32})(?:$|\\?")/i.exec(text.trim()) ?? [];
  if (digits) return digits;
  throw new UsageError(`the ${which} fingerprint must be 32 hex digits, or a record that has an "fp"`);
}

export const compare: Command = {
  summary: "Measure how alike two fingerprints are",
  usage: "compare <fp> <fp> [--json]",
  help: `Each <fp> is 32 hex digits, or a whole record copied from a span. The result means something only
if both come from one scope, tool and argument.

Options:
  --json  Print the result as JSON`,

  async run(args) {
    const { values, positionals } = parse(args, { json: { type: "boolean" } });
    const [a, b, extra] = positionals;
    if (a === undefined || b === undefined || extra !== undefined) throw new UsageError("give two fingerprints");

    const comparison = compareFingerprints(fingerprintIn(a, "first"), fingerprintIn(b, "second"));
    if (values.json) {
      await printJson(comparison);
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
    print(`${rows.join("\n")}\n\n${bold(verdict)}: ${VERDICTS[verdict]}`);
    return EXIT.ok;
  },
};
