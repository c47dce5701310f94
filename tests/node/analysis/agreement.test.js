// The guard, an analysis of records under any key, and an analysis of a raw log give one verdict.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import { analyze, createLoopGuard, readTraces } from "toolsift";
import { honestWork } from "./answers.js";
import { briefly, guarded, recorded, START, times, verdicts } from "./calls.js";

const ok = (tool, args, result, more) => ({ tool, args, failed: false, result, ...more });
const fail = (tool, args, result, more) => ({ tool, args, failed: true, result, ...more });
const keyOf = (seed) => Uint8Array.from({ length: 32 }, (_, at) => (at === 0 ? seed >> 8 : seed + at * 11));
const loopsOf = ({ findings }) => findings.filter(({ severity }) => severity !== "info");

function asLog(steps) {
  const line = ({ args, failed, ...step }) => JSON.stringify({ ...step, arguments: args, isError: failed });
  return readTraces(steps.map(line).join("\n")).calls;
}

/** The kind of the worst loop, or null, by each of the three. */
function kinds(steps, seed = 0) {
  const records = recorded(steps, { answers: true, tools: undefined, key: keyOf(seed) });
  const warnings = guarded(steps, {}).flatMap(({ after }) => after.kind ?? []);
  return [loopsOf(analyze(records))[0]?.kind, loopsOf(analyze(asLog(steps)))[0]?.kind, warnings[0]].map(
    (it) => it ?? null,
  );
}

const traceback = (line) =>
  `Traceback (most recent call last):\n  File "/app/report.py", line ${line}, in <module>\n    total = add(${line})\nKeyError: 'price'`;
const prose = (words) => times(words, (n) => `finding ${n} needs work`).join(", ");

