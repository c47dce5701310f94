import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { analyze, createLoopGuard } from "toolsift";
import { honestWork, stuck } from "./answers.js";
import { analyzed, briefly, fail, guarded, ok, recorded, times, verdicts } from "./calls.js";

const withAnswers = (steps, tools) => recorded(steps, { answers: true, tools });
const loopsOf = ({ findings }) => findings.filter(({ severity }) => severity !== "info");
const error = (result, more) => ({ result, ...more });

for (const { name, steps, tools, options, exempt, loops, guard } of [...honestWork, ...stuck]) {
  describe(name, () => {
    const found = loopsOf(analyze(withAnswers(steps, tools), options));
    test("analyze", () => {
      assert.deepEqual(
        found.map(({ kind, severity, calls }) => `${kind} ${severity} ${calls.length}`),
        loops,
      );
    });
    test("guard", () => assert.match(verdicts(steps, { block: true, exempt, ...options }), guard));
    if (loops.length === 0 || exempt) return;
    test("both name it alike", () => {
      const said = guarded(steps, options ?? {}).flatMap(({ after }) => after.kind ?? []);
      assert.ok(said.includes(found[0].kind), `${found[0].kind} is not among ${said}`);
    });
  });
}

test("a stuck stretch is one finding, with its loops as parts", () => {
  const steps = [
    ...times(3, () => fail("deploy", {}, error("403"))),
    fail("login", {}, error("no such user")),
    ...times(4, () => ok("status")),
  ];
  const { findings, tools } = analyze(withAnswers(steps));
  assert.deepEqual(briefly({ findings }), ["retry_loop critical 0,1,2,3,4,5,6,7"]);
  assert.deepEqual(findings[0].parts, [
    { kind: "retry_loop", severity: "critical", tool: "deploy", calls: [0, 1, 2] },
    { kind: "repeat", severity: "warning", tool: "status", calls: [4, 5, 6, 7] },
  ]);
  assert.match(
    findings[0].message,
    /deploy failed 3 times with the same error.* 8 calls to deploy, login and status\.$/,
  );
  assert.deepEqual(
    tools.map(({ tool, wasted }) => `${tool} ${wasted}`),
    ["status 4", "deploy 2", "login 1"],
  );
});

test("failures sent together are no thrashing, as they would be in turn", () => {
  const reads = (gap) =>
    times(6, (n) => fail("read", { path: `${n}.md` }, error("Not found", { time: n * gap, endTime: n * gap + 50 })));
  assert.deepEqual(loopsOf(analyze(withAnswers(reads(1)))), []);
  assert.deepEqual(briefly(analyze(withAnswers(reads(100)))), ["thrashing warning 0,1,2,3,4,5"]);
});

test("loops on different servers stay apart", () => {
  const steps = times(6, (n) => fail("read", {}, error("gone", { server: `server ${n % 2}` })));
  assert.deepEqual(briefly(analyze(withAnswers(steps))), ["retry_loop critical 0,2,4", "retry_loop critical 1,3,5"]);
});

test("among equal severities, the loop that wasted most comes first", () => {
  const steps = [4, 40, 5].flatMap((count) => times(count, () => fail("a", {}, { caller: `${count}` })));
  assert.deepEqual(
    analyzed(steps).findings.map(({ calls }) => calls.length),
    [40, 5, 4],
  );
});

test("the summary says how many answers were unknown", () => {
  const steps = times(3, () => ok("a"));
  assert.equal(analyzed(steps).summary.unknownAnswers, 3);
  assert.equal("unknownAnswers" in analyze(withAnswers(steps)).summary, false);
  const blocked = withAnswers(steps).map(({ attributes: { "toolsift.result_eq": _, ...attributes }, ...call }) => ({
    ...call,
    attributes,
    failed: true,
    errorType: "blocked",
  }));
  assert.equal("unknownAnswers" in analyze(blocked).summary, false, "a blocked call never ran");
});

test("a call with no answer neither failed nor succeeded", () => {
  const calls = recorded(times(4, () => fail("a")));
  for (const change of [
    () => ({ unanswered: "cancelled" }),
    () => ({ unanswered: "unknown", failed: false }),
    ({ attributes }) => ({ attributes: { ...attributes, "toolsift.outcome": "cancelled" } }),
  ]) {
    const { findings, tools, summary } = analyze(calls.map((call) => ({ ...call, ...change(call) })));
    assert.deepEqual([summary.unanswered, tools[0].failures, tools[0].firstTryRate], [4, 0, undefined]);
    assert.deepEqual(briefly({ findings }), ["repeat info 0,1,2,3"]);
    assert.doesNotMatch(findings[0].message, /succeeded|failed/);
  }
  assert.equal(analyze([{ ...calls[0], unanswered: "maybe" }]).summary.malformed, 1);
});

