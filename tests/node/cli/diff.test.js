import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fail, ok, recorded, START, times } from "../analysis/calls.js";
import { file, folder, toolsift } from "./run.js";

const lines = (calls) => calls.map((call) => `${JSON.stringify(call)}\n`).join("");
const oneLine = (text) => text.replace(/\s+/g, " ");

const works = (caller, more) => [ok("search", { query: "invoice" }, { caller, ...more })];
const mends = (caller, more) => [fail("search", { query: "invoce" }, { caller, ...more }), ...works(caller, more)];
const stuck = (caller, more) => ["a", "b"].map((id) => fail("search", { id }, { caller, result: "no", ...more }));
const chats = (count, chat, more) => times(count, (number) => chat(`${chat.name} ${number}`, more));
const traced = (name, ...steps) => file(name, lines(recorded(steps.flat(), { answers: true })));

/** Sessions have the same names on both sides, as when one set of tasks is run twice. */
const rawLog = (typos) =>
  times(20, (session) => [
    ...(session < typos ? [{ session, tool: "find", arguments: { q: "invoce" }, isError: true, result: "no" }] : []),
    { session, tool: "find", arguments: { q: "invoice" }, isError: false, result: "one" },
  ]);

test("compares a raw log with a folder of them", () => {
  mkdirSync(join(folder, "new"));
  file("new/log.jsonl", lines(rawLog(1)));
  const { status, stdout, stderr } = toolsift(["diff", file("old.jsonl", lines(rawLog(16))), "new"]);
  assert.deepEqual([status, stderr], [0, ""]);
  assert.match(
    stdout,
    /^before {2}old.jsonl \(36 tool calls in 20 sessions\)\nafter {3}new \(21 .*\n\nBetter: find\.\n/,
  );
  assert.match(stdout, /first try worked +4\/20 +20% +19\/20 +95% +better, by \d+ to \d+ points/);
  assert.match(stdout, /corrected "q" +16\/36 +44% +1\/21 +5% +better/);
});

test("says when there are too few to tell, and what a steady rate rules out", () => {
  const few = toolsift(["diff", traced("a", chats(3, mends)), traced("b", chats(3, works))]).stdout;
  assert.match(few, /Too few sessions to tell: collect at least 5 /);
  assert.match(few, /0\/3 +0% +3\/3 100% +too few to tell/);
  const many = traced("many", chats(300, works), chats(5, mends));
  assert.match(toolsift(["diff", many, many]).stdout, /^Every tool is steady: .* but a smaller one is not\.$/m);
});

test("five sessions a side are enough for a change, as the report says, and thirty need not make a rate steady", () => {
  const report = (...sides) => toolsift(["diff", traced("a", sides[0]), traced("b", sides[1])]).stdout;
  assert.match(report(chats(4, works), chats(5, works)), /collect at least 5 /);
  assert.match(report(chats(5, works), chats(5, works)), /^Too few sessions to tell: a change is neither shown/m);
  const mixed = [...chats(27, works), ...chats(3, mends)];
  assert.match(report(mixed, mixed), /failed .* too few to tell/);
});

/** In each hundred sessions, `get` always works, and 30 sessions also call `pay`. `failures` says how often it fails. */
const shop = (name, failures, hundreds = 1) => {
  const session = (n) => {
    const call = (tool, id, isError) => ({ session: n, tool, arguments: { id }, isError, result: `${id} ${isError}` });
    const fails = times(failures(n % 100), (id) => call("pay", id, true));
    const pays = fails.length > 0 ? fails : [call("pay", 0, false)];
    return [...times(8, (id) => call("get", id, false)), ...(n % 100 < 30 ? pays : [])];
  };
  return file(name, lines(times(100 * hundreds, session)));
};
const sometimes = (n) => Number(n % 5 === 0 || n === 1);
const never = () => 0;

test("a fix that steady totals hide is named first, with the sessions that would prove it", () => {
  const report = (...sides) => oneLine(toolsift(["diff", ...sides, "--limit", "1"]).stdout);
  const [broken, fixed] = [shop("broken", sometimes), shop("fixed", never)];
  const unproven = report(broken, fixed);
  assert.match(unproven, /sessions\) Possibly better, but not proven: pay \(failed 7\/30 before, 0\/30 after\)\./);
  assert.match(unproven, /about twice as many sessions on each side would prove the change\. pay \(30 calls/);
  assert.match(report(shop("broken-2", sometimes, 2), shop("fixed-2", never, 2)), /sessions\) Better: pay\. pay /);
  assert.match(report(fixed, broken), /Possibly worse, but not proven: pay /);
  assert.equal(toolsift(["diff", fixed, broken, "--fail-on", "worse"]).status, 0);
});

