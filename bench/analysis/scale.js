// node bench/analysis/scale.js
// The time and memory of `analyze` from 100,000 to 1,000,000 calls, and of a guard over a million calls.
// Each row runs in a process of its own, so that its peak memory is its own.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { analyze, createLoopGuard } from "toolsift";
import { answer, callsOf, WORKLOADS } from "./workloads.js";

const SIZES = [100_000, 1_000_000];
const MAX_MEGABYTES = 1000;

/** @typedef {import("./workloads.js").Plan} Plan */

/** @param {NodeJS.CpuUsage} since */
function cpuSeconds(since) {
  const { user, system } = process.cpuUsage(since);
  return (user + system) / 1e6;
}

const peakMegabytes = () => Math.round((process.resourceUsage().maxRSS * 1024) / 1e6);

/**
 * @param {(position: number) => Plan} plan
 * @param {number} size
 */
function measureAnalyze(plan, size) {
  const calls = [...callsOf(plan, size)];
  const inputMegabytes = peakMegabytes();
  const start = process.cpuUsage();
  const { findings, summary } = analyze(calls);
  const seconds = cpuSeconds(start);
  if (summary.calls - summary.notComparable !== size) throw new Error("some calls were not analyzed");
  return {
    findings: findings.length,
    "CPU s": Number(seconds.toFixed(2)),
    "µs a call": Number(((seconds * 1e6) / size).toFixed(1)),
    "MB before": inputMegabytes,
    "MB added": peakMegabytes() - inputMegabytes,
  };
}

/**
 * @param {(position: number) => Plan} plan
 * @param {number} size
 */
function measureGuard(plan, size) {
  const guard = createLoopGuard();
  const start = process.cpuUsage();
  let warnings = 0;
  for (let position = 0; position < size; position++) {
    const { tool, query, id, failed, scope } = plan(position);
    const call = { tool, arguments: { query, project_id: id, limit: 20 }, caller: `${scope}`, now: position * 100 };
    guard.check(call);
    if (guard.observe(call, { failed, result: answer(failed, position) }).action === "warn") warnings++;
  }
  return { warnings, "µs a call": Number(((cpuSeconds(start) * 1e6) / size).toFixed(1)), "peak MB": peakMegabytes() };
}

/**
 * @param {"analyze" | "guard"} subject
 * @param {string} workload
 * @param {number[]} sizes
 * @returns {{ "MB added"?: number }[]}
 */
function rows(subject, workload, sizes) {
  return sizes.map((size) => {
    const command = [fileURLToPath(import.meta.url), "--row", subject, workload, `${size}`];
    return { workload, calls: size, ...JSON.parse(execFileSync(process.execPath, command, { encoding: "utf8" })) };
  });
}

const [flag, subject, workload = "", size] = process.argv.slice(2);
const plan = WORKLOADS[workload];
if (flag === "--row" && plan) {
  console.log(JSON.stringify((subject === "guard" ? measureGuard : measureAnalyze)(plan, Number(size))));
} else {
  const names = Object.keys(WORKLOADS);
  const analyzed = names.flatMap((name) => rows("analyze", name, SIZES));
  console.log(
    "analyze: calls of three arguments and an answer. Before is the process with the calls in it; added includes the result.",
  );
  console.table(analyzed);
  console.log("createLoopGuard: check and observe for each call");
  console.table(names.flatMap((name, place) => rows("guard", name, place === 0 ? SIZES : SIZES.slice(0, 1))));
  if (analyzed.some((row) => (row["MB added"] ?? 0) > MAX_MEGABYTES)) {
    console.error(`analyze took more than ${MAX_MEGABYTES} MB.`);
    process.exitCode = 1;
  }
}
