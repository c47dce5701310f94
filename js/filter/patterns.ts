import { mustBe } from "../host/options.js";
import { fits } from "../host/patterns.js";
import type { Entry } from "./entries.js";
import type { ToolPatterns } from "./types.js";

type Named<Tool> = Pick<Entry<Tool>, "id" | "name" | "tool">;

export function checkPatterns(option: string, patterns: unknown): void {
  if (patterns === undefined || typeof patterns === "function") return;
  if (!Array.isArray(patterns)) throw mustBe(option, "an array or a function", patterns);
  for (const pattern of patterns) {
    const isRegExp = Object.prototype.toString.call(pattern) === "[object RegExp]";
    if (typeof pattern !== "string" && !isRegExp) throw mustBe(`each of ${option}`, "text or a RegExp", pattern);
  }
}

export function checkIds(option: string, ids: unknown): void {
  if (!Array.isArray(ids)) throw mustBe(option, "an array of ids", ids);
  for (const id of ids) if (typeof id !== "string") throw mustBe(`each of ${option}`, "text", id);
}

/** Finds tools' slots by id, name or pattern. */
export class Finder<Tool> {
  readonly #entries: readonly Named<Tool>[];
  readonly #groups: Partial<Record<keyof Named<Tool>, Map<unknown, number[]>>> = {};

  constructor(entries: readonly Named<Tool>[]) {
    this.#entries = entries;
  }

  /** The tools with these ids, in that order. */
  exactly(ids: readonly string[]): number[] {
    return [...new Set(ids.flatMap((id) => this.lookUp(id) ?? []))];
  }

  /** The tools that match, in the order of the patterns. */
  matching(patterns: ToolPatterns<Tool>): number[] {
    if (typeof patterns === "function") return this.#where(({ tool, id }) => patterns(tool, id));
    const slotsOf = (pattern: string | RegExp): number[] => {
      if (typeof pattern !== "string") return this.#whose((text) => text.search(pattern) >= 0);
      const pieces = pattern.split("*");
      return this.lookUp(pattern) ?? (pieces.length > 1 ? this.#whose((text) => fits(text, pieces)) : []);
    };
    return [...new Set(patterns.flatMap(slotsOf))];
  }

  /** Like `matching`, but text finds the tools of that name even when it is also one tool's id. */
  matchingWidely(patterns: ToolPatterns<Tool>): number[] {
    const namesakes =
      typeof patterns === "function" ? [] : patterns.flatMap((text) => this.#by("name").get(text) ?? []);
    return this.matching(patterns).concat(namesakes);
  }

  /** The tools with this id, or failing that, this name. */
  lookUp(text: string): number[] | undefined {
    return this.#by("id").get(text) ?? this.#by("name").get(text);
  }

  /** The tools that are this very object. */
  same(tool: Tool): number[] | undefined {
    return this.#by("tool").get(tool);
  }

  #by(key: keyof Named<Tool>): Map<unknown, number[]> {
    const known = this.#groups[key];
    if (known) return known;
    const groups = new Map<unknown, number[]>();
    for (const [slot, entry] of this.#entries.entries()) {
      const group = groups.get(entry[key]);
      if (group) group.push(slot);
      else groups.set(entry[key], [slot]);
    }
    this.#groups[key] = groups;
    return groups;
  }

  #whose(test: (idOrName: string) => boolean): number[] {
    return this.#where(({ id, name }) => test(id) || (name !== id && test(name)));
  }

  #where(test: (entry: Named<Tool>) => boolean): number[] {
    const slots: number[] = [];
    this.#entries.forEach((entry, slot) => {
      const answer: unknown = test(entry);
      // Or an async test would admit every tool.
      if (answer instanceof Promise) throw mustBe("the answer of a test of tools", "a boolean", answer);
      if (answer) slots.push(slot);
    });
    return slots;
  }
}
