import { sharedCore } from "../core/select.js";
import { bytesIn } from "../host/bytes.js";
import { checkCallbacks, checkOptions, mustBe } from "../host/options.js";
import { property } from "../host/tools.js";
import { sendLimits } from "./catalog.js";
import { CHOOSE_OPTIONS, chooserSettings } from "./choose.js";
import { EMBEDDER_OPTIONS } from "./embedder.js";
import { checkHints } from "./hints.js";
import { checkIds, checkPatterns } from "./patterns.js";
import { checkRunContextKey } from "./query.js";
import type { SelectOptions, ToolIndexOptions, UpdateOptions } from "./types.js";

export const RANK_OPTIONS: readonly string[] = ["limit", "minCosine", "never", "only"];
export const SELECT_OPTIONS: readonly string[] = [
  ...RANK_OPTIONS,
  "maxTokens",
  "fallback",
  "always",
  "previous",
  "agent",
];
const UPDATE_OPTIONS = ["signal", "onProgress"];
const INDEX_OPTIONS = [
  ...EMBEDDER_OPTIONS,
  ...CHOOSE_OPTIONS,
  ...UPDATE_OPTIONS,
  "model",
  "snapshot",
  "id",
  "countTokens",
  "requires",
  "hints",
  "describeServer",
  "runContextKey",
];

export function checkIndexOptions<Tool>(options: ToolIndexOptions<Tool>): void {
  checkOptions(options, INDEX_OPTIONS);
  const { model, id, countTokens, describeServer, runContextKey = "query", signal, onProgress } = options;
  checkCallbacks({ id, countTokens, describeServer });
  chooserSettings(options);
  checkHints(options.hints);
  checkRunContextKey(runContextKey);
  checkRequirements(options.requires);
  checkUpdateOptions({ signal, onProgress });
  if (model !== undefined && typeof model !== "string") throw mustBe("model", "text", model);
}

function checkRequirements(requires: unknown): void {
  if (requires === undefined) return;
  if (Object.prototype.toString.call(requires) !== "[object Object]") throw mustBe("requires", "an object", requires);
  for (const [pattern, required] of Object.entries(requires as object)) {
    checkPatterns(`requires[${JSON.stringify(pattern)}]`, required ?? null);
  }
}

export function checkUpdateOptions(options: UpdateOptions): void {
  checkOptions(options, UPDATE_OPTIONS);
  const { signal, onProgress } = options;
  checkCallbacks({ onProgress });
  if (signal !== undefined && typeof signal?.throwIfAborted !== "function")
    throw mustBe("signal", "an AbortSignal", signal);
}

export function checkSelectOptions<Tool>(options: SelectOptions<Tool>, known: readonly string[]): void {
  checkOptions(options, known);
  checkPatterns("always", options.always);
  checkPatterns("never", options.never);
  checkPatterns("only", options.only);
  const { agent } = options;
  if (!["string", "object", "undefined"].includes(typeof agent)) throw mustBe("agent", "text or an object", agent);
  if (options.previous !== undefined) checkIds("previous", options.previous);
  sendLimits(options, (limits) => sharedCore().checkSelectLimits(limits));
}

export function checkQuery(query: unknown): void {
  if (query !== undefined && typeof query !== "string" && typeof query !== "object") {
    throw mustBe("query", "text, an agent with its run context, or an array of messages", query);
  }
  // `agent` may stand in either argument, so its neighbours are easily misplaced, and a lost `never` would offer the tool.
  const misplaced = SELECT_OPTIONS.find((name) => name !== "agent" && property(query, name) !== undefined);
  if (misplaced) throw new TypeError(`toolsift: ${misplaced} belongs in the second argument, and not in the query`);
}

/** A snapshot as bytes, from any realm. */
export function snapshotBytes(snapshot: unknown): Uint8Array | undefined {
  const bytes = bytesIn(snapshot);
  if (bytes || snapshot === undefined) return bytes;
  throw mustBe("snapshot", "a Uint8Array or an ArrayBuffer", snapshot);
}
