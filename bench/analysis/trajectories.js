// node bench/analysis/trajectories.js <folder>
// The folder holds tools.json, and calls.jsonl with one { session, tool, arguments, isError } a line.
// Fails unless `analyze`, from records alone, finds retry loops in just the runs where the raw calls have them.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { analyze, createFingerprinter, createLoopGuard } from "toolsift";

/** @typedef {{ session: string, tool: string, arguments: Record<string, unknown>, isError: boolean }} RawCall */

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error("Usage: node bench/analysis/trajectories.js <folder with calls.jsonl and tools.json>");
  process.exit(2);
}
const tools = JSON.parse(readFileSync(join(folder, "tools.json"), "utf8"));
const lines = readFileSync(join(folder, "calls.jsonl"), "utf8").split("\n");
/** @type {RawCall[]} */
const raw = lines.filter((line) => line.trim()).map((line) => JSON.parse(line));

/** A fixed key, so that the figures can be repeated. */
const key = Uint8Array.from({ length: 32 }, (_, position) => position * 5 + 1);

/** @param {boolean} wide */
function analysisOf(wide) {
  const fingerprinter = createFingerprinter({ key, tools, wide });
  return analyze(
    raw.map((call) => ({
      tool: call.tool,
      attributes: fingerprinter.record(call.tool, call.arguments, { principal: "agent", conversationId: call.session }),
      failed: call.isError,
    })),
  );
}

/** @param {(RawCall | undefined)[]} calls */
const runsOf = (calls) => [...new Set(calls.map((call) => call?.session))].sort();

/**
 * @param {import("toolsift").Step[]} steps
 * @returns {string} The share of changed arguments that have scores.
 */
function measuredShare(steps) {
  const changed = steps.flatMap((step) => step.arguments).filter(({ change }) => /similar|different/.test(change));
  const measured = changed.filter(({ comparison }) => comparison).length;
  return `${measured} of ${changed.length} (${Math.round((100 * measured) / (changed.length || 1))}%)`;
}

const failures = raw.filter((call) => call.isError);
const expected = runsOf(failures.filter((call) => failures.filter((it) => isDeepStrictEqual(it, call)).length >= 3));
console.log(`${raw.length} calls in ${runsOf(raw).length} runs. One call fails three times in: ${expected.join(", ")}`);

/** @param {string} finder @param {(string | undefined)[]} runs */
function compare(finder, runs) {
  const agrees = isDeepStrictEqual(runs, expected);
  console.log(`${finder} finds retry_loop in ${agrees ? "exactly those runs" : `OTHER runs: ${runs.join(", ")}`}`);
  if (!agrees) process.exitCode = 1;
}

/** @type {Record<string, Record<string, string | number>>} */
const table = {};
for (const [column, wide] of Object.entries({ default: false, wide: true })) {
  const { findings, steps } = analysisOf(wide);
  const loops = findings.filter(({ kind }) => kind === "retry_loop");
  compare(`analyze (${column})`, runsOf(loops.flatMap(({ calls }) => calls.map((index) => raw[index]))));

  const cells = new Map(/** @type {[string, string | number][]} */ ([]));
  cells.set("changed arguments with a similarity", measuredShare(steps));
  cells.set("the same, after a failure", measuredShare(steps.filter((step) => step.followsFailure)));
  for (const { kind, severity } of findings)
    cells.set(`${kind} (${severity})`, Number(cells.get(`${kind} (${severity})`) ?? 0) + 1);
  for (const [row, cell] of cells) table[row] = { ...table[row], [column]: cell };
}

const guard = createLoopGuard();
const warned = raw.filter(({ session, tool, arguments: args, isError }) => {
  const verdict = guard.observe({ tool, arguments: args, caller: session }, { failed: isError });
  return verdict.action === "warn" && verdict.kind === "retry_loop";
});
compare("the guard", runsOf(warned));
console.table(table);
