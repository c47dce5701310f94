import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze, createFingerprinter, generateKey, readTraces } from "toolsift";
import { fail, MINUTE, ok, recorded, START, times, verdicts } from "./calls.js";

const read = (lines) => readTraces(lines.map((line) => JSON.stringify(line)).join("\n")).calls;
const problemsOf = (lines) => analyze(read(lines)).problems;
const brief = (problems) => problems.map(({ kind, tool, calls, scopes }) => [kind, tool, calls, scopes]);
const failed = (session, tool, args, result) => ({ session, tool, arguments: args, isError: true, result });
const worked = (session, tool, args, result = "ok") => ({ session, tool, arguments: args, isError: false, result });

const traceback = (script, error) =>
  `Traceback (most recent call last):\n  File "${script}", line 3, in <module>\n    main()\n${error}`;
const invalid = (field, message) =>
  `Invalid arguments for tool get: ${JSON.stringify([{ code: "invalid", path: [field], message }], null, 2)}`;
const pydantic = (field, message, n) =>
  `1 validation error for getArguments\n${field}\n  ${message} [input_value=${n}]`;
const cargo = (error, n) => `Compiling thiserror v1.${n}\n${error}\nerror: could not compile \`shop\``;
const npm = (output) => `Exit code 1\n\n> shop@1.0.0 test\n> vitest run\n\n${output}`;
const wrapped = (error) => `An error occurred while running the tool. Please try again. Error: ${error}`;
const NAMES = ["Ann", "Bo Li", "Cy"];

/** Each makes the error of one occasion. No two rows are one error. */
const ERRORS = {
  "ids and numbers": (n) => `Order ord_${n}x${n * 77} is locked until ${n}:30`,
  "quoted values": (n) => `No customer named "${NAMES[n]}" was found`,
  "a value of the call": (n) => `Customer ${NAMES[n]} has no account`,
  paths: (n) => `cat: /home/${NAMES[n][0]}/notes.txt: No such file or directory`,
  "details after the first sentence": (n) =>
    `The patch does not apply. ${"Try again. ".repeat(n)}\n${NAMES[n]} wrote it`,
  "a heading": (n) => `ERROR:\nFile already exists at: /tmp/${n}`,
  "an exit code and other output": (n) =>
    `Exit code ${n + 1}\nbuilding for ${"ab"[n % 2]} now\nfatal: not a git repository`,
  "a traceback": (n) => `${"output line\n".repeat(n)}${traceback(`s${n}.py`, `KeyError: 'k${n}'`)}`,
  "another exception": (n) => traceback(`s${n}.py`, "ValueError: empty input"),
  JSON: (n) => JSON.stringify({ request: NAMES[n], error: { message: "Quota exceeded" } }),
  "other JSON": (n) => JSON.stringify({ request: NAMES[n], error: { message: "Access denied" } }),
  "JSON after words": (n) => `Request failed: {"id": "${NAMES[n]}", "message": "Bad gateway"}`,
  "other JSON after words": (n) => `Request failed: {"id": "${NAMES[n]}", "message": "Bad token"}`,
  "a Python repr": (n) => `content=[TextContent(type='text', text='Error calling tool: row ${n} is gone')]`,
  "another repr": (n) => `content=[TextContent(type='text', text='Error calling tool: row ${n} is busy')]`,
  "no spaces": (n) => `订单${n}7不存在`,
  "other quotation marks": (n) => `Die Datei „${"abc"[n]}“ in « ${"xyz"[n]} » fehlt`,
  "an HTTP status": (n) => `Request ${n} failed with status code 404`,
  "another status": (n) => `Request ${n} failed with status code 500`,
  "a status in JSON": () => JSON.stringify({ status: 429 }),
  "another status in JSON": () => JSON.stringify({ status: 503 }),
  "a list of issues": () => invalid("since", "Required"),
  "another field's issue": () => invalid("owner", "Required"),
  "another issue": (n) => invalid("owner", `Must be at most ${n}`),
  "Pydantic's issue": (n) => pydantic("since", "Field required", n),
  "another of Pydantic's": (n) => pydantic("since", "Input should be a valid date", n),
  "a line that announces it": (n) => `The call failed for this reason:\nThe parameter \`p${n}\` is missing`,
  "the same line before another": (n) => `The call failed for this reason:\nThe parameter \`p${n}\` is unexpected`,
  "a quotation of several lines": (n) => `Nothing matches \`def f():\n  ${["pass", "go on", "stop"][n]}\``,
  "a compiler's code": (n) => cargo("error[E0308]: mismatched types", n),
  "another code": (n) => cargo(`error[E0382]: use of moved value: \`v${n}\``, n),
  "a complaint below progress": () => npm("sh: vitest: not found"),
  "another complaint": () => npm("No test files found"),
  "a host's sentences": () => wrapped("the disk is full"),
  "the same before another": () => wrapped("the login has expired"),
  "a Java exception": () => 'Exception in thread "main" java.lang.NullPointerException',
  "another of Java's": () => 'Exception in thread "main" java.lang.OutOfMemoryError',
  "a host's tag": (n) => `<tool_use_error>String not found.\nString: ${["new Error", "fail now", "a b"][n]}`,
  "a word of the call": (n) => `no such table: ${NAMES[n].split(" ")[0]}`,
};

