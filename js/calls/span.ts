import type { Side } from "../mcp/sdk/protocol.js";
import type { TracedCall } from "../mcp/types.js";
import type { Fields } from "../mcp/wire/messages.js";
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

const SPAN_KIND = { server: 1, client: 2 };
const STATUS_ERROR = 2;
const NO_TRACE = "0".repeat(32);

/** A call's span, whoever started it. */
export interface CallSpan {
  span: Span;
  /** Where the call is to run. The SDK sees to that for a span of its own. */
  context?: Context;
  parentSpanId: string | undefined;
}

/** Starts a span by the OpenTelemetry conventions for MCP. */
export function startSpan(tracer: Tracer, side: Side, tool: string, attributes: Attributes, meta?: Fields): CallSpan {
  const ambient = activeContext();
  const parent = extract(ambient, meta);
  const ambientSpan = spanIn(ambient);
  const parentSpan = spanIn(parent);
  // The caller's span is the parent, and that of the transport, such as an HTTP request's, a link.
  const links = ambientSpan && ambientSpan !== parentSpan ? [{ context: ambientSpan.spanContext() }] : [];
  const span = tracer.startSpan(`tools/call ${tool}`, { kind: SPAN_KIND[side], attributes, links }, parent);
  return { span, context: withSpan(parent, span), parentSpanId: parentSpan?.spanContext().spanId };
}

/** Takes over the active span, which the SDK would end before the outcome reaches the transport. */
export function adoptActiveSpan(): (CallSpan & { release(): void }) | undefined {
  const span = spanIn(activeContext());
  if (!span) return undefined;
  const { end } = span;
  span.end = () => {};
  return {
    span,
    parentSpanId: span.parentSpanContext?.spanId ?? span.parentSpanId,
    release() {
      span.end = end;
    },
  };
}

export function markFailed(span: Span, errorType: string): void {
  span.setAttributes({ "error.type": errorType });
  span.setStatus({ code: STATUS_ERROR });
}

export function idsOf({ span, parentSpanId }: CallSpan): Partial<TracedCall> {
  const { traceId, spanId } = span.spanContext();
  return traceId === NO_TRACE ? {} : { traceId, spanId, ...(parentSpanId && { parentSpanId }) };
}
