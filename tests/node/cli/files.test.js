import assert from "node:assert/strict";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { readTraces } from "toolsift";
import { calls, fixture } from "../traces/fixtures.js";
import { chat, claudeCode, LOGS, lines } from "../traces/logs.js";
import { atif, qwenCode } from "../traces/programs.js";
import { file, folder, toolsift } from "./run.js";

const json = (...args) => JSON.parse(toolsift(["analyze", "--json", ...args]).stdout);
const gate = (...args) => toolsift(["analyze", "--fail-on", "warning", ...args]);

function inFolder(name, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(join(folder, name, path, ".."), { recursive: true });
    file(join(name, path), content);
  }
  return name;
}

/** Calls with nothing to find in them. */
const quiet = lines(
  Array.from({ length: 3000 }, (_, n) => ({ session: `s${n}`, tool: "a", arguments: { n }, result: n })),
);

test("a folder's logs are read at any depth, and what is no log is passed over with a count", () => {
  const logs = inFolder("logs", {
    "project/claude.jsonl": LOGS["claude.jsonl"][1],
    "project/deep/rollout.jsonl.gz": gzipSync(LOGS["rollout.jsonl"][1]),
    "project/quiet.jsonl": claudeCode([]),
    "no-extension": LOGS["plain.jsonl"][1],
    "settings.json": { theme: "dark" },
    "empty.log": "",
    "notes.md": `An example:\n${LOGS["plain.jsonl"][1]}`,
    "shot.png": Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0]),
    "node_modules/fixture.jsonl": LOGS["plain.jsonl"][1],
  });
  symlinkSync(join(folder, logs), join(folder, logs, "circle"));
  symlinkSync(join(folder, logs, "no-extension"), join(folder, logs, "same.jsonl"));

  const { status, stdout, stderr } = toolsift(["analyze", logs]);
  assert.equal(status, 0);
  assert.match(stderr, /^toolsift: ignored 1 JSON file in no known format: logs\/settings\.json\. [^\n]*\n$/);
  assert.match(
    stdout,
    /^logs \(raw calls, Claude Code, Codex, 4 files, ignored 4 that are not logs\)\n12 tool calls in 3 sessions/,
  );
  assert.match(stdout, /retry_loop {2}Bash\n.*logs\/project\/claude\.jsonl:2\n/s);
  assert.doesNotMatch(stdout, /canary/);

  const report = json(logs);
  assert.deepEqual([report.passedOver, report.calls[0].file, report.calls[0].line], [4, "logs/no-extension", 1]);
  const places = ({ calls }) => calls.map(({ file, line }) => [file, line]);
  assert.deepEqual(places(json(logs, "logs/project")), places(report));
});

test("ignored JSON files are named, the largest first, since one may be a log in an unknown shape", () => {
  const logs = inFolder("shapes", {
    "a.json": { a: 1 },
    "b.json": { b: 22 },
    "c.json": { c: 333 },
    "empty.jsonl": "",
    "good.jsonl": quiet,
    "own.jsonl": lines([1, 2, 3].map((step) => ({ step, did: "pay" }))),
  });
  const named = /4 JSON files .*: shapes\/own\.jsonl, shapes\/c\.json, shapes\/b\.json and 1 more\. To learn why/;
  assert.match(toolsift(["analyze", logs]).stderr, named);
  assert.match(toolsift(["diff", logs, `${logs}/good.jsonl`]).stderr, named);
  assert.deepEqual(
    json(logs).ignoredJson,
    ["own.jsonl", "c.json", "b.json", "a.json"].map((name) => `shapes/${name}`),
  );
});

test("identical files are named if both are counted, and not if ids show the copies", () => {
  const log = (session) => lines([{ session, tool: "deploy", arguments: {}, isError: true, result: "403" }]);
  const logs = inFolder("twins", { "a.log": log("s1"), "b.log": log("s2"), "old/a copy.log": log("s1") });
  const { status, stdout, stderr } = toolsift(["analyze", logs]);
  assert.equal(status, 0);
  assert.match(stdout, /3 tool calls/);
  assert.match(stderr, /identical files: twins\/a\.log, twins\/old\/a copy\.log\n.*each identical file was counted/);
  assert.deepEqual(json(logs).identicalFiles, [["twins/a.log", "twins/old/a copy.log"]]);

  const session = LOGS["claude.jsonl"][1];
  const withIds = toolsift(["analyze", inFolder("with-ids", { "a.jsonl": session, "b.jsonl": session })]);
  assert.equal(withIds.stderr, "");
  assert.match(withIds.stdout, /Left out 4 copies/);
});