test("an error is one problem in all sessions, whatever changes around it", () => {
  const makers = Object.values(ERRORS);
  const lines = makers.flatMap((error, row) =>
    times(3, (n) => failed(`${row} ${n}`, "get", { who: NAMES[n] }, error(n))),
  );
  const found = problemsOf(lines).map(({ example, calls }) => [Object.keys(ERRORS)[example / 3], calls]);
  assert.deepEqual(Object.fromEntries(found), Object.fromEntries(Object.keys(ERRORS).map((name) => [name, 3])));
});

test("one test run again, one batch and one loop are each no recurring error", () => {
  const edits = times(3, (n) => [failed(1, "test", {}, "2 tests failed"), worked(1, "edit", { text: `v${n}` })]);
  const batch = times(5, (id) => ({ ...failed(2, "get", { id }, "not allowed here"), turn: 1 }));
  const loop = times(6, () => failed(3, "deploy", { app: "a" }, "out of quota"));
  assert.deepEqual(brief(problemsOf([...edits, ...batch, ...loop])), [["loop", "deploy", 5, 1]]);
});

test("an error that each tool meets once recurs across its server", () => {
  const lines = ["list", "get", "put"].map((tool) =>
    failed(tool, `mcp__crm__${tool}`, { id: 1 }, "Your login expired"),
  );
  const [problem, ...others] = problemsOf([...lines, failed("x", "mcp__wiki__get", { id: 1 }, "Your login expired")]);
  assert.deepEqual([problem.server, problem.calls, others], ["crm", 3, []]);
  assert.equal(problem.message, "list, get and put failed 3 times in 3 sessions with the same error.");
});

test("names a tool that does not exist, in each host's words, and the tool that was meant", () => {
  for (const error of [
    "MCP error -32602: Tool get_isue not found",
    "Unknown tool: get_isue",
    "MCP error -32603: Unknown tool",
    "<tool_use_error>Error: No such tool available: mcp__hub__get_isue</tool_use_error>",
    'Tool "get_isue" not found in registry.',
    "unsupported call: get_isue",
    "Error: get_isue is not a valid tool, try one of [get_issue].",
    "Model tried to call unavailable tool 'get_isue'. Available tools: get_issue.",
  ]) {
    const lines = [...times(3, () => failed(1, "get_isue", { id: 1 }, error)), worked(1, "get_issue", { id: 1 })];
    const { problems, findings } = analyze(read(lines));
    assert.deepEqual(brief(problems), [["unknown_tool", "get_isue", 3, 1]], error);
    assert.match(problems[0].advice, /get_issue/);
    assert.match(findings[0].message, /no such tool/);
  }
});

test("a server names a tool that it lacks without the host's prefix", () => {
  const [problem] = problemsOf([failed(1, "hub__get", { id: 1 }, "Unknown tool: get")]);
  assert.equal(problem.kind, "unknown_tool");
});

