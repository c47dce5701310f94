import { Finder } from "../host/finder.js";
import { Lru } from "../host/lru.js";
import type { OnError } from "../host/report.js";
import { readHeading } from "../host/tools.js";
import type { Catalog, Question } from "./catalog.js";
import type { QueryText } from "./query.js";
import type { SelectOptions, ToolFilter, ToolQuery, ToolSelection } from "./types.js";

/** What a per-tool filter needs of its index. */
export interface Selector<Tool> {
  catalog(): Catalog<Tool>;
  /** Changes whenever the same query might select differently. */
  revision(): number;
  idOf(tool: Tool, name: string): string | undefined;
  read(query: ToolQuery, agent?: object | string | null): QueryText;
  ask(query: QueryText): Promise<Question>;
  select(question: Question, options: SelectOptions<Tool>): ToolSelection<Tool>;
  report: OnError;
}

interface Verdicts {
  revision: number;
  kept: Set<string>;
  /** Set only for a degraded selection: the tools asked about so far. When one is asked about again, it is retried. */
  asked?: Set<string>;
}

/** A host asks about one tool at a time, so the selections of this many recent queries are cached. */
const REMEMBERED_QUERIES = 64;

export function createToolFilter<Tool>(index: Selector<Tool>, options: SelectOptions<Tool>): ToolFilter {
  const recent = new Lru<string, Verdicts>(REMEMBERED_QUERIES);

  async function isSelected(query: QueryText, id: string): Promise<boolean> {
    const key = [query.text, query.context, query.before, query.answers, query.profile, ...query.used].join("\0");
    const current = () => {
      const verdicts = recent.get(key);
      return verdicts?.revision === index.revision() && !verdicts.asked?.has(id) ? verdicts : undefined;
    };
    let verdicts = current();
    if (!verdicts) {
      const question = await index.ask(query);
      verdicts = current() ?? {
        revision: index.revision(),
        kept: new Set(index.select(question, options).ids),
        asked: question.isDegraded ? new Set() : undefined,
      };
      recent.set(key, verdicts);
    }
    verdicts.asked?.add(id);
    return verdicts.kept.has(id);
  }

  return async (context, asked) => {
    const tool = asked as Tool;
    try {
      const catalog = index.catalog();
      const heading = readHeading(tool).name;
      const name = typeof heading === "string" ? heading : "";
      const id = index.idOf(tool, name) ?? name;
      // The host's copy of a tool may lack what `id` reads, and a tool from a record lacks its name.
      const same = catalog.finder.same(tool);
      const slots = same ?? catalog.finder.lookUp(id) ?? catalog.finder.lookUp(name) ?? [];
      const known = slots.map((slot) => catalog.entry(slot).id);
      // `never` and `only` are tested on this very tool, so that it cannot pass because another has the same name.
      const subjects = same?.map((slot) => catalog.entry(slot)) ?? [{ id, name, tool }];
      const rules = same || !known.includes(id) ? options : { never: options.never };
      const hidden = new Finder(subjects).hiddenBy(rules);
      if (hidden.length > 0 && !hidden.includes(0)) return false;
      if (known.length === 0) return true;
      const query = index.read(context, options.agent);
      for (const knownId of new Set(known)) if (await isSelected(query, knownId)) return true;
      return false;
    } catch (cause) {
      index.report(new Error("toolsift: a tool could not be filtered", { cause }));
      // The tool may be one that `never` or `only` rules out, so it is kept only if neither is set.
      return !options.never && !options.only;
    }
  };
}
