// Public samples of each format, which are not ours to ship.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { readTraces } from "toolsift";

const folder = new URL("../../../../shared/trace-formats/", import.meta.url);
const skip = !existsSync(folder) && "the samples are not beside this checkout";
const sample = (name) => readTraces(readFileSync(new URL(name, folder)));

for (const [name, format, spans, calls] of [
  ["otlp.json", "otlp", 1, 0],
  ["otlp-js.json", "otlp", 2, 2],
  ["otlp-file.jsonl", "otlp", 4, 0],
  ["otlp-file-spec.jsonl", "otlp", 8, 0],
  ["jaeger.json", "jaeger", 2, 0],
  ["jaeger-bare-trace.json", "jaeger", 57, 7],
  ["zipkin-v2.json", "zipkin", 28, 0],
  ["datadog-spans-search.json", "datadog", 2, 0],
  ["console-py.txt", "python-console", 2, 2],
]) {
  test(`the sample ${name} is read whole`, { skip }, () => {
    const traces = sample(name);
    assert.deepEqual(
      [traces.format, traces.spans, traces.calls.length, traces.skipped.count],
      [format, spans, calls, 0],
    );
  });
}

test("the JavaScript console exporter's sample is named for what it is", { skip }, () => {
  assert.match(sample("console-js.txt").problem.message, /ConsoleSpanExporter/);
});
