// npm run bench [-- name ... --set <folder> --runs <folder>]: measures the release build beside its peers.
// A set is real tools and tasks, in tools.json and queries.jsonl. Runs are real agents' calls, in calls.jsonl.

import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { buildPackage } from "./build/package.js";
import { installPackages } from "./setup/packages.js";
import { progress, stop, succeeds } from "./setup/run.js";

const text = /** @type {const} */ ({ type: "string" });
const { values, positionals } = parseArgs({ allowPositionals: true, options: { set: text, runs: text } });
// npm runs scripts in the checkout, wherever the user stands.
const given = (/** @type {string | undefined} */ path) => (path ? [resolve(process.env.INIT_CWD ?? ".", path)] : []);
const [set, runs] = [given(values.set), given(values.runs)];

const BENCHMARKS = new Map([
  ["record", ["bench/fingerprint/record.js"]],
  ["rank", ["bench/filter/rank.js"]],
  ["select", ["bench/filter/select.js", ...set]],
  ["first", ["bench/filter/first.js", ...set]],
  ["mcp", ["bench/mcp/overhead.js"]],
  ["shared", ["bench/guard/shared.js"]],
  ["search", ["bench/mcp/search.js"]],
  ["proxy", ["bench/proxy/race.js", ...set]],
  ["startup", ["bench/package/startup.js"]],
  ["size", ["bench/package/size.js"]],
  ["tools", ["bench/filter/scale.js"]],
  ["calls", ["bench/analysis/scale.js"]],
  ["command", ["bench/analysis/command.js"]],
  ["logs", ["bench/analysis/logs.js", ...runs]],
  ["viewer", ["bench/viewer/open.js"]],
  ["page", ["bench/viewer/respond.js"]],
  ["soak", ["bench/package/soak.js"]],
]);

const commands = (positionals.length > 0 ? positionals : [...BENCHMARKS.keys()]).map(
  (name) => BENCHMARKS.get(name) ?? stop(`There is no benchmark "${name}". Try ${[...BENCHMARKS.keys()].join(", ")}.`),
);

await Promise.all([buildPackage("release"), installPackages("bench"), installPackages("scripts/runtimes")]);
for (const command of commands) {
  progress(command.join(" "));
  if (!succeeds(process.execPath, command)) stop(`${command[0]} failed.`);
}
