// Traces and guards the calls of tools that are plain functions, by means of `js/calls`.

import type { Fingerprinter } from "toolsift";
import { type EnclosingCall, enclose, joinFrameworkCall } from "../calls/enclosing.js";
import { type Guarded, guardCall } from "../calls/guard.js";
import { metricsOf } from "../calls/metrics.js";
import {
  askIsFailure,
  askPerCall,
  CALL_OPTIONS,
  type CallSettings,
  checkCallOptions,
  checkPerCall,
  ownerOf,
  settingsOf,
} from "../calls/settings.js";
import type { SpanPlan } from "../calls/span.js";
import { type CallDescription, CallTrace } from "../calls/trace.js";
import type { TimedCaller } from "../calls/types.js";
import type { Ending, FoundLoop } from "../host/ending.js";
import { andThen, type MaybePromise } from "../host/maybe-promise.js";
import { checkCallbacks } from "../host/options.js";
import { sharingOf } from "../host/shared-guard.js";
import { losslessSnapshot } from "../host/snapshot.js";
import { property, readTool } from "../host/tools.js";
import { viewOf } from "../host/view.js";
import { within } from "../otel/api.js";
import type { AgentOptions } from "./types.js";

const PER_CALL = ["server", "principal", "conversationId"] as const;
export const AGENT_OPTIONS = [...CALL_OPTIONS, ...PER_CALL, "isFailure"];

const NO_PRINCIPAL =
  "calls have no principal, so their arguments get no hashes and cannot be compared. " +
  'Set the `principal` option to the id of the user, or to fixed text such as "local-user" if there is only one';

// By the OpenTelemetry conventions for generative AI.
const TOOL_TYPE = { "gen_ai.tool.type": "function" };
const SPAN: SpanPlan = { operation: "execute_tool", kind: "internal", attributes: TOOL_TYPE };
const HISTOGRAM = { name: "gen_ai.execute_tool.duration", attributes: TOOL_TYPE };

export type AgentSettings<Args extends unknown[] = never> = AgentOptions<Args, never> & CallSettings;

/** The guard's warning, if it has one. */
export type Warning = MaybePromise<string | undefined>;

/** What is known of a tool, whatever its arguments. */
export type KnownTool = Omit<CallDescription, "args">;

export interface FunctionCallFacts {
  /** The id that the model gave the call. */
  id?: string | undefined;
  tool: string;
  known: KnownTool;
  args: unknown;
  server: string | undefined;
  caller: TimedCaller;
  /** Names the history of calls that the guard compares this one with. Without it, the guard is not asked. */
  history: string | undefined;
  /** Whether that history may hold several chats. */
  approximate?: boolean;
  /** Equal for the calls that a model sent together. */
  turn?: string | undefined;
  /** The caller's signal. An error after it has aborted counts as a cancellation, and not as the tool's failure. */
  signal?: AbortSignal | undefined;
  /** True for a model's call through a framework. A `wrapTool` call may be nested in such a call. */
  isFromFramework: boolean;
}

export function agentSettings<Options extends AgentOptions<never, never>>(
  options: Options,
  core: CallSettings["core"],
): Options & CallSettings {
  checkCallOptions(options);
  checkCallbacks({ isFailure: options.isFailure });
  for (const name of PER_CALL) checkPerCall(name, options[name]);
  return settingsOf(options, ownerOf(options), core);
}

/** An option's text for one call. */
export function resolve<Args extends unknown[]>(
  settings: AgentSettings<Args>,
  name: (typeof PER_CALL)[number],
  args: Args,
): string | undefined {
  const option = settings[name];
  return typeof option === "function" ? askPerCall(settings, name, () => option(...args)) : option;
}

/** Reads a tool of any framework. `tool` is absent if the model made the name up. */
export function knowTool({ fingerprinter, attempt }: CallSettings, name: string, tool: unknown): KnownTool {
  const definition = tool ? definitionOf(name, tool) : undefined;
  const view = (of: Fingerprinter) => viewOf(of, definition ? [definition] : [], false);
  return { definition, view: fingerprinter && attempt("reading a tool's schema", () => view(fingerprinter)) };
}

/** Shows the fingerprinter all of an agent's tools, so that it can report a rule that matches none of them. */
export function listTools({ fingerprinter, attempt }: CallSettings, tools: ReadonlyMap<string, unknown>): void {
  const definitions = () => Array.from(tools, ([name, tool]) => definitionOf(name, tool));
  if (fingerprinter) attempt("reading the tools' schemas", () => viewOf(fingerprinter, definitions()));
}

function definitionOf(name: string, tool: unknown) {
  return { ...readTool(tool), name, outputSchema: property(tool, "outputSchema") };
}