test("a folder with no log, or no call, is trouble", () => {
  for (const [files, cause] of [
    [{ "a.txt": "hello" }, /found no log or trace export among 1 file/],
    [{ "a.jsonl": claudeCode([]) }, /a.jsonl: The log holds no tool call/],
  ]) {
    const { status, stdout, stderr } = toolsift(["analyze", inFolder(Object.keys(files)[0], files)]);
    assert.deepEqual([status, stdout], [2, ""]);
    assert.match(stderr, cause);
  }
});

test("a gate does not pass on input that it could not read, unless told to", () => {
  const gzip = gzipSync(quiet);
  const cut = gzip.subarray(0, Math.floor(gzip.length * 0.6));
  assert.equal(gate(file("whole.gz", gzip)).status, 0);
  for (const path of [file("cut.gz", cut), file("cut.jsonl", quiet.slice(0, -9)), inFolder("cut", { "a.gz": cut })]) {
    const { status, stderr } = gate(path);
    assert.equal(status, 2, path);
    assert.match(stderr, /part of the input was unreadable.*--allow-partial/);
    assert.equal(gate(path, "--allow-partial").status, 0, path);
  }
  assert.equal(gate(inFolder("early", { "a.jsonl": quiet, "b.json": LOGS["gemini.json"][1].slice(0, 900) })).status, 2);
  assert.equal(gate("cut.gz", file("loop.jsonl", lines(calls))).status, 1);
});

test("lines behind a prefix are read, and those that are skipped are counted", () => {
  const text = `${"starting\n".repeat(5000)}${lines(calls)}`.replace(/^(?=.)/gm, "web-1  | 2026-03-14T09:30:03.1Z ");
  const report = json(file("docker.log", text));
  assert.deepEqual([report.calls, report.files[0].skipped.count], [calls, 5000]);
});

test("intact calls are read beside a cut export, zero padding, or a line that looks like a HAR", () => {
  const intact = lines(calls);
  for (const content of [
    fixture("otlp.json").slice(0, 200) + intact,
    Buffer.concat([
      gzipSync(lines(calls.slice(0, 2))),
      Buffer.alloc(700),
      gzipSync(lines(calls.slice(2))),
      Buffer.alloc(512),
    ]),
    `{"log":{"level":"info"}}\n${intact}`,
  ]) {
    assert.deepEqual(json(file("joined", content)).calls.slice(-calls.length), calls);
  }
  assert.equal(
    toolsift(["analyze", file("padded.gz", Buffer.concat([gzipSync(intact), Buffer.alloc(512)]))]).stderr,
    "",
  );
});

test("gzip data is read up to its damage, which is trouble", () => {
  const [intact, gzip] = [gzipSync(lines(calls)), gzipSync(quiet)];
  for (const damaged of [gzip.subarray(0, 30), Buffer.from(gzip).fill(0xff, 10, 100), Buffer.from("stray")]) {
    const path = file("damaged.gz", Buffer.concat([intact, damaged, intact]));
    const { stdout, stderr } = toolsift(["analyze", "--json", path]);
    assert.deepEqual(JSON.parse(stdout).calls, calls);
    assert.match(stderr, /the gzip data (is damaged|ends early); only what comes before is read/);
  }
});

test("more calls than the heap holds are refused, and fewer are not", () => {
  const env = { NODE_OPTIONS: "--max-old-space-size=64" };
  const many = (count) =>
    file(
      "many.gz",
      Buffer.concat(Array(count / 1000).fill(gzipSync(lines(Array(1000).fill({ ...calls[0], spanId: undefined }))))),
    );
  const { status, stderr } = toolsift(["analyze", many(2_000_000), "--json"], { env });
  assert.equal(status, 2);
  const [, room] = stderr.match(
    /more calls than Node's heap of \d+ MiB holds, which is about ([\d,]+)\. .*max-old-space-size/,
  );
  const fitting = Math.floor(Number(room.replaceAll(",", "")) / 1000) * 1000;
  assert.equal(toolsift(["analyze", many(fitting), "--json"], { env }).status, 0);
  // The readable report keeps no call on the heap.
  assert.equal(toolsift(["analyze", many(2 * fitting)], { env }).status, 0);
});

