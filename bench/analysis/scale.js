// node bench/analysis/scale.js
// The time and memory of `analyze` from 100,000 to 1,000,000 calls, and of a guard over a million calls.
// Each row runs in a process of its own, so that its peak memory is its own.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { analyze, createFingerprinter, createLoopGuard, generateKey } from "toolsift";

const SIZES = [100_000, 1_000_000];
const MAX_MEGABYTES = 1000;

/** @typedef {{ tool: string, query: string, id: string, failed: boolean, scope: number }} Plan */

/** @param {number} number */
const scattered = (number) => (Math.imul(number + 1, 0x9e3779b1) >>> 0).toString(36);

/** @param {boolean} failed @param {number} position */
const answer = (failed, position) => (failed ? "not found" : { rows: position });

/** @type {Record<string, (position: number) => Plan>} */
const WORKLOADS = {
  "ten calls a scope, ten tools": (position) => ({
    tool: `tool_${position % 7 ? position % 3 : position % 10}`,
    query: `invoice ${scattered(position >> 1)}`,
    id: scattered(position >> 3),
    failed: position % 5 === 0,
    scope: Math.floor(position / 10),
  }),
  "one scope and tool, half corrections": (position) => ({
    tool: "search",
    query: `${position % 2 ? "invoice" : "invoce"} ${scattered(position >> 1)}`,
    id: scattered(position >> 1),
    failed: position % 2 === 0,
    scope: 0,
  }),
  "one scope and tool, one retry loop": () => ({ tool: "search", query: "invoice", id: "7", failed: true, scope: 0 }),
};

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
  const fingerprinter = createFingerprinter({ key: generateKey() });
  const calls = Array.from({ length: size }, (_, position) => {
    const { tool, query, id, failed, scope } = plan(position);
    const caller = { principal: "user", conversationId: `${scope}` };
    const attributes = fingerprinter.record(tool, { query, project_id: id, limit: 20 }, caller);
    Object.assign(attributes, fingerprinter.recordResult(tool, answer(failed, position), caller));
    return { tool, attributes, failed, time: position * 100, spanId: (position + 1).toString(16) };
  });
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
