import assert from "node:assert/strict";
import { test } from "node:test";
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-node";
import { createFingerprinter } from "toolsift";
import { validatingExporter } from "toolsift/otel";
import { KEY } from "./support/observe.js";
import { tool } from "./support/servers.js";

const fingerprinter = createFingerprinter({ key: KEY, tools: [tool("find", ["query", "input", "session_id"])] });
const RECORDS = fingerprinter.record("find", { query: "a", input: "b", session_id: "c" }, { principal: "p" });
const CALL = { "mcp.method.name": "tools/call", "gen_ai.tool.name": "find" };

/** A span that has failed, as the wrapped exporter gets it and as another processor does. */
function exported(attributes, options, name = "work") {
  const [inner, other] = [new InMemorySpanExporter(), new InMemorySpanExporter()];
  const exporters = [validatingExporter(inner, fingerprinter, options), other];
  const provider = new NodeTracerProvider({
    spanProcessors: exporters.map((exporter) => new SimpleSpanProcessor(exporter)),
  });
  const context = { traceId: "1".repeat(32), spanId: "1".repeat(16), traceFlags: 1 };
  const links = [{ context, attributes: { reason: "retry", "mcp.session.id": "CANARY", "input.value": "raw" } }];
  const span = provider.getTracer("other").startSpan(name, { attributes, links });
  span.recordException(new Error("CANARY"));
  span.addEvent("retrying", { attempt: 2, message: "CANARY", "gen_ai.tool.call.arguments": "CANARY" });
  span.setStatus({ code: 2, message: "CANARY" }).end();
  return { span: inner.getFinishedSpans()[0], original: other.getFinishedSpans()[0] };
}

const RAW = Object.fromEntries(
  [
    "gen_ai.tool.call.arguments",
    "gen_ai.tool.call.result",
    "gen_ai.conversation.id",
    "mcp.request.argument.query",
    "mcp.tool.result.content",
    "mcp.session.id",
    "session_id",
    "input.value",
    "output.value",
    "tool.parameters",
    "tool_arguments",
    "ai.toolCall.args",
    "traceloop.entity.input",
    "tool.response",
    "mcp.response.value",
    "error.message",
    "exception.stacktrace",
    "gcp.vertex.agent.tool_call_args",
    "gcp.vertex.agent.tool_response",
    "gcp.vertex.agent.llm_request",
    "mlflow.spanInputs",
    "gen_ai.prompt",
    "gen_ai.prompt.0.content",
    "gen_ai.completion",
    "errorMessage",
    "error",
    "logfire.msg",
    "url.full",
    "url.path",
    "http.url",
    "http.target",
    "tool.return_value",
    "crewai.tool.observation",
    "process.command_line",
    "mcp.request.argument.id",
    "http.request.header.authorization",
  ].map((name) => [name, "CANARY"]),
);

test("true records and harmless attributes pass, and the span is otherwise the same", () => {
  const attributes = {
    ...CALL,
    ...RECORDS,
    "toolsift.intent": "why",
    "error.type": "x",
    "gen_ai.usage.input_tokens": 3,
    "http.request.body.size": 9,
    "rpc.response.status_code": "-32602",
    "gen_ai.response.model": "small",
    "gen_ai.usage.prompt_tokens": 3,
    "http.request.method": "POST",
    "url.scheme": "https",
    "url.template": "/users/{id}",
    "messaging.message.id": "7",
    ...fingerprinter.recordResult("find", "nothing", { principal: "p" }),
  };
  const { span, original } = exported(attributes);
  assert.deepEqual(span.attributes, attributes);
  assert.deepEqual(span.spanContext(), original.spanContext());
  for (const field of [
    "name",
    "kind",
    "startTime",
    "duration",
    "resource",
    "instrumentationScope",
    "droppedEventsCount",
  ]) {
    assert.deepEqual(span[field], original[field]);
  }
});

test("records that the fingerprinter could not have written are dropped and counted", () => {
  const forged = { "toolsift.arg.query": '{"value":"CANARY"}', "toolsift.arg.other": '{"present":true}' };
  for (const options of [{}, { scrub: false }, { keep: Object.keys(forged) }]) {
    const { attributes } = exported({ ...CALL, ...RECORDS, ...forged }, options).span;
    assert.deepEqual(
      Object.keys(forged).filter((name) => name in attributes),
      [],
    );
    assert.equal(attributes["toolsift.arg_trace_dropped"], 2);
  }
});

test("records are checked on a span that names no tool, too", () => {
  assert.deepEqual(exported({ "toolsift.arg.query": "CANARY" }).span.attributes, { "toolsift.arg_trace_dropped": 1 });
});

test("raw text, session ids, the status message and exceptions go, from a copy", () => {
  const { span, original } = exported({ ...CALL, ...RAW });
  assert.deepEqual([span.attributes, span.status], [CALL, { code: 2 }]);
  assert.deepEqual(
    span.events.map(({ name, attributes }) => [name, attributes]),
    [["retrying", { attempt: 2 }]],
  );
  assert.deepEqual(
    [original.attributes, original.status.message, original.events.length],
    [{ ...CALL, ...RAW }, "CANARY", 2],
  );
});

