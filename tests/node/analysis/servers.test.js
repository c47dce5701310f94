import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze } from "toolsift";
import { analyzed, briefly, fail, ok, recorded, times, verdicts } from "./calls.js";

const on = (server, step) => ({ ...step, server });
const missing = fail("read", { path: "a.md" });

test("one failure on each of three servers is nothing, and three rows", () => {
  const steps = ["docs", "code", "wiki"].map((server) => on(server, missing));
  const analysis = analyzed(steps);
  assert.deepEqual([analysis.findings, analysis.steps], [[], []]);
  assert.deepEqual(
    analysis.tools.map(({ server, tool, failures }) => `${server} ${tool} ${failures}`),
    ["docs read 1", "code read 1", "wiki read 1"],
  );
  assert.equal(verdicts(steps), "...");
});

test("thrashing does not pool servers", () => {
  const steps = times(6, (n) => on(`server ${n % 2}`, fail("get", { id: `${n}` })));
  assert.deepEqual(briefly(analyzed(steps)), ["new_attempt info 0,2,4", "new_attempt info 1,3,5"]);
  assert.equal(verdicts(steps), "......");
});

test("a success on one server is progress for another", () => {
  const steps = times(4, (n) => [on("docs", missing), on("code", ok("edit", { body: `${n}` }))]);
  assert.deepEqual(briefly(analyzed(steps)), ["retry_loop warning 0,2,4,6"]);
  assert.doesNotMatch(verdicts(steps), /B/);
});

test("findings and steps name the server, given or on the span, and have no such member without one", () => {
  const calls = recorded(times(3, () => missing));
  const given = analyze(calls.map((call) => on("docs", call)));
  assert.deepEqual([given.findings[0].server, given.steps[0].server], ["docs", "docs"]);
  const onSpan = calls.map((call) => ({ ...call, attributes: { ...call.attributes, "toolsift.server": "docs" } }));
  assert.deepEqual(analyze(onSpan), given);
  assert.doesNotMatch(JSON.stringify(analyze(calls)), /server/);
});

test("a client and a server that know it by different names show one call", () => {
  const pair = [on("docs", { ...missing, spanId: "c" }), on("Docs v2", { ...missing, spanId: "s", parentSpanId: "c" })];
  const { summary, tools } = analyzed(pair);
  assert.deepEqual([summary.calls, tools.map((row) => row.server)], [1, ["docs"]]);
});

test("exempt matches the bare name", () => {
  const steps = times(4, () => on("docs", missing));
  assert.equal(verdicts(steps), "..wB");
  assert.equal(verdicts(steps, { block: true, exempt: ["read"] }), "....");
});
