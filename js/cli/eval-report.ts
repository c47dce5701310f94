// What `eval` prints: the figures, the misses, and what to do about them.

import { counted, figure } from "../shared/wording.js";
import type { Evaluation, Miss, TaskResult } from "./eval-results.js";
import { paragraph, table } from "./layout.js";
import { bold, dim, safe } from "./terminal.js";

/** A longer task covers too many topics to serve as a hint, and is cut in a heading. */
const SHORT_QUERY = 120;
const MAX_TERMS = 5;
/** More would scroll the figures out of sight. */
const MAX_TASKS_SHOWN = 20;

/** Why a tool was left out. The words follow the tool's name. */
export function whyMissed({ rank, terms, cause, hasDescription }: Miss): string {
  const words = terms.slice(0, MAX_TERMS).map((term) => `"${term}"`);
  const reason = words.length > 0 ? `matching ${words.join(", ")}` : "by its meaning alone";
  const place = rank ? `ranks #${rank}, ${reason}` : "matches none of the words";
  if (cause === "limit") return `${place}; cut by --limit or --max-tokens`;
  return hasDescription ? place : `${place}; it has no description`;
}

export function reportLines(evaluation: Evaluation, file: string, method: string): string[] {
  const { tasks, catalog } = evaluation;
  const missed = tasks.filter(({ whole }) => !whole);
  const unshown = missed.length - MAX_TASKS_SHOWN;
  return [
    bold(`${counted(tasks.length, "task")}, ${counted(catalog.tools, "tool")}, ranked by ${safe(method)}`),
    ...figureLines(evaluation),
    ...(missed.length > 0 ? ["", bold("Needed tools that were not selected")] : []),
    ...missed.slice(0, MAX_TASKS_SHOWN).flatMap((task) => ["", ...taskLines(task, file)]),
    ...(unshown > 0 ? ["", `And ${counted(unshown, "more task")}: --json lists them all.`] : []),
    ...adviceLines(missed),
  ];
}

function figureLines({ catalog, wholeTasks, firstPlaces, meanTools, meanTokens, tasks }: Evaluation): string[] {
  const count = (key: "whole" | "firstPlace") =>
    `${figure(tasks.filter((task) => task[key]).length)} of ${figure(tasks.length)}`;
  const rows = [
    ["whole tasks", `${wholeTasks.toFixed(1)}%`, `${count("whole")} had every needed tool selected`],
    ["first places", `${firstPlaces.toFixed(1)}%`, `${count("firstPlace")} had a needed tool ranked first`],
    [
      "tokens",
      figure(Math.round(meanTokens)),
      `per task on average, for ${meanTools.toFixed(1)} tools; all tools take ${figure(catalog.tokens)}`,
    ],
  ] as const;
  return table(rows, [
    { title: "", text: ([name]) => name },
    { title: "", text: ([, value]) => value, right: true, style: () => bold },
    { title: "", text: ([, , meaning]) => meaning, style: () => dim },
  ]).slice(1);
}

function taskLines({ line, query, misses, fellBack, tools }: TaskResult, file: string): string[] {
  const text = query.replace(/\s+/g, " ").trim();
  const heading = text.length > SHORT_QUERY ? `${text.slice(0, SHORT_QUERY)}…` : text;
  const reasons = new Set(misses.map((miss) => `  ${safe(miss.tool)} ${dim(safe(whyMissed(miss)))}`));
  return [
    `${dim(safe(`${file}:${line}`))}  ${bold(safe(heading))}`,
    ...reasons,
    ...(fellBack
      ? [
          dim(
            `  Too little matched, so the selection fell back to ${counted(tools, "tool")}. A fallback counts as a miss.`,
          ),
        ]
      : []),
  ];
}

function adviceLines(missed: TaskResult[]): string[] {
  const misses = missed.flatMap(({ query, misses }) => misses.map((miss) => ({ ...miss, query })));
  const unfound = misses.filter(({ cause }) => cause !== "limit");
  const limits =
    unfound.length < misses.length ? ["", "To keep the tools that were cut, raise --limit or --max-tokens."] : [];
  if (unfound.length === 0) return limits;
  const advice =
    "To make a tool match, give it a hint in the task's words. Put hints in a JSON file, and pass --hints.";
  const example = unfound.find(({ query }) => query.length <= SHORT_QUERY);
  // Not wrapped, so that it can be copied.
  const hint = example ? [`  ${safe(JSON.stringify({ [example.tool]: [example.query] }))}`] : [];
  return [...limits, "", ...paragraph(advice), ...hint];
}
