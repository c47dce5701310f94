// Lets the host's own model pick tools from a compact catalog. It knows that "how much money do we have" means a
// balance, which no ranking by words does. But it is slow and may fail, so its answer only ever adds to a ranking.

import { Finder } from "../host/finder.js";
import { Lru } from "../host/lru.js";
import { checkCallbacks, mustBe } from "../host/options.js";
import type { OnError } from "../host/report.js";
import { type SharedWork, share } from "../host/shared-work.js";
import { FOREVER_MS, waitAtMost } from "../host/time.js";
import { property } from "../host/tools.js";
import { checkNumber } from "./embedder.js";
import type { Entry } from "./entries.js";
import type { QueryText } from "./query.js";
import { bytesOf, firstSentence, firstWithin, label } from "./search/wording.js";
import type { Choose, ChooseOptions } from "./types.js";

export const CHOOSE_OPTIONS = ["choose", "chooseWhen", "chooseTimeoutMs"] as const;

/** About 4,000 tokens. A larger catalog has names alone. */
const SUMMARIES_BYTES = 16_000;
/** About 12,000 tokens, or 2,000 names. A larger catalog has only the tools that rank best. */
const NAMES_BYTES = 48_000;
/** As many as a selection has by default. */
const MAX_PICKS = 20;
/** The cache's size in characters. Each key holds a catalog, so this is some hundreds of answers. */
const MAX_REMEMBERED = 1 << 22;

export interface Chooser {
  /** Whether to ask even when the matches are good. */
  isAlwaysAsked: boolean;
  /**
   * The ids of its picks among these tools, or nothing if it failed, which has been reported. `best` gives the tools
   * that match, and is called before anything is awaited.
   */
  pick<Tool>(query: QueryText, tools: readonly Entry<Tool>[], best: () => Entry<Tool>[]): Promise<string[] | undefined>;
}

interface ChooserCall {
  work: SharedWork;
  /** No names if it failed. */
  answer?: { names: string[] | undefined; expiresAt: number };
}

/** The settings, checked and with their defaults. */
export function chooserSettings({ choose, chooseWhen = "weak", chooseTimeoutMs = 10_000 }: ChooseOptions) {
  checkCallbacks({ choose });
  if (chooseWhen !== "weak" && chooseWhen !== "always") throw mustBe("chooseWhen", '"weak" or "always"', chooseWhen);
  checkNumber("chooseTimeoutMs", chooseTimeoutMs, "more than 0", (time) => time > 0);
  return { isAlwaysAsked: chooseWhen === "always", timeoutMs: Math.min(chooseTimeoutMs, FOREVER_MS) };
}

/** A call that failed is not repeated for `cooldownMs`. After a timeout, no call is made for that long. */
export function createChooser(choose: Choose, options: ChooseOptions, cooldownMs: number, report: OnError): Chooser {
  const { isAlwaysAsked, timeoutMs } = chooserSettings(options);
  const calls = new Lru<string, ChooserCall>(MAX_REMEMBERED, (_, key) => key.length);
  let cooldownEnd = 0;

  async function ask(query: string, catalog: string): Promise<string[] | undefined> {
    const controller = new AbortController();
    const answer = (async () => readNames(await choose({ query, catalog, signal: controller.signal })))();
    if (!(await waitAtMost(timeoutMs, answer))) {
      cooldownEnd = Date.now() + cooldownMs;
      controller.abort(new Error(`toolsift: choose timed out after ${timeoutMs} ms`));
      report(controller.signal.reason);
      return undefined;
    }
    try {
      const names = await answer;
      if (!names) report(new Error("toolsift: choose must return an array of tools' names"));
      return names;
    } catch (cause) {
      // Its own message may quote the query.
      report(new Error("toolsift: choose failed", { cause }));
      return undefined;
    }
  }

  /** Caches answers, because an agent selects for the same request at every step. Concurrent callers share one call. */
  async function askOnce(query: string, catalog: string): Promise<string[] | undefined> {
    const key = `${query}\0${catalog}`;
    const known = calls.get(key);
    if (known && !known.answer && (await known.work.wait())) return (known as ChooserCall).answer?.names;
    if (known?.answer && Date.now() < known.answer.expiresAt) return known.answer.names;
    if (Date.now() < cooldownEnd) return undefined;
    const asking = ask(query, catalog).then((names) => {
      call.answer = { names, expiresAt: names ? Infinity : Date.now() + cooldownMs };
      return names;
    });
    const call: ChooserCall = { work: share(asking) };
    calls.set(key, call);
    return asking;
  }

  return {
    isAlwaysAsked,
    async pick(query, tools, best) {
      const names = await askOnce(textOf(query), catalogOf(tools, best));
      const finder = new Finder(tools);
      const ids = names?.flatMap((name) => finder.named(name).map((slot) => tools[slot]?.id as string));
      return ids && [...new Set(ids)].slice(0, MAX_PICKS);
    },
  };
}

/** Includes earlier messages, since "Yes, go ahead" means nothing alone. Later ones would defeat the cache. */
function textOf({ text, before, profile }: QueryText): string {
  const agent = profile !== text && profile && `The agent: ${profile}`;
  const parts = [text, before && `Earlier messages, the latest first:\n${before}`, agent];
  return parts.filter(Boolean).join("\n\n");
}

/** A line for each tool, which starts with its id. It is the same for every query while it can be, for a prompt cache. */
function catalogOf<Tool>(tools: readonly Entry<Tool>[], best: () => Entry<Tool>[]): string {
  const nameOf = ({ id }: Entry<Tool>): string => label(id);
  const names = tools.map(nameOf).join("\n");
  if (bytesOf(names) > NAMES_BYTES) {
    return firstWithin([...new Set([...best(), ...tools])].map(nameOf), NAMES_BYTES).join("\n");
  }
  const lines = tools.map((tool) => {
    const summary = label(firstSentence(String(property(tool.sent, "description") ?? "")));
    return summary ? `${nameOf(tool)}: ${summary}` : nameOf(tool);
  });
  const withSummaries = lines.join("\n");
  return bytesOf(withSummaries) <= SUMMARIES_BYTES ? withSummaries : names;
}

function readNames(answer: unknown): string[] | undefined {
  if (!Array.isArray(answer)) return undefined;
  const names = answer.filter((name) => typeof name === "string").map((name) => name.trim());
  return names.length > 0 || answer.length === 0 ? names : undefined;
}
