// npm run build [-- --dev | --quick]

import { parseArgs } from "node:util";
import { buildPackage } from "./build/package.js";
import { installPackages } from "./setup/packages.js";

const flag = /** @type {const} */ ({ type: "boolean" });
const { values } = parseArgs({ options: { dev: flag, quick: flag, installed: flag } });

// As the `prepare` script, this runs inside npm's own install.
if (!values.installed) await installPackages(".");
await buildPackage(values.dev ? "dev" : values.quick ? "quick" : "release");
