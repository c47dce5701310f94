// Runs labelled tasks against an index, and finds out why each missing tool was left out.

import type { SelectOptions, ToolIndex, ToolMatch, ToolSelection } from "toolsift";
import { firstPlace, mean, unmet, whole } from "../shared/measures.js";
import { descriptionOf } from "../shared/selection.js";
import type { Task } from "../shared/task-list.js";
import { Failure } from "./command.js";

const EMBEDDER_FAILED =
  "nothing was measured, since embedding failed. Check --embed-url, --embed-model and TOOLSIFT_EMBED_KEY";

export type Limits = Pick<SelectOptions, "limit" | "maxTokens">;

/** A needed tool that was not chosen. If any of several tools would do, this is the best-ranked of them. */
export interface Miss {
  tool: string;
  /** From 1. A tool that does not match has none. */
  rank: number | null;
  terms: string[];
  /** It would be selected but for the limits; it matches, but less than others; or it does not match. */
  cause: "limit" | "outranked" | "no_match";
  hasDescription: boolean;
}

export interface TaskResult {
  line: number;
  query: string;
  whole: boolean;
  firstPlace: boolean;
  /** The best-ranked tool. */
  first: string | null;
  tools: number;
  tokens: number;
  degraded: ToolSelection["degraded"];
  /** Whether it was offered tools only because too little matched. They count for `tokens`, and meet no need. */
  fellBack: boolean;
  /** The needed tools that were chosen. */
  found: string[];
  misses: Miss[];
}

export interface Evaluation {
  catalog: { tools: number; tokens: number };
  /** Percentages of the tasks, as `--min` is. */
  wholeTasks: number;
  firstPlaces: number;
  meanTools: number;
  meanTokens: number;
  tasks: TaskResult[];
}

type Ids = ReadonlyMap<object, string>;

export async function evaluate(index: ToolIndex<object>, given: Task<object>[], limits: Limits): Promise<Evaluation> {
  const all = await index.select(undefined);
  const ids = new Map(all.tools.map((tool, slot) => [tool, all.ids[slot] as string]));
  const tasks: TaskResult[] = [];
  for (const task of given) tasks.push(await runTask(index, task, limits, ids));
  return {
    catalog: { tools: all.ids.length, tokens: all.tokens },
    wholeTasks: mean(tasks.map((task) => 100 * Number(task.whole))),
    firstPlaces: mean(tasks.map((task) => 100 * Number(task.firstPlace))),
    meanTools: mean(tasks.map(({ tools }) => tools)),
    meanTokens: mean(tasks.map(({ tokens }) => tokens)),
    tasks,
  };
}

async function runTask(index: ToolIndex<object>, task: Task<object>, limits: Limits, ids: Ids): Promise<TaskResult> {
  const { line, query, needs } = task;
  const selection = await index.select(query, limits);
  const { ids: offered, tokens, degraded } = selection;
  // The index falls back to keywords, and those figures would be mistaken for the model's.
  if (degraded === "embedder") throw new Failure(EMBEDDER_FAILED);
  const matches = await index.rank(query);
  const ranked = matches.map(({ tool }) => tool);
  const chosen = chosenIn(selection);
  const missing = unmet(chosen, needs);
  const unlimited = missing.length > 0 ? chosenIn(await index.select(query)) : [];
  return {
    line,
    query,
    whole: Boolean(whole(chosen, needs)),
    firstPlace: Boolean(firstPlace(ranked, needs)),
    first: matches[0]?.id ?? null,
    tools: offered.length,
    tokens,
    degraded,
    fellBack: chosen.length < offered.length,
    found: chosen.filter((tool) => needs.flat().includes(tool)).map((tool) => ids.get(tool) as string),
    misses: missing.map((need) => missOf(need, matches, unlimited, ids)),
  };
}

/** The tools that were selected for a reason. Otherwise a filter that matches nothing would pass every task. */
function chosenIn({ tools, matches, companions }: ToolSelection<object>): object[] {
  const withReason = new Set([...matches, ...companions].map(({ tool }) => tool));
  return tools.filter((tool) => withReason.has(tool));
}

function missOf(need: readonly object[], matches: ToolMatch<object>[], unlimited: object[], ids: Ids): Miss {
  const place = matches.findIndex(({ tool }) => need.includes(tool));
  const match = matches[place];
  const tool = match?.tool ?? (need[0] as object);
  const isCrowdedOut = need.some((each) => unlimited.includes(each));
  return {
    tool: ids.get(tool) as string,
    rank: match ? place + 1 : null,
    terms: match?.terms ?? [],
    cause: isCrowdedOut ? "limit" : match ? "outranked" : "no_match",
    hasDescription: Boolean(descriptionOf(tool)?.trim()),
  };
}
