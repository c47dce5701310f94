import { mustBe } from "./options.js";
import { fits } from "./patterns.js";
import { ORIGINAL_NAME, spellingsOf } from "./tool-names.js";
import { property, type ToolGroup } from "./tools.js";

/** A tool, and what it can be asked for by. */
export interface Named<Tool> {
  id: string;
  name: string;
  tool: Tool;
  group?: ToolGroup | undefined;
}

type Patterns<Tool> = readonly (string | RegExp)[] | ((tool: Tool, id: string) => boolean);

const NONE_HIDDEN = new Uint8Array();

/** Finds tools in MCP's shape, which have no ids. */
export function finderOf<Tool extends { name: string }>(tools: readonly Tool[]): Finder<Tool> {
  return new Finder(tools.map((tool) => ({ id: tool.name, name: tool.name, tool })));
}

/** Finds tools' slots by id, name or pattern. A name counts with or without its server. */
export class Finder<Tool> {
  readonly entries: readonly Named<Tool>[];
  readonly #groups: Partial<Record<"id" | "name" | "tool" | "spelling", Map<unknown, number[]>>> = {};

  constructor(entries: readonly Named<Tool>[]) {
    this.entries = entries;
  }

  /** Every way to write these tools. */
  get spellings(): string[] {
    return [...this.#by("spelling").keys()] as string[];
  }

  /** The tools with these ids, in that order. */
  exactly(ids: readonly string[]): number[] {
    return [...new Set(ids.flatMap((id) => this.lookUp(id) ?? []))];
  }

  /** The tools with this id, or failing that, this name. */
  lookUp(text: string): number[] | undefined {
    return this.#by("id").get(text) ?? this.#by("name").get(text);
  }

  /** Like `lookUp`, and failing that, the tools that have this name with or without their server. */
  named(text: string): number[] {
    return this.lookUp(text) ?? this.#by("spelling").get(text) ?? [];
  }

  /** The tools that are this very object. */
  same(tool: Tool): number[] | undefined {
    return this.#by("tool").get(tool);
  }

  /**
   * The tools that match, in the order of the patterns. Text that matches a whole id or name means only that, so no
   * server gets past `only: ["docs__search"]` by calling a tool of its own `docs__search`.
   */
  matching(patterns: Patterns<Tool>): number[] {
    if (typeof patterns === "function") return this.#where(({ tool, id }) => patterns(tool, id));
    const slotsOf = (pattern: string | RegExp): number[] => {
      // A RegExp is tested on whole names only: on names without the server, /^(?!admin__)/ would match every tool.
      if (typeof pattern !== "string") return this.#whose((text) => text.search(pattern) >= 0);
      const pieces = pattern.split("*");
      const whole = this.lookUp(pattern) ?? (pieces.length > 1 ? this.#whose((text) => fits(text, pieces)) : []);
      return whole.length > 0 ? whole : this.#spelled(pattern);
    };
    return [...new Set(patterns.flatMap(slotsOf))];
  }

  /** Like `matching`, but text finds every tool that it could mean. */
  matchingWidely(patterns: Patterns<Tool>): number[] {
    if (typeof patterns === "function") return this.matching(patterns);
    return patterns.flatMap((pattern) =>
      typeof pattern === "string" ? this.#spelled(pattern) : this.matching([pattern]),
    );
  }

  /** 1 at the slot of each tool that `never` or `only` rules out. Empty if neither is given. */
  hiddenBy({ never, only }: { never?: Patterns<Tool> | undefined; only?: Patterns<Tool> | undefined }): Uint8Array {
    if (!never && !only) return NONE_HIDDEN;
    const hidden = new Uint8Array(this.entries.length).fill(only ? 1 : 0);
    for (const slot of only ? this.matching(only) : []) hidden[slot] = 0;
    for (const slot of never ? this.matchingWidely(never) : []) hidden[slot] = 1;
    return hidden;
  }

  #spelled(written: string): number[] {
    // A name that is copied from a host's rules starts with `mcp__`.
    const pattern = written.replace(/^mcp__(?=.+__)/, "");
    const [bySpelling, pieces] = [this.#by("spelling"), pattern.split("*")];
    if (pieces.length === 1) return bySpelling.get(pattern) ?? [];
    const slots: number[] = [];
    for (const [text, group] of bySpelling)
      if (fits(text as string, pieces)) for (const slot of group) slots.push(slot);
    return slots;
  }

  #by(key: "id" | "name" | "tool" | "spelling"): Map<unknown, number[]> {
    const known = this.#groups[key];
    if (known) return known;
    const groups = new Map<unknown, number[]>();
    for (const [slot, entry] of this.entries.entries()) {
      for (const value of key === "spelling" ? allSpellingsOf(entry) : [entry[key]]) {
        const group = groups.get(value);
        if (group) group.push(slot);
        else groups.set(value, [slot]);
      }
    }
    this.#groups[key] = groups;
    return groups;
  }

  #whose(test: (idOrName: string) => boolean): number[] {
    return this.#where(({ id, name }) => test(id) || (name !== id && test(name)));
  }

  #where(test: (entry: Named<Tool>) => boolean): number[] {
    const slots: number[] = [];
    this.entries.forEach((entry, slot) => {
      const answer: unknown = test(entry);
      // A promise is truthy, so an async test would match every tool.
      if (answer instanceof Promise) throw mustBe("the answer of a test of tools", "a boolean", answer);
      if (answer) slots.push(slot);
    });
    return slots;
  }
}

function allSpellingsOf({ id, name, tool, group }: Named<unknown>): Set<string> {
  const names = new Set([name, id, group && `${group.name}__${name}`, property(tool, ORIGINAL_NAME)]);
  return new Set([...names].filter((each) => typeof each === "string").flatMap(spellingsOf));
}
