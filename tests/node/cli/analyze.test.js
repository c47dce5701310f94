import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { analyze, readTraces } from "toolsift";
import { calls, fixture } from "../traces/fixtures.js";
import { CLI, file, folder, toolsift } from "./run.js";

const lines = (items) => items.map((item) => `${JSON.stringify(item)}\n`).join("");
const json = (args, options) => JSON.parse(toolsift(["analyze", "--json", ...args], options).stdout);

const trace = file("trace.json", fixture("otlp.json"));

test("the report", () => {
  const stdout = `trace.json (OTLP, 7 spans)
6 tool calls in 1 session: 4 failed, 2 wasted in loops
No result was recorded for 6 calls, so a repeat that made progress may be reported as a loop.

What to fix (most costly first)

  1. 1 loop on get_invoice wasted 2 calls.
     Make the tool's error say what the agent should do instead of retrying.
     cost: 2 calls, an estimated 8.9K tokens; example: trace f1e2d3c4b5a697881122334455667788

Findings in single sessions: 1 critical, 1 info
critical: the agent was stuck. warning: it probably was. info: ordinary work, listed by --json.

  critical  retry_loop  get_invoice
            MESSAGE
            2026-03-14 09:30:03 UTC for 2.3 s, trace f1e2d3c4b5a697881122334455667788

Tools

  tool            calls  failed  wasted  first try  corrected
  get_invoice         3       3       2         0%
  searchInvoices      2       1       0         0%  query (1)
  отправить           1       0       0       100%

  wasted: calls in a loop, after its first round.
  first try: how often a call worked, leaving out retries after a failure.
  corrected: the arguments that agents changed after a failure, and how often.

After a fix, run "toolsift diff <old logs> <new logs>" to check that it helped.
`;
  const result = toolsift(["analyze", trace]);
  const messages = analyze(calls).findings.map(({ message }) => message);
  result.stdout = result.stdout.replace(/\n {12}(?!2026)(.*)(?:\n {12}(?!2026)(.*))?/g, (_, ...wrapped) => {
    assert.equal(wrapped.slice(0, 2).join(" ").trim(), messages.shift());
    return "\n            MESSAGE";
  });
  assert.deepEqual(result, { status: 0, stdout, stderr: "" });
});

test("a report with no problem says so only of the calls that it could check", () => {
  const call = { session: 1, tool: "get", arguments: {}, isError: false, result: "ok" };
  const [fine, bare] = [file("fine.jsonl", call), file("bare.jsonl", { tool: "get", attributes: {} })];
  const report = (...paths) => toolsift(["analyze", ...paths]).stdout;
  assert.match(report(fine), /^Found nothing to fix\.\n.*toolsift view/m);
  assert.match(report(fine, bare), /^Found nothing to fix in the calls that could be checked\./m);
  assert.doesNotMatch(report(bare), /nothing to fix/);
});

test("--json holds the library's analysis, and the calls that it points to", () => {
  const files = [{ file: trace, calls: 6, format: "otlp", spans: 7, skipped: { count: 0, places: [] } }];
  assert.deepEqual(json([trace]), { files, ...analyze(readTraces(fixture("otlp.json")).calls), calls });
});

test("files and standard input are analyzed as one", () => {
  const { summary, findings } = json([file("first.jsonl", lines(calls.slice(0, 4))), "-"], {
    input: lines(calls.slice(3)),
  });
  assert.deepEqual([summary.calls, summary.duplicates, findings[0].kind], [6, 1, "retry_loop"]);
});

test("--fail-on exits with 1 from that severity up", () => {
  const corrected = file("corrected.jsonl", lines(calls.slice(0, 2)));
  const statuses = (name) =>
    ["critical", "warning", "info"].map((it) => toolsift(["analyze", name, "--fail-on", it]).status);
  assert.deepEqual(statuses(trace), [1, 1, 1]);
  assert.deepEqual(statuses(corrected), [0, 0, 1]);
});

test("calls with no hashes get a report and a cure, and do not pass --fail-on", () => {
  const keyless = file("keyless.jsonl", { tool: "a", attributes: { "toolsift.arg_tracing": "no_key" }, failed: true });
  const { status, stdout, stderr } = toolsift(["analyze", keyless]);
  assert.equal(status, 0);
  assert.match(stdout, /1 call cannot be checked for loops: 1 recorded without a key/);
  assert.doesNotMatch(stdout, /wasted/);
  assert.match(stderr, /^toolsift: keyless.jsonl: .*toolsift keygen/);
  assert.equal(toolsift(["analyze", keyless, "--fail-on", "critical"]).status, 2);
});

