// One index serves all callers, who may each list a different tool under one name. So it holds every definition,
// and a search sees only those that its caller listed.

import { readHeading } from "../host/tools.js";
import { definitionKey } from "./definitions.js";
import type { Tool } from "./listing.js";
import type { SearchIndex } from "./types.js";

const MOST_NAMESAKES = 4096;

interface Additions {
  /** Entries on their way into the index. Every update carries them all, so that overlapping ones lose none. */
  pending: Map<string, Tool>;
  namesakeCount: number;
}

const additionsByIndex = new WeakMap<SearchIndex, Additions>();
const keys = new WeakMap<object, string>();
const namesakes = new WeakSet<object>();

function keyOf(entry: unknown): string {
  const key = keys.get(entry as object) ?? definitionKey(entry);
  if (Object(entry) === entry) keys.set(entry as object, key);
  return key;
}

/** An index wants names to differ. This ending sets one apart by white space, which is not searched or embedded. */
function blankSuffix(serial: number): string {
  return serial.toString(2).replaceAll("0", "\t").replaceAll("1", " ");
}

/** Drops the oldest namesakes past the bound, but none that this caller needs. */
function withinBound(entries: unknown[], listed: ReadonlyMap<string, Tool>): unknown[] {
  const others = entries.filter((entry) => namesakes.has(entry as object) && !listed.has(keyOf(entry)));
  const dropped = new Set(others.slice(0, -MOST_NAMESAKES));
  return entries.filter((entry) => !dropped.has(entry));
}

async function addMissing(index: SearchIndex, listed: ReadonlyMap<string, Tool>): Promise<void> {
  const indexed = new Set(index.tools.map(keyOf));
  const missing = [...listed].filter(([key]) => !indexed.has(key));
  if (missing.length === 0) return;

  const additions = additionsByIndex.get(index) ?? { pending: new Map<string, Tool>(), namesakeCount: 0 };
  additionsByIndex.set(index, additions);
  const { pending } = additions;
  // On Workers, an update that dies with its request never clears its own.
  for (const key of pending.keys()) if (indexed.has(key)) pending.delete(key);
  // Tools that came in a record have their names in its keys only, so the server's definitions take their place.
  const named = index.tools.filter((entry) => readHeading(entry).name !== undefined);
  const taken = new Set([...named, ...pending.values()].map((entry) => readHeading(entry).name));
  for (const [key, tool] of missing) {
    if (pending.has(key)) continue;
    // A copy, so that the entry and its key stay true to each other whatever becomes of the server's object.
    const entry: Tool = JSON.parse(JSON.stringify(tool));
    if (taken.has(tool.name)) {
      entry.name += blankSuffix(++additions.namesakeCount);
      namesakes.add(entry);
    }
    keys.set(entry, key);
    pending.set(key, entry);
    taken.add(tool.name);
  }
  const carried = [...pending.keys()];
  await index.update(withinBound([...named, ...pending.values()], listed));
  for (const key of carried) pending.delete(key);
}

/** The listed tools that match, best first. The index takes in those that it lacks, or else `report` hears why not. */
export async function rankListed(
  index: SearchIndex,
  tools: readonly Tool[],
  query: string,
  limits: object,
  report: (cause: unknown) => void,
): Promise<Tool[]> {
  // Not cached: a server may change a tool in place, and list the same object again.
  const listed = new Map(tools.map((tool) => [definitionKey(tool), tool]));
  await addMissing(index, listed).catch(report);
  const matches = await index.rank(query, { ...limits, only: (entry: unknown) => listed.has(keyOf(entry)) });
  return [...new Set(matches.flatMap(({ tool }) => listed.get(keyOf(tool)) ?? []))];
}