test("the true cause is named for Tempo's search answer, and a schema as text is read", () => {
  const hit = {
    traceID: "a1",
    rootServiceName: "crm",
    startTimeUnixNano: "1",
    spanSets: [{ spans: [{ spanID: "b" }] }],
  };
  assert.match(toolsift(["analyze", file("search.json", { traces: [hit] })]).stderr, /Tempo's search.*\/api\/traces/);
  const tools = file("text.json", [{ name: "find", inputSchema: '{"properties":{"query":{"type":"string"}}}' }]);
  assert.match(toolsift(["plan", tools]).stdout, /find +query +fingerprint/);
});

test("the report names servers, and what the tracer lost", () => {
  const onServers = ["docs", "code"].flatMap((server) => calls.map(({ spanId, ...call }) => ({ server, ...call })));
  const lossy = { ...calls[0], droppedAttributes: 2, truncatedRecords: 1 };
  const input = lines([...onServers, lossy, { ...calls[1], unanswered: "cancelled" }]);
  const { stdout } = toolsift(["analyze", "-"], { input });
  assert.match(stdout, /retry_loop {2}get_invoice on code\n.*tool +server +calls.*get_invoice +docs +3/s);
  assert.match(stdout, /1 call neither worked nor failed.*ATTRIBUTE_COUNT_LIMIT.*VALUE_LENGTH_LIMIT/s);
  assert.deepEqual(readTraces(input).calls.at(-2), lossy);
});

test("--ignore-argument compares calls without it", () => {
  const notes = ["first attempt", "let me see", "once more, quickly"];
  const log = file("notes.jsonl", lines(notes.map((why) => ({ tool: "a", arguments: { id: 1, why }, isError: true }))));
  const hasLoop = (...args) => json(log, ...args).findings.some(({ kind }) => kind === "retry_loop");
  assert.deepEqual([hasLoop(), hasLoop("--ignore-argument", "why")], [false, true]);

  const names = ["why", "Id", "cursor"].flatMap((name) => ["--ignore-argument", name]);
  assert.deepEqual(json(log, ...names).summary.unmatchedArguments, [{ name: "Id", near: "id" }, { name: "cursor" }]);
  for (const command of [["analyze"], ["diff", log]]) {
    assert.match(
      toolsift([...command, log, ...names]).stdout,
      /No call has an argument "Id" to ignore; did you mean "id"\?/,
    );
  }
});

test("an option that takes one value is refused twice", () => {
  const { status, stderr } = gate(file("quiet.jsonl", quiet), "--fail-on=critical");
  assert.equal(status, 2);
  assert.match(stderr, /--fail-on can be given only once/);
});

test("runs in files of their own stay apart, while copies and repeated histories count once", () => {
  const call = { tool: "a", arguments: {}, isError: true };
  const cases = {
    days: [(n) => ({ ...call, time: `2026-03-0${n}T10:00:00Z` }), 4, 4],
    untimed: [() => call, 4, 4],
    runs: [() => chat().slice(0, 3), 4, 4],
    copies: [() => ({ ...call, time: "2026-03-01T10:00:00Z" }), 1, 1],
    requests: [(n) => ({ model: "m", messages: chat().slice(0, 2 * n + 1) }), 4, 1],
  };
  for (const [name, [contentOf, ...expected]] of Object.entries(cases)) {
    const path = inFolder(name, Object.fromEntries([1, 2, 3, 4].map((n) => [`${n}.json`, contentOf(n)])));
    const { summary, scopes } = json(path);
    assert.deepEqual([summary.calls, scopes.length], expected, name);
    assert.equal(JSON.parse(toolsift(["diff", path, path, "--json"]).stdout).after.calls, expected[0], name);
  }
});

test("in a folder, a log behind prefixes is read whatever its name", () => {
  const prefixes = [
    "web-1  | ",
    "\x1b[36mweb-1  |\x1b[0m ",
    "2026-03-14T09:30:03Z ",
    "Mar 14 09:30:03 app: ",
    "INFO:app:",
  ];
  for (const [number, prefix] of prefixes.entries()) {
    const log = `starting\n${LOGS["plain.jsonl"][1]}`.replace(/^(?=.)/gm, prefix);
    assert.equal(gate(inFolder(`prefixed-${number}`, { "a.jsonl": quiet, "b.txt": log })).status, 1, prefix);
  }
});

test("a rollout in zstd is named as compressed, and answers that were saved beside a session are passed over", () => {
  const saved = lines(Array(4).fill({ tool: "a", arguments: {}, isError: true }));
  const session = "ccb22c5c-3c06-44f8-90e6-b212ab17ef3b";
  const beside = inFolder("beside", {
    [`${session}.jsonl`]: quiet,
    [`${session}/tool-results/b03.txt`]: saved,
    [`${session}/tool-results/toolu_1.json`]: saved,
  });
  assert.deepEqual([gate(beside).status, json(beside).passedOver], [0, 2]);

  const zstd = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x24, 0x02, 0x11, 0, 0, 0x7b, 0x7d]);
  const { status, stderr } = gate(inFolder("zstd", { "a.jsonl": quiet, "rollout.jsonl.zst": zstd }));
  assert.equal(status, 2);
  assert.match(stderr, /rollout.jsonl.zst: .*compressed with zstd/);
});

