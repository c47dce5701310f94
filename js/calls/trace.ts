import {
  type Ending,
  errorTypeOf,
  type FoundLoop,
  hasFailed,
  type SearchOutcome,
  unansweredOf,
} from "../host/ending.js";
import { snapshot } from "../host/snapshot.js";
import { readTool } from "../host/tools.js";
import type { FingerprinterView } from "../host/view.js";
import { type Context, globalTracer, type Tracer } from "../otel/api.js";
import type { EnclosingCall } from "./enclosing.js";
import { type Measured, metricsOf } from "./metrics.js";
import type { CallSettings } from "./settings.js";
import { adoptActiveSpan, type CallSpan, fillSpan, idsOf, type SpanPlan, startSpan } from "./span.js";
import { OTHER, type Round, type TimedCaller } from "./types.js";

/** A few words, as in `repo.get` or `github/create_issue`. */
const NAME = /^(?=.{1,64}$)[a-z_][\w-]*([./:][a-z_][\w-]*){0,3}$/i;
const HOST = /\..*[/:]|\.([a-z]{2}|com|org|net|edu|gov|dev|app|info|local|internal)$|^(www\.|mailto:|urn:)/i;

/** A name that no list confirms is the model's text, and is traced only if it cannot be a URL, a path or the like. */
function isPlainName(tool: string): boolean {
  return NAME.test(tool) && !HOST.test(tool);
}

export interface CallFacts {
  server: string | undefined;
  tool: string;
  caller: TimedCaller;
  turn?: string | undefined;
  span: SpanPlan;
  /** The agent's call that encloses this one. What the outer call writes is not written again. */
  outer?: EnclosingCall | undefined;
}

/** What there is to say of a call once its tool's schema is known, or known to be missing. */
export interface CallDescription {
  view: FingerprinterView | undefined;
  args: unknown;
  /** The tool as its list has it, if one does. It must not change. */
  definition: object | undefined;
  /** The tool exists, though nothing defines it. */
  isReal?: boolean;
  intent?: string | undefined;
}

/** What is known of a call only when it is over, besides how it ended. */
export interface CallSummary {
  loop: FoundLoop | undefined;
  histogram: Measured["histogram"];
  search?: SearchOutcome | undefined;
}

interface Ended extends CallSummary {
  ending: Ending;
  endTime: number;
  /** By `performance.now()`. */
  endedAt: number;
}

const definitionHashes = new WeakMap<object, string>();

/** The span, metrics and `onCall` of one call. They are written when `describe` and `end` have come, in either order. */
export class CallTrace {
  readonly #settings: CallSettings;
  #facts: CallFacts;
  readonly #startedAt = performance.now();
  #isPlainName: boolean;
  #hasChosenSpan: boolean;
  #span: CallSpan | undefined;
  #described: CallDescription | undefined;
  #records: Round["attributes"] = {};
  #ended: Ended | undefined;

  constructor(settings: CallSettings, facts: CallFacts) {
    this.#settings = settings;
    this.#facts = facts;
    this.#isPlainName = isPlainName(facts.tool);
    this.#hasChosenSpan = facts.outer?.context !== undefined;
  }

  /** Where the call is to run. */
  get context(): Context | undefined {
    return this.#span?.context ?? this.#facts.outer?.context;
  }

  /** Starts a span, unless the call has one. */
  startSpan(): void {
    const { tool, span } = this.#facts;
    this.#chooseSpan(() => {
      const tracer = (this.#settings.tracer as Tracer | undefined) ?? globalTracer();
      return tracer && startSpan(tracer, this.#isPlainName ? tool : OTHER, span);
    });
  }

  /** Uses the active span, which another library has made for this call. */
  adoptSpan(): void {
    this.#chooseSpan(adoptActiveSpan);
    if (!this.#span && !this.#facts.outer?.context) {
      this.#settings.warnOnce("the SDK's spans get no records until an OpenTelemetry context manager is set");
    }
  }

  /** The call has turned out to be of another tool, which some list has. It must not be described yet. */
  redirect(server: string, tool: string): void {
    this.#facts = { ...this.#facts, server, tool };
    // This makes `#write` rename the span.
    this.#isPlainName = false;
  }

