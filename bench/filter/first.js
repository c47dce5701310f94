// From a parsed list of tools to a first selection, as at an edge function's start, beside `JSON.parse` of the list.
// The tools come from the labelled sets in the folder given, or else are made up.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { startWorker } from "../../scripts/runtimes/index.js";
import { readSets } from "../eval/sets.js";
import { medians } from "../support/measure.js";
import { madeUpTasks, wordyTools } from "./workload.js";

const TOOLS = 340;
const STARTS = 7;
/** By this round the engine has optimized the code. */
const WARM_ROUND = 10;

const sets = process.argv[2] ? readSets(process.argv[2]) : undefined;
// One tool from each set in turn, so that a large set does not crowd out the others.
const inTurn = Array.from({ length: TOOLS }, (_, place) => sets?.flatMap((set) => set.tools[place] ?? []) ?? []);
const tools = sets ? inTurn.flat().slice(0, TOOLS) : wordyTools(TOOLS);
const input = { json: JSON.stringify(tools), task: sets?.[0]?.tasks[0]?.query ?? madeUpTasks()[0] };
const race = new URL("first-race.js", import.meta.url);

/** @type {Record<string, () => Promise<unknown>>} Each runs the race in a new process. */
const RUNTIMES = {
  async Node() {
    const script = `import { json } from "node:stream/consumers"; import * as toolsift from "toolsift";
      import run from "${race}"; console.log(JSON.stringify(await run(toolsift, await json(process.stdin))));`;
    const options = { cwd: new URL(".", race), input: JSON.stringify(input) };
    return JSON.parse(String(execFileSync(process.execPath, ["--input-type=module", "--eval", script], options)));
  },
  async workerd() {
    const worker = await startWorker(fileURLToPath(race));
    return worker.call(input).finally(worker.stop);
  },
};

/** @param {number[][]} rounds */
function figures(rounds) {
  const [ours = 0, parse = 0] = medians(rounds);
  return `toolsift ${ours.toFixed(1)} ms; JSON.parse ${parse.toFixed(1)} ms (${(ours / parse).toFixed(1)} times as long)`;
}

const source = sets?.map(({ name }) => name).join(", ") ?? "made up";
console.log(`first: ${tools.length} tools, ${(input.json.length / 1000).toFixed(0)} kB of JSON (${source})`);
console.log("Cold is a process's first index, with compiling the module but not importing it. Warm is a later index.");
for (const [runtime, start] of Object.entries(RUNTIMES)) {
  /** @type {number[][][]} */
  const starts = [];
  while (starts.length < STARTS) starts.push(/** @type {number[][]} */ (await start()));
  console.log(`  ${runtime.padEnd(8)} cold  ${figures(starts.flatMap((rounds) => rounds.slice(0, 1)))}`);
  console.log(`  ${runtime.padEnd(8)} warm  ${figures(starts.flatMap((rounds) => rounds.slice(WARM_ROUND)))}`);
}
