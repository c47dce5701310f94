import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { root } from "./run.js";

/**
 * Every file at or below a path, in a fixed order and without installed packages.
 * @param {string} path
 * @returns {string[]}
 */
export function filesUnder(path) {
  if (!existsSync(path)) return [];
  if (!statSync(path).isDirectory()) return [path];
  const names = readdirSync(path).filter((name) => name !== "node_modules");
  return names.sort().flatMap((name) => filesUnder(join(path, name)));
}

/**
 * A hash of the content of these files and folders.
 * @param {string[]} paths
 * @returns {string}
 */
export function contentHash(paths) {
  const hash = createHash("sha256");
  for (const file of paths.flatMap((path) => filesUnder(resolve(root, path)))) {
    hash.update(file.slice(root.length)).update(readFileSync(file));
  }
  return hash.digest("hex");
}

/**
 * Does a step, unless its stamp file shows that it was done for the same inputs.
 * @param {string} stampPath
 * @param {string[]} accepted The stamp of this step, then those of any that would do as well.
 * @param {() => void | Promise<void>} step
 */
export async function unlessDone(stampPath, accepted, step) {
  const file = resolve(root, stampPath);
  if (existsSync(file) && accepted.includes(readFileSync(file, "utf8"))) return;
  rmSync(file, { force: true });
  await step();
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, accepted[0] ?? "");
}
