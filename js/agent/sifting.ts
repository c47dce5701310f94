// What `sift` and `siftMiddleware` share: their options, and the calls of a run.

import type { SelectOptions, ToolIndexOptions, ToolPatterns, ToolSelection } from "toolsift";
import { sharedCore } from "../core/select.js";
import { checkAllOptions } from "../filter/check-options.js";
import { CHOOSE_OPTIONS } from "../filter/choose.js";
import { Unmatched } from "../filter/unmatched.js";
import { Finder, type Named } from "../host/finder.js";
import { checkCallbacks, checkMethod, checkOptions, mustBe } from "../host/options.js";
import { SEARCH_DEFAULTS } from "../host/search-defaults.js";
import { property } from "../host/tools.js";
import {
  AGENT_OPTIONS,
  type AgentSettings,
  agentSettings,
  FunctionCall,
  type KnownTool,
  knowTool,
  resolve,
} from "./calls.js";
import { checkAgent, profileIn } from "./role.js";
import type { AgentCall, AgentRun, OfferReason, SiftOptions } from "./types.js";

const SELECT_OPTIONS = ["limit", "minCosine", "never", "only", "always", "maxTokens", "fallback"];
const INDEX_OPTIONS = [
  ...["embed", "model", "snapshot", "countTokens", "requires", "hints", "describeServer"],
  ...CHOOSE_OPTIONS,
  ...["batchSize", "timeoutMs", "cooldownMs", "signal", "onProgress"],
];
const OPTIONS = [...AGENT_OPTIONS, ...SELECT_OPTIONS, ...INDEX_OPTIONS, "index", "search", "agent", "onSelect"];

/** One run of an agent: one `generateText`, or one `invoke`. */
export interface Run extends AgentRun {
  /** Groups the run's calls when they have no conversation id. */
  id: string;
  /** Tells apart the replies of its model. The calls of one reply are one turn. */
  step?: number;
}

/** The tools on offer at a step. It has no `selection` if selecting failed, or there was none to make. */
export interface StepOffer {
  names: string[];
  selection?: ToolSelection;
  /** The reason for each of the selection's tools. */
  reasons?: ReadonlyMap<string, OfferReason>;
}

/** A call as the model made it. */
export interface ModelCall {
  id: string | undefined;
  name: string;
  /** The framework's object, unless no tool has that name. */
  tool: object | undefined;
  args: unknown;
  signal?: AbortSignal | undefined;
}

/** The checked options of one `sift` or `siftMiddleware`, with which it traces and guards the model's calls. */
export class Sifting {
  readonly settings: AgentSettings<[AgentCall]> & Pick<SiftOptions<never>, "index" | "agent" | "onSelect">;
  readonly selectOptions: SelectOptions;
  readonly indexOptions: ToolIndexOptions;
  readonly search: { name: string; limit?: number; maxDescriptionBytes?: number } | undefined;
  readonly #known = new WeakMap<object, KnownTool>();
  readonly #unmatched = new Unmatched();

  constructor(options: SiftOptions<never>, searchName: string = SEARCH_DEFAULTS.name) {
    checkOptions(options, OPTIONS);
    const { index, search = {}, agent, onSelect, onError } = options;
    checkAgent(agent);
    checkCallbacks({ onSelect });
    this.settings = agentSettings(options, sharedCore);
    this.selectOptions = pick(options, SELECT_OPTIONS);
    this.indexOptions = pick(options, INDEX_OPTIONS);
    if (index !== undefined) checkIndex(index, this.indexOptions);
    if (onError) this.indexOptions.onError = onError;
    if (search !== false && (typeof search !== "object" || !search))
      throw mustBe("search", "an object or false", search);
    checkOptions(search || {}, ["name", "limit", "maxDescriptionBytes"]);
    this.search = search ? { ...search, name: search.name ?? searchName } : undefined;
    checkAllOptions(this.indexOptions, this.selectOptions, this.search ?? {});
  }