test("an example cannot mend a guessed path, so the advice is to say where to find them", () => {
  const lines = times(3, (n) => [failed(n, "open", { path: "a/b.md" }, "gone"), worked(n, "open", { path: "a/c.md" })]);
  assert.match(problemsOf(lines).find(({ argument }) => argument === "path").advice, /where to find them/);
});

test("a tool exists if only its subject is missing, or if it ever worked", () => {
  for (const lines of [
    [failed(1, "get", { id: 1 }, "Error executing tool get: not found")],
    [failed(1, "bash", { command: "jq" }, "bash: jq: command not found")],
    [failed(1, "file", { id: 1 }, "Error: file not found")],
    [failed(1, "build", { id: 1 }, "error: build tool not found")],
    [failed(1, "bash", { command: "xcrun a" }, "xcrun: error: no such tool")],
    [failed(1, "get_tool", { id: 1 }, "Tool not found")],
    [failed(1, "call_tool", { name: "x" }, "No such tool: x")],
    [failed(1, "get", { id: 1 }, "Unknown tool: get"), worked(2, "get", { id: 1 })],
  ]) {
    assert.deepEqual(problemsOf(lines), [], lines[0].result);
  }
});

test("says that a call had no arguments, though its tool needs some", () => {
  const lines = times(3, (n) => [failed(n, "read", {}, "Cannot read undefined"), worked(n, "read", { path: "a" })]);
  const { problems, findings } = analyze(read(lines));
  assert.match(problems.find(({ kind }) => kind === "recurring_error").message, /called with no arguments/);
  assert.match(findings[0].message, /first called with no arguments/);
  const [loop] = problemsOf([...times(3, () => failed(1, "read", {}, "no path")), worked(2, "read", { path: "a" })]);
  assert.match(`${loop.message} ${loop.advice}`, /called with no arguments\. Mark the arguments that it needs/);
});

test("recommends blocking only where a guard would have refused a call", () => {
  const denied = (args, more) => fail("run", args, { result: "denied", ...more });
  for (const [name, steps, isBlocked] of [
    ["three failures", times(3, () => denied({ id: "a" })), false],
    ["four failures", times(4, () => denied({ id: "a" })), true],
    ["failures a minute apart", times(6, (n) => denied({ id: "a" }, { time: START + n * MINUTE })), false],
    ["failures with growing pauses", times(5, (n) => denied({ id: "a" }, { time: START + 1000 * 2 ** n })), false],
    ["failures with other arguments", times(8, (n) => denied({ id: `a${n}` })), false],
    ["eight successes", times(8, () => ok("get", { id: "a" })), false],
    ["fifty successes", times(50, () => ok("get", { id: "a" })), true],
  ]) {
    const { advice } = analyze(recorded(steps, { answers: true })).problems.find(({ kind }) => kind === "loop");
    assert.deepEqual([advice.includes("loop guard"), verdicts(steps).includes("B")], [isBlocked, isBlocked], name);
  }
});

test("a large answer costs again in each later turn, and a picture is not large", () => {
  const large = (session, tool) => worked(session, tool, {}, "word ".repeat(8000));
  const small = (session) => times(9, (id) => worked(session, "get", { id }));
  const picture = worked(3, "shot", {}, [{ type: "image", mimeType: "image/png", data: "A".repeat(400_000) }]);
  const problems = problemsOf([...small(1), large(1, "late"), large(2, "early"), ...small(2), picture]);
  assert.deepEqual(
    problems.map(({ kind, tool, tokens, tokensEstimated }) => [kind, tool, tokens, tokensEstimated]),
    [
      ["large_results", "early", 100_000, true],
      ["large_results", "late", 10_000, true],
    ],
  );
});

/** Each step is a call, its answer and the tokens that the model read to send it. */
function claudeCode(steps) {
  return steps.flatMap(([name, input, content, isError, tokens], n) => {
    const usage = { input_tokens: 100, cache_read_input_tokens: tokens - 100, output_tokens: 200 };
    const call = { role: "assistant", id: `m${n}`, usage, content: [{ type: "tool_use", id: `t${n}`, name, input }] };
    const answer = {
      role: "user",
      content: [{ type: "tool_result", tool_use_id: `t${n}`, content, is_error: isError }],
    };
    return [call, answer].map((message) => ({ type: message.role, sessionId: "s", message }));
  });
}

