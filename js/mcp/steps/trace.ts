import { adoptActiveSpan, type CallSpan, idsOf, markFailed, startSpan } from "../../calls/span.js";
import { type Attributes, type Context, globalTracer, type Tracer } from "../../otel/api.js";
import type { TimedCaller } from "../caller.js";
import { UNKNOWN_TOOL } from "../relay/schema-store.js";
import type { Side } from "../sdk/protocol.js";
import type { Settings } from "../settings.js";
import type { TracedCall } from "../types.js";
import type { Request } from "../wire/messages.js";
import { type Ending, hasFailed } from "../wire/outcome.js";

/** A name that no list has confirmed is client text, and is written only if it looks like a name. */
const TOOL_NAME = /^[\w./:-]{1,128}$/;
const OTHER_TOOL = "_OTHER";
const MOST_ID_CHARACTERS = 64;

export interface CallFacts {
  side: Side;
  request: Request;
  tool: string;
  caller: TimedCaller;
  protocolVersion: string | undefined;
}

/** What there is to say of a call's arguments, once its tool's schema is known. */
export interface Arguments {
  args: unknown;
  isListed: boolean;
  intent: string | undefined;
}

/** The trace of one `tools/call`. It is written when both `record` and `end` have come, in either order. */
export interface CallTrace {
  /** Starts a span, unless there is one. */
  startSpan(): void;
  /** Uses the active span, which the SDK has made for this call. */
  adoptSpan(): void;
  context(): Context | undefined;
  record(recorded: Arguments): void;
  end(ending: Ending): void;
}

export function traceCall(settings: Settings, { side, request, tool, caller, protocolVersion }: CallFacts): CallTrace {
  const { fingerprinter, onCall, prefix, attempt } = settings;
  const time = caller.now;
  const looksLikeName = TOOL_NAME.test(tool);
  let hasChosenSpan = false;
  let traced: (CallSpan & { release?(): void }) | undefined;
  let records: Pick<TracedCall, "tool" | "attributes" | "intent"> | undefined;
  let ended: { ending: Ending; endTime: number; spanEnd: number | undefined } | undefined;

  function writeSpan(): void {
    if (!traced || !records || !ended) return;
    const { span, release } = traced;
    const { outcome, code } = ended.ending;
    try {
      const attributes: Attributes = { [`${prefix}.outcome`]: outcome };
      if (code !== undefined) attributes["rpc.response.status_code"] = String(code);
      if (records.intent !== undefined) attributes[`${prefix}.intent`] = records.intent;
      if (!looksLikeName) {
        attributes["gen_ai.tool.name"] = records.tool;
        span.updateName(`tools/call ${records.tool}`);
      }
      if (hasFailed(outcome)) markFailed(span, String(code ?? outcome));
      span.setAttributes(attributes);
      // Last, so that a limit on attributes costs arguments and not the outcome.
      if (outcome !== "input_required") span.setAttributes(records.attributes);
    } finally {
      release?.();
      span.end(ended.spanEnd);
    }
  }

  function write(): void {
    if (!records || !ended) return;
    attempt("the tracer", writeSpan);
    const { outcome } = ended.ending;
    if (!onCall || outcome === "input_required") return;
    const ids = attempt("the tracer", () => traced && idsOf(traced));
    const call = { ...records, failed: hasFailed(outcome), outcome, time, endTime: ended.endTime, ...ids };
    attempt("onCall", () => onCall(call));
  }

  function chooseSpan(find: () => typeof traced): void {
    if (hasChosenSpan) return;
    hasChosenSpan = true;
    traced = attempt("the tracer", find);
  }

  function ownSpan(): CallSpan | undefined {
    const tracer = (settings.tracer as Tracer | undefined) ?? globalTracer();
    if (!tracer) return undefined;
    const name = looksLikeName ? tool : OTHER_TOOL;
    const attributes: Attributes = {
      "mcp.method.name": "tools/call",
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": name,
      "jsonrpc.request.id": String(request.id).slice(0, MOST_ID_CHARACTERS),
    };
    if (protocolVersion) attributes["mcp.protocol.version"] = protocolVersion;
    return startSpan(tracer, side, name, attributes, request.params?._meta);
  }

  function sdkSpan(): typeof traced {
    const adopted = adoptActiveSpan();
    if (!adopted) settings.warnOnce("the SDK's spans get no records until an OpenTelemetry context manager is set");
    return adopted;
  }

  return {
    startSpan: () => chooseSpan(ownSpan),
    adoptSpan: () => chooseSpan(sdkSpan),
    context: () => traced?.context,
    record({ args, isListed, intent }) {
      // Under this name the fingerprinter may hold a schema that has expired, or is another server's.
      const name = isListed ? tool : UNKNOWN_TOOL;
      const attributes = attempt("the fingerprinter", () => fingerprinter?.record(name, args, caller));
      records = { tool: isListed || looksLikeName ? tool : OTHER_TOOL, attributes: attributes ?? {} };
      if (intent !== undefined) records.intent = intent;
      write();
    },
    end(ending) {
      chooseSpan(ownSpan);
      ended = { ending, endTime: Date.now(), spanEnd: records ? undefined : performance.now() };
      write();
    },
  };
}
