import { createFingerprinter, type Mode, type PlanEntry, type Rules } from "toolsift";
import { counted, figure } from "../shared/wording.js";
import { blaming, type Command, EXIT, parse, UsageError } from "./command.js";
import { nameOf, readObject, readToolFile, warnOfError } from "./input.js";
import { table } from "./layout.js";
import { bold, cyan, dim, print, printJson, red, type Style, yellow } from "./terminal.js";

/** From the mode that shows most to the one that shows least. */
const MODES: Record<Mode, { shows: string; style?: Style }> = {
  entity: { shows: "the text itself", style: red },
  value: { shows: "the value itself, if it is in a closed set or range", style: yellow },
  fingerprint: { shows: "whether values are equal, and how alike", style: cyan },
  list: { shows: "how many items, whether lists are equal, and how alike", style: cyan },
  equality: { shows: "whether values are equal" },
  presence: { shows: "only that it was given", style: dim },
  omit: { shows: "nothing", style: dim },
};

export const plan: Command = {
  summary: "Show what would be recorded of each argument, for a privacy review",
  usage: "plan <tools.json> [--rules <file>] [--json]",
  help: `<tools.json> holds the result of tools/list or an array of tools, and - is standard input.

Options:
  --rules <file>  Apply the rules that createFingerprinter gets in production, from a JSON file
                  such as {"*": {"note": "presence"}, "search": {"query": "equality"}}
  --json          Print the plan as JSON`,

  async run(args) {
    const { values, positionals } = parse(args, { rules: { type: "string" }, json: { type: "boolean" } });
    const [path, extra] = positionals;
    if (path === undefined || extra !== undefined) throw new UsageError("name one file of tools");
    const tools = await readToolFile(path);
    const rules = values.rules === undefined ? undefined : ((await readObject(values.rules)) as Rules);

    const create = () => createFingerprinter({ rules, onError: warnOfError });
    const fingerprinter = await blaming(nameOf(values.rules ?? path), create);
    await blaming(nameOf(path), () => fingerprinter.setTools(tools));
    const entries = fingerprinter.plan();
    if (values.json) await printJson(entries);
    else print(entries.length === 0 ? "No tool declares an argument." : describe(entries).join("\n"));
    return EXIT.ok;
  },
};

function describe(entries: PlanEntry[]): string[] {
  const rows = entries.map((entry, at) => ({ ...entry, isFirst: entry.tool !== entries[at - 1]?.tool }));
  const totals = (Object.keys(MODES) as Mode[])
    .map((mode) => ({ mode, count: entries.filter((entry) => entry.mode === mode).length }))
    .filter(({ count }) => count > 0);
  const tools = rows.filter(({ isFirst }) => isFirst).length;
  return [
    // The tool is on every row, so that grep finds a whole answer.
    ...table(rows, [
      { title: "tool", text: ({ tool }) => tool, style: ({ isFirst }) => (isFirst ? bold : dim) },
      { title: "argument", text: ({ argument }) => argument },
      { title: "mode", text: ({ mode }) => mode, style: ({ mode }) => MODES[mode].style },
      { title: "why", text: ({ reason }) => reason, style: () => dim },
    ]),
    "",
    bold(`${counted(entries.length, "argument")} of ${counted(tools, "tool")}`),
    "",
    ...table(totals, [
      { title: "mode", text: ({ mode }) => mode, style: ({ mode }) => MODES[mode].style },
      { title: "arguments", text: ({ count }) => figure(count), right: true },
      { title: "a trace shows", text: ({ mode }) => MODES[mode].shows },
    ]),
    "",
    "To change an argument's mode, give createFingerprinter a rule. You can try rules here with --rules.",
  ];
}
