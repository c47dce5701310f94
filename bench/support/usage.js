import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

const ROUNDS = 3;

const REPORT_USAGE = `data:text/javascript,${encodeURIComponent(`
  import { writeSync } from "node:fs";
  process.on("exit", () => writeSync(3, JSON.stringify(process.resourceUsage())));`)}`;

/**
 * Runs Node, and gives its CPU time on all threads, how long it took, and its peak memory.
 * @param {string[]} args
 */
export function usageOf(args) {
  const start = performance.now();
  const { status, output } = spawnSync(process.execPath, ["--import", REPORT_USAGE, ...args], {
    stdio: ["ignore", "ignore", "ignore", "pipe"],
  });
  const waited = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(`${args.join(" ")} exited with ${status}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(String(output[3]));
  return { seconds: (userCPUTime + systemCPUTime) / 1e6, waited, megabytes: (maxRSS * 1024) / 1e6 };
}

/**
 * Runs `toolsift analyze` and a baseline script on one path, in turn. Gives each one's least times and highest memory.
 * @param {string} path
 * @param {string} baseline
 */
export function raceAnalyze(path, baseline) {
  const rounds = Array.from({ length: ROUNDS }, () => ({
    baseline: usageOf(["-e", baseline, path]),
    own: usageOf([CLI, "analyze", path]),
  }));
  const summaryOf = (/** @type {ReturnType<typeof usageOf>[]} */ runs) => ({
    seconds: Math.min(...runs.map((run) => run.seconds)),
    waited: Math.min(...runs.map((run) => run.waited)),
    megabytes: Math.max(...runs.map((run) => run.megabytes)),
  });
  return {
    baseline: summaryOf(rounds.map((round) => round.baseline)),
    own: summaryOf(rounds.map((round) => round.own)),
  };
}
