// node bench/analysis/command.js
// `toolsift analyze` on lines of calls, beside reading the same file with JSON.parse and keeping nothing.
// Times are the CPU time of the whole process, the least of three rounds.

import { createWriteStream, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { raceAnalyze } from "../support/usage.js";
import { callsOf, TYPICAL } from "./workloads.js";

const SIZES = [30_000, 300_000];
const MAX_GROWTH = 12;

const BASELINE = `
  const lines = require("node:readline").createInterface({ input: require("node:fs").createReadStream(process.argv[1]) });
  lines.on("line", JSON.parse);`;

/** @param {number} size */
function* linesOf(size) {
  for (const call of callsOf(TYPICAL, size)) yield `${JSON.stringify(call)}\n`;
}

/** @param {string} path @param {number} size */
async function measure(path, size) {
  await pipeline(linesOf(size), createWriteStream(path));
  const { baseline, own } = raceAnalyze(path, BASELINE);
  return {
    calls: size,
    "file MB": Math.round(statSync(path).size / 1e6),
    "JSON.parse s": Number(baseline.seconds.toFixed(2)),
    "analyze s": Number(own.seconds.toFixed(2)),
    ratio: Number((own.seconds / baseline.seconds).toFixed(1)),
    "peak MB": Math.round(own.megabytes),
  };
}

const folder = mkdtempSync(join(tmpdir(), "toolsift-"));
try {
  const rows = [];
  for (const size of SIZES) rows.push(await measure(join(folder, "calls.jsonl"), size));
  console.table(rows);
  const [few = 0, many = 0] = rows.map((row) => row["analyze s"]);
  console.log(`Ten times the calls take ${(many / few).toFixed(1)} times the time.`);
  if (many > MAX_GROWTH * few) process.exitCode = 1;
} finally {
  rmSync(folder, { recursive: true });
}