test("one stuck session is no possible change, but its tool is listed first", () => {
  const { stdout } = toolsift(["diff", shop("stuck", (n) => (n === 0 ? 30 : 0)), shop("fixed", never)]);
  assert.match(oneLine(stdout), /sessions\) Too few sessions to tell for 1 of 2 tools: [^(]* pay \(59 calls/);
});

test("splits one export by time or by version, the older one first", () => {
  const [old, now] = [
    chats(12, mends, { serviceVersion: "9", definition: "aa" }),
    chats(12, works, { serviceVersion: "10", definition: "bb" }),
  ];
  const both = traced("both", old, now);
  const at = new Date(START + old.length * 1000).toISOString();
  const splits = [
    ["--by-version"],
    ["--before", "9", "--after", "10"],
    ["--at", at],
    ["--at", "2026-01-01 01:00:24+01:00"],
  ];
  const [first, ...others] = splits.map((split) => JSON.parse(toolsift(["diff", both, "--json", ...split]).stdout));
  assert.deepEqual(first.labels, { before: "version 9", after: "version 10" });
  assert.deepEqual([first.tools[0].definitionChanged, first.tools[0].rates.firstTry.trend], [true, "better"]);
  for (const other of others) assert.deepEqual(other.tools, first.tools);
});

test("blames the backend only if the definition stayed", () => {
  const report = (definition) => {
    const sides = [traced("a", chats(12, stuck, { definition: "aa" })), traced("b", chats(12, works, { definition }))];
    return oneLine(toolsift(["diff", ...sides]).stdout);
  };
  assert.match(report("aa"), /sessions\) An outage before: search\. .*a backend that is down, not wrong arguments/);
  assert.match(report("bb"), /Better: search\. No call worked before: search\. .*The input does not show which/);
});

test("names what is wrong with the command line or the input", () => {
  const [timed, untimed] = [traced("timed", chats(2, works, { serviceVersion: "1" })), file("raw", lines(rawLog(0)))];
  for (const [args, message] of [
    [[timed], /name two files or folders/],
    [["-", "-"], /only one side/],
    [[timed, "missing"], /missing: no such file/],
    [[timed, file("empty", "")], /empty: there are no tool calls to compare/],
    [[timed, "--at", "2026-01-01T09:30"], /a time with its zone/],
    [[timed, "--at", "2026-02-30"], /a time with its zone/],
    [[timed, "--at", "2027-01-01"], /no call is after .*they run from 2026-01-01 00:00:00 UTC to /],
    [[untimed, "--at", "2026-01-01"], /the calls have no times/],
    [[untimed, "--by-version"], /no call has a service.version/],
    [[timed, "--by-version"], /only one version: 1 \(2 calls\)/],
    [[timed, "--before", "1"], /go together/],
    [[timed, "--by-version", "--at", "2026-01-01"], /not by both/],
  ]) {
    const { status, stdout, stderr } = toolsift(["diff", ...args]);
    assert.deepEqual([status, stdout], [2, ""], args.join(" "));
    assert.match(stderr, message);
  }
});

test("a name from a file cannot command the terminal", () => {
  const odd = file("odd", lines([{ tool: "a\x1b[2J", server: "\x1b", definition: "\x1b", attributes: {} }]));
  const { stdout } = toolsift(["diff", odd, odd]);
  assert.ok(stdout.includes("a\\u001b[2J") && !stdout.includes("\x1b"));
});

test("failures with no error in common are no outage, and stay in the headline's rates", () => {
  const side = (name, fails) => {
    const call = (n) => ({ session: n, tool: "list", arguments: { n }, isError: fails(n), result: `about ${n}` });
    return file(name, lines(times(60, call)));
  };
  const { stdout } = toolsift(["diff", side("mixed", (n) => n % 2 === 0), side("run", (n) => n >= 30)]);
  assert.match(oneLine(stdout), /A run of failures after, of unknown cause: list\..*the cause may be/);
  assert.doesNotMatch(stdout, /better|outage/i);
});

test("gives no verdict on a side whose calls could not show a loop", () => {
  const calls = recorded(chats(20, mends), { answers: true });
  const [seen, unanswered, keyless] = [
    file("seen", lines(calls)),
    file("unanswered", lines(calls.map((call) => ({ ...call, failed: false, unanswered: "unknown" })))),
    file("keyless", lines(calls.map((call) => ({ ...call, attributes: { "toolsift.arg_tracing": "no_key" } })))),
  ];
  const report = (...sides) => oneLine(toolsift(["diff", ...sides]).stdout);
  assert.match(
    report(seen, unanswered),
    /cannot be compared: on the "after" side, no call's outcome is known\. search /,
  );
  assert.match(report(keyless, seen), /cannot be compared: on the "before" side, no call can be compared\. search /);
});

test("says when no tool is on both sides, and which way the totals went", () => {
  const renamed = file("renamed", lines(rawLog(0).map((call) => ({ ...call, tool: "lookup" }))));
  const typos = file("typos", lines(rawLog(20)));
  assert.match(toolsift(["diff", typos, renamed]).stdout, /no tool in common.*\nAll tools together did better,/);
  assert.match(toolsift(["diff", renamed, typos]).stdout, /All tools together did worse,/);
});

test("the tools' wasted calls add up to the total, blocked ones included", () => {
  const blocked = { outcome: "blocked", result: undefined };
  const loops = (caller) => [
    ...times(4, () => fail("search", { id: "a" }, { caller, result: "no" })),
    ...times(4, () => fail("get", { id: "a" }, { caller, ...blocked })),
  ];
  const gets = (caller) => [ok("get", { id: "a" }, { caller })];
  const sides = [traced("a", chats(6, gets)), traced("b", chats(6, loops))];
  const { tools, total } = JSON.parse(toolsift(["diff", ...sides, "--json"]).stdout);
  assert.deepEqual([total.wasted.after.count, tools.map(({ rates }) => rates.wasted.after.count)], [36, [18, 18]]);
});

test("a change has one size, whichever side comes first", () => {
  const sides = [file("old.jsonl", lines(rawLog(16))), file("new.jsonl", lines(rawLog(0)))];
  const sizes = (...paths) => toolsift(["diff", ...paths]).stdout.match(/by \d+ to \d+ points/g);
  assert.ok(sizes(...sides).length > 1);
  assert.deepEqual(sizes(...sides), sizes(sides[1], sides[0]));
});
