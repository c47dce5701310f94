import { context, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { calls, session } from "../scenario.js";

/** Plays the scenario on any OpenTelemetry tracer. */
export function emitSpans(tracer) {
  const root = tracer.startSpan("agent run", { startTime: new Date(session.time) });
  for (const { tool, attributes, failed, time, endTime } of calls) {
    const options = {
      kind: SpanKind.SERVER,
      startTime: new Date(time),
      attributes: { "mcp.method.name": "tools/call", "gen_ai.tool.name": tool, ...attributes },
    };
    const span = tracer.startSpan(`tools/call ${tool}`, options, trace.setSpan(context.active(), root));
    // No `error.type`: the status alone must be enough.
    if (failed) span.setStatus({ code: SpanStatusCode.ERROR });
    span.end(new Date(endTime));
  }
  root.end(new Date(session.endTime));
}
