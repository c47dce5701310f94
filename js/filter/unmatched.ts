import { sharedCore } from "../core/select.js";
import type { Finder } from "../host/finder.js";
import { Lru } from "../host/lru.js";
import { spellingsOf } from "../host/tool-names.js";
import { clip } from "./limits.js";
import type { ToolPatterns } from "./types.js";

const MAX_REMEMBERED = 16_384;
const MAX_NAMED = 10;
const MAX_NAME_LENGTH = 100;

/**
 * Finds the entries of options that match no tool. A mistyped `never` leaves in the tool that it was to keep out.
 *
 * Catalogs fill late, shrink, and differ between users, and none of that is a mistake. So an empty catalog is not
 * judged, an entry that has ever matched is fine, and any other is mentioned once.
 */
export class Unmatched {
  readonly #matched = new Lru<string, true>(MAX_REMEMBERED);
  readonly #mentioned = new Lru<string, true>(MAX_REMEMBERED);

  /** Accepts the names of tools that an update removed, since a conversation may still refer to them. */
  accept(names: readonly string[]): void {
    for (const name of names) this.#matched.set(name, true);
  }

  /** A message for each option with entries that match no tool in any of the `catalogs`. */
  in<Tool>(options: Record<string, ToolPatterns<Tool> | undefined>, ...catalogs: Finder<Tool>[]): string[] {
    if (catalogs.every(({ entries }) => entries.length === 0)) return [];
    return Object.entries(options).flatMap(([option, patterns = []]) => {
      const strays =
        typeof patterns === "function" ? [] : patterns.filter((it) => this.#isNewStray(option, it, catalogs));
      if (strays.length === 0) return [];
      const known = catalogs.flatMap(({ spellings }) => spellings);
      return describe(option, strays, known);
    });
  }

  #isNewStray<Tool>(option: string, pattern: string | RegExp, catalogs: Finder<Tool>[]): boolean {
    const [text, mention] = [String(pattern), `${option} ${pattern}`];
    if (this.#matched.get(text) || this.#mentioned.get(mention)) return false;
    const isStray = catalogs.every((finder) => finder.matching([pattern]).length === 0);
    if (isStray) this.#mentioned.set(mention, true);
    else this.#matched.set(text, true);
    return isStray;
  }
}

function describe(option: string, strays: (string | RegExp)[], known: string[]): string {
  const named = strays.slice(0, MAX_NAMED).map((stray) => {
    const text = clip(String(stray), MAX_NAME_LENGTH);
    const hint = spellingsOf(text).map((spelling) => sharedCore().didYouMean(spelling, known));
    return `${option} names ${JSON.stringify(text)}, which no tool matches${hint.find(Boolean) ?? ""}`;
  });
  return named.join("; ") + (strays.length > MAX_NAMED ? `; and ${strays.length - MAX_NAMED} more` : "");
}
