// The spans that both sides read: the scripted cases, argument names of every style, and seeded random runs.

import fc from "fast-check";
import { honestWork, stuck } from "../node/analysis/answers.js";
import { fail, MINUTE, ok, recorded, START } from "../node/analysis/calls.js";
import { cases } from "../node/analysis/cases.js";

/** Some spans lie on each side of this range. */
export const [SINCE, UNTIL] = [START, START + 180 * MINUTE];

const NAMES =
  `id userId userID userIDs user_ids commit-sha ARN roleARNs valid uuid4 issue_number number numbers sku SKU page
  Page per_page pages offset cursor cursors endCursor cursor_name pageToken next_page_token nexttoken mynexttoken
  token_page myAPIId ID2 ids_count a.b élan_id arg_scope_id`.split(/\s+/);
const rules = { a: Object.fromEntries(NAMES.map((name) => [name, "fingerprint"])) };
const schema = { type: "object", properties: Object.fromEntries(NAMES.map((name) => [name, { type: "string" }])) };
const namedRuns = NAMES.map((name) => ({
  steps: [fail("a", { [name]: "order-1001" }), ok("a", { [name]: "order-1002" })],
  options: { rules, tools: [{ name: "a", inputSchema: schema }] },
}));

const answeredRuns = [...honestWork, ...stuck]
  .filter(({ steps }) => !steps.some((step) => step.approximate || step.unanswered))
  .map(({ steps, tools }) => ({ steps, options: { answers: true, tools } }));

const LONG = "find every unpaid invoice that is older than ninety days";
const edit = fc.oneof(
  { weight: 5, arbitrary: fc.constant({}) },
  {
    weight: 3,
    arbitrary: fc.record({
      query: fc.constantFrom("invoce 2024", "invoice 2024", "Invoice 2024", "invoice", "vpn", LONG, `${LONG}?`),
    }),
  },
  fc.record({ path: fc.constantFrom(null, "index.html", "/srv/www/public/docs/v2/en/index.html") }),
  fc.record({ id: fc.constantFrom(null, "1", "2"), timeout: fc.constantFrom(null, 10, 20) }, { requiredKeys: [] }),
  fc.record({ sort: fc.constantFrom(null, "asc", "desc", "ascending"), force: fc.constantFrom(null, true) }),
  fc.record(
    { tags: fc.subarray(["red", "green", "blue"]), payload: fc.record({ seats: fc.nat(1), row: fc.nat(1) }) },
    { requiredKeys: [] },
  ),
  fc.record({ password: fc.constantFrom(null, null, "hunter2"), undeclared: fc.constantFrom(null, null, 1) }),
);
const move = fc.record({
  tool: fc.constantFrom("search", "search", "search", "get", "think"),
  edit,
  failed: fc.constantFrom(true, true, false),
  result: fc.constantFrom("one", "one", "one", "one", "two", "three", undefined),
  server: fc.constantFrom(undefined, undefined, undefined, undefined, "docs"),
  isCancelled: fc.nat(20).map((number) => number === 7),
  pause: fc.constantFrom(5, 99, 100, 1000, 1000, 1000, 1600, 1000, 10 * MINUTE + 100, 11 * MINUTE),
  duration: fc.constantFrom(0, 100, 101),
  copy: fc.constantFrom(undefined, undefined, undefined, "export", "server", "bare client"),
});
/** One call keeps failing while new work succeeds, which chance alone seldom gives. */
const stubbornRound = fc.tuple(move, move, fc.nat()).map(([retry, work, number]) => [
  { ...retry, tool: "search", edit: {}, failed: true, server: undefined, pause: 400 },
  { ...work, tool: "think", edit: { id: `${number}` }, failed: false, pause: 400 },
]);
const stubbornMoves = fc.array(stubbornRound, { minLength: 2, maxLength: 6 }).map((rounds) => rounds.flat());
const anyMoves = fc.array(move, { minLength: 4, maxLength: 30, size: "max" });
const randomRun = fc.record({
  moves: fc.oneof({ weight: 3, arbitrary: anyMoves }, stubbornMoves),
  options: fc.record({ answers: fc.boolean(), wide: fc.boolean(), prefix: fc.constantFrom("toolsift", "airbyte.mcp") }),
  dialect: fc.boolean(),
});
const randomRuns = fc.sample(randomRun, { seed: 5, numRuns: 400 }).map(({ moves, ...run }) => {
  const latest = {};
  let time = START - 2000;
  const steps = moves.map(({ tool, edit, pause, duration, ...more }) => {
    latest[tool] = { ...latest[tool], ...edit };
    time += pause;
    return { tool, args: latest[tool], time, endTime: time + duration, ...more };
  });
  return { ...run, steps };
});

