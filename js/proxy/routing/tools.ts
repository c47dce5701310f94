import { isSpecType } from "@modelcontextprotocol/client";
import { fitsPattern } from "../../host/patterns.js";
import { fieldsOf } from "../../mcp/wire/messages.js";
import type { Tool } from "../../mcp/wire/tools.js";
import type { Upstream } from "../upstreams/upstream.js";
import type { Names } from "./names.js";

/** A list is read again after this long, since not every server announces a change. */
const MAX_AGE_MS = 60_000;

/** Patterns with `*`, for the host's name of a tool. */
export interface ToolChoice {
  only?: readonly string[] | undefined;
  exclude?: readonly string[] | undefined;
}

export interface ToolRoute {
  /** As the server has it. */
  own: Tool;
  /** As the host gets it. */
  shown: Tool;
}

/** Every server's tools under the host's names for them, without those that are left out. */
export class Tools {
  readonly #upstreams: readonly Upstream[];
  readonly #names: Names;
  readonly #choice: ToolChoice;
  readonly #warn: (message: string) => void;
  readonly #routes = new WeakMap<object, Map<string, ToolRoute>>();

  constructor(upstreams: readonly Upstream[], names: Names, choice: ToolChoice, warn: (message: string) => void) {
    this.#upstreams = upstreams;
    this.#names = names;
    this.#choice = choice;
    this.#warn = warn;
  }

  /** A server that is down keeps its tools, so that a restart changes nothing in the model's prompt. */
  get all(): Tool[] {
    return this.#upstreams.flatMap((upstream) => Array.from(this.of(upstream).values(), ({ shown }) => shown));
  }

  /** Waits a little for lists that have changed or grown old. */
  async catchUp(): Promise<void> {
    const ready = this.#upstreams.filter(({ state }) => state === "ready");
    await Promise.all(ready.map(({ lists }) => lists["tools/list"].current(MAX_AGE_MS)));
  }

  of(upstream: Upstream): Map<string, ToolRoute> {
    const { items } = upstream.lists["tools/list"];
    let routes = this.#routes.get(items);
    if (!routes) {
      const named = Array.from(this.#names.of(upstream, items));
      routes = new Map(named.flatMap(([name, own]) => this.#routeOf(upstream, name, own)));
      this.#routes.set(items, routes);
    }
    return routes;
  }

  /** The tool that the host means. It may be new, and a lone server may have tools that it does not list. */
  async find(upstream: Upstream, name: string): Promise<Tool | undefined> {
    await upstream.whenReady();
    if (!this.of(upstream).has(name)) await upstream.lists["tools/list"].current(0);
    const own = this.of(upstream).get(name)?.own;
    // A server may take another spelling for a tool that is left out.
    return own ?? (this.#names.hasPrefixes || this.#isFiltered(upstream) ? undefined : { name });
  }

  /** A mistyped pattern would leave in the tool that it was to keep out. */
  warnOfUnmatched(): void {
    if (this.#upstreams.some(({ state }) => state === "starting")) return;
    const spellings = this.#upstreams.flatMap((upstream) => {
      const named = Array.from(this.#names.of(upstream, upstream.lists["tools/list"].items));
      return named.flatMap(([name, own]) => this.#spellingsOf(upstream, name, own.name));
    });
    const among = this.#upstreams.every(({ link }) => link) ? "" : " of the servers that have started";
    for (const option of ["only", "exclude"] as const) {
      const unmatched = this.#choice[option]?.filter(
        (pattern) => !spellings.some((name) => fitsPattern(name, pattern)),
      );
      for (const pattern of unmatched ?? []) this.#warn(`--${option} ${pattern} matches no tool${among}`);
    }
  }

  #isFiltered({ settings }: Upstream): boolean {
    const lists = [this.#choice.only, this.#choice.exclude, settings.enabledTools, settings.disabledTools];
    return lists.some((list) => list?.length);
  }

  /** A name that was cut or made safe is also known by what it was. */
  #spellingsOf({ name: server }: Upstream, name: string, ownName: string): string[] {
    return [name, ownName, ...(this.#names.hasPrefixes ? [`${server}__${ownName}`] : [])];
  }

  #routeOf(upstream: Upstream, name: string, own: Tool): [string, ToolRoute][] {
    if (!this.#isChosen(upstream, name, own.name)) return [];
    // A host refuses the whole list for one malformed tool, which would cost the other servers theirs.
    const given = Object.fromEntries(Object.entries(own).filter(([, value]) => value !== null));
    const shown = { ...given, name, inputSchema: { ...fieldsOf(own.inputSchema), type: "object" } };
    if (isSpecType.Tool(shown)) return [[name, { own, shown }]];
    this.#warn(`the tool ${name} is left out, because its definition is not valid MCP`);
    return [];
  }

  #isChosen(upstream: Upstream, name: string, ownName: string): boolean {
    const { only, exclude = [] } = this.#choice;
    const { settings } = upstream;
    const spellings = this.#spellingsOf(upstream, name, ownName);
    const fits = (pattern: string) => spellings.some((spelling) => fitsPattern(spelling, pattern));
    if (settings.enabledTools?.includes(ownName) === false || settings.disabledTools?.includes(ownName)) return false;
    return (only?.some(fits) ?? true) && !exclude.some(fits);
  }
}
