import assert from "node:assert/strict";
import { test } from "node:test";
import { createLoopGuard } from "toolsift";
import { fail, guarded, ok, START, script, times, verdicts } from "./calls.js";

const ALLOW = { action: "allow" };
const call = { tool: "deploy", arguments: { branch: "main" } };

function stuck(guard, stuckCall = call) {
  for (let count = 0; count < 3; count++) guard.observe(stuckCall, { failed: true });
  return guard;
}

test("it blocks only when asked to", () => {
  assert.equal(verdicts(script("a! a! a! a! a!"), {}), "..wWW");
  assert.equal(verdicts(script("a! a! a! a! a!"), { block: true }), "..wBB");
});

test("a name in ignoreArguments is reported once, if it has matched nothing and a call has a similar one", () => {
  const errors = [];
  const ignoreArguments = ["requestId", "nonce", "of_another_tool", "trace_id", "traceId"];
  const guard = createLoopGuard({ ignoreArguments, onError: ({ message }) => errors.push(message) });
  stuck(guard, { tool: "get", arguments: { request_id: "r-1", nonce: 1, trace_id: "t-1" } });
  stuck(guard, { tool: "put", arguments: { nonces: [1] } });
  assert.deepEqual(errors, [
    "toolsift: ignoreArguments has requestId, which has matched no argument; did you mean request_id?",
  ]);
});

test("a blocked call may be tried again after the cooldown, and is blocked again if it fails", () => {
  const at = (seconds, step = fail) => step("a", {}, { time: START + seconds * 1000 });
  const steps = [at(0), at(1), at(2), at(12), at(31), at(32), at(33), at(62, ok), at(63)];
  assert.equal(verdicts(steps), "..wBBWBW.");
  const { before } = guarded(steps)[3];
  assert.deepEqual([before.kind, before.retryAfterMs], ["retry_loop", 20_000]);
  assert.match(before.message, /failed 3 times\. Change the arguments.* in 20 s\.$/);
  assert.equal(verdicts(steps.slice(0, 4), { block: true, cooldownMs: 5000 }), "..wW");
});

test("a changed call is let through, and so is the same one after something new", () => {
  assert.equal(verdicts([...script("a! a! a! a!"), ok("a", { force: true })]), "..wB.");
  assert.equal(verdicts(script("a! a! a! a! b a! a! a! a!")), "..wB.WWWB");
});

test("polling is warned of only while its result stays the same", () => {
  const results = ["queued", "running", "running", "running", "running", "done"];
  const polled = guarded(results.map((result) => ok("status", {}, { result })));
  assert.deepEqual(polled.map(({ after }) => after.kind ?? "-").join(" "), "- - - repeat repeat -");
  assert.equal(verdicts(times(12, (n) => ok("status", {}, { result: n % 2 }))), ".".repeat(12));
});

test("a result that is left out, or too large to hash, counts as new", () => {
  for (const result of [undefined, "x".repeat(5 << 20)]) {
    assert.equal(verdicts(times(4, () => ok("status", {}, { result }))), "....");
  }
});

test("calls are equal whatever the order of their keys, and compared in full", () => {
  const [first, second] = [
    { a: 1, b: { c: 2, d: 3 } },
    { b: { d: 3, c: 2 }, a: 1 },
  ];
  assert.equal(verdicts([first, second, first, second].map((args) => fail("a", args))), "..wB");
  const long = "x".repeat(200_000);
  assert.equal(verdicts(times(4, () => fail("a", { body: long }))), "..wB");
  assert.equal(verdicts(times(4, (n) => fail("a", { body: long + n }))), "....");
  const many = (last) => Object.fromEntries(times(100, (n) => [[`field${n}`, n < 99 ? n : last]]));
  assert.equal(verdicts([1, 1, 1, 2, 1].map((last) => fail("a", many(last)))), "..w.B");
});

test("an exempt tool is always allowed, and so is a cycle around it", () => {
  assert.equal(verdicts(script("a! a! a! a! a! a!"), { block: true, exempt: ["a"] }), "......");
  assert.equal(verdicts(script("a b a b a b a b"), { exempt: ["a"] }), "........");
  assert.equal(verdicts(script("b! b! b! b!"), { block: true, exempt: ["a"] }), "..wB");
});

test("it takes the thresholds of analyze, also past the usual history", () => {
  assert.equal(verdicts(script("a! a! a!"), { block: true, retryFailures: 2 }), ".wB");
  const options = { block: true, retryFailures: 90, thrashingFailures: 100 };
  assert.equal(
    verdicts(
      times(91, () => fail("a")),
      options,
    ),
    `${".".repeat(89)}wB`,
  );
});

