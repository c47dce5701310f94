import type { FingerprinterView } from "../host/view.js";
import { type Attributes, type Context, globalTracer, type Tracer } from "../otel/api.js";
import type { CallSettings } from "./settings.js";
import { adoptActiveSpan, type CallSpan, idsOf, markFailed, type SpanPlan, startSpan } from "./span.js";
import { type CallEnding, hasFailed, type TimedCaller, type TracedCall } from "./types.js";

const OTHER_TOOL = "_OTHER";

/** A name that no list confirms is the model's text. One word may be traced; a URL, a path or an address may not. */
export function isPlainName(tool: string): boolean {
  return /^[A-Za-z_][\w-]{0,63}$/.test(tool);
}

export interface CallFacts {
  server: string | undefined;
  tool: string;
  caller: TimedCaller;
  span: SpanPlan;
}

/** What there is to say of a call once its tool's schema is known, or known to be missing. */
export interface CallDescription {
  view: FingerprinterView | undefined;
  args: unknown;
  isListed: boolean;
  intent?: string | undefined;
}

type Records = Pick<TracedCall, "tool" | "attributes" | "intent">;

/** The span and the `onCall` of one call. They are written when both `describe` and `end` have come, in either order. */
export class CallTrace {
  readonly #settings: CallSettings;
  readonly #facts: CallFacts;
  #hasChosenSpan = false;
  #span: CallSpan | undefined;
  #records: Records | undefined;
  #ended: { ending: CallEnding; endTime: number; spanEnd: number | undefined } | undefined;

  constructor(settings: CallSettings, facts: CallFacts) {
    this.#settings = settings;
    this.#facts = facts;
  }

  /** Where the call is to run. */
  get context(): Context | undefined {
    return this.#span?.context;
  }

  /** Starts a span, unless the call has one. */
  startSpan(): void {
    const { tool, span } = this.#facts;
    this.#chooseSpan(() => {
      const tracer = (this.#settings.tracer as Tracer | undefined) ?? globalTracer();
      return tracer && startSpan(tracer, isPlainName(tool) ? tool : OTHER_TOOL, span);
    });
  }

  /** Uses the active span, which another library has made for this call. */
  adoptSpan(): void {
    this.#chooseSpan(adoptActiveSpan);
    if (!this.#span) {
      this.#settings.warnOnce("the SDK's spans get no records until an OpenTelemetry context manager is set");
    }
  }

  describe({ view, args, isListed, intent }: CallDescription): void {
    const { tool, caller } = this.#facts;
    const attributes = this.#settings.attempt("the fingerprinter", () => view?.record(tool, args, caller));
    this.#records = { tool: isListed || isPlainName(tool) ? tool : OTHER_TOOL, attributes: attributes ?? {} };
    if (intent !== undefined) this.#records.intent = intent;
    this.#write();
  }

  end(ending: CallEnding): void {
    this.startSpan();
    this.#ended = { ending, endTime: Date.now(), spanEnd: this.#records ? undefined : performance.now() };
    this.#write();
  }

  #chooseSpan(choose: () => CallSpan | undefined): void {
    if (this.#hasChosenSpan) return;
    this.#hasChosenSpan = true;
    this.#span = this.#settings.attempt("the tracer", choose);
  }

  #write(): void {
    if (!this.#records || !this.#ended) return;
    const { onCall, attempt } = this.#settings;
    const { server, caller } = this.#facts;
    const { ending, endTime, spanEnd } = this.#ended;
    const [span, records] = [this.#span, this.#records];
    if (span) {
      attempt("the tracer", () => this.#fillSpan(span, records, ending));
      attempt("the tracer", () => span.end(spanEnd));
    }
    const { outcome } = ending;
    if (!onCall || outcome === "input_required") return;
    const ids = span && attempt("the tracer", () => idsOf(span));
    const call: TracedCall = { ...records, failed: hasFailed(ending), outcome, time: caller.now, endTime, ...ids };
    if (server !== undefined) call.server = server;
    attempt("onCall", () => onCall(call));
  }

  #fillSpan({ span }: CallSpan, records: Records, ending: CallEnding): void {
    const { prefix } = this.#settings;
    const { server, tool, span: plan } = this.#facts;
    const { outcome, code } = ending;
    const attributes: Attributes = { [`${prefix}.outcome`]: outcome };
    if (server !== undefined) attributes[`${prefix}.server`] = server;
    if (code !== undefined) attributes["rpc.response.status_code"] = String(code);
    if (records.intent !== undefined) attributes[`${prefix}.intent`] = records.intent;
    if (!isPlainName(tool)) {
      attributes["gen_ai.tool.name"] = records.tool;
      span.updateName(`${plan.operation} ${records.tool}`);
    }
    if (hasFailed(ending)) markFailed(span, String(code ?? outcome));
    span.setAttributes(attributes);
    // Last, so that a limit on attributes costs arguments and not the outcome.
    if (outcome !== "input_required") span.setAttributes(records.attributes);
  }
}
