// Turns what the user dropped, picked or served into the files to read, by the rules that the command follows.

import {
  entriesToRead,
  inNamedOrder,
  isLogByName,
  isVisited,
  START_BYTES,
  startsLikeLog,
} from "../../js/shared/log-names.js";
import { fetchOwn } from "../ui/fetch.js";
import type { Origin, Source } from "../worker/sources.js";

/** A file or a folder, however the browser hands it over. */
type Entry = { name: string } & ({ file(): Promise<File> } | { entries(): Promise<Entry[]> });

/** What was dropped or pasted. Call it during the event: afterwards the browser withholds the items. */
export function transferred({ items }: DataTransfer): Promise<Origin[]> {
  const entries = [...items].flatMap((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return droppedEntry(entry);
    return file ? fileEntry(file) : [];
  });
  return originsOf(entries);
}

/** What a picker gave. For a folder, that is every file in it, each with its path. */
export function picked(files: File[]): Promise<Origin[]> {
  return originsOf(treeOf(files, 0));
}

/** What `toolsift view` was given. */
export async function served(secret: string): Promise<Origin[]> {
  const list = `files/${encodeURIComponent(secret)}`;
  const origins: { name: string; paths?: string[] }[] = await (await fetchOwn(list)).json();
  let position = 0;
  return origins.map(({ name, paths = [undefined] }) => ({
    name,
    sources: paths.map((path) => ({ path, content: { list, position: position++ } })),
  }));
}

/** A browser gives no file's folder, so a name that is taken gets a number: `calls.jsonl (2)`. */
export function toldApart(origins: Origin[], earlier: Origin[]): Origin[] {
  const taken = new Set(earlier.map(({ name }) => name));
  const lastNumbers = new Map<string, number>();
  return origins.map((origin) => {
    let { name } = origin;
    let number = lastNumbers.get(name) ?? 1;
    while (taken.has(name)) name = `${origin.name} (${++number})`;
    lastNumbers.set(origin.name, number);
    taken.add(name);
    return { ...origin, name };
  });
}

/** The browser's order means nothing, so they are read as a shell's `*` would name them. */
function originsOf(entries: Entry[]): Promise<Origin[]> {
  const byName = groupedBy(entries, ({ name }) => name);
  const ordered = inNamedOrder([...byName.keys()].sort()).flatMap((name) => byName.get(name) ?? []);
  return Promise.all(
    ordered.map(async (entry) => ({
      name: entry.name,
      sources: "file" in entry ? [{ content: await entry.file() }] : await logsIn(entry, []),
    })),
  );
}

/** `path` leads to the entry from the folder that the user chose. What cannot be read is kept, for its notice. */
async function logsIn(entry: Entry, path: string[], root = entry.name): Promise<Source[]> {
  try {
    if ("entries" in entry) {
      const entries = entriesToRead(entry.name, await entry.entries());
      const visited = entries.filter((inner) => "file" in inner || isVisited(inner.name));
      return (await Promise.all(visited.map((inner) => logsIn(inner, [...path, inner.name], root)))).flat();
    }
    const byName = isLogByName([root, ...path].join("/"));
    if (byName === false) return [];
    const content = await entry.file();
    return byName || (await beginsLikeLog(content)) ? [{ path: path.join("/"), content }] : [];
  } catch (error) {
    return [{ path: path.join("/"), content: error as Error }];
  }
}

function beginsLikeLog(file: File): Promise<boolean> {
  const start = file.slice(0, START_BYTES).arrayBuffer();
  return start.then(
    (bytes) => startsLikeLog(new Uint8Array(bytes)),
    () => false,
  );
}

function fileEntry(file: File): Entry {
  return { name: file.name, file: async () => file };
}

function droppedEntry(entry: FileSystemEntry): Entry {
  const { name } = entry;
  if (entry.isFile) return { name, file: () => new Promise((entry as FileSystemFileEntry).file.bind(entry)) };
  async function entries(): Promise<Entry[]> {
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    // A folder's entries come a hundred at a time.
    const next = () => new Promise<FileSystemEntry[]>(reader.readEntries.bind(reader));
    const all: Entry[] = [];
    for (let some = await next(); some.length > 0; some = await next()) all.push(...some.map(droppedEntry));
    return all;
  }
  return { name, entries };
}

/** The entries at one depth of the files' paths. */
function treeOf(files: File[], depth: number): Entry[] {
  const folderOf = (file: File) => file.webkitRelativePath.split("/").slice(0, -1)[depth];
  return [...groupedBy(files, folderOf)].flatMap(([name, within]) =>
    name === undefined ? within.map(fileEntry) : [{ name, entries: async () => treeOf(within, depth + 1) }],
  );
}

function groupedBy<Item, Key>(items: Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return groups;
}
