import { sharedCore } from "../core/select.js";
import { Lru } from "../host/lru.js";
import { checkOptions, mustBe } from "../host/options.js";
import { reporter } from "../host/report.js";
import { type SharedWork, share } from "../host/shared-work.js";
import { readHeading, readTools, type ToolList } from "../host/tools.js";
import { checkNumber, createEmbedder, EMBEDDER_OPTIONS, embedderSettings } from "./embedder.js";
import { clip } from "./limits.js";
import { checkRunContextKey, readQuery } from "./query.js";
import type { Embed, EmbedderOptions, ToolFilter, ToolQuery } from "./types.js";
import { createVectorCache } from "./vector-cache.js";

const DEFAULT_THRESHOLD = 0.3;
/** When no tool reaches the default threshold, the nearer half of the tools is kept, up to this many. */
const MAX_NEAREST = 20;

const NEAREST_KEPT = `toolsift: no tool reached the default threshold of ${DEFAULT_THRESHOLD} for a query, so the nearest are kept`;
const NONE_KEPT = `toolsift: no tool reached the default threshold of ${DEFAULT_THRESHOLD} for a query, so none was kept.`;
const WARM_FIRST = `${NONE_KEPT} Call warm(tools) first, so that the nearest are kept`;
const WARM_FEWER = `${NONE_KEPT} The nearest were given to warm, but not offered: make one filter for each list of tools`;
/** How long to wait before reporting that no warmed tool was kept. The host may still be fetching another list. */
const WARMED_PAUSE_MS = 5000;

/** What is known of one query under the default threshold. */
interface Round {
  /** The lowest cosine that keeps a tool, given the tools that were warmed. */
  least?: number;
  measuring?: SharedWork;
  unanswered: number;
  timer?: ReturnType<typeof setTimeout>;
  /** A tool was kept, or `onError` has heard that none was. */
  isSettled: boolean;
}

/** The options of `createSemanticToolFilter`. */
export interface SemanticToolFilterOptions extends EmbedderOptions {
  /** Turns texts into vectors. */
  embed: Embed;
  /**
   * The lowest cosine similarity that keeps a tool, from -1 to 1. If you set it, it is applied strictly. By default it
   * is 0.3, and if none of the tools given to `warm` reaches that, the nearest are kept.
   */
  threshold?: number;
  /** The property of the run context that holds the task. Default `"query"`. */
  runContextKey?: string;
  /** How many tools' vectors are kept, and as many queries'. Default 2,048. */
  cacheSize?: number;
}

/** Says whether an agent should see a tool. */
export interface SemanticToolFilter extends ToolFilter {
  /** Embeds a list of tools in batches, ahead of the calls that ask about them. Each call adds to the earlier lists. */
  warm(tools: ToolList<unknown>): Promise<void>;
}

/**
 * Makes a predicate that keeps a tool when the cosine of the query and `name: description` reaches
 * a threshold. Whenever that cannot be known, it keeps the tool. For a whole catalog,
 * `createToolIndex` chooses better.
 *
 * @example
 * const keep = createSemanticToolFilter({ embed });
 * await keep.warm(tools);
 * await keep({ agent: { role: "Analyst" }, runContext: { query: "chart the sales" } }, tool);
 */
export function createSemanticToolFilter(options: SemanticToolFilterOptions): SemanticToolFilter {
  checkOptions(options, [...EMBEDDER_OPTIONS, "threshold", "runContextKey", "cacheSize"]);
  const { embed, threshold = DEFAULT_THRESHOLD, runContextKey = "query", cacheSize = 2048 } = options;
  if (typeof embed !== "function") throw mustBe("embed", "a function", embed);
  checkNumber("threshold", threshold, "from -1 to 1", (cosine) => Math.abs(cosine) <= 1);
  checkNumber("cacheSize", cacheSize, "a whole number, 1 or more", (size) => Number.isInteger(size) && size >= 1);
  checkRunContextKey(runContextKey);

  const report = reporter(options.onError);
  const embedder = createEmbedder(embed, embedderSettings(options, 256), report);
  const queries = createVectorCache(embedder, "query", cacheSize);
  const tools = createVectorCache(embedder, "tool", cacheSize);

  const warmed = new Lru<string, string>(cacheSize);
  const rounds = new Lru<string, Round>(cacheSize);

  /** Nothing if it cannot be known. */
  async function cosineOf(query: string, toolText: string): Promise<number | undefined> {
    try {
      const [queryVector, toolVector] = await Promise.all([queries.get(query), tools.get(toolText)]);
      return queryVector && toolVector && sharedCore().cosine(queryVector, toolVector);
    } catch (error) {
      // The lengths differ, and there is no telling which is wrong.
      queries.forget(query);
      tools.forget(toolText);
      report(error as Error);
      return undefined;
    }
  }

  async function reaches(query: string, toolText: string, least: () => number | Promise<number>): Promise<boolean> {
    const cosine = await cosineOf(query, toolText);
    return cosine === undefined || cosine >= threshold || cosine >= (await least());
  }

  async function leastFor(query: string, round: Round): Promise<number> {
    if (round.least !== undefined || warmed.size === 0) return round.least ?? threshold;
    round.measuring ??= share(measure(query, round));
    if (!(await round.measuring.wait())) await measure(query, round);
    return round.least ?? threshold;
  }

  async function measure(query: string, round: Round): Promise<void> {
    const cosines = await Promise.all([...warmed.values()].map((text) => cosineOf(query, text)));
    const nearest = cosines
      .filter((cosine) => cosine !== undefined)
      .sort((a, b) => b - a)
      .slice(0, Math.min(MAX_NEAREST, Math.ceil(cosines.length / 2)));
    round.least = nearest.some((cosine) => cosine >= threshold) ? threshold : (nearest.at(-1) ?? threshold);
    if (round.least < threshold) report(new Error(NEAREST_KEPT));
  }

  async function keep(context: ToolQuery, tool: unknown): Promise<boolean> {
    const [query, toolText] = [readQuery(context, runContextKey).text, textOf(readHeading(tool))];
    if (!query || !toolText) return true;
    if (options.threshold !== undefined) return reaches(query, toolText, () => threshold);

    const round = rounds.get(query) ?? { unanswered: 0, isSettled: false };
    rounds.set(query, round);
    round.unanswered++;
    const isKept = await reaches(query, toolText, () => leastFor(query, round));
    round.unanswered--;
    round.isSettled ||= isKept;
    clearTimeout(round.timer);
    if (!round.isSettled) reportIfOver(round);
    return isKept;
  }

  /** A host does not say which tool is its last. So a pause in its questions ends the round. */
  function reportIfOver(round: Round): void {
    const [message, pauseMs] = warmed.size === 0 ? [WARM_FIRST, 0] : [WARM_FEWER, WARMED_PAUSE_MS];
    round.timer = setTimeout(() => {
      if (round.isSettled || round.unanswered > 0) return;
      round.isSettled = true;
      report(new Error(message));
    }, pauseMs);
  }

  async function warm(list: ToolList<unknown>): Promise<void> {
    const texts = readTools(list)
      .map(({ tool }) => textOf(readHeading(tool)))
      .filter(Boolean);
    const fresh = texts.filter((text) => !warmed.get(text));
    for (const text of fresh) warmed.set(text, text);
    if (fresh.length > 0) rounds.clear();
    await Promise.all(texts.map(tools.get));
  }

  return Object.assign(keep, { warm });
}

function textOf({ name, description }: ReturnType<typeof readHeading>): string {
  return clip([name, description].filter((part) => typeof part === "string" && /\S/.test(part)).join(": "));
}
