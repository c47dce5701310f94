import { createToolIndex, type ToolCompanion, type ToolMatch } from "toolsift";
import { whyBrought } from "../shared/selection.js";
import { counted } from "../shared/wording.js";
import { blaming, type Command, countOption, EXIT, parse, UsageError } from "./command.js";
import { readHints } from "./hints.js";
import { nameOf, readToolFile, warnOfError } from "./input.js";
import { bar, table } from "./layout.js";
import { cyan, dim, print, printJson } from "./terminal.js";

const DEFAULT_LIMIT = 10;
const TRY_HINTS = "If a tool should match, add these words to its description, or pass them with --hints.";
const OPTIONS = { hints: { type: "string" }, limit: { type: "string" }, json: { type: "boolean" } } as const;

export const rank: Command = {
  summary: "Rank the tools in a file for a task, by keywords",
  usage: "rank <tools.json> <query> [--hints <hints.json>] [--limit <n>] [--json]",
  help: `<tools.json> holds the result of tools/list or an array of tools, and - is standard input.
The words after it are the query. Below the matches are the tools that would be selected with
them, such as one that supplies an id. To try ranking by meaning, use "toolsift eval --embed-url".

Options:
  --hints <file>  Extra words to find tools by, such as {"get_balance": ["how much money"]}
  --limit <n>     Show this many tools (default: ${DEFAULT_LIMIT})
  --json          Print the matches as JSON`,

  async run(args) {
    const { values, positionals } = parse(args, OPTIONS);
    const [path, ...words] = positionals;
    const query = words.join(" ").trim();
    if (path === undefined) throw new UsageError("name a file of tools, and give a query");
    if (query === "") throw new UsageError("give a query after the file");
    const limit = countOption("limit", values.limit) ?? DEFAULT_LIMIT;

    const tools = await readToolFile(path);
    const hints = await readHints(values.hints);
    const index = await blaming(nameOf(path), () => createToolIndex(tools, { hints, onError: warnOfError }));
    const matches = await index.rank(query);
    const { companions, degraded } = await index.select(query);
    const shown = matches.slice(0, limit);
    if (values.json) {
      await printJson(shown.map((match) => asJson(match, companions)));
      return EXIT.ok;
    }
    const catalog = counted(index.tools.length, "tool");
    if (matches.length === 0) {
      print(`No match among ${catalog}.\n${TRY_HINTS}`);
      return EXIT.ok;
    }
    const more = Math.max(matches.length, companions.length) > limit ? `; raise --limit to see more than ${limit}` : "";
    const weak =
      degraded === "weak_match" ? `\nThe matches are weak, so a needed tool may be missing.\n${TRY_HINTS}` : "";
    const total = dim(`${counted(matches.length, "match", "matches")} among ${catalog}${more}.${weak}`);
    print([...matchTable(shown), "", ...companionTable(companions.slice(0, limit)), total].join("\n"));
    return EXIT.ok;
  },
};

function asJson({ id, name, score, terms, weak }: ToolMatch, companions: ToolCompanion[]): object {
  const brings = companions.filter(({ broughtBy }) => broughtBy === id).map(({ name, reason }) => ({ name, reason }));
  return { id, name, score, terms, weak, brings };
}

function matchTable(matches: ToolMatch[]): string[] {
  return table(matches, [
    { title: "score", text: ({ score }) => score.toFixed(2), right: true },
    { title: "", text: ({ score }) => bar(score), style: () => cyan },
    { title: "tool", text: ({ id }) => id },
    { title: "matched words", text: ({ terms }) => terms.join(", "), style: () => dim },
  ]);
}

function companionTable(companions: ToolCompanion[]): string[] {
  const rows = table(companions, [
    { title: "also selected", text: ({ id }) => id },
    { title: "because it", text: whyBrought, style: () => dim },
  ]);
  return companions.length > 0 ? [...rows, ""] : [];
}
