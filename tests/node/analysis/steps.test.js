import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze, compareFingerprints } from "toolsift";
import { analyzed, briefly, fail, ok, recorded, START, times } from "./calls.js";

const changes = (step) => Object.fromEntries(step.arguments.map(({ name, change }) => [name, change]));
const stepBetween = (before, after, options) =>
  analyze(recorded([fail("a", before), ok("a", after)], options)).steps[0];

test("an argument is same, similar, different, added, removed or unknown", () => {
  const step = stepBetween(
    { repo: "handbook", query: "invoce 2024", body: "alpha", force: true, password: "hunter2" },
    { repo: "handbook", query: "invoice 2024", body: "zulu time", limit: 5, password: "hunter2" },
  );
  assert.deepEqual(changes(step), {
    repo: "same",
    query: "similar",
    body: "different",
    limit: "added",
    force: "removed",
    password: "unknown",
  });
});

test("a step compares with the previous call of its own tool", () => {
  const { steps } = analyzed([fail("a"), ok("b"), ok("a"), ok("b"), ok("a")]);
  const seen = steps.map(({ previous, call, followsFailure }) => [previous, call, followsFailure]);
  assert.deepEqual(seen, [
    [0, 2, true],
    [1, 3, false],
    [2, 4, false],
  ]);
});

test("scores are those of compareFingerprints, earlier against later", () => {
  const calls = recorded([ok("a", { query: "invoice" }), ok("a", { query: "invoices of may" })]);
  const [a, b] = calls.map(({ attributes }) => JSON.parse(attributes["toolsift.arg.query"]).fp);
  assert.deepEqual(analyze(calls).steps[0].arguments[0].comparison, compareFingerprints(a, b));
});

test("equal fp with different eq is a change", () => {
  const step = stepBetween({ query: "Invoice" }, { query: "invoice" });
  assert.equal(step.change, "similar");
  assert.equal(step.arguments[0].comparison.estimate, 1);
});

test("a login recorded as presence is never called identical", () => {
  const { findings, steps } = analyzed(times(3, () => fail("login", { user: "ada", password: "hunter2" })));
  assert.deepEqual(findings, []);
  assert.deepEqual(
    steps.map((step) => step.change),
    ["unknown", "unknown"],
  );
});

test("undeclared arguments are unknown without their digest, and so is any argument of an unknown tool", () => {
  const surprises = (tool) => recorded(times(3, () => fail(tool, { surprise: "x" })));
  const stored = surprises("a");
  for (const { attributes } of stored) delete attributes["toolsift.arg_undeclared_eq"];
  for (const calls of [stored, surprises("unlisted")]) {
    const { findings, steps } = analyze(calls);
    assert.deepEqual(findings, []);
    assert.deepEqual([steps[0].change, steps[0].unrecorded], ["unknown", 1]);
  }
  assert.equal(analyze(surprises("a")).steps[0].change, "same");
});

test("a change with no fingerprint is judged by how much of the call stayed", () => {
  const [before, after] = [{ payload: { seats: 1 } }, { payload: { seats: 2 } }];
  const alone = stepBetween(before, after);
  assert.deepEqual(alone.arguments, [{ name: "payload", change: "different" }]);
  assert.equal(alone.change, "different");
  assert.equal(stepBetween({ ...before, limit: 5 }, { ...after, limit: 5 }).change, "different");
  assert.equal(stepBetween({ ...before, user: "ada" }, { ...after, user: "ada" }).change, "similar");
});

test("replaced text makes a new attempt unless far more stayed", () => {
  const few = { owner: "acme", repo: "handbook" };
  const many = { ...few, user: "ada", to: "SEA" };
  assert.equal(stepBetween({ ...few, origin: "JFK" }, { ...few, origin: "EWR" }).change, "different");
  assert.equal(stepBetween({ ...many, origin: "JFK" }, { ...many, origin: "EWR" }).change, "similar");
});

test("wide records measure long text, but an fp is not compared with an fpx", () => {
  const long = "find every unpaid invoice that is older than ninety days";
  assert.equal(stepBetween({ query: long }, { query: `${long}!` }).change, "different");
  assert.equal(stepBetween({ query: long }, { query: `${long}!` }, { wide: true }).change, "similar");
  const mixed = stepBetween({ query: long.slice(0, 40) }, { query: long }, { wide: true });
  assert.deepEqual(mixed.arguments, [{ name: "query", change: "different" }]);
});

test("a correction says whether it worked, and names the argument", () => {
  for (const [last, resolved, ending] of [
    [ok, true, "that worked"],
    [fail, false, "that failed too"],
  ]) {
    const [finding] = analyzed([
      fail("search", { query: "invoce 2024" }),
      last("search", { query: "invoice 2024" }),
    ]).findings;
    assert.equal(finding.resolved, resolved);
    assert.equal(finding.message, `After search failed, the agent corrected "query", and ${ending}.`);
  }
});

test("the correction that ends a loop is a finding of its own", () => {
  const steps = [...times(3, () => fail("search", { query: "invoce 2024" })), ok("search", { query: "invoice 2024" })];
  assert.deepEqual(briefly(analyzed(steps)), ["retry_loop critical 0,1,2", "correction info 2,3"]);
});

test("calls made in parallel do not answer one another", () => {
  const fanOut = (overlap) =>
    times(3, (n) =>
      fail("read", { path: `notes/day-${n}.md` }, { time: START + n * 10, endTime: START + n * 10 + 10 + overlap }),
    );
  assert.deepEqual(briefly(analyzed(fanOut(100))), []);
  assert.deepEqual(briefly(analyzed(fanOut(0.5))), ["near_duplicate_loop warning 0,1,2"]);
});

test("tools counts calls, failures and waste, and ranks what gets corrected", () => {
  const { tools } = analyzed([
    fail("search", { query: "invoce 2024" }),
    fail("search", { query: "invoice 2024", limit: 5 }),
    ok("search", { query: "invoices 2024", limit: 5 }),
    ...times(4, () => fail("send")),
    ...times(3, () => [ok("a"), ok("b")]),
  ]);
  const corrected = [
    { argument: "query", corrections: 2, resolved: 1 },
    { argument: "limit", corrections: 1, resolved: 0 },
  ];
  assert.deepEqual(tools, [
    { tool: "send", calls: 4, failures: 4, wasted: 3, firstTryRate: 0, corrected: [] },
    { tool: "a", calls: 3, failures: 0, wasted: 2, firstTryRate: 1, corrected: [] },
    { tool: "b", calls: 3, failures: 0, wasted: 2, firstTryRate: 1, corrected: [] },
    { tool: "search", calls: 3, failures: 2, wasted: 0, firstTryRate: 0, corrected },
  ]);
});
