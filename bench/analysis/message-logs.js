// Folders of logs as agents leave them: one file of chat messages for each run.

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { readSets } from "./runs.js";

/** @typedef {import("./runs.js").RawCall} RawCall */

const SOURCE = fileURLToPath(new URL("../../src", import.meta.url));
const CALLS_IN_A_RUN = 20;

/**
 * The recorded runs in a folder or, with none, runs in which an agent reads this project's source.
 * @param {string} [folder]
 * @returns {RawCall[][]}
 */
export function runsWithAnswers(folder) {
  if (folder) {
    const runs = readSets(folder).flatMap((set) => [...set.runs.values()]);
    return runs.filter((run) => run.some(({ result }) => result));
  }
  const paths = readdirSync(SOURCE, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".rs"));
  const calls = paths.map((path) => {
    const lines = readFileSync(join(SOURCE, path), "utf8").split("\n");
    const result = lines.map((line, number) => `${number + 1}\t${line}`).join("\n");
    return { session: "", tool: "read_file", arguments: { path }, isError: false, result };
  });
  return calls.flatMap((_, start) => (start % CALLS_IN_A_RUN ? [] : [calls.slice(start, start + CALLS_IN_A_RUN)]));
}

/**
 * Writes the runs again and again, under new ids, until the folder holds that many bytes.
 * @param {string} folder
 * @param {RawCall[][]} runs
 * @param {{ bytes: number, answerBytes?: number }} sizes `answerBytes` is the least size of an answer that is no error.
 * @returns {{ files: number, calls: number }}
 */
export function writeLogs(folder, runs, { bytes, answerBytes = 0 }) {
  mkdirSync(folder, { recursive: true });
  let [written, files, calls] = [0, 0, 0];
  while (written < bytes) {
    // A prime stride mixes the sets, so that a small folder is like a large one.
    const run = runs[(files * 7919) % runs.length] ?? [];
    const messages = run.flatMap((call, position) => {
      const id = `call_${files}_${position}`;
      const request = {
        id,
        type: "function",
        function: { name: call.tool, arguments: JSON.stringify(call.arguments) },
      };
      return [
        { role: "assistant", content: null, tool_calls: [request] },
        { role: "tool", tool_call_id: id, content: answerOf(run, position, call.isError ? 0 : answerBytes) },
      ];
    });
    const text = JSON.stringify({ messages: [{ role: "user", content: `Task ${files}` }, ...messages] });
    writeFileSync(join(folder, `run-${files++}.json`), text);
    written += Buffer.byteLength(text);
    calls += run.length;
  }
  return { files, calls };
}

/**
 * A call's answer, which goes on with the run's other answers until it is that long. JSON stays JSON.
 * @param {RawCall[]} run
 * @param {number} position
 * @param {number} length
 */
function answerOf(run, position, length) {
  const answers = [...run.slice(position), ...run.slice(0, position)].map(({ result }) => String(result ?? ""));
  const [own = ""] = answers;
  if (own.length >= length) return own;
  const alike = answers.filter((answer) => isJson(answer) === isJson(own));
  const parts = [];
  for (let size = 0; size < length; size += (parts.at(-1)?.length ?? 0) + 1)
    parts.push(alike[parts.length % alike.length]);
  return isJson(own) ? `{"items":[${parts.join(",")}]}` : parts.join("\n");
}

/** @param {string} text */
function isJson(text) {
  try {
    return typeof JSON.parse(text) === "object";
  } catch {
    return false;
  }
}
