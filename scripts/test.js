// npm test [-- suite ...], where a suite is a folder of tests/.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { buildPackage } from "./build/package.js";
import { fetchNode22, fetchPythonPackages } from "./setup/fetch.js";
import { findNode22 } from "./setup/outside.js";
import { installPackages } from "./setup/packages.js";
import { root, stop, timeSince } from "./setup/run.js";
import { filesUnder } from "./setup/stamp.js";
import { installTarget, installTestRunner, installWasmBindgen, installWasmPack } from "./setup/toolchain.js";
import { inWords, nodeJob, rustJob, skippedJob } from "./test/jobs.js";

/** These have the longest jobs. Started last, one would run alone at the end. */
const FIRST = ["packaging", "rust", "wasm", "viewer", "proxy", "frameworks"];

/** One more than the cores, since many tests mostly wait for a server or a browser. */
const SIDE_BY_SIDE = availableParallelism() + 1;

/**
 * @param {string} suite
 * @returns {string[]}
 */
function nodeTestsOf(suite) {
  return filesUnder(join(root, "tests", suite)).filter((file) => file.endsWith(".test.js"));
}

/**
 * Builds and fetches all that these suites need, at once.
 * @param {string[]} suites
 */
async function prepare(suites) {
  const files = suites.flatMap(nodeTestsOf);
  async function build() {
    if (files.length > 0) await buildPackage("quick");
    if (suites.includes("wasm")) {
      await installTarget();
      await Promise.all([installWasmBindgen(), installWasmPack(), installTestRunner()]);
    }
  }
  async function installSuites() {
    const withPackages = suites.filter((suite) => existsSync(join(root, "tests", suite, "package.json")));
    for (const suite of withPackages) await installPackages(`tests/${suite}`);
  }
  const needsPython = files.some((file) => readFileSync(file, "utf8").includes(" python("));
  const needsNode22 = suites.includes("frameworks");
  await Promise.all([build(), installSuites(), needsPython && fetchPythonPackages(), needsNode22 && fetchNode22()]);
}

/**
 * @param {string} suite
 * @returns {import("./test/jobs.js").Job[]}
 */
function jobsOf(suite) {
  if (suite === "rust") return [rustJob(suite, "cargo", ["test", "--locked", "--quiet", "--no-fail-fast"])];
  if (suite === "wasm") return [rustJob(suite, "wasm-pack", ["test", "--node", "--mode=no-install", "--test", "wasm"])];
  const node = suite === "frameworks" ? findNode22() : process.execPath;
  const reason = "Node 22 is missing. Set NODE22 to its path.";
  return nodeTestsOf(suite).map((file) => (node ? nodeJob(file, node) : skippedJob(file, reason)));
}

const nodeSuites = readdirSync(join(root, "tests")).filter((suite) => nodeTestsOf(suite).length > 0);
const suites = [...new Set([...FIRST, ...nodeSuites])];
const asked = process.argv.slice(2);
const unknown = asked.find((suite) => !suites.includes(suite));
if (unknown) stop(`There is no suite "${unknown}". The suites are ${suites.toSorted().join(", ")}.`);

const chosen = suites.filter((suite) => asked.length === 0 || asked.includes(suite));
await prepare(chosen);

const waiting = chosen.flatMap(jobsOf);
const total = { passed: 0, failed: 0, skipped: 0 };
/** @type {string[]} */
const failures = [];

async function work() {
  for (let job = waiting.shift(); job; job = waiting.shift()) {
    const start = performance.now();
    const result = await job.run();
    const mark = result.failed > 0 ? "✗" : result.skipped > 0 ? "-" : "✓";
    console.log(`${mark} ${job.name}: ${inWords(result)} (${timeSince(start)})`);
    if (mark !== "✓") console.log(result.printed);
    if (result.failed > 0) failures.push(job.name);
    for (const kind of /** @type {const} */ (["passed", "failed", "skipped"])) total[kind] += result[kind];
  }
}

await Promise.all(Array.from({ length: SIDE_BY_SIDE }, work));
if (failures.length > 0) console.log(`Failed: ${failures.join(", ")}`);
console.log(inWords(total));
process.exitCode = failures.length > 0 ? 1 : 0;