test("check remembers nothing", () => {
  const guard = createLoopGuard({ block: true });
  guard.observe(call, { failed: true });
  for (let count = 0; count < 10; count++) assert.deepEqual(guard.check(call), ALLOW);
});

test("callers and guards do not affect one another", () => {
  const guard = stuck(createLoopGuard({ block: true }), { ...call, caller: "one" });
  assert.equal(guard.check({ ...call, caller: "one" }).action, "block");
  assert.deepEqual(guard.check({ ...call, caller: "two" }), ALLOW);
  assert.deepEqual(guard.check(call), ALLOW);
  assert.deepEqual(createLoopGuard().check({ ...call, caller: "one" }), ALLOW);
});

test("past maxBytes it forgets idle callers and keeps active ones", () => {
  const [idle, active] = ["idle", "active"].map((caller) => ({ ...call, caller }));
  const guard = stuck(stuck(createLoopGuard({ maxBytes: 1 << 16 }), idle), active);
  for (let count = 0; count < 1000; count++) {
    guard.observe({ ...call, caller: `${count}` }, { failed: false });
    if (count % 50 === 0) guard.observe(active, { failed: true });
  }
  assert.deepEqual([guard.check(idle).action, guard.check(active).action], ["allow", "warn"]);
});

test("the key is drawn on first use, once", (context) => {
  const { mock } = context.mock.method(crypto, "getRandomValues");
  const guard = createLoopGuard();
  assert.equal(mock.callCount(), 0);
  stuck(guard);
  assert.equal(mock.callCount(), 1);
  assert.deepEqual(mock.calls[0].result, new Uint8Array(32), "the host's copy is wiped");
});

test("no text of a call stays in the guard's memory or enters its message", (context) => {
  const { mock } = context.mock.method(WebAssembly, "Instance");
  const guard = createLoopGuard();
  const secret = {
    tool: "canary-tool",
    arguments: { "canary-name": "Canary-Välue", list: ["canary-item"] },
    caller: "canary-user",
  };
  guard.observe(secret, { failed: false, result: { text: "canary-result" } });
  const { action, message } = stuck(guard, secret).check(secret);
  const memory = Buffer.from(mock.calls.at(-1).result.exports.memory.buffer).toString("latin1");
  assert.equal(action, "warn");
  assert.match(memory, /This exact call has failed/);
  assert.equal(/canary/i.test(memory + message), false);
});

test("a call that cannot be read is allowed and reported", () => {
  const errors = [];
  const guard = createLoopGuard({ block: true, onError: (error) => errors.push(error) });
  const unreadable = {
    get tool() {
      throw new Error("no");
    },
  };
  const bad = [
    undefined,
    {},
    unreadable,
    { tool: "a", args: {} },
    { tool: "a", caller: 7 },
    { tool: "a", now: Number.NaN },
  ];
  for (const it of bad) assert.deepEqual([guard.check(it), guard.observe(it, { failed: true })], [ALLOW, ALLOW]);
  for (const outcome of [undefined, { isError: true }]) assert.deepEqual(guard.observe(call, outcome), ALLOW);
  assert.equal(errors.length, bad.length * 2 + 2);
  assert.equal(stuck(guard).check(call).action, "block");
});

test("cyclic arguments equal nothing, and a getter may call the guard", () => {
  const cyclic = {};
  cyclic.self = cyclic;
  assert.equal(verdicts(times(4, () => fail("a", cyclic))), "....");
  const guard = createLoopGuard({ block: true });
  const reentrant = {
    tool: "a",
    arguments: {
      get query() {
        return guard.check(call).action;
      },
    },
  };
  assert.equal(stuck(guard, reentrant).check(reentrant).action, "block");
});

test("a programmer's mistake throws at construction, and names the option", () => {
  assert.throws(() => createLoopGuard({ blok: true }), { name: "TypeError", message: /blok is not a known option/ });
  assert.throws(() => createLoopGuard({ exempt: "status" }), { name: "TypeError", message: /exempt must be an array/ });
  assert.throws(() => createLoopGuard({ onError: true }), { name: "TypeError", message: /onError must be a function/ });
  assert.throws(() => createLoopGuard({ cooldownMs: 0 }), { name: "RangeError", message: /cooldownMs/ });
  assert.throws(() => createLoopGuard({ maxBytes: 10 }), { name: "RangeError", message: /maxBytes/ });
});

test("a Set or a Map, whose contents it cannot read, equals no other", () => {
  const sets = times(4, (number) => fail("a", { tags: new Set([number]) }));
  assert.equal(verdicts(sets), "....");
  assert.equal(verdicts(times(4, (number) => ok("status", {}, { result: new Map([["done", number]]) }))), "....");
});
