import { sharedCore } from "../core/instance.js";
import { checkOptions, mustBe } from "../host/options.js";
import { reporter } from "../host/report.js";
import { readHeading, readTools, type ToolList } from "../host/tools.js";
import { checkNumber, createEmbedder, EMBEDDER_OPTIONS, embedderSettings } from "./embedder.js";
import { clip } from "./limits.js";
import { checkRunContextKey, readQuery } from "./query.js";
import type { Embed, EmbedderOptions, ToolFilter, ToolQuery } from "./types.js";
import { createVectorCache } from "./vector-cache.js";

/** The options of `createSemanticToolFilter`. */
export interface SemanticToolFilterOptions extends EmbedderOptions {
  /** Turns texts into vectors. */
  embed: Embed;
  /** The lowest cosine that keeps a tool, from -1 to 1. Default 0.3. */
  threshold?: number;
  /** The property of the run context that holds the task. Default `"query"`. */
  runContextKey?: string;
  /** How many tools' vectors are kept, and as many queries'. Default 2,048. */
  cacheSize?: number;
}

/** Says whether an agent should see a tool. */
export interface SemanticToolFilter extends ToolFilter {
  /** Embeds a whole list in batches, for hosts that then ask about one tool at a time. */
  warm(tools: ToolList<unknown>): Promise<void>;
}

/**
 * Makes a predicate that keeps a tool when the cosine of the query and `name: description` reaches
 * a threshold. Whenever that cannot be known, it keeps the tool. For a whole catalog,
 * `createToolIndex` chooses better.
 *
 * @example
 * const keep = createSemanticToolFilter({ embed, threshold: 0.3 });
 * await keep({ agent: { role: "Analyst" }, runContext: { query: "chart the sales" } }, tool);
 */
export function createSemanticToolFilter(options: SemanticToolFilterOptions): SemanticToolFilter {
  checkOptions(options, [...EMBEDDER_OPTIONS, "threshold", "runContextKey", "cacheSize"]);
  const { embed, threshold = 0.3, runContextKey = "query", cacheSize = 2048 } = options;
  if (typeof embed !== "function") throw mustBe("embed", "a function", embed);
  checkNumber("threshold", threshold, "from -1 to 1", (cosine) => Math.abs(cosine) <= 1);
  checkNumber("cacheSize", cacheSize, "a whole number, 1 or more", (size) => Number.isInteger(size) && size >= 1);
  checkRunContextKey(runContextKey);

  const report = reporter(options.onError);
  const embedder = createEmbedder(embed, embedderSettings(options, 256), report);
  const queries = createVectorCache(embedder, "query", cacheSize);
  const tools = createVectorCache(embedder, "tool", cacheSize);

  async function keep(context: ToolQuery, tool: unknown): Promise<boolean> {
    const [query, toolText] = [readQuery(context, runContextKey).text, textOf(readHeading(tool))];
    if (!query || !toolText) return true;
    try {
      const [queryVector, toolVector] = await Promise.all([queries.get(query), tools.get(toolText)]);
      return !queryVector || !toolVector || sharedCore().cosine(queryVector, toolVector) >= threshold;
    } catch (error) {
      // The lengths differ, and there is no telling which is wrong.
      queries.forget(query);
      tools.forget(toolText);
      report(error as Error);
      return true;
    }
  }

  async function warm(list: ToolList<unknown>): Promise<void> {
    const texts = readTools(list).map(({ tool }) => textOf(readHeading(tool)));
    await Promise.all(texts.filter(Boolean).map(tools.get));
  }

  return Object.assign(keep, { warm });
}

function textOf({ name, description }: ReturnType<typeof readHeading>): string {
  return clip([name, description].filter((part) => typeof part === "string" && /\S/.test(part)).join(": "));
}