const SEQUENCES = {
  "three greps for different words that exit with 1": [
    null,
    ["timeout", "handler", "session"].map((word) => fail("bash", { command: `grep -rn ${word} src` }, "Exit code 1")),
  ],
  ...Object.fromEntries(
    ["description", "summary"].flatMap((name) =>
      [
        [30, 20, 10],
        [9, 6, 3],
      ].map((lengths) => [
        `a ${name} that shrinks from ${lengths[0]} parts, and is still too long`,
        [null, lengths.map((words) => fail("update_ticket", { id: "T-7", [name]: prose(words) }, "too long"))],
      ]),
    ),
  ),
  "a queue whose answer has a code and a message": [
    null,
    times(5, (n) => ok("next_job", {}, { code: 0, message: "ok", message_id: `m-${4100 + n}` })),
  ],
  "one read, while free text beside it changes": [
    "repeat",
    times(20, (n) => ok("read", { path: "a.md", task_progress: `- [x] step ${n}` }, "the text")),
  ],
  "twelve tools that do not exist": ["thrashing", times(12, (n) => fail(`find_${n}`, {}, `Unknown tool: find_${n}`))],
  "one query, answered in new words each time": [
    "repeat",
    times(58, (n) => ok("ask", { query: "who owns the vpn" }, `Answer ${n}`)),
  ],
  "one file rewritten sixty times": [
    "repeat",
    times(60, (n) => ok("write", { path: "a.md", content: `draft ${n}` }, "saved")),
  ],
  "fifty lines added to one file": [null, times(50, (n) => ok("add", { path: "a.md", text: `line ${n}` }, "saved"))],
  "five errors that quote their calls": [
    "thrashing",
    ["A-17", "B-204", "C-9", "D-3310", "E-55"].map((id) => fail("get", { id }, `No order ${id}`)),
  ],
  "five errors that quote a word of their commands": [
    "thrashing",
    ["a.txt", "b.md", "src/c.js", "d.json", "e.yml"].map((file) =>
      fail("bash", { command: `cat ${file}` }, `cat: ${file}: No such file or directory`),
    ),
  ],
  "one exception from three lines": [
    "retry_loop",
    times(3, (n) => fail("run", { path: "report.py" }, traceback(10 + n))),
  ],
  "one error from three places in a stack": [
    "retry_loop",
    times(3, (n) => fail("run", {}, `TypeError: x is not a function\n    at main (/app/sum.js:${n + 4}:${n})`)),
  ],
  "three exceptions from one line": [
    null,
    ["price", "tax", "total"].map((key) => fail("run", { path: "report.py" }, traceback(7).replace("price", key))),
  ],
  "a test that fails further on after each edit": [
    null,
    times(6, (n) => [
      fail("bash", { command: "cargo test" }, `panicked at src/lib.rs:${10 + 30 * n}:5: called unwrap on None`),
      ok("edit", { path: "src/lib.rs", text: `fix ${n}` }, "saved"),
    ]),
  ],
  "five files that are missed and then written": [
    null,
    times(5, (n) => [
      fail("bash", { command: `cat part-${n}.md` }, `cat: part-${n}.md: No such file`),
      ok("write", { path: `part-${n}.md`, text: "draft" }, "saved"),
    ]),
  ],
  "thirty members added to one team": [null, times(30, (n) => ok("add", { team_id: "7", user: `u${n}` }, "ok"))],
  "one read after each new plan": [
    "repeat",
    times(8, (n) => [ok("plan", { plan: `v${n}` }, "ok"), ok("read", { path: "a" }, "text")]),
  ],
  "two commands that go round under new descriptions": [
    "cycle",
    times(20, (n) => ok("bash", { command: n % 2 ? "git diff" : "git status", description: `Look ${n}` }, `${n % 2}`)),
  ],
  "one failure under new explanations": [
    "retry_loop",
    times(3, (n) => fail("get", { id: "7", explanation: `${n}` }, "gone")),
  ],
  "one read, with one failure amid its repeats": [
    "repeat",
    [...times(2, () => ok("read", {}, "text")), fail("make", {}, "no rule"), ok("read", {}, "text")],
  ],
  "sixty copies of one call in one turn": ["repeat", times(60, () => ok("read", { path: "a" }, "text", { turn: 1 }))],
  "twenty failures in one turn": [null, times(20, (n) => fail("write", { text: `${n}` }, "denied", { turn: 1 }))],
  "five turns of three failures": [
    "thrashing",
    times(15, (n) => fail("get", { id: `${n}` }, "denied", { turn: `reply ${Math.floor(n / 3)}` })),
  ],
  ...Object.fromEntries(
    ["name", "key", "seconds", "command", "ref", "description"].map((name) => [
      `one call and answer, whose argument is a ${name}`,
      ["repeat", times(6, () => ok("get", { [name]: "x" }, "same"))],
    ]),
  ),
};

for (const [name, [kind, steps]] of Object.entries(SEQUENCES)) {
  test(name, () => assert.deepEqual(kinds(steps), [kind, kind, kind]));
}

test("no honest work is a loop in a raw log either", () => {
  const told = honestWork.filter(
    ({ steps }) => !steps.some((step) => step.approximate || step.unanswered || step.time),
  );
  assert.deepEqual(
    told.filter(({ steps }) => loopsOf(analyze(asLog(steps))).length > 0).map(({ name }) => name),
    [],
  );
});

test("whether a change is small does not depend on the key", () => {
  const failing = (queries) => queries.map((query) => fail("find", { query }, "index offline"));
  for (const [kind, steps] of [
    [null, failing(["open bugs", "open tasks", "open todos"])],
    ["near_duplicate_loop", failing(["unpaid invoces", "unpaid invoices", "unpaid invoises"])],
  ]) {
    for (let seed = 0; seed < 100; seed++) assert.deepEqual(kinds(steps, seed), [kind, kind, kind], `key ${seed}`);
  }
});

