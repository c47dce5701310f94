import { symlinkSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { progress, root, runBeside } from "./run.js";
import { contentHash, unlessDone } from "./stamp.js";

// An npm that runs this passes its own settings on, as `npm pack --dry-run` does.
const FLAGS = ["--prefer-offline", "--ignore-scripts", "--include=dev", "--no-dry-run", "--no-audit", "--no-fund"];

/**
 * Installs a folder's locked npm packages. Heavy packages have folders of their own, so that each
 * command installs only what it uses; there, `toolsift` is a link to this checkout.
 * @param {string} folder Relative to the checkout.
 */
export async function installPackages(folder) {
  const cwd = resolve(root, folder);
  const modules = join(cwd, "node_modules");
  await unlessDone(join(modules, ".stamp"), [contentHash([join(cwd, "package-lock.json")])], async () => {
    progress(`Installing the npm packages of ${folder === "." ? "the build" : folder}`);
    await runBeside("npm", ["ci", ...FLAGS], { cwd });
    if (folder !== ".") symlinkSync(relative(modules, root), join(modules, "toolsift"), "junction");
  });
}
