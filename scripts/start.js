// npm start [-- "your task"]

import { buildPackage } from "./build/package.js";
import { installPackages } from "./setup/packages.js";
import { succeeds } from "./setup/run.js";

await Promise.all([buildPackage("quick"), installPackages("examples/demo")]);
process.exitCode = succeeds(process.execPath, ["examples/demo/main.js", ...process.argv.slice(2)]) ? 0 : 1;
