// npm run build [-- --dev | --quick]
//
// package.json also runs this as `prepack`, for `npm pack`, and as `postprepare`, for an install from a git URL.
// `prepare` would serve both, but npm warns whoever installs a tarball that has one.

import { parseArgs } from "node:util";
import { buildPackage } from "./build/package.js";

const flag = /** @type {const} */ ({ type: "boolean" });
const { values } = parseArgs({ options: { dev: flag, quick: flag } });

await buildPackage(values.dev ? "dev" : values.quick ? "quick" : "release");