/** One call of a tool, made before the tool runs. Only the first `returned`, `threw` or `end` counts. */
export class FunctionCall {
  /** The guard's message if it blocks the call. A blocked call has already ended. */
  readonly block: MaybePromise<string | undefined>;
  /** Whether its guard's verdicts are promises. */
  readonly isShared: boolean;
  readonly #settings: AgentSettings;
  readonly #facts: FunctionCallFacts;
  readonly #trace: CallTrace;
  readonly #guarded: Guarded | undefined;
  readonly #enclosing: EnclosingCall;

  constructor(settings: AgentSettings, facts: FunctionCallFacts) {
    const { tool, known, args, server, caller, history, approximate, turn, isFromFramework } = facts;
    const { fingerprinter, guard, onCall } = settings;
    this.#settings = settings;
    this.#facts = facts;
    if (fingerprinter && caller.principal === undefined) settings.warnOnce(NO_PRINCIPAL);

    const outer = isFromFramework ? undefined : joinFrameworkCall(this, tool, args);
    const span = facts.id ? { ...SPAN, attributes: { ...TOOL_TYPE, "gen_ai.tool.call.id": facts.id } } : SPAN;
    this.#trace = new CallTrace(settings, { server, tool, caller, turn, span, outer });
    this.#trace.startSpan();
    this.#trace.describe({ ...known, args });
    if (guard && history !== undefined && !outer?.has.guard) {
      this.#guarded = guardCall(
        settings,
        { server, tool, arguments: args, caller: history, approximate, turn },
        losslessSnapshot,
      );
    }

    const has = {
      guard: Boolean(this.#guarded || outer?.has.guard),
      meter: Boolean(settings.attempt("the meter", () => metricsOf(settings)) || outer?.has.meter),
      onCall: Boolean(onCall || outer?.has.onCall),
    };
    this.#enclosing = { tool, context: this.#trace.context, has, isFromFramework, isOpen: true };
    this.isShared = sharingOf(guard) !== undefined || this.#guarded?.isAsync === true;
    this.block = andThen(this.#guarded?.block, (block) =>
      block === undefined ? block : andThen(this.end({ outcome: "blocked" }), () => block),
    );
  }

  /** Does the tool's work, or a part of it, inside the call's span. */
  run<Result>(work: () => Result): Result {
    return within(this.#trace.context, () => enclose(this.#enclosing, this.#facts.args, work));
  }

  /** `isPending` says that the result is a stream whose end cannot be watched. */
  returned(result: unknown, isPending = false): Warning {
    const isFailure = this.#settings.isFailure as ((result: unknown, tool: string) => unknown) | undefined;
    const hasFailed =
      property(result, "isError") === true ||
      (isFailure && askIsFailure(this.#settings, () => isFailure(result, this.#facts.tool)));
    if (isPending && !hasFailed) return this.end({ outcome: "task" });
    return this.end({ outcome: hasFailed ? "tool_error" : "success", answer: answerOf(result) });
  }

  threw(error: unknown): Warning {
    const isCancelled = this.#facts.signal?.aborted ?? property(error, "name") === "AbortError";
    return this.end(isCancelled ? { outcome: "cancelled" } : { outcome: "tool_error", answer: error });
  }

  end(ending: Ending): Warning {
    if (!this.#enclosing.isOpen) return undefined;
    this.#enclosing.isOpen = false;
    return andThen(this.#guarded?.observe(ending) ?? {}, ({ warning, loop }) => {
      this.#endTrace(ending, loop);
      return warning;
    });
  }

  #endTrace(ending: Ending, loop: FoundLoop | undefined): void {
    const { inner } = this.#enclosing;
    if (inner && !this.#settings.fingerprinter) this.#trace.borrowRecords(inner);
    const innerLoop: FoundLoop | undefined = inner?.loop && {
      loop: inner.loop,
      ...(inner.wouldBlock && { wouldBlock: true }),
    };
    const seen: Ending = inner?.outcome === "blocked" ? { outcome: "blocked" } : ending;
    this.#trace.end(seen, { loop: loop ?? innerLoop, histogram: HISTOGRAM });
  }
}

/** How a blocked call fails. The message is for the model. */
export function loopError(message: string): Error {
  return Object.assign(new Error(message), { name: "LoopError" });
}

export function isMcpResult(result: unknown): result is { content: unknown[]; _meta?: unknown } {
  const content = property(result, "content");
  const isBlock = (block: unknown): boolean => typeof property(block, "type") === "string";
  return Array.isArray(content) && content.every(isBlock) && Object.getPrototypeOf(result) === Object.prototype;
}

/** What to record as the answer. `undefined` counts as `null`, and an MCP result's `_meta` is left out. */
function answerOf(result: unknown): unknown {
  if (!isMcpResult(result)) return result ?? null;
  const { _meta, ...answer } = result;
  return answer;
}
