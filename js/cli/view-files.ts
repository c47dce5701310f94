import { access, constants, stat } from "node:fs/promises";
import { relative, resolve, sep } from "node:path";
import { inNamedOrder } from "../shared/log-names.js";
import { Failure, UsageError } from "./command.js";
import { filesUnder, identityOf, isFolder, mayBeLog } from "./folders.js";
import { unreadable } from "./input.js";
import { safe, warn } from "./terminal.js";
import type { Origin } from "./view-server.js";

/** The files that were named, and those in folders that may be logs, each once. The page tells which are. */
export async function filesToView(given: string[]): Promise<Origin[]> {
  const paths = inNamedOrder(given);
  const names = shortNames(paths);
  const origins: Origin[] = [];
  const seen = new Set<string>();
  for (const [position, path] of paths.entries()) {
    const isInFolder = isFolder(path);
    const origin: Origin = { name: names[position] as string, files: [], ...(isInFolder && { paths: [] }) };
    for (const file of isInFolder ? logsIn(path) : [await regularFile(path)]) {
      const identity = identityOf(file);
      if (seen.has(identity)) continue;
      seen.add(identity);
      origin.files.push(file);
      origin.paths?.push(relative(path, file).replaceAll(sep, "/"));
    }
    if (origin.files.length > 0) origins.push(origin);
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

function logsIn(path: string): string[] {
  const files: string[] = [];
  for (const file of filesUnder(path, ({ message }) => warn(`toolsift: ${safe(message)}`))) {
    if (mayBeLog(file)) files.push(file);
  }
  if (files.length === 0) throw new Failure(`${path}: no trace export or log is in this folder`);
  return files;
}

/** The page reads a file again on each reload, which a pipe does not allow. */
async function regularFile(file: string): Promise<string> {
  if (file === "-") throw new UsageError("view cannot read standard input; save it to a file first");
  const stats = await access(file, constants.R_OK)
    .then(() => stat(file))
    .catch((error) => Promise.reject(unreadable(file, error)));
  if (!stats.isFile()) throw new Failure(`${file}: this is not a regular file; save it to one first`);
  return file;
}