  /** The tools that `never` and `only` allow. If either is a function and throws, the tool is ruled out. */
  allowedAmong<Item extends { name: string; tool: unknown }>(tools: readonly Item[]): Item[] {
    const shielded = (rule: ToolPatterns | undefined, onFailure: boolean): ToolPatterns | undefined =>
      typeof rule === "function"
        ? (tool, name) => {
            const test = () => finderOver([{ name, tool }]).matching(rule).length > 0;
            return this.settings.attempt("`never` or `only`", test) ?? onFailure;
          }
        : rule;
    const { never, only } = this.selectOptions;
    const hidden = finderOver(tools).hiddenBy({ never: shielded(never, true), only: shielded(only, false) });
    return tools.filter((_, slot) => !hidden[slot]);
  }

  /** Reports the entries of `never`, `only` and `always` that match none of the agent's tools, nor of its index. */
  checkNames(tools: readonly { name: string; tool: unknown }[], indexed: readonly Named<unknown>[]): void {
    const { never, only, always } = this.selectOptions;
    const messages = this.#unmatched.in({ never, only, always }, finderOver(tools), new Finder(indexed));
    for (const message of messages) this.settings.report(message);
  }

  profileOf({ context, configurable }: Run): Promise<string> {
    return profileIn({ context, configurable }, this.settings.agent, this.settings);
  }

  /** Calls `onSelect`. It gets copies of the lists, because later steps depend on the originals. */
  announce({ context, configurable }: Run, { names, selection, reasons }: StepOffer): void {
    const onSelect = this.settings.onSelect as SiftOptions["onSelect"];
    if (!onSelect || !selection) return;
    const lists = { names: [...selection.names], ids: [...selection.ids], offered: [...names] };
    const why = Object.fromEntries(names.map((name) => [name, reasons?.get(name) ?? "always"]));
    this.settings.attempt("onSelect", () => onSelect({ ...selection, ...lists, why, context, configurable }));
  }

  open(run: Run, { id, name, tool, args, signal }: ModelCall): FunctionCall {
    const server = resolve(this.settings, "server", [callIn(run, name)]);
    const facts = { id, tool: name, known: this.#know(name, tool), args, signal, server, isFromFramework: true };
    return new FunctionCall(this.settings, { ...facts, ...this.originOf(run, name) });
  }

  originOf(run: Run, tool: string) {
    const call = callIn(run, tool);
    const principal = resolve(this.settings, "principal", [call]);
    const conversationId = resolve(this.settings, "conversationId", [call]) ?? threadOf(run);
    return {
      caller: { principal, conversationId, sessionId: run.id, now: Date.now() },
      history: JSON.stringify([principal, conversationId ?? run.id]),
      turn: run.step === undefined ? undefined : `${run.id}/${run.step}`,
    };
  }

  #know(name: string, tool: object | undefined): KnownTool {
    const kept = tool && this.#known.get(tool);
    // One object may stand under two names.
    if (kept && property(kept.definition, "name") === name) return kept;
    const known = knowTool(this.settings, name, tool);
    if (tool) this.#known.set(tool, known);
    return known;
  }
}

function finderOver(tools: readonly { name: string; tool: unknown }[]): Finder<unknown> {
  return new Finder(tools.map(({ name, tool }) => ({ id: name, name, tool })));
}

function callIn({ context, configurable }: Run, tool: string): AgentCall {
  return { tool, context, configurable };
}

function threadOf({ configurable }: Run): string | undefined {
  const thread = configurable?.thread_id;
  return typeof thread === "string" || typeof thread === "number" ? String(thread) : undefined;
}

function checkIndex(index: unknown, indexOptions: object): void {
  checkMethod("index", index, "searchTool", "the index that createToolIndex resolves to");
  const [other] = Object.keys(indexOptions);
  if (other) throw new TypeError(`toolsift: ${other} has no effect when you pass an index. Give it to createToolIndex`);
}

function pick(options: object, names: string[]): object {
  return Object.fromEntries(
    Object.entries(options).filter(([name, value]) => names.includes(name) && value !== undefined),
  );
}