/** The other spelling of records, as `fastmcp-extensions` writes them. */
function respelt(attributes) {
  const text = JSON.stringify(attributes)
    .replaceAll('\\"eq\\"', '\\"digest\\"')
    .replaceAll('\\"fp\\"', '\\"similarity\\"');
  return JSON.parse(text.replace("arg_tracing", "arg_hash_status"));
}

let spanCount = 0;
const nextSpanId = () => (++spanCount).toString(16).padStart(16, "0");

function spansOf({ steps, options, dialect }, run) {
  const calls = (side) =>
    recorded(
      steps.map((step) => ({ ...step, caller: `${side} ${run} ${step.caller}` })),
      options,
    );
  const onServer = calls(run % 2 ? "server" : "client");
  return calls("client").flatMap(({ copy, ...call }, position) => {
    const attributes = dialect ? respelt(call.attributes) : call.attributes;
    const span = {
      endTime: call.time,
      ...call,
      attributes,
      dialect,
      traceId: `${run + 1}`.padStart(32, "0"),
      spanId: nextSpanId(),
    };
    if (copy === "export") return [span, span];
    if (copy === "server")
      return [
        { ...span, attributes: onServer[position].attributes, spanId: nextSpanId(), parentSpanId: span.spanId },
        span,
      ];
    if (copy !== "bare client") return [span];
    const client = { ...span, attributes: {}, spanId: nextSpanId() };
    return [client, { ...span, parentSpanId: client.spanId }];
  });
}

export const spans = [...cases, ...answeredRuns, ...namedRuns, ...randomRuns].flatMap(spansOf);

/** One dialect names the tool and marks a failure in attributes; the other in the span's name and status. */
function spanAttributes({ server, tool, attributes, failed, isCancelled, dialect }) {
  const prefix = Object.keys(attributes)
    .find((name) => name.endsWith(".arg_key_scope"))
    ?.replace("arg_key_scope", "");
  return {
    ...attributes,
    ...(prefix && server && { [`${prefix}server`]: server }),
    ...(prefix && isCancelled && { [`${prefix}outcome`]: "cancelled" }),
    ...(dialect && { "gen_ai.tool.name": tool, ...(failed && { "error.type": "tool_error" }) }),
  };
}

/** A span as the ClickHouse exporter inserts it. Only its JSON schema keeps the types of attributes. */
export function asRow(span, schema) {
  const asText = Object.entries(spanAttributes(span)).map(([key, value]) => [key, `${value}`]);
  return {
    Timestamp: new Date(span.time).toISOString().replace("T", " ").replace("Z", ""),
    TraceId: span.traceId,
    SpanId: span.spanId,
    ParentSpanId: span.parentSpanId ?? "",
    SpanName: span.dialect ? "call" : `tools/call ${span.tool}`,
    SpanAttributes: schema === "JSON" ? spanAttributes(span) : Object.fromEntries(asText),
    Duration: (span.endTime - span.time) * 1e6,
    StatusCode: span.failed && !span.dialect ? "Error" : "Unset",
  };
}

/** Spans as the OTLP exporter sends them. */
export function asOtlp(some) {
  const anyValue = (value) => (typeof value === "number" ? { intValue: value } : { stringValue: value });
  const exported = some.map((span) => ({
    traceId: span.traceId,
    spanId: span.spanId,
    parentSpanId: span.parentSpanId,
    name: asRow(span).SpanName,
    startTimeUnixNano: `${span.time}000000`,
    endTimeUnixNano: `${span.endTime}000000`,
    attributes: Object.entries(spanAttributes(span)).map(([key, value]) => ({ key, value: anyValue(value) })),
    status: { code: asRow(span).StatusCode === "Error" ? 2 : 0 },
  }));
  return JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans: exported }] }] });
}