  describe(description: CallDescription): void {
    const { tool, caller } = this.#facts;
    const record = () => description.view?.record(tool, description.args, caller);
    this.#records = this.#settings.attempt("the fingerprinter", record) ?? {};
    this.#described = description;
    if (this.#ended) this.#write(description, this.#ended, this.#ended.endedAt);
  }

  /** Takes the records that an inner call made, in place of its own. */
  borrowRecords({ attributes }: Round): void {
    this.#records = { ...attributes };
  }

  end(ending: Ending, { loop, histogram, search }: CallSummary): void {
    this.startSpan();
    const { outer } = this.#facts;
    // The next round is the same call.
    if (outer && ending.outcome === "input_required") outer.joinedBy = undefined;
    // The members are listed, because a spread with more members after it takes the engine's slow path.
    const ended = { loop, histogram, search, ending, endTime: Date.now(), endedAt: performance.now() };
    if (this.#described) this.#write(this.#described, ended, undefined);
    else this.#ended = { ...ended, ending: { ...ending, answer: snapshot(ending.answer) } };
  }

  #chooseSpan(choose: () => CallSpan | undefined): void {
    if (this.#hasChosenSpan) return;
    this.#hasChosenSpan = true;
    this.#span = this.#settings.attempt("the tracer", choose);
  }

  #write(described: CallDescription, ended: Ended, spanEnd: number | undefined): void {
    const { onCall, attempt, prefix } = this.#settings;
    const { span: plan, outer } = this.#facts;
    const round = this.#roundOf(described, ended);
    const span = this.#span;
    if (span) {
      const rename = this.#isPlainName ? undefined : plan.operation;
      attempt("the tracer", () => fillSpan(span, prefix, round, ended.ending, rename));
      attempt("the tracer", () => span.end(spanEnd));
    }
    if (outer) outer.inner = round;
    const measure = () => metricsOf(this.#settings)?.measureCall(prefix, this.#measured(round, described, ended));
    if (!outer?.has.meter) attempt("the meter", measure);
    const { outcome } = round;
    if (!onCall || outer?.has.onCall || outcome === "input_required") return;
    const ids = span && attempt("the tracer", () => idsOf(span));
    attempt("onCall", () => onCall({ ...round, outcome, ...ids }));
  }

  #roundOf(described: CallDescription, { ending, loop, search, endTime }: Ended): Round {
    const { server, tool, caller, turn } = this.#facts;
    const { definition, isReal, intent } = described;
    const round: Round = {
      tool: definition || isReal || this.#isPlainName ? tool : OTHER,
      attributes: Object.assign(this.#records, this.#answerRecord(described, ending)),
      failed: hasFailed(ending),
      outcome: ending.outcome,
      time: caller.now,
      endTime,
    };
    if (loop) Object.assign(round, loop);
    const errorType = errorTypeOf(ending);
    if (errorType !== undefined) round.errorType = errorType;
    if (search) round.attributes[`${this.#settings.prefix}.search`] = search;
    const unanswered = unansweredOf(ending);
    if (unanswered) round.unanswered = unanswered;
    if (server !== undefined) round.server = server;
    if (turn !== undefined) round.turn = turn;
    if (intent !== undefined) round.intent = intent;
    const hash = definition && this.#settings.attempt("hashing a definition", () => hashOf(definition, this.#settings));
    if (hash) round.definition = hash;
    return round;
  }

  #answerRecord({ view, args }: CallDescription, ending: Ending): Round["attributes"] | undefined {
    const { outcome, answer } = ending;
    const { recordResults = true, attempt } = this.#settings;
    const { tool, caller } = this.#facts;
    if (!view || answer === undefined || outcome === "task") return undefined;
    const isWanted =
      typeof recordResults === "function" ? attempt("recordResults", () => recordResults(tool)) : recordResults;
    return isWanted === true
      ? attempt("the fingerprinter", () => view.recordResult(tool, answer, caller, args, hasFailed(ending)))
      : undefined;
  }

  #measured({ server, tool, failed, errorType, loop }: Round, described: CallDescription, ended: Ended): Measured {
    const { histogram, endedAt } = ended;
    const isReal = described.isReal || described.definition !== undefined || !failed;
    return {
      server,
      tool,
      isReal,
      loop,
      histogram,
      errorType,
      seconds: (endedAt - this.#startedAt) / 1000,
    };
  }
}

/** A short hash of what a model reads of a tool, in any provider's shape. */
function hashOf(definition: object, { core }: CallSettings): string {
  const known = definitionHashes.get(definition);
  if (known) return known;
  const { title, description, inputSchema } = readTool(definition);
  const hash = core().definitionHash(JSON.stringify([title, description, inputSchema]));
  definitionHashes.set(definition, hash);
  return hash;
}
