import assert from "node:assert/strict";
import { test } from "node:test";
import { readTraces } from "toolsift";
import { python } from "../support/outside.js";
import { datadogAgent, otlp, pythonConsole, zipkin } from "./exporters.js";
import { calls } from "./scenario.js";

const sdk = python("opentelemetry.sdk");
const testAgent = python("ddapm_test_agent");

const whole = (format) => ({ calls, format, spans: calls.length + 1, skipped: { count: 0, places: [] } });

/** Batches that are posted at once may arrive in any order. */
function readInTimeOrder(text) {
  const traces = readTraces(text);
  traces.calls.sort((a, b) => a.time - b.time);
  return traces;
}

for (const [format, exported] of Object.entries({ otlp, zipkin })) {
  test(`the JavaScript SDK's ${format} exporter, in one batch and in several`, async () => {
    assert.deepEqual(readTraces(await exported()), whole(format));
    assert.deepEqual(readInTimeOrder(await exported(2)), whole(format));
  });
}

test("the Python SDK's console exporter", { skip: sdk.skip }, async () => {
  assert.deepEqual(readTraces(await pythonConsole(sdk.program)), whole("python-console"));
});

test("dd-trace and OTLP, as Datadog's test agent gives them back", { skip: testAgent.skip }, async () => {
  const { ddTrace, otlp: relayed } = await datadogAgent(testAgent.program);
  assert.deepEqual(readTraces(relayed), whole("otlp"));

  // dd-trace draws its own ids, and takes a version from the nearest package.json.
  const traces = readInTimeOrder(ddTrace);
  const withoutIds = ({ traceId, spanId, parentSpanId, serviceVersion, ...call }) => call;
  assert.equal(traces.format, "datadog");
  assert.deepEqual(traces.calls.map(withoutIds), calls.map(withoutIds));
  const distinct = (id) => new Set(traces.calls.map((call) => call[id])).size;
  assert.deepEqual(["traceId", "parentSpanId", "spanId"].map(distinct), [1, 1, calls.length]);
  for (const { spanId } of traces.calls) assert.ok(ddTrace.includes(BigInt(`0x${spanId}`).toString()));
});
