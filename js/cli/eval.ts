import { createToolIndex, type ToolIndexOptions } from "toolsift";
import type { Embedding } from "../proxy/index.js";
import { counted, figure, messageOf } from "../shared/wording.js";
import { blaming, type Command, countOption, EXIT, parse, UsageError } from "./command.js";
import { reportLines, whyMissed } from "./eval-report.js";
import { type Evaluation, evaluate } from "./eval-results.js";
import { readTasks } from "./eval-tasks.js";
import { readHints } from "./hints.js";
import { nameOf, readToolFile } from "./input.js";
import { embeddingOf } from "./proxy.js";
import { printJson, printLines, safe, warn } from "./terminal.js";

const OPTIONS = {
  min: { type: "string" },
  hints: { type: "string" },
  limit: { type: "string" },
  "max-tokens": { type: "string" },
  "embed-url": { type: "string" },
  "embed-model": { type: "string" },
  json: { type: "boolean" },
} as const;

/** No agent is waiting, and a model on a laptop may take its time over a batch. */
const EMBED_TIMEOUT_MS = 120_000;

export const evalCommand: Command = {
  summary: "Measure how often your tasks get the tools that they need, and explain each miss",
  usage: "eval <tools.json> <tasks.jsonl> [--min <percent>] [--hints <hints.json>] [options]",
  help: `<tools.json> holds the result of tools/list or an array of tools. <tasks.jsonl> has one task on each
line: a request, and every tool that it needs. An inner list means that any one of its tools will do:

  {"query": "refund Ana's last order", "relevant": [["list_orders", "search_orders"], "create_refund"]}

Options:
  --min <percent>      Exit with 1 if a smaller share of the tasks gets every needed tool
  --hints <file>       Extra words to find tools by, such as {"get_balance": ["how much money"]}
  --limit <n>          Select at most this many tools for a task
  --max-tokens <n>     Select at most this many tokens of definitions
  --embed-url <url>    Rank by meaning too, with an OpenAI-compatible endpoint
  --embed-model <name> The endpoint's model. If it needs a key, set TOOLSIFT_EMBED_KEY
  --json               Print the figures and every task as JSON`,

  async run(args) {
    const { values, positionals } = parse(args, OPTIONS);
    const [toolsPath, tasksPath, ...others] = positionals;
    if (
      toolsPath === undefined ||
      tasksPath === undefined ||
      others.length > 0 ||
      (toolsPath.endsWith(".jsonl") && tasksPath.endsWith(".json"))
    ) {
      throw new UsageError("name one file of tools, and then one of tasks");
    }
    const min = percentOption(values.min);
    const limit = countOption("limit", values.limit);
    const maxTokens = countOption("max-tokens", values["max-tokens"]);
    const embedding = embeddingOf(values["embed-url"], values["embed-model"]);

    const tools = await readToolFile(toolsPath);
    const tasks = await blaming(nameOf(toolsPath), () => readTasks(tasksPath, tools));
    const hints = await readHints(values.hints);
    const options = { hints, ...(await indexOptionsFor(embedding)) };
    const index = await blaming(nameOf(toolsPath), () => createToolIndex(tools, options));
    const evaluation = await evaluate(index, tasks, { limit, maxTokens });

    if (values.json) await printJson(asJson(evaluation));
    else
      await printLines(
        reportLines(evaluation, nameOf(tasksPath), embedding ? `keywords and ${embedding.model}` : "keywords"),
      );
    if (min === undefined || evaluation.wholeTasks >= min) return EXIT.ok;
    const passed = figure(evaluation.tasks.filter(({ whole }) => whole).length);
    warn(`toolsift: ${passed} of ${counted(tasks.length, "task")} had every needed tool selected, under --min ${min}%`);
    return EXIT.findings;
  },
};

async function indexOptionsFor(embedding: Embedding | undefined): Promise<ToolIndexOptions> {
  const said = new Set<string>();
  const say = (message: string): void => {
    if (!said.has(message)) warn(`toolsift: ${safe(message)}`);
    said.add(message);
  };
  const onError = (error: Error) => say(messageOf(error));
  if (!embedding) return { onError };
  const { embedderOf } = await import("../proxy/index.js");
  return { embed: embedderOf(embedding, say), timeoutMs: EMBED_TIMEOUT_MS, onError };
}

function percentOption(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  const percent = Number(/^(\d+(?:\.\d+)?)%?$/.exec(text)?.[1]);
  // 0.8 and 1 are likely meant as shares, and would let nearly anything pass.
  if (percent === 0 || (percent > 1 && percent <= 100)) return percent;
  throw new UsageError(`--min must be a percentage up to 100, such as 80, not "${text}"`);
}

function asJson({ tasks, ...figures }: Evaluation): object {
  const explained = tasks.map((task) => ({
    ...task,
    misses: task.misses.map((miss) => ({ ...miss, why: whyMissed(miss) })),
  }));
  return { ...figures, tasks: explained };
}
