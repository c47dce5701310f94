// Recorded runs of agents, and the three judges that are scored on them.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { analyze, createFingerprinter, createLoopGuard } from "toolsift";

/**
 * @typedef {{ session: string, server?: string, tool: string, arguments: Record<string, unknown>, isError: boolean,
 *   result?: unknown, relation?: string }} RawCall
 * @typedef {{ name: string, tools: object[] | undefined, runs: Map<string, RawCall[]> }} RunSet
 * @typedef {{ kind: string, calls: number[], message: string, isBlock?: boolean }} Alarm
 * @typedef {(run: RawCall[]) => Alarm[]} Judge
 */

/** A fixed key, so that the figures can be repeated. */
const key = Uint8Array.from({ length: 32 }, (_, position) => position * 5 + 1);

/**
 * @param {string} folder One that holds `calls.jsonl`, or several such folders.
 * @returns {RunSet[]}
 */
export function readSets(folder) {
  const folders = [resolve(folder), ...readdirSync(folder).map((name) => resolve(folder, name))];
  return folders.filter((it) => existsSync(join(it, "calls.jsonl"))).map(readSet);
}

/** @param {string} folder @returns {RunSet} */
function readSet(folder) {
  const read = (/** @type {string} */ name) => new TextDecoder().decode(readFileSync(join(folder, name)));
  /** @type {Map<string, RawCall[]>} */
  const runs = new Map();
  for (const line of read("calls.jsonl").split("\n")) {
    if (!line.trim()) continue;
    const call = JSON.parse(line);
    if (!runs.get(call.session)?.push(call)) runs.set(call.session, [call]);
  }
  const tools = existsSync(join(folder, "tools.json")) ? JSON.parse(read("tools.json")) : undefined;
  return { name: basename(folder), tools, runs };
}

/**
 * @param {RunSet} set
 * @param {{ wide?: boolean, answers?: boolean }} [options]
 * @returns {(run: RawCall[]) => import("toolsift").Analysis} An analysis from records alone.
 */
export function analyzer({ tools }, { wide = false, answers = true } = {}) {
  const fingerprinter = createFingerprinter({ key, wide, ...(tools && { tools }) });
  /** @param {RawCall} call */
  function recorded({ session, server, tool, arguments: args, isError, result }) {
    const caller = { principal: "agent", conversationId: String(session) };
    const answer = answers && result !== undefined ? fingerprinter.recordResult(tool, result, caller, args) : {};
    return { server, tool, attributes: { ...fingerprinter.record(tool, args, caller), ...answer }, failed: isError };
  }
  return (run) => analyze(run.map(recorded));
}

/** @param {RunSet} set @param {boolean} answers @returns {Judge} */
export function analyzeJudge(set, answers) {
  const analysisOf = analyzer(set, { answers });
  return (run) => analysisOf(run).findings.filter(({ severity }) => severity !== "info");
}

/**
 * Calls come a second apart, so that no cooldown hides a block. A blocked call is still observed, as it did run.
 * @type {Judge}
 */
export function guardJudge(run) {
  const guard = createLoopGuard({ block: true });
  return run.flatMap(({ server, tool, arguments: args, isError, result }, position) => {
    const call = { server, tool, arguments: args, now: position * 1000 };
    const before = guard.check(call);
    const after = guard.observe(call, { failed: isError, result });
    const verdict = before.action === "block" ? before : after;
    return verdict.action === "allow" ? [] : [{ ...verdict, calls: [position], isBlock: verdict.action === "block" }];
  });
}

/** @type {Judge} */
export function threeInARow(run) {
  const isEqual = (/** @type {RawCall} */ a, /** @type {RawCall | undefined} */ b) =>
    a.server === b?.server && a.tool === b?.tool && isDeepStrictEqual(a.arguments, b.arguments);
  return run.flatMap((call, last) =>
    isEqual(call, run[last - 1]) && isEqual(call, run[last - 2])
      ? [{ kind: "repeat", calls: [last - 2, last - 1, last], message: "Three equal calls in a row." }]
      : [],
  );
}
