// Tools that share a name. We tell them apart by id, but a provider's API has only the name.

import { property } from "../../host/tools.js";
import type { Entry } from "../entries.js";
import { summarize } from "./find.js";
import { label } from "./wording.js";

type Entries = readonly Entry<unknown>[];

/** Summarizes any of these tools, with its id where its name is not enough to ask for it. */
export function summarizerFor(entries: Entries): (entry: Entry<unknown>) => ReturnType<typeof summarize> {
  const shared = new Set(repeats(entries, ({ name }) => name).map(({ name }) => name));
  return ({ name, id, sent }) =>
    summarize({ name, id: shared.has(name) ? id : undefined, description: property(sent, "description") });
}

/** Throws if a call could mean either of two tools. `calledBy` gives what the provider's calls say of a tool. */
export function checkDistinct(provider: string, entries: Entries, calledBy: (entry: Entry<unknown>) => string): void {
  const [repeat] = repeats(entries, calledBy);
  if (!repeat) return;
  const first = entries.find((entry) => calledBy(entry) === calledBy(repeat));
  throw new Error(
    `toolsift: ${provider} needs distinct tool names, and ${label(first?.id ?? "")} and ${label(repeat.id)} are both ` +
      `called "${label(repeat.name)}". Rename one, leave one out with \`never\`, or use indexClients`,
  );
}

function repeats(entries: Entries, keyOf: (entry: Entry<unknown>) => string): Entries {
  const seen = new Set<string>();
  return entries.filter((entry) => seen.size === seen.add(keyOf(entry)).size);
}
