import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { analyze, readTraces } from "toolsift";
import { exchange, exchanges, har } from "./logs.js";

const recorded = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8");
const gist = (text) => {
  const { findings, summary } = analyze(readTraces(text).calls);
  return { calls: summary.calls, failures: summary.failures, worst: findings[0]?.kind };
};

test("Chrome's archive of an event stream has its replies apart from their requests", () => {
  assert.deepEqual(gist(recorded("event-stream.har")), { calls: 12, failures: 7, worst: "retry_loop" });
  assert.ok(readTraces(recorded("event-stream.har")).calls.every(({ server }) => server === "crm"));
});

test("with no reply, nothing is claimed about the outcome", () => {
  const sanitized = JSON.parse(recorded("event-stream.har"), (key, value) => (key === "data" ? undefined : value));
  for (const text of [recorded("no-content.har"), JSON.stringify(sanitized)]) {
    const { calls } = readTraces(text);
    assert.deepEqual(
      calls.map(({ unanswered }) => unanswered),
      Array(12).fill("unknown"),
    );
    for (const { message } of analyze(calls).findings) assert.doesNotMatch(message, /succeeded|worked|failed/);
  }
});

test("a redirected request counts once, whether or not its body is written again", () => {
  const redirects = exchanges({ status: 307 }).map((entry) => ({ ...entry, response: { status: 307 } }));
  const followed = exchanges({ url: "http://127.0.0.1/mcp/" });
  const bodiless = followed.map((entry) => ({ ...entry, request: { ...entry.request, postData: undefined } }));
  for (const second of [followed, bodiless]) {
    const entries = redirects.flatMap((redirect, step) => [redirect, second[step]]);
    assert.deepEqual(gist(har(entries)), { calls: 4, failures: 3, worst: "retry_loop" });
  }
});

test("a tools/list in the middle holds for the calls before it too", () => {
  const tools = [{ name: "shell", inputSchema: { properties: { command: { enum: ["make canary"] } } } }];
  const list = exchange(1, { id: "list", method: "tools/list" }, { result: { tools } });
  const { calls } = readTraces(har(exchanges().toSpliced(1, 0, list)));
  assert.deepEqual(
    analyze(calls).steps.map(({ change }) => change === "same"),
    [true, true, false],
  );
});

test("one archive gives one result", () => {
  const results = Array.from({ length: 25 }, () => JSON.stringify(readTraces(recorded("event-stream.har"))));
  assert.equal(new Set(results).size, 1);
});

test("a call that its client cancels is no failure", () => {
  const call = exchange(0, { id: 1, method: "tools/call", params: { name: "slow" } });
  const notice = exchange(1, { method: "notifications/cancelled", params: { requestId: 1 } }, undefined, {
    status: 202,
  });
  const aborted = { ...call, response: { status: 0, _error: "net::ERR_ABORTED" } };
  for (const entries of [[call, notice], [aborted]])
    assert.equal(readTraces(har(entries)).calls[0].unanswered, "cancelled");
});