test("calls that lost attributes, or whose records were cut, are never equal, and the summary names the limit", () => {
  const calls = withAnswers(times(4, () => fail("a", { query: "invoices" }, error("500"))));
  const cut = ({ attributes }) => ({ attributes: { ...attributes, "toolsift.arg.query": '{"eq":"12ab' } });
  for (const [change, member] of [
    [() => ({ droppedAttributes: 1 }), "withDroppedAttributes"],
    [() => ({ truncatedRecords: 1 }), "withTruncatedRecords"],
    [cut, "withTruncatedRecords"],
  ]) {
    const { findings, steps, summary } = analyze(calls.map((call) => ({ ...call, ...change(call) })));
    assert.deepEqual([findings, steps[0].change, summary[member]], [[], "unknown", 4]);
  }
});

test("a digest that was cut is an unknown answer", () => {
  const calls = withAnswers(times(3, () => ok("a")));
  for (const { attributes } of calls) attributes["toolsift.result_eq"] = attributes["toolsift.result_eq"].slice(0, 30);
  assert.deepEqual(briefly(analyze(calls)), ["repeat info 0,1,2"]);
});

test("an argument that needed a new value, or a typo mended in long text, heads the list to fix", () => {
  const path = "services/billing/src/invoices/templates/remindr.html";
  for (const [argument, wrong, right] of [
    ["since", "last week", "2026-12-18"],
    ["path", path, path.replace("remindr", "reminder")],
  ]) {
    const mended = times(10, (n) => [
      fail("list", { [argument]: wrong }, error("invalid", { caller: `${n}` })),
      ok("list", { [argument]: right }, { caller: `${n}` }),
    ]);
    const fiddled = times(12, (n) => fail("list", { query: `unpaid invoices ${n}` }, error("invalid")));
    const lucky = times(9, (n) => ok("list", { [argument]: right }, { caller: `lucky ${n}` }));
    const [tool] = analyze(withAnswers([...fiddled, ...mended, ...lucky])).tools;
    assert.deepEqual(tool.corrected[0], { argument, corrections: 10, resolved: 10 });
    assert.equal(tool.firstTryRate, 9 / 20);
  }
});

test("across chats, the guard never speaks of a result that the model already has", () => {
  const steps = times(60, () => ok("list_projects", {}, { approximate: true }));
  assert.match(verdicts(steps), /^\.{7}wW+$/);
  for (const { after } of guarded(steps).slice(7)) assert.match(after.message, /other conversations\. If they/);
});

test("a block names its kind, and says what was seen and what to try", () => {
  const { before } = guarded(times(41, () => ok("status"))).at(-1);
  assert.deepEqual([before.action, before.kind], ["block", "repeat"]);
  assert.match(before.message, /same result 40 times\. Use that result/);
});

test("whatever a guard says, the digest of an answer is the same with it and without", () => {
  const verdictsOf = ({ steps, options }) => guarded(steps, { block: true, ...options }).flatMap(Object.values);
  const said = stuck.flatMap(verdictsOf).filter((verdict) => verdict?.message);
  const digests = (action, answer) => {
    const steps = said.filter((it) => it.action === action).map((it) => ok("a", {}, { result: answer(it.message) }));
    return [...new Set(withAnswers(steps).map(({ attributes }) => attributes["toolsift.result_eq"]))];
  };
  assert.deepEqual(
    digests("warn", (message) => `gone\n\n${message}`),
    digests("warn", () => "gone"),
  );
  assert.equal(digests("block", (message) => message).length, 1);
});

test("the guard reads thrown errors, and takes the host's own masking", () => {
  const thrown = (message) => fail("a", {}, error(new Error(message)));
  assert.equal(verdicts(times(4, () => thrown("403"))), "..wB");
  const counted = times(4, (n) => thrown(`403, try ${n}`));
  assert.equal(verdicts(counted), "....");
  const maskResult = ({ message }) => message.replace(/try \d+/, "");
  assert.equal(verdicts(counted, { block: true, maskResult }), "..wB");
  assert.throws(() => createLoopGuard({ maskResult: "x" }), /maskResult must be a function/);
});

test("an error too large to hash equals no other", () => {
  assert.equal(verdicts(times(4, () => fail("a", {}, error("x".repeat(5 << 20))))), "....");
});
