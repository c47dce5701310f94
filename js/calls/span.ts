import type { Ending, TracedCall } from "../host/ending.js";
import { memoize } from "../host/memoize.js";
import {
  type Attributes,
  activeContext,
  type Context,
  extract,
  type Span,
  spanIn,
  type Tracer,
  withSpan,
} from "../otel/api.js";
import type { Round } from "./types.js";

const SPAN_KIND = { internal: 0, server: 1, client: 2 };
const STATUS_ERROR = 2;
const MAX_PREFIXES = 16;
const NO_TRACE = "0".repeat(32);

/** What an adapter's conventions say of a call's span. */
export interface SpanPlan {
  /** What the span's name has before the tool's. */
  operation: string;
  kind: keyof typeof SPAN_KIND;
  attributes: Attributes;
  /** Holds the caller's trace context, if that came with the call. */
  carrier?: Record<string, unknown> | undefined;
}

/** A call's span, whoever started it. */
export interface CallSpan {
  span: Span;
  /** The context to run the call in. It is not set for an adopted span, whose own library activates it. */
  context?: Context;
  parentSpanId: string | undefined;
  end(time: number | undefined): void;
}

export function startSpan(tracer: Tracer, tool: string, { operation, kind, attributes, carrier }: SpanPlan): CallSpan {
  const ambient = activeContext();
  const parent = extract(ambient, carrier);
  const ambientSpan = spanIn(ambient);
  const parentSpan = spanIn(parent);
  // The caller's span becomes the parent. The transport's span, such as an HTTP request's, becomes a link.
  const links = ambientSpan && ambientSpan !== parentSpan ? [{ context: ambientSpan.spanContext() }] : [];
  const all = Object.assign({ "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": tool }, attributes);
  const span = tracer.startSpan(`${operation} ${tool}`, { kind: SPAN_KIND[kind], attributes: all, links }, parent);
  const parentSpanId = parentSpan?.spanContext().spanId;
  return { span, context: withSpan(parent, span), parentSpanId, end: (time) => span.end(time) };
}

/** Takes over the active span, which its maker would end before the outcome is known here. */
export function adoptActiveSpan(): CallSpan | undefined {
  const span = spanIn(activeContext());
  if (!span) return undefined;
  const { end } = span;
  span.end = () => {};
  return {
    span,
    parentSpanId: span.parentSpanContext?.spanId ?? span.parentSpanId,
    end(time) {
      span.end = end;
      span.end(time);
    },
  };
}

function attributeNames(prefix: string) {
  return {
    outcome: `${prefix}.outcome`,
    server: `${prefix}.server`,
    definition: `${prefix}.definition`,
    loop: `${prefix}.loop`,
    wouldBlock: `${prefix}.would_block`,
    intent: `${prefix}.intent`,
  };
}

/** Cached, because a newly joined string is slow as a property key: the engine must intern it first. */
const namesOf = memoize(MAX_PREFIXES, attributeNames);

/** With `operation`, the span is also named anew: it began before its tool's name was confirmed. */
export function fillSpan({ span }: CallSpan, prefix: string, round: Round, ending: Ending, operation?: string): void {
  const { tool, outcome, errorType, server, definition, intent, loop, wouldBlock } = round;
  const code = ending.code?.toString();
  const names = namesOf(prefix);
  const attributes: Attributes = {};
  const set = (name: string, value: Attributes[string]): void => {
    if (value !== undefined) attributes[name] = value;
  };
  set(names.outcome, outcome);
  set("error.type", errorType);
  set("rpc.status_code", code);
  set("rpc.response.status_code", code);
  set(names.server, server);
  set(names.definition, definition);
  set(names.loop, loop);
  set(names.wouldBlock, wouldBlock);
  set(names.intent, intent);
  if (operation !== undefined) {
    set("gen_ai.tool.name", tool);
    span.updateName(`${operation} ${tool}`);
  }
  if (errorType !== undefined) span.setStatus({ code: STATUS_ERROR });
  span.setAttributes(attributes);
  // Last, so that a limit on attributes costs arguments and not the outcome.
  if (outcome !== "input_required") span.setAttributes(round.attributes);
}

export function idsOf({ span, parentSpanId }: CallSpan): Partial<TracedCall> {
  const { traceId, spanId } = span.spanContext();
  return traceId === NO_TRACE ? {} : { traceId, spanId, ...(parentSpanId && { parentSpanId }) };
}