test("on random calls, the guard warns exactly if an analysis finds a loop", () => {
  const step = fc.record({
    tool: fc.constantFrom("a", "a", "b"),
    args: fc.constantFrom(
      {},
      {},
      { id: "1" },
      { query: "invoice" },
      { query: "invoices" },
      { seconds: 1 },
      { text: "x" },
    ),
    failed: fc.boolean(),
    result: fc.constantFrom("one", "one", "one", "two"),
  });
  const runs = fc.array(fc.tuple(step, fc.integer({ min: 1, max: 3 })), { maxLength: 12 });
  const agrees = (groups) => {
    const found = kinds(groups.flatMap(([one, count]) => times(count, () => one)));
    assert.equal(new Set(found.map(Boolean)).size, 1, `${found}`);
  };
  fc.assert(fc.property(runs, agrees), { seed: 1, numRuns: 150 });
});

test("an argument's name does not decide whether a failure is blocked", () => {
  const between = (args) => times(45, () => [fail("deploy", {}, "403"), ok("cache_get", args, "miss")]);
  const ofDeploy = (args) => verdicts(between(args)).replace(/(.)./g, "$1");
  assert.equal(ofDeploy({ key: "x" }), ofDeploy({ name: "x" }));
  assert.match(verdicts(between({ key: "x" })), /^[^B]{8}B/);
  assert.match(verdicts(between({ seconds: 1 })), /^[^B]{80,}B/);
});

test("a poll that waits by itself is not soon blocked", () => {
  for (const args of [
    { command: "sleep 5 && curl app" },
    { command: ["sh", "-c", "sleep 5; curl app"] },
    { time: 20 },
  ]) {
    assert.match(verdicts(times(20, () => fail("run", args, "refused"))), /^\.\.wW+$/);
  }
});

test("two calls that take turns are blocked in the end", () => {
  assert.match(verdicts(times(50, () => [ok("a", {}, "x"), ok("b", {}, "y")])), /^\.{5}wW{70,80}B+$/);
});

test("calls that run at the same time are one turn for the guard", () => {
  const guard = createLoopGuard();
  const batch = () => {
    const calls = times(6, (n) => ({ tool: "get", arguments: { id: n }, now: START }));
    for (const call of calls) guard.check(call);
    return calls.some((call) => guard.observe(call, { failed: true, result: "denied" }).action === "warn");
  };
  assert.deepEqual(times(3, batch), [false, false, true]);
});

test("one call that was sent many times at once is noted, and is no loop", () => {
  const steps = times(9, () => fail("send", { text: "hi" }, "denied", { turn: 1 }));
  assert.deepEqual(briefly(analyze(asLog(steps))), ["repeat info 0,1,2,3,4,5,6,7,8"]);
});

test("only what differs from the first failure is blamed", () => {
  const { tools, findings } = analyze(
    asLog([
      fail("run", { program: "python", file: "a.py" }, "not found"),
      fail("run", { program: "python", file: "a.py", verbose: true }, "not found"),
      ok("run", { program: "python3", file: "a.py" }, "done"),
    ]),
  );
  assert.deepEqual(tools[0].corrected, [{ argument: "program", corrections: 1, resolved: 1 }]);
  assert.match(findings[0].message, /corrected "program", and that worked/);
});

for (const [file, loops] of Object.entries({
  "false-codex-waits-for-process.jsonl": 0,
  "false-one-batch-in-messages.json": 0,
  "false-parallel-probes.jsonl": 0,
  "false-subagents-without-agent-id.jsonl": 0,
  "miss-empty-searches-in-changing-folders.jsonl": 1,
  "miss-error-quotes-the-call.jsonl": 1,
  "miss-goes-back-to-failed-calls.jsonl": 1,
})) {
  test(`${file} has ${loops ? "a" : "no"} loop`, () => {
    const { calls } = readTraces(readFileSync(new URL(`fixtures/${file}`, import.meta.url)));
    assert.ok(calls.length >= 3);
    assert.equal(loopsOf(analyze(calls)).length, loops);
  });
}
