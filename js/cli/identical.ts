import { createHash } from "node:crypto";
import { sizeOf } from "./folders.js";
import { openInput } from "./input.js";

/** The groups of files that have the same bytes. Only files of equal size are read. */
export async function identicalAmong(paths: string[]): Promise<string[][]> {
  const groups: string[][] = [];
  for (const sameSize of await groupsOf(paths, sizeOf)) groups.push(...(await groupsOf(sameSize, digestOf)));
  return groups;
}

/** The groups of two or more paths with one key. A pipe, or a file that has gone, has no key. */
async function groupsOf(paths: string[], keyOf: (path: string) => unknown): Promise<string[][]> {
  const groups = new Map<unknown, string[]>();
  for (const path of paths) {
    const key = await keyOf(path);
    if (key && !groups.get(key)?.push(path)) groups.set(key, [path]);
  }
  return [...groups.values()].filter((group) => group.length > 1);
}

async function digestOf(path: string): Promise<string | undefined> {
  const hash = createHash("sha256");
  try {
    for await (const piece of openInput(path)) hash.update(piece);
  } catch {
    return undefined;
  }
  return hash.digest("hex");
}
