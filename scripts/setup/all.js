// Installs ahead of time all that the tests, the lint and the benchmarks would fetch as they need it.

import { dirname } from "node:path";
import { fetchNode22, fetchPythonPackages } from "./fetch.js";
import { installPackages } from "./packages.js";
import { output } from "./run.js";
import { installTestRunner } from "./toolchain.js";

async function installEveryFolder() {
  const lockfiles = output("git", ["ls-files", "*/package-lock.json"])?.split("\n") ?? [];
  for (const lockfile of lockfiles) await installPackages(dirname(lockfile));
}

await Promise.all([installEveryFolder(), fetchNode22(), fetchPythonPackages(), installTestRunner()]);
