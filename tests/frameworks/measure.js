// node tests/frameworks/measure.js <folder>: runs the scripted agent on the first 16 tasks of the folder's queries.jsonl.

import "./support/node.js";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CHROMIUM_CURE, findChromium } from "../../scripts/setup/outside.js";
import { stop } from "../../scripts/setup/run.js";
import { runEveryday } from "./support/everyday.js";

const TASKS = 16;
const VARIANTS = { default: {}, 'fallback: "always"': { fallback: "always" }, "limit: 8": { limit: 8 } };

const folder = process.argv[2] ?? stop("Name a folder that has queries.jsonl.");
const chromium = findChromium() ?? stop(`Chromium is missing. ${CHROMIUM_CURE}`);
const lines = readFileSync(join(folder, "queries.jsonl"), "utf8").trim().split("\n");
const tasks = lines.slice(0, TASKS).map((line) => JSON.parse(line));

const rows = await Array.fromAsync(runEveryday(tasks, chromium, VARIANTS));
console.table(rows);
if (rows.some(({ whole }) => whole < tasks.length)) stop("Some tasks were not done.");