test("takes a log's own tokens, and gives no advice on a built-in tool's description", () => {
  const edit = (n) => [
    ["Edit", { file_path: `f${n}`, old_string: "a" }, "String to replace not found in file.", true, 30_000],
    ["Edit", { file_path: `f${n}`, old_string: "b" }, "done", false, 30_000],
  ];
  const steps = [["Read", { file_path: "x" }, "word ".repeat(8000), false, 17_800], ...times(3, edit)];
  const problems = problemsOf(claudeCode(steps));
  assert.deepEqual(
    problems.map(({ kind, tokens, tokensEstimated }) => [kind, tokens, tokensEstimated]),
    [
      ["recurring_error", 3 * 30_200, false],
      ["corrected_argument", 3 * 30_200, false],
      ["large_results", 7 * 12_000, false],
    ],
  );
  for (const { advice } of problems) assert.doesNotMatch(advice, /description|Give it/);
});

test("spans group by the type of error and the corrected argument, and hold no text", () => {
  const chat = (caller) => [
    fail("search", { query: "invoce" }, { caller, errorType: "-32602", result: "no" }),
    ok("search", { query: "invoice" }, { caller, result: "x".repeat(23_456) }),
  ];
  const calls = recorded(
    times(3, (n) => chat(`chat ${n}`)),
    { answers: true },
  );
  assert.equal(calls[1].attributes["toolsift.result_bytes"], 20_000);
  const problems = analyze(calls).problems;
  assert.deepEqual(problems.map(({ kind }) => kind).sort(), ["corrected_argument", "large_results", "recurring_error"]);
  assert.match(problems.find(({ kind }) => kind === "recurring_error").message, /error type -32602/);
  const { argument, example, failure } = problems.find(({ kind }) => kind === "corrected_argument");
  assert.deepEqual([argument, failure, example], ["query", 0, 1]);
});

test("a span's size is rounded, is left out with a secret or no key, and must be round to be exported", () => {
  const caller = { principal: "p", conversationId: "c" };
  const fingerprinter = createFingerprinter({ key: generateKey() });
  const sizeOf = (result, by = fingerprinter) => by.recordResult("get", result, caller, {})["toolsift.result_bytes"];
  const huge = { content: [{ type: "text", text: "x".repeat(3e6) }] };
  assert.deepEqual([sizeOf("no"), sizeOf("Jane Doe, 12 High St"), sizeOf(huge)], [50, 50, 2e6]);
  assert.equal(sizeOf({ password: "hunter2" }), undefined);
  assert.equal(sizeOf(huge, createFingerprinter({ onError() {} })), undefined);
  const exported = (bytes) =>
    fingerprinter.validate("get", { ...fingerprinter.record("get", {}, caller), "toolsift.result_bytes": bytes });
  assert.deepEqual(
    [300, 301, "300"].map((bytes) => exported(bytes)["toolsift.result_bytes"]),
    [300, undefined, undefined],
  );
});

test("takes sizes from the host, for calls with no scope too", () => {
  const calls = [{ tool: "dump", attributes: {}, failed: false, resultBytes: 500_000 }];
  assert.deepEqual(brief(analyze(calls).problems), [["large_results", "dump", 1, 0]]);
});

test("counts the searches for tools that were weak, or led to no call", () => {
  const search = (query, how) => ok("search", { query }, { search: how });
  const steps = [search("a", "weak"), search("b", "found"), ok("get"), search("c", "none")];
  assert.deepEqual(analyze(recorded(steps)).summary.searches, { calls: 3, weak: 2, unused: 2 });
});

test("failures that state no error are not called one error", () => {
  const output = (n) => `Output too large. Showing its start.\n${`row ${n}\n`.repeat(500)}`;
  for (const answer of [output, (n) => `Exit code ${n + 1}`]) {
    const [{ message }] = problemsOf(times(3, (n) => failed(n, "run", { command: `job ${n}` }, answer(n))));
    assert.equal(message, "run failed 3 times in 3 sessions.");
  }
});