test("calls with no known outcome get no clean bill, and do not pass --fail-on", () => {
  const unanswered = file("unanswered.jsonl", { ...calls[0], failed: false, unanswered: "unknown" });
  const { status, stdout, stderr } = toolsift(["analyze", unanswered, "--fail-on", "critical"]);
  assert.equal(status, 2);
  assert.match(stdout, /Loops and corrections cannot show, since no call's outcome is known/);
  assert.doesNotMatch(stdout, /wasted/);
  assert.match(stderr, /no call's outcome is known, so --fail-on has nothing to judge/);
});

test("among several files, a finding with no line names its file", () => {
  const { stdout } = toolsift([
    "analyze",
    file("a.jsonl", lines(calls.slice(0, 2))),
    file("b.jsonl", lines(calls.slice(2))),
    "--fail-on=info",
  ]);
  assert.match(stdout, /^a\.jsonl \(toolsift JSON, 2 entries\)/);
  assert.match(stdout, /retry_loop.*, b\.jsonl\n.*correction.*, a\.jsonl\n/s);
});

test("--options sets thresholds, and --limit shortens the report", () => {
  const { findings } = json([trace, "--options", file("options.json", { retryFailures: 4 })]);
  assert.ok(findings.every(({ kind }) => kind !== "retry_loop"));
  assert.match(
    toolsift(["analyze", trace, "--limit", "1", "--fail-on=info"]).stdout,
    /and 1 more finding:.*and 2 more tools:/s,
  );
});

test("times in seconds get a warning", () => {
  const input = lines(calls.map((call) => ({ ...call, time: call.time / 1000 })));
  assert.match(toolsift(["analyze", "-"], { input }).stderr, /multiply seconds by 1000/);
});

test("gzip is told by content, also in several members and on standard input", () => {
  const gzip = Buffer.concat([gzipSync(lines(calls.slice(0, 3))), gzipSync(lines(calls.slice(3)))]);
  assert.deepEqual(json([file("packed.json", gzip)]).calls, calls);
  assert.deepEqual(json(["-"], { input: gzip }).calls, calls);
  assert.deepEqual(json([file("plain.gz", lines(calls))]).calls, calls);
});

test("a gzip file that is cut gives what it holds", () => {
  const cut = file("cut.gz", gzipSync(lines(calls), { level: 0 }).subarray(0, -50));
  const { status, stdout, stderr } = toolsift(["analyze", cut]);
  assert.equal(status, 0);
  assert.match(stdout, /skipped 1 unreadable part\)\n5 tool calls/);
  assert.match(stderr, /ends early.*\ntoolsift: cut.gz:6:1: skipped: cut off/);
});

test("bad input exits with 2 and one line that names the cause", () => {
  const damaged = gzipSync(lines(calls)).fill(0xff, 10, 30);
  for (const [args, cause] of [
    [["missing.json"], /missing.json: no such file/],
    [[trace, "--options", "."], /this is a directory/],
    [[file("empty.json", "")], /empty.json: The input holds no spans/],
    [[file("web.json", [{ traceId: "a", id: "b", name: "GET /" }])], /No span is a tool call/],
    [[file("table.csv", "a,b\n1,2")], /table.csv: The input is in no known format/],
    [[file("damaged.gz", damaged)], /the gzip data is damaged/],
    [[trace, "--options", file("typo.json", { retries: 4 })], /typo.json: .*retries/],
  ]) {
    const { status, stdout, stderr } = toolsift(["analyze", ...args]);
    assert.deepEqual([status, stdout], [2, ""]);
    assert.match(stderr, /^toolsift: .*\n$/);
    assert.match(stderr, cause);
  }
});

test("beside a good file, an empty one is a warning and an unknown one is trouble", () => {
  assert.equal(toolsift(["analyze", trace, file("empty.json", "")]).status, 0);
  const { status, stdout } = toolsift(["analyze", trace, file("table.csv", "a,b")]);
  assert.equal(status, 2);
  assert.match(stdout, /retry_loop/);
});

test("a large input shows progress on standard error", () => {
  const { stdout, stderr } = toolsift(["analyze", "-"], { input: " ".repeat(65_000_000) + lines(calls) });
  assert.equal(stderr, "Read 64 MB from standard input\n");
  assert.match(stdout, /retry_loop/);
});

test("a reader that leaves early causes no error, and --fail-on still counts", async () => {
  const many = file("many.jsonl", lines(Array.from({ length: 5000 }, (_, n) => ({ ...calls[2], spanId: `${n + 1}` }))));
  const child = spawn(process.execPath, [CLI, "analyze", many, "--json", "--fail-on", "info"], { cwd: folder });
  child.stdout.once("data", () => child.stdout.destroy());
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "exit")]);
  assert.deepEqual([status, stderr], [1, ""]);
});
