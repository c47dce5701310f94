import { joinEnclosing } from "../../calls/enclosing.js";
import type { CallSettings } from "../../calls/settings.js";
import type { SpanPlan } from "../../calls/span.js";
import { CallTrace } from "../../calls/trace.js";
import { type FingerprinterView, viewOf } from "../../host/view.js";
import { globalMeterProvider, hasProvider, inject, within } from "../../otel/api.js";
import type { Call, Hooks, ServerTools, Step } from "../relay/types.js";
import { META, withMeta } from "../wire/messages.js";

/** A request's id is the caller's own text, of any length. This leaves room for a UUID with a prefix. */
const MAX_ID_CHARACTERS = 64;
const REVISION = /^\d{4}-\d\d-\d\d$/;

const NO_PRINCIPAL =
  "calls have no principal, so their arguments get no hashes. " +
  "Put the user in the verified token's authInfo.extra.sub, or give instrument a `principal`";

const MEASURED = { "mcp.method.name": "tools/call", "gen_ai.operation.name": "execute_tool" };
const HISTOGRAMS = {
  client: { name: "mcp.client.operation.duration", attributes: MEASURED },
  server: { name: "mcp.server.operation.duration", attributes: MEASURED },
};

/** A list is cached with one fingerprinter, so it has one view. */
const views = new WeakMap<ServerTools, FingerprinterView>();

/** Gives each call a span, records, metrics and an `onCall`. */
export function traceStep(settings: CallSettings): Step {
  const { fingerprinter, attempt } = settings;

  function listed(list: ServerTools): void {
    if (fingerprinter) attempt("reading the tools' schemas", () => views.set(list, viewOf(fingerprinter, list.tools)));
  }

  function open(call: Call): Hooks {
    const { server, tool, caller } = call;
    const { side, makesSpans, watchSpan } = call.connection.endpoint;
    if (fingerprinter && caller.principal === undefined) settings.warnOnce(NO_PRINCIPAL);
    const outer = side === "client" ? joinEnclosing(call, tool, call.args) : undefined;
    const trace = new CallTrace(settings, { server, tool, caller, span: spanPlanOf(call), outer });
    const isSdkTraced = !call.reply && makesSpans() && hasProvider();
    if (!isSdkTraced) trace.startSpan();
    else if (side === "client") trace.adoptSpan();

    return {
      needsSchema: fingerprinter ? "meanwhile" : undefined,
      described() {
        const { list, args = {}, intent } = call;
        if (call.tool !== tool) trace.redirect(call.server, call.tool);
        if (list && !views.has(list)) listed(list);
        trace.describe({ view: list && views.get(list), args, definition: list?.find(call.tool), intent });
      },
      before() {
        const { context } = trace;
        const meta = side === "client" && context && attempt("the propagator", () => inject(context));
        if (meta) call.request = withMeta(call.request, meta);
      },
      around: (send) =>
        isSdkTraced && side === "server" ? watchSpan(() => trace.adoptSpan(), send) : within(trace.context, send),
      after(ending) {
        // Avoid measuring a call twice. A client's SDK measures every call, and a server's only those that reach the
        // tool.
        const isSdkMeasured = makesSpans() && (side === "client" || !(call.reply ?? call.block));
        const provider = settings.meterProvider ?? globalMeterProvider();
        const histogram = isSdkMeasured && provider === globalMeterProvider() ? undefined : HISTOGRAMS[side];
        trace.end(ending, { loop: call.loop, search: call.search, histogram });
      },
    };
  }

  return { listed, open };
}

/** By the OpenTelemetry conventions for MCP. */
function spanPlanOf({ request, origin, connection: { endpoint } }: Call): SpanPlan {
  const meta = request.params?._meta;
  const version = meta?.[META.protocolVersion] ?? endpoint.protocolVersion() ?? origin.header("mcp-protocol-version");
  const attributes: SpanPlan["attributes"] = {
    "mcp.method.name": "tools/call",
    "jsonrpc.request.id": String(request.id).slice(0, MAX_ID_CHARACTERS),
  };
  if (typeof version === "string" && REVISION.test(version)) attributes["mcp.protocol.version"] = version;
  return { operation: "tools/call", kind: endpoint.side, attributes, carrier: meta };
}
