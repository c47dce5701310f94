// npm run bench [-- name ...]: measures the release build beside its peers.

import { buildPackage } from "./build/package.js";
import { installPackages } from "./setup/packages.js";
import { progress, stop, succeeds } from "./setup/run.js";

const BENCHMARKS = new Map([
  ["record", "bench/fingerprint/record.js"],
  ["startup", "bench/package/startup.js"],
  ["soak", "bench/package/soak.js"],
]);

const asked = process.argv.length > 2 ? process.argv.slice(2) : [...BENCHMARKS.keys()];
const files = asked.map(
  (name) => BENCHMARKS.get(name) ?? stop(`There is no benchmark "${name}". Try ${[...BENCHMARKS.keys()].join(", ")}.`),
);

for (const folder of [".", "bench", "scripts/runtimes"]) await installPackages(folder);
await buildPackage("release");
for (const file of files) {
  progress(file);
  if (!succeeds(process.execPath, [file])) stop(`${file} failed.`);
}
