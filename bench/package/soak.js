// Resident memory over a long run with no free(), in Node and in workerd. No collection is forced.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { setImmediate as nextTurn } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import * as toolsift from "toolsift";
import run from "./soak-work.js";

const FIFTHS = 5;
const SOAKS = /** @type {const} */ ([
  { work: "calls", total: 1_000_000, count: 2000, title: "1,000,000 recorded and guarded calls in 100,000 scopes" },
  { work: "indexes", total: 10_000, count: 20, title: "10,000 indexes of 50 tools, made and dropped" },
]);

/** @returns {number} */
function workerdBytes() {
  const rows = execFileSync("ps", ["-A", "-o", "ppid=,rss=,comm="], { encoding: "utf8" }).split("\n");
  const row = rows
    .map((text) => text.trim().split(/\s+/))
    .find(([parent, , name]) => Number(parent) === process.pid && name?.endsWith("workerd"));
  return Number(row?.[1]) * 1024;
}

/**
 * @param {(typeof SOAKS)[number]} soak
 * @param {(slice: Parameters<typeof run>[1]) => Promise<unknown>} call
 * @param {() => number} residentBytes
 * @returns {Promise<string>} The peak in each fifth of the run.
 */
async function peaks({ work, total, count }, call, residentBytes) {
  const highest = Array(FIFTHS).fill(0);
  for (let first = 0; first < total; first += count) {
    assert.equal(await call({ work, first, count }), count);
    await nextTurn();
    const fifth = Math.floor((first * FIFTHS) / total);
    highest[fifth] = Math.max(highest[fifth], residentBytes());
  }
  return `${highest.map((bytes) => Math.round(bytes / 1e6)).join(", ")} MB`;
}

console.log("Peak resident memory in each fifth of the run");
for (const soak of SOAKS) {
  console.log(`  Node, ${soak.title}: ${await peaks(soak, (slice) => run(toolsift, slice), process.memoryUsage.rss)}`);
}
// Imported late: with the runtimes' drivers on the heap, V8 puts off collecting for millions of calls.
const { startWorker } = await import("../../scripts/runtimes/index.js");
for (const soak of SOAKS) {
  const worker = await startWorker(fileURLToPath(new URL("soak-work.js", import.meta.url)));
  try {
    console.log(`  workerd, ${soak.title}: ${await peaks(soak, worker.call, workerdBytes)}`);
  } finally {
    await worker.stop();
  }
}