test("links are scrubbed like the span that has them", () => {
  const { span, original } = exported(CALL);
  assert.deepEqual(span.links, [{ ...original.links[0], attributes: { reason: "retry" } }]);
  assert.equal(original.links[0].attributes["mcp.session.id"], "CANARY");
  const [ofList] = exported({ "mcp.method.name": "tools/list" }).span.links;
  assert.deepEqual(ofList.attributes, { reason: "retry", "input.value": "raw" });
  assert.deepEqual(exported(CALL, { scrub: false }).span.links, original.links);
});

test("scrub: false and keep leave them", () => {
  const { span } = exported({ ...CALL, ...RAW }, { scrub: false });
  assert.deepEqual([span.attributes, span.status.message, span.events.length], [{ ...CALL, ...RAW }, "CANARY", 2]);
  assert.deepEqual(exported({ ...CALL, ...RAW }, { keep: ["input.value"] }).span.attributes, {
    ...CALL,
    "input.value": "CANARY",
  });
});

test("other MCP spans lose their session id, and the rest are untouched", () => {
  const list = { "mcp.method.name": "tools/list" };
  assert.deepEqual(exported({ ...list, "mcp.session.id": "CANARY" }).span.attributes, list);
  const { span, original } = exported(RAW);
  assert.equal(span, original);
});

test("an event that is named by a message goes", () => {
  const inner = new InMemorySpanExporter();
  const spanProcessors = [new SimpleSpanProcessor(validatingExporter(inner, fingerprinter))];
  const span = new NodeTracerProvider({ spanProcessors }).getTracer("other").startSpan("execute_tool find");
  for (const name of ["Searching for CANARY", "q=CANARY", "a@CANARY.example", "搜索", "cache.miss"])
    span.addEvent(name);
  span.end();
  assert.deepEqual(
    inner.getFinishedSpans()[0].events.map(({ name }) => name),
    ["cache.miss"],
  );
});

test("a tool's span is known by its name alone, or by its kind", () => {
  const raw = { "gen_ai.tool.call.arguments": "CANARY" };
  for (const name of ["execute_tool search", "execute_tool", "tools/call search", "tools/call:search"]) {
    assert.deepEqual(exported(raw, {}, name).span.attributes, {});
  }
  for (const kind of [{ "openinference.span.kind": "TOOL" }, { "mlflow.spanType": '"TOOL"' }]) {
    assert.deepEqual(exported({ ...kind, ...raw }).span.attributes, kind);
  }
  assert.deepEqual(exported(RECORDS, {}, "execute_tool find").span.attributes, RECORDS);
});

test("a name in keep that is near a scrubbed one is reported", () => {
  const heard = [];
  const options = { keep: ["input.vaule", "tool.response", "tenant"], onError: ({ message }) => heard.push(message) };
  const { span } = exported({ ...CALL, ...RAW, "tool.responses": "CANARY" }, options);
  assert.deepEqual(Object.keys(span.attributes), [...Object.keys(CALL), "tool.response"]);
  assert.deepEqual(heard, [
    "toolsift: the keep option lists input.vaule, but no span has had that attribute; did you mean input.value?",
  ]);
});

test("strict scrubbing keeps only what is known to be safe, and what it is told to", () => {
  const own = { "toolsift.server": "docs", "toolsift.outcome": "tool_error", "toolsift.loop": "retry_loop" };
  const safe = { ...CALL, ...RECORDS, ...own, "error.type": "tool_error", tenant: "kept" };
  const unknown = { note: "CANARY", "toolsift.intent": "CANARY", "toolsift.other": "CANARY" };
  const options = { scrub: "strict", keep: ["tenant"] };
  const { span } = exported({ ...safe, ...RAW, ...unknown }, options);
  assert.deepEqual([span.attributes, span.events, span.links[0].attributes, span.status], [safe, [], {}, { code: 2 }]);
  const list = { "mcp.method.name": "tools/list" };
  assert.deepEqual(exported({ ...list, ...unknown }, options).span.attributes, list);
  assert.deepEqual(exported(unknown, options).span.attributes, unknown);
});

test("a result's digest is checked like a record", () => {
  const { attributes } = exported({ ...CALL, ...RECORDS, "toolsift.result_eq": "CANARY" }, { scrub: false }).span;
  assert.deepEqual(attributes, { ...CALL, ...RECORDS, "toolsift.arg_trace_dropped": 1 });
});

test("the result, flushing and shutdown are the wrapped exporter's", async (t) => {
  const inner = { export: (_spans, done) => done({ code: 1 }), shutdown: t.mock.fn(), forceFlush: t.mock.fn() };
  const exporter = validatingExporter(inner, fingerprinter);
  assert.deepEqual(await new Promise((resolve) => exporter.export([], resolve)), { code: 1 });
  await Promise.all([exporter.forceFlush(), exporter.shutdown()]);
  assert.deepEqual([inner.forceFlush.mock.callCount(), inner.shutdown.mock.callCount()], [1, 1]);
});

test("mistakes throw at set-up", () => {
  const inner = new InMemorySpanExporter();
  assert.throws(() => validatingExporter(fingerprinter, inner), /exporter must be an OpenTelemetry span exporter/);
  assert.throws(() => validatingExporter(inner), /fingerprinter must be/);
  assert.throws(() => validatingExporter(inner, fingerprinter, { scrubb: true }), /scrubb is not a known option/);
  assert.throws(
    () => validatingExporter(inner, fingerprinter, { scrub: "all" }),
    /scrub must be a boolean or "strict"/,
  );
  assert.throws(() => validatingExporter(inner, fingerprinter, { keep: "a" }), /keep must be an array/);
});
