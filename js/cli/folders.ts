import { open, readdir, realpath, stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { entriesToRead, isLogByName, isVisited, START_BYTES, startsLikeLog } from "../shared/log-names.js";
import { unreadable } from "./input.js";

/** A path that cannot be looked at is no folder: reading it will say why. */
export async function isFolder(path: string): Promise<boolean> {
  return path !== "-" && (await stat(path).catch(() => undefined))?.isDirectory() === true;
}

/** The same for each path or link to one file. A path that cannot be resolved stands for itself. */
export function identityOf(path: string): Promise<string> {
  return realpath(path).catch(() => path);
}

/** The regular files under a folder, with the parts of a log in their order. A link to a folder is not followed. */
export async function* filesUnder(folder: string, onFailure: (failure: Error) => void): AsyncGenerator<string> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((error) => onFailure(unreadable(folder, error)));
  for (const entry of entriesToRead(basename(resolve(folder)), entries ?? [])) {
    const path = join(folder, entry.name);
    if (entry.isDirectory() && isVisited(entry.name)) yield* filesUnder(path, onFailure);
    else if ((await stat(path).catch(() => undefined))?.isFile()) yield path;
  }
}

/** Spares reading films and source code, in which an example could also pass for a call. */
export async function mayBeLog(path: string): Promise<boolean> {
  const byName = isLogByName(path);
  if (byName !== undefined) return byName;
  const file = await open(path).catch(() => undefined);
  const start = await file?.read(Buffer.alloc(START_BYTES)).finally(() => file.close());
  return start !== undefined && startsLikeLog(start.buffer);
}
