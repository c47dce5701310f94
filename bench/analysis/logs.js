// node bench/analysis/logs.js [folder of recorded runs]
// `toolsift analyze` on a folder of message logs, beside reading each file and parsing it with JSON.parse.
// Times are those of the whole process, the least of three rounds.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { raceAnalyze } from "../support/usage.js";
import { runsWithAnswers, writeLogs } from "./message-logs.js";

const LARGE = { bytes: 1e8, answerBytes: 20_000 };
const WORKLOADS = {
  "large answers": LARGE,
  "ten times as many": { ...LARGE, bytes: 1e9 },
  "answers as they were": { bytes: 1e8 },
};
const MAX_GROWTH = 12;
const MAX_MEGABYTES = 300;

const BASELINE = `
  const { readdirSync, readFileSync } = require("node:fs");
  for (const name of readdirSync(process.argv[1])) JSON.parse(readFileSync(process.argv[1] + "/" + name, "utf8"));`;

const runs = runsWithAnswers(process.argv[2]);

/** @param {string} name @param {Parameters<typeof writeLogs>[2]} sizes */
function measure(name, sizes) {
  const folder = mkdtempSync(join(tmpdir(), "toolsift-"));
  try {
    const written = writeLogs(folder, runs, sizes);
    const { baseline, own } = raceAnalyze(folder, BASELINE);
    return {
      name,
      ...written,
      "JSON.parse s": Number(baseline.waited.toFixed(2)),
      "analyze s": Number(own.waited.toFixed(2)),
      ratio: Number((own.waited / baseline.waited).toFixed(1)),
      "its CPU s": Number(own.seconds.toFixed(2)),
      "peak MB": Math.round(own.megabytes),
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const rows = Object.entries(WORKLOADS).map(([name, sizes]) => measure(name, sizes));
console.table(rows);
const [few = 0, many = 0] = rows.map((row) => row["analyze s"]);
console.log(`Ten times the logs take ${(many / few).toFixed(1)} times the time.`);
if (many > MAX_GROWTH * few || rows.some((row) => row["peak MB"] > MAX_MEGABYTES)) process.exitCode = 1;
