// npm test [-- suite ...], where a suite is a folder of tests/.

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { buildPackage } from "./build/package.js";
import { findNode22 } from "./setup/outside.js";
import { installPackages } from "./setup/packages.js";
import { progress, root, stop, succeeds } from "./setup/run.js";
import { filesUnder } from "./setup/stamp.js";
import { installToolchain } from "./setup/toolchain.js";

/**
 * @param {string} suite
 * @returns {string[]}
 */
function nodeTestsOf(suite) {
  return filesUnder(join(root, "tests", suite)).filter((file) => file.endsWith(".test.js"));
}

/**
 * @param {string} suite
 * @returns {Promise<boolean>}
 */
async function passes(suite) {
  if (suite === "rust") return succeeds("cargo", ["test", "--locked", "--quiet"]);
  if (suite === "wasm") {
    installToolchain();
    return succeeds("wasm-pack", ["test", "--node", "--mode", "no-install", "--test", "wasm"]);
  }
  await buildPackage("quick");
  if (existsSync(join(root, "tests", suite, "package.json"))) await installPackages(`tests/${suite}`);
  const node = (suite === "frameworks" && findNode22()) || process.execPath;
  return succeeds(node, ["--test", "--test-reporter=spec", ...nodeTestsOf(suite)]);
}

const nodeSuites = readdirSync(join(root, "tests")).filter((suite) => nodeTestsOf(suite).length > 0);
const suites = ["rust", "wasm", ...nodeSuites];
const asked = process.argv.slice(2);
const unknown = asked.find((suite) => !suites.includes(suite));
if (unknown) stop(`There is no suite "${unknown}". The suites are ${suites.join(", ")}.`);

await installPackages(".");
const failed = [];
for (const suite of asked.length > 0 ? asked : suites) {
  progress(`Testing: ${suite}`);
  if (!(await passes(suite))) failed.push(suite);
}
if (failed.length > 0) stop(`Failed suites: ${failed.join(", ")}`);
progress("No suite failed");
