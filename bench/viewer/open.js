// node bench/viewer/open.js [folder of logs]
// The viewer opening many logs, beside `toolsift analyze` on them. With no folder, it makes 1,500 logs.
// Each time is the least of three alternating rounds. The viewer's CPU time is that of all of Chromium's processes
// and, on Linux, the server's.

import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { CLI, usageOf } from "../support/usage.js";
import { launch, OPENED, startViewer } from "./browser.js";

const LOGS = 1500;
const CALLS_IN_A_LOG = 12;
const ROUNDS = 3;

/** @typedef {{ wall: number, cpu: number }} Seconds */

/** @param {string} folder */
function filesIn(folder) {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name));
  return paths.filter((path) => statSync(path).isFile());
}

/** Runs in which an agent reads this project's source. In every tenth, it then retries a failing build. */
function makeLogs() {
  const folder = mkdtempSync(join(tmpdir(), "toolsift-"));
  const sources = filesIn(fileURLToPath(new URL("../../src", import.meta.url)));
  for (let run = 0; run < LOGS; run++) {
    const lines = Array.from({ length: CALLS_IN_A_LOG }, (_, step) => {
      const path = sources[(run * 31 + step) % sources.length] ?? "";
      const call =
        run % 10 === 0 && step > 5
          ? { tool: "run", arguments: { command: "make" }, isError: true, result: "make: *** No rule to make target" }
          : { tool: "read", arguments: { path }, isError: false, result: readFileSync(path, "utf8").slice(0, 1500) };
      return `${JSON.stringify({ session: `run ${run}`, ...call })}\n`;
    });
    writeFileSync(join(folder, `run-${run}.jsonl`), lines.join(""));
  }
  return folder;
}

/** @param {string} folder @returns {Seconds} */
function analyze(folder) {
  const { waited, seconds } = usageOf([CLI, "analyze", folder]);
  return { wall: waited, cpu: seconds };
}

/** @param {number | undefined} server Its process id. */
async function cpuSeconds(server) {
  const { processInfo } = await system.send("SystemInfo.getProcessInfo");
  const stat = `/proc/${server}/stat`;
  const ticks = existsSync(stat) ? readFileSync(stat, "utf8").split(" ").slice(13, 15) : [];
  const times = [...processInfo.map(({ cpuTime }) => cpuTime), ...ticks.map((count) => Number(count) / 100)];
  return times.reduce((sum, time) => sum + time, 0);
}

/**
 * From the start of `toolsift view`, or from the drop on a page that is open, until the first call is shown.
 * @param {{ served?: string[], dropped?: string[] }} paths
 * @returns {Promise<Seconds>}
 */
async function view({ served = [], dropped }) {
  const page = await browser.newPage();
  let [start, cpu] = [performance.now(), await cpuSeconds(undefined)];
  const viewer = await startViewer(served);
  await page.goto(dropped ? `${viewer.url}#traces` : viewer.url);
  if (dropped) {
    const session = await page.context().newCDPSession(page);
    [start, cpu] = [performance.now(), await cpuSeconds(viewer.pid)];
    for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
      const data = { items: [], files: dropped, dragOperationsMask: 1 };
      await session.send("Input.dispatchDragEvent", { type, x: 20, y: 20, data });
    }
  }
  await page.waitForFunction((selector) => document.querySelector(selector), OPENED, { polling: 25, timeout: 0 });
  const seconds = { wall: (performance.now() - start) / 1000, cpu: (await cpuSeconds(viewer.pid)) - cpu };
  await page.close();
  viewer.stop();
  return seconds;
}

const browser = await launch();
const system = await browser.newBrowserCDPSession();
const folder = process.argv[2] ? resolve(process.argv[2]) : makeLogs();
try {
  const files = filesIn(folder);
  /** @type {[name: string, measure: () => Seconds | Promise<Seconds>, rounds: Seconds[]][]} */
  const ways = [
    ["toolsift analyze", () => analyze(folder), []],
    ["toolsift view", () => view({ served: [folder] }), []],
    ["the folder, dropped", () => view({ dropped: [folder] }), []],
    ["the files, dropped", () => view({ dropped: files }), []],
  ];
  for (let round = 0; round < ROUNDS; round++) for (const [, measure, rounds] of ways) rounds.push(await measure());
  const least = (/** @type {Seconds[]} */ rounds, /** @type {keyof Seconds} */ kind) =>
    Math.min(...rounds.map((round) => round[kind]));
  const command = ways[0]?.[2] ?? [];
  const megabytes = files.reduce((sum, file) => sum + statSync(file).size, 0) / 1e6;
  console.log(`${files.length} files, ${megabytes.toFixed(0)} MB`);
  console.table(
    ways.map(([name, , rounds]) => ({
      "opened by": name,
      "wall s": Number(least(rounds, "wall").toFixed(2)),
      "wall ratio": Number((least(rounds, "wall") / least(command, "wall")).toFixed(1)),
      "CPU s": Number(least(rounds, "cpu").toFixed(2)),
      "CPU ratio": Number((least(rounds, "cpu") / least(command, "cpu")).toFixed(1)),
    })),
  );
} finally {
  await browser.close();
  if (!process.argv[2]) rmSync(folder, { recursive: true });
}
