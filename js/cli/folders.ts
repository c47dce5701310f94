// These calls are synchronous: a folder may hold thousands of small logs, and each trip to Node's threads takes time.

import { closeSync, openSync, readdirSync, readSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { shielded } from "../host/report.js";
import { entriesToRead, isLogByName, isVisited, START_BYTES, startsLikeLog } from "../shared/log-names.js";
import { unreadable } from "./input.js";

function statsOf(path: string): Stats | undefined {
  return shielded(() => statSync(path));
}

/** False for a path that cannot be examined. Reading it as a file then reports the cause. */
export function isFolder(path: string): boolean {
  return path !== "-" && statsOf(path)?.isDirectory() === true;
}

/** Zero for anything but a regular file, such as a pipe. */
export function sizeOf(path: string): number {
  const stats = path === "-" ? undefined : statsOf(path);
  return stats?.isFile() ? stats.size : 0;
}

/** The same for each path or link to one file. A path that cannot be resolved stands for itself. */
export function identityOf(path: string): string {
  return shielded(() => realpathSync.native(path)) ?? path;
}

/** The regular files under a folder, with the parts of a log in their order. A link to a folder is not followed. */
export function* filesUnder(folder: string, onFailure: (failure: Error) => void): Generator<string> {
  const entries = shielded(
    () => readdirSync(folder, { withFileTypes: true }),
    (error) => onFailure(unreadable(folder, error)),
  );
  for (const entry of entriesToRead(basename(resolve(folder)), entries ?? [])) {
    const path = join(folder, entry.name);
    if (entry.isDirectory() && isVisited(entry.name)) yield* filesUnder(path, onFailure);
    else if (entry.isFile() || statsOf(path)?.isFile()) yield path;
  }
}

/** Rules out media, which is slow to read, and source code, in which an example could be mistaken for a call. */
export function mayBeLog(path: string): boolean {
  return isLogByName(path) ?? shielded(() => startsLikeLog(startOf(path))) ?? false;
}

function startOf(path: string): Uint8Array {
  const [file, start] = [openSync(path, "r"), new Uint8Array(START_BYTES)];
  try {
    return start.subarray(0, readSync(file, start));
  } finally {
    closeSync(file);
  }
}
