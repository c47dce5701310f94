// npm run eval -- <folder>... [options]; --help lists them.

import { join } from "node:path";
import { buildPackage } from "./build/package.js";
import { installPackages } from "./setup/packages.js";
import { root, succeeds } from "./setup/run.js";

await Promise.all([buildPackage("quick"), installPackages("bench")]);
const args = [join(root, "bench", "eval", "main.js"), ...process.argv.slice(2)];
process.exitCode = succeeds(process.execPath, args, { cwd: process.cwd() }) ? 0 : 1;
