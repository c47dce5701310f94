import { Lru } from "../../host/lru.js";
import { property, readHeading } from "../../host/tools.js";
import type { Sifting } from "../sifting.js";
import { type NamedTool, Toolbox } from "../toolbox.js";

/** Other middleware may give each user a list of their own. */
const MAX_LISTS = 16;

/** A toolbox for each list of tools. A middleware sees its agent's tools only as they go to the model. */
export class Toolboxes {
  readonly #sifting: Sifting;
  readonly #lists = new Lru<string, Toolbox>(MAX_LISTS);
  readonly #numbers = new WeakMap<object, number>();
  #count = 0;

  constructor(sifting: Sifting) {
    this.#sifting = sifting;
  }

  async of(tools: readonly NamedTool[]): Promise<Toolbox> {
    const key = tools.map(({ tool }) => this.#numberOf(tool)).join();
    // The toolbox is cached, and not its promise: in Cloudflare Workers, a promise dies with the request that made it.
    const toolbox = this.#lists.get(key) ?? (await Toolbox.of(this.#sifting, tools));
    this.#lists.set(key, toolbox);
    return toolbox;
  }

  #numberOf(tool: object): number {
    const number = this.#numbers.get(tool) ?? this.#count++;
    this.#numbers.set(tool, number);
    return number;
  }
}

export function nameTool(tool: object): NamedTool {
  const { name, description } = readHeading(tool);
  // Gemini's built-in tools have neither a name nor a type: `{ googleSearch: {} }`.
  const isBuiltIn = description === undefined && property(tool, "invoke") === undefined;
  return { name: String(name ?? Object.keys(tool)[0]), tool, isBuiltIn };
}