test("the parts of a rotated log are read in the order in which they were written", () => {
  for (const [number, names] of [
    ["part-9.jsonl", "part-10.jsonl", "part-11.jsonl"],
    ["part.9", "part.10", "part.11"],
    ["calls.jsonl.10", "calls.jsonl.2.gz", "calls.jsonl.1", "calls.jsonl"],
    ["calls.log.2026-03-09", "calls.log.2026-03-10", "calls.log"],
  ].entries()) {
    const parts = names.map((name, n) => [name, lines([{ session: "s", tool: `t${n}`, arguments: {} }])]);
    const path = inFolder(`rotated-${number}`, Object.fromEntries(parts));
    const tools = (...paths) => json(...paths).calls.map(({ tool }) => tool);
    const expanded = names.map((name) => join(path, name)).sort();
    assert.deepEqual([tools(path), tools(...expanded)], Array(2).fill(Array.from(names.keys(), (n) => `t${n}`)));
  }
});

test("a gate does not pass on a log whose calls have a shape that is not known", () => {
  const unknown = claudeCode().replaceAll('"tool_use"', '"tool_request"');
  for (const path of [file("later.jsonl", unknown), inFolder("later", { "a.jsonl": quiet, "b.jsonl": unknown })]) {
    const { status, stderr } = gate(path);
    assert.equal(status, 2);
    assert.match(stderr, /:2:1: skipped: a tool call in a shape that this version of toolsift does not know/);
  }
});

test("the report says where outcomes were inferred", () => {
  const report = (name) => toolsift(["analyze", file(name, LOGS[name][1])]).stdout;
  assert.match(report("chat.json"), /For 4 calls with no error flag or exit code, success or failure was inferred/);
  assert.doesNotMatch(report("claude.jsonl"), /inferred/);
});

test("a trial of Harbor's counts once, though the agent's own log lies beside its trajectory", () => {
  const job = inFolder("job", { "trial/agent/trajectory.json": atif(), "trial/agent/sessions/a.jsonl": claudeCode() });
  assert.match(toolsift(["analyze", job]).stdout, /ATIF.*\n4 tool calls in 1 session/);
  const lossy = inFolder("lossy", { "agent/trajectory.json": atif(), "agent/qwen-sessions/a.jsonl": qwenCode() });
  assert.match(toolsift(["analyze", lossy]).stdout, /Qwen Code.*\n4 tool calls in 1 session/);
});

test("OpenCode's folder says how to get a log, and its saved answers are none", () => {
  const home = inFolder("opencode", { "opencode.db": "SQLite format 3\0", "tool-output/tool_2ca2": claudeCode() });
  assert.match(toolsift(["analyze", home]).stderr, /opencode export.*no log or trace export/s);
  assert.match(toolsift(["analyze", join(home, "opencode.db")]).stderr, /opencode export/);
});
