// `select` beside toolpick's, on the labelled set in the folder given, or else on made-up tools.

import assert from "node:assert/strict";
import { mean } from "../eval/metrics.js";
import { strictIndex, toolpick, toolsift } from "../eval/rankers.js";
import { readSets } from "../eval/sets.js";
import { raceAwaiting } from "../support/measure.js";
import { instantEmbedder, madeUpTasks, madeUpTools } from "./workload.js";

const [set] = process.argv[2] ? readSets(process.argv[2]) : [];
const tools = (set?.tools ?? madeUpTools(500)).slice(0, 500);
const given = set?.tasks.map(({ query }) => query) ?? madeUpTasks();
// Trailing spaces make each task new to a cache, however few the set has.
const tasks = Array.from({ length: 1000 }, (_, number) =>
  `${given[number % given.length]}`.concat(" ".repeat(number / given.length)),
);

const length = mean(given.map((task) => task.length)).toFixed(0);
console.log(`select: ${tools.length} tools (${set?.name ?? "made up"}), tasks of ${length} characters on average`);
for (const [label, embed] of Object.entries({ keywords: undefined, hybrid: instantEmbedder(tasks) })) {
  const contenders = [toolsift(await strictIndex(tools, embed)), await toolpick(tools, embed)];
  // They rank differently by design, so agreement means that both find a tool from its own text.
  // Stand-in vectors mean nothing, so only keywords can be held to that.
  for (const contender of embed ? [] : contenders) {
    const found = [];
    for (const { name, description } of tools.slice(0, 100)) {
      found.push(Number((await contender.select(`${name} ${description}`)).includes(name)));
    }
    assert.ok(mean(found) > 0.9, "A contender does not find tools by their own text.");
  }
  const [ours = 0, theirs = 0] = await raceAwaiting(
    contenders.map((contender) => (iteration) => contender.select(tasks[iteration % tasks.length] ?? "")),
  );
  const beside = `toolpick ${theirs.toFixed(0)} µs (${(theirs / ours).toFixed(1)}×)`;
  console.log(`  ${label.padEnd(9)} toolsift ${ours.toFixed(0)} µs; ${beside}`);
}
