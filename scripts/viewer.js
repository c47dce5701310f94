// npm run viewer [-- files] [--no-open]: `toolsift view`, from the checkout.

import { join } from "node:path";
import { buildPackage } from "./build/package.js";
import { root, succeeds } from "./setup/run.js";

await buildPackage("quick");

// npm runs scripts in the checkout, but files are named from where the user stands.
const cwd = process.env.INIT_CWD ?? process.cwd();
const served = succeeds(process.execPath, [join(root, "dist", "cli.js"), "view", ...process.argv.slice(2)], { cwd });
process.exitCode = served ? 0 : 1;
