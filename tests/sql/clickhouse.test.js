// The queries in sql/, on real ClickHouse, against `analyze` on the same spans.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { before, describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { analyze, readTraces } from "toolsift";
import { python } from "../support/outside.js";
import { asOtlp, asRow, SINCE, spans, UNTIL } from "./spans.js";

const { program, skip } = python("chdb");
const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");

const OPTIONS = { retryFailures: 2, failureWindowMs: 1500, similarity: 0.6, containment: 0.9 };
const CONSTANTS = { retry_failures: 2, failure_window_ms: 1500, least_similarity: 0.6, least_containment: 0.9 };
const tuned = (sql) => sql.replace(/^ +[\d.]+ AS (\w+),$/gm, (_, name) => `${CONSTANTS[name]} AS ${name},`);

const TABLES = {
  Map: read("fixtures/otel_traces.sql"),
  JSON: read("fixtures/otel_traces.sql").replaceAll("Map(LowCardinality(String), String)", "JSON"),
};

function runQueries(schema) {
  const queries = [read("../../sql/retry_loops.sql"), read("../../sql/corrections.sql")];
  const setup = [
    TABLES[schema],
    `INSERT INTO otel_traces FORMAT JSONEachRow ${spans.map((span) => JSON.stringify(asRow(span, schema))).join("\n")}`,
    read("../../sql/calls.sql"),
  ];
  const timestamp = (time) => new Date(time).toISOString().replace("T", " ").replace("Z", "");
  const parameters = { since: timestamp(SINCE), until: timestamp(UNTIL) };
  const output = execFileSync(program, [fileURLToPath(new URL("run_statements.py", import.meta.url))], {
    input: JSON.stringify({ setup, queries: [...queries, ...queries.map(tuned)], parameters }),
    env: { ...process.env, TZ: "UTC" },
    maxBuffer: 1 << 28,
  });
  const [loops, corrections, tunedLoops, tunedCorrections] = JSON.parse(output);
  return { usual: { loops, corrections }, tuned: { loops: tunedLoops, corrections: tunedCorrections } };
}

const sorted = (rows) => rows.map((row) => row.join(" ")).sort();

for (const schema of Object.keys(TABLES))
  describe(`on the ${schema} schema, ClickHouse agrees with analyze`, { skip }, () => agreement(schema));

function agreement(schema) {
  const { calls } = readTraces(asOtlp(spans.filter(({ time }) => time >= SINCE && time < UNTIL)));
  const spanId = (index) => calls[index].spanId;
  const worked = (call) => !call.failed && !call.unanswered;
  let rows;
  before(() => {
    rows = runQueries(schema);
  });

  for (const [name, options] of Object.entries({ usual: {}, tuned: OPTIONS })) {
    test(`on retry loops, with the ${name} thresholds`, () => {
      const parts = analyze(calls, options).findings.flatMap((it) =>
        (it.parts ?? [it]).map((part) => ({ ...it, ...part })),
      );
      const loops = parts.filter(({ kind }) => kind === "retry_loop");
      for (const severity of ["warning", "critical"]) {
        assert.ok(loops.filter((loop) => loop.severity === severity).length > 20, `the spans hold ${severity} loops`);
      }
      assert.deepEqual(
        sorted(
          rows[name].loops.map((row) => [row.scope_id, row.server, row.tool, row.severity, row.failures, row.span_ids]),
        ),
        sorted(
          loops.map((it) => [
            it.scopeId,
            calls[it.calls[0]].server,
            it.tool,
            it.severity,
            it.calls.length,
            it.calls.map(spanId),
          ]),
        ),
      );
    });

    test(`on corrections, with the ${name} thresholds`, () => {
      const steps = analyze(calls, options).steps.filter((step) => step.followsFailure && step.change === "similar");
      const changed = (step) => step.arguments.filter(({ change }) => change !== "same" && change !== "unknown");
      const names = (step) => changed(step).map(({ name }) => name);
      assert.ok(steps.length > 100, "the spans hold corrections");
      assert.deepEqual(
        sorted(rows[name].corrections.map((row) => [row.failed_span_id, row.span_id, row.resolved, row.corrected])),
        sorted(steps.map((it) => [spanId(it.previous), spanId(it.call), worked(calls[it.call]), names(it).sort()])),
      );
    });
  }

  test("every correction finding begins with one of the rows", () => {
    const pairs = new Set(rows.usual.corrections.map((row) => `${row.failed_span_id},${row.span_id}`));
    const found = analyze(calls).findings.filter(({ kind }) => kind === "correction");
    assert.ok(found.length > 100);
    assert.deepEqual(
      found.filter((it) => !pairs.has(`${it.calls.slice(0, 2).map(spanId)}`)),
      [],
    );
  });
}
