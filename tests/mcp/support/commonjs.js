import { cpSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { root } from "../../../scripts/setup/run.js";
import { temporaryFile } from "./examples.js";

/** The `require` of a project that has toolsift installed, until the test ends. */
export function requireInstalled(t) {
  const modules = temporaryFile(t, "node_modules");
  for (const path of ["package.json", "dist/cjs"]) {
    cpSync(join(root, path), join(modules, "toolsift", path), { recursive: true });
  }
  return createRequire(modules);
}
