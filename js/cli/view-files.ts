import { access, constants, stat } from "node:fs/promises";
import { relative, resolve, sep } from "node:path";
import { Failure, UsageError } from "./command.js";
import { unreadable } from "./input.js";
import { list } from "./listing.js";
import { safe, warn } from "./terminal.js";
import type { Origin } from "./view-server.js";

/** The files that were named, and those in folders that may be logs, each once. The page tells which are. */
export async function filesToView(given: string[]): Promise<Origin[]> {
  const listings = list(given);
  const names = shortNames(listings.map(({ path }) => path));
  const origins: Origin[] = [];
  for (const [position, listing] of listings.entries()) {
    const { path, isFolder, repeats, faults } = listing;
    const files = listing.files.map((file) => file.path);
    for (const fault of faults) warn(`toolsift: ${safe(fault)}`);
    if (!isFolder) await checkRegularFile(path);
    else if (files.length + repeats === 0) throw new Failure(`${path}: no trace export or log is in this folder`);
    const inFolder = isFolder && { paths: files.map((file) => relative(path, file).replaceAll(sep, "/")) };
    if (files.length > 0) origins.push({ name: names[position] as string, files, ...inFolder });
  }
  return origins;
}

/** As little of each path as tells it from the others, since the page needs no more. */
function shortNames(paths: string[]): string[] {
  const whole = paths.map((path) => resolve(path));
  const names = new Map<string, string>();
  let unnamed = [...new Set(whole)];
  for (let depth = 1; unnamed.length > 0; depth++) {
    const endOf = (path: string): string => path.split(sep).slice(-depth).join(sep) || sep;
    const uses = new Map<string, number>();
    for (const end of unnamed.map(endOf)) uses.set(end, (uses.get(end) ?? 0) + 1);
    for (const path of unnamed) if (uses.get(endOf(path)) === 1) names.set(path, endOf(path));
    unnamed = unnamed.filter((path) => !names.has(path));
  }
  return whole.map((path) => names.get(path) as string);
}

/** The page reads a file again on each reload, which a pipe does not allow. */
async function checkRegularFile(file: string): Promise<void> {
  if (file === "-") throw new UsageError("view cannot read standard input; save it to a file first");
  const stats = await access(file, constants.R_OK)
    .then(() => stat(file))
    .catch((error) => Promise.reject(unreadable(file, error)));
  if (!stats.isFile()) throw new Failure(`${file}: this is not a regular file; save it to one first`);
}
