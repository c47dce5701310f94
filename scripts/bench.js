// npm run bench [-- name ... --set <folder>]: measures the release build beside its peers.
// The folder holds the tools.json and queries.jsonl that `select` is timed on.

import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { buildPackage } from "./build/package.js";
import { installPackages } from "./setup/packages.js";
import { progress, stop, succeeds } from "./setup/run.js";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { set: { type: "string" } } });
// npm runs scripts in the checkout, wherever the user stands.
const set = values.set ? [resolve(process.env.INIT_CWD ?? ".", values.set)] : [];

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
