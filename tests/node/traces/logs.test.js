import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze, createTraceReader, readTraces } from "toolsift";
import { chat, claudeCode, codex, LOGS, lines, otlp, outlines, SESSION } from "./logs.js";

const memories = [];
WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(...args) {
    super(...args);
    memories.push(this.exports.memory);
  }
};

const callsIn = (input) => readTraces(typeof input === "string" ? input : JSON.stringify(input)).calls;
const outcomes = (input) => callsIn(input).map((call) => call.unanswered ?? (call.failed ? "failed" : "ok"));
const scopeSizes = (input) => analyze(callsIn(input)).scopes.map(({ calls }) => calls.length);
const attribute = (name) => (call) => call.attributes[`toolsift.${name}`];
const distinct = (values) => new Set(values).size;

for (const [name, [format, text]] of Object.entries(LOGS)) {
  test(`${name} shows its loop and its correction, in records alone`, () => {
    const { calls, ...traces } = readTraces(text);
    assert.deepEqual([traces.format, traces.skipped.count, traces.problem], [format, 0, undefined]);
    assert.deepEqual(outcomes(text), ["failed", "failed", "failed", "ok"]);
    assert.deepEqual(
      [distinct(calls.slice(0, 3).map(attribute("result_eq"))), distinct(calls.map(attribute("result_eq")))],
      [1, 2],
    );

    const { findings, summary } = analyze(calls);
    assert.deepEqual(
      findings.map(({ kind }) => kind),
      ["retry_loop", "correction"],
    );
    assert.equal(summary.unknownAnswers, undefined);
    assert.doesNotMatch(JSON.stringify([calls, findings]), /canary|Try the build/);
    assert.ok(memories.length > 0 && !memories.some(({ buffer }) => Buffer.from(buffer).includes("canary")));
  });

  test(`${name} gives one result however it is saved or cut, and each call's line`, () => {
    const traces = readTraces(text);
    assert.deepEqual(readTraces(Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le")), traces);
    assert.deepEqual(readTraces(text.replace(/^(?=.)/gm, "agent-1  | ")), traces);
    const reader = createTraceReader();
    for (const piece of text.match(/.{1,7}/gs)) reader.push(piece);
    assert.deepEqual(reader.end(), traces);

    const numbers = traces.calls.map(({ line }) => line);
    assert.equal(distinct(numbers), 4);
    for (const [step, line] of numbers.entries()) {
      assert.ok(
        text
          .split("\n")
          .slice(line - 1, line + 24)
          .join()
          .includes(SESSION[step].command),
        `line ${line}`,
      );
    }
  });
}

test("long text and nested values get a similarity, and secrets no hash", () => {
  const path = "/srv/reports/2026/q3/europe/refunds-by-customer-and-region.csv";
  const [{ attributes }] = callsIn({ tool: "a", arguments: { path, filter: { year: 2026 }, password: "hunter2" } });
  assert.match(attributes["toolsift.arg.path"], /"fpx"/);
  assert.match(attributes["toolsift.arg.filter"], /"fpx"/);
  assert.equal(attributes["toolsift.arg.password"], '{"present":true}');
});

test("a request's schemas say what is secret", () => {
  const parameters = { type: "object", properties: { command: { type: "string", writeOnly: true } } };
  const [call] = callsIn({ messages: chat(), tools: [{ type: "function", function: { name: "shell", parameters } }] });
  assert.equal(attribute("arg.command")(call), '{"present":true}');
});

test("a call with no answer has an unknown outcome", () => {
  const withoutLastLine = (text) => text.replace(/.*\n$/, "");
  for (const input of [withoutLastLine(claudeCode()), withoutLastLine(codex()), chat().slice(0, -1)]) {
    assert.deepEqual(outcomes(input), ["failed", "failed", "failed", "unknown"]);
  }
  const bare = { session: "s", tool: "a", arguments: {} };
  assert.deepEqual(outcomes(lines([bare, { ...bare, isError: true }, { ...bare, result: "" }])), [
    "unknown",
    "failed",
    "ok",
  ]);
});

test("what a user refuses is no failure of the tool", () => {
  const refused = SESSION.map((call) => ({ ...call, exitCode: 1, output: "The user doesn't want to proceed." }));
  const denied = claudeCode(SESSION, { sessionId: "s", toolDenialKind: "user-rejected" });
  const aborted = codex().replace(/"output":".*"/g, '"output":"exec command rejected by user"');
  const cancelled = LOGS["gemini.json"][1].replaceAll('"success"', '"cancelled"');
  for (const input of [claudeCode(refused), denied, aborted, cancelled]) {
    assert.deepEqual(outcomes(input), Array(4).fill("cancelled"));
  }
});

test("Claude Code: a sub-agent is a scope, an MCP tool has a server, and a copied line counts once", () => {
  const helper = (agentId) =>
    claudeCode([{ ...SESSION[0], id: agentId }], { sessionId: "s-1", isSidechain: true, agentId });
  assert.deepEqual(scopeSizes(claudeCode() + helper("a") + helper("b")), [4, 1, 1]);

  const [{ server, tool }] = callsIn(claudeCode([{ ...SESSION[0], tool: "mcp__my_docs__find__all" }]));
  assert.deepEqual([server, tool], ["my_docs", "find__all"]);

  assert.deepEqual(outcomes(claudeCode().replace(/.*"tool_use".*\n/g, "$&$&")), outcomes(claudeCode()));
  const resumed = claudeCode(SESSION, { sessionId: "s-2" });
  assert.equal(analyze([...callsIn(claudeCode()), ...callsIn(resumed)]).summary.calls, 4);
});

test("Codex: an exit code in JSON text, an MCP tool's failure, and a fork", () => {
  const entry = (type, payload) => ({ type, payload });
  const call = (call_id, rest) =>
    entry("response_item", { type: "custom_tool_call", call_id, name: "a", input: "x", ...rest });
  const output = (call_id, output) => entry("response_item", { type: "custom_tool_call_output", call_id, output });
  const patched = (exit_code) => JSON.stringify({ output: "", metadata: { exit_code, duration_seconds: 1 } });
  const rollout = lines([
    ...[call("1"), output("1", patched(1)), call("2"), output("2", patched(0))],
    call("3", { namespace: "mcp__docs__" }),
    entry("event_msg", { type: "mcp_tool_call_end", call_id: "3", result: { Ok: { content: [], isError: true } } }),
    output("3", "[]"),
    ...[call("4"), output("4", "Exit code: 0\nOutput:\nExit code: 1")],
  ]);
  assert.deepEqual(outcomes(rollout), ["failed", "ok", "failed", "ok"]);
  assert.equal(callsIn(rollout)[2].server, "docs");

  const fork = (id) =>
    lines([entry("session_meta", { id, forked_from_id: "p" }), entry("session_meta", { id: "p" }), call(id)]);
  assert.deepEqual(scopeSizes(fork("a") + fork("b")), [1, 1]);
});

test("each run is a scope, also where runs are alike and ids are used again", () => {
  const run = chat(SESSION.slice(0, 2).map((call) => ({ ...call, id: "call_0" })));
  for (const input of [[run, run], [{ messages: run }, { messages: run }], lines([run, run]), { a: run, b: run }]) {
    assert.deepEqual(scopeSizes(input), [2, 2]);
  }
  const other = chat(SESSION.slice(0, 1));
  assert.equal(analyze([...callsIn(run), ...callsIn(other)]).scopes.length, 2);
});

test("a log that repeats the history counts each call once, with chats interleaved", () => {
  const second = [{ role: "user", content: "Another chat" }, ...chat()];
  const requests = [3, 5, 7, 9].flatMap((length) => [chat().slice(0, length), second.slice(0, length + 1)]);
  assert.deepEqual(scopeSizes(lines(requests)), [4, 4]);
  assert.deepEqual(scopeSizes(lines(requests.map((messages) => ({ model: "m", messages })))), [4, 4]);
});

test("responses that name the one before them are one conversation", () => {
  const exchanges = SESSION.map(({ step, id, command }) => ({
    request: {
      previous_response_id: step > 0 ? `resp_${step - 1}` : undefined,
      input: step > 0 ? [{ type: "function_call_output", call_id: `call_${step - 1}`, output: "Error: no" }] : "Build",
    },
    response: {
      id: `resp_${step}`,
      output: [{ type: "function_call", call_id: id, name: "shell", arguments: command }],
    },
  }));
  assert.deepEqual(scopeSizes(lines(exchanges)), [4]);
  assert.deepEqual(outcomes(lines(exchanges)), ["failed", "failed", "failed", "unknown"]);
});

test("Gemini's and Bedrock's messages", () => {
  const contents = [
    { role: "model", parts: [{ functionCall: { name: "a", args: {} } }, { functionCall: { name: "b", args: {} } }] },
    { role: "user", parts: [{ functionResponse: { name: "b", response: { error: "no" } } }] },
  ];
  const messages = [
    { role: "assistant", content: [{ toolUse: { toolUseId: "1", name: "a", input: {} } }] },
    { role: "user", content: [{ toolResult: { toolUseId: "1", content: [{ text: "no" }], status: "error" } }] },
  ];
  assert.deepEqual(outcomes(lines([{ contents }, { messages }])), ["unknown", "failed", "failed"]);
});

test("a time may have an offset with no colon, or none", () => {
  const times = ["2026-03-14T10:30:00+0100", "2026-03-14T09:30:00.000000", "2026-03-14 09:30:00"];
  assert.deepEqual(
    callsIn(lines(times.map((time) => ({ tool: "a", arguments: {}, time })))).map(({ time }) => time),
    Array(3).fill(Date.UTC(2026, 2, 14, 9, 30)),
  );
});

test("parallel calls find their answers, by id or in order", () => {
  const turn = (ids, answers) => [
    { role: "assistant", tool_calls: ids.map((id) => ({ id, function: { name: "a", arguments: "{}" } })) },
    ...answers.map(([tool_call_id, content]) => ({ role: "tool", tool_call_id, content })),
  ];
  assert.deepEqual(
    outcomes(
      turn(
        ["1", "2"],
        [
          ["2", "Error: no"],
          ["1", "yes"],
        ],
      ),
    ),
    ["ok", "failed"],
  );
  assert.deepEqual(
    outcomes(
      turn(
        ["0", "0"],
        [
          ["0", "Error: no"],
          ["0", "yes"],
        ],
      ),
    ),
    ["failed", "ok"],
  );
});

test("the ai package's messages for an interface hold call and answer in one part", () => {
  const part = (state, rest) => ({ type: "tool-find", toolCallId: state, state, input: { q: 1 }, ...rest });
  const parts = [part("output-available", { output: [] }), part("output-error", { errorText: "no" })];
  const message = { role: "assistant", parts: [...parts, part("output-denied"), part("input-available")] };
  assert.deepEqual(outcomes([message]), ["ok", "failed", "cancelled", "unknown"]);
});

test("a list too large to be parsed whole is still read, under any key", () => {
  const padding = Array(20).fill({ role: "user", content: "x".repeat(1 << 20) });
  const traces = readTraces(JSON.stringify({ id: 1, turns: [...chat().slice(0, 3), ...padding, ...chat().slice(3)] }));
  assert.deepEqual([traces.skipped.count, analyze(traces.calls).scopes[0].calls.length], [0, 4]);
});

test("arguments that were hidden, left out or cut are never taken for equal", () => {
  const hidden = [
    otlp(() => ({ "input.value": "__REDACTED__" })),
    otlp(() => ({ "gcp.vertex.agent.tool_call_args": "{}", "gcp.vertex.agent.tool_response": "{}" })),
    JSON.stringify({ data: outlines }),
  ];
  for (const input of hidden) {
    const { calls, problem } = readTraces(input);
    assert.deepEqual([calls.length, problem.kind], [4, "no_records"]);
  }
  const { findings, summary } = analyze(callsIn(otlp(() => ({ "gen_ai.tool.call.arguments": '{"command":"ma' }))));
  assert.deepEqual([findings.filter(({ severity }) => severity !== "info"), summary.withTruncatedRecords], [[], 4]);
});

test("spans share a scope by their conversation, or else by their trace", () => {
  const spans = (conversation) => otlp(({ step }) => ({ "input.value": "{}", ...conversation(step) }));
  assert.deepEqual(scopeSizes(spans((step) => ({ "gen_ai.conversation.id": `c${step % 2}` }))), [2, 2]);
  const one = spans(() => ({}));
  assert.deepEqual(scopeSizes(one + one.replaceAll("a1a1", "b2b2")), [4, 4]);
});

test("a log with no call says so", () => {
  assert.deepEqual(readTraces(claudeCode([])).problem, {
    kind: "no_tool_calls",
    message: "The log holds no tool call. Choose a session in which the agent used tools.",
  });
});

test("a log streams: the module's memory does not grow with its text", () => {
  const reader = createTraceReader();
  const output = "A long line of a build's output.\n".repeat(3000);
  const sizeAfter = (first) => {
    for (let id = first; id < first + 200; id++) reader.push(claudeCode([{ ...SESSION[3], id: `c${id}`, output }]));
    return memories.at(-1).buffer.byteLength;
  };
  const [early, late] = [0, 200].map(sizeAfter);
  assert.ok(late < 1.1 * early && late < 8 << 20, `${early}, then ${late}`);
  assert.equal(reader.end().calls.length, 400);
});

test("Claude Code: an answer with no flag succeeded, unless it states an exit code", () => {
  const outputs = ["TypeError: x is undefined\n12 events", "Error: as the file says", "Exit code 1", "fine"];
  const log = claudeCode(SESSION.map((call) => ({ ...call, exitCode: 0, output: outputs[call.step] })));
  assert.deepEqual(outcomes(log.replaceAll(',"is_error":false', "")), ["ok", "ok", "failed", "ok"]);
});

test("LangChain's ToolMessage gives its content and its status", () => {
  const wrappers = [(it) => it, (data) => ({ type: "tool", data }), (kwargs) => ({ lc: 1, kwargs })];
  for (const wrap of [...wrappers, ...wrappers.map((wrapper) => (it) => JSON.stringify(wrapper(it)))]) {
    const log = SESSION.map(({ id, command, exitCode, output }) => ({
      tool: "shell",
      arguments: { command },
      result: wrap({ content: output, type: "tool", tool_call_id: id, status: exitCode ? "error" : "success" }),
    }));
    assert.deepEqual(outcomes(log), ["failed", "failed", "failed", "ok"]);
    assert.equal(distinct(callsIn(log).map(attribute("result_eq"))), 2);
  }
});

test("requests count each call once when their last message changes, or they come in reverse", () => {
  const requests = [1, 3, 5, 7, 9].map((length) => ({
    model: "m",
    messages: [...chat().slice(0, length), { role: "user", content: `It is 9:0${length}` }],
  }));
  for (const log of [requests, requests.toReversed()]) assert.deepEqual(scopeSizes(lines(log)), [4]);
});

test("of a call's copies in several files, one with its answer counts", () => {
  const files = [2, 4, 6, 8].map((length) => callsIn({ model: "m", messages: chat().slice(0, length) }));
  const { summary, findings } = analyze(files.flat());
  assert.deepEqual([summary.calls, findings[0].kind], [4, "retry_loop"]);
});

test("a reply on a line of its own belongs to its request's conversation", () => {
  const anthropic = (task) => {
    const messages = [{ role: "user", content: task }];
    return SESSION.map(({ id, command }) => {
      const request = { model: "m", messages: [...messages] };
      const reply = {
        role: "assistant",
        content: [{ type: "tool_use", id: task + id, name: "a", input: { command } }],
      };
      messages.push(reply, {
        role: "user",
        content: [{ type: "tool_result", tool_use_id: task + id, is_error: true }],
      });
      return [request, { type: "message", model: "m", ...reply }];
    });
  };
  const responses = (isStored) => {
    const history = [{ role: "user", content: "Build" }];
    return SESSION.flatMap(({ step, id, command }) => {
      const heading = { model: "m", previous_response_id: isStored && step > 0 ? `resp_${step - 1}` : null };
      const request = { ...heading, input: history.slice(isStored ? -1 : 0) };
      const call = { type: "function_call", call_id: id, name: "a", arguments: command };
      history.push(call, { type: "function_call_output", call_id: id, output: "Error: no" });
      return [request, { ...heading, id: `resp_${step}`, output: [call] }];
    });
  };
  for (const log of [anthropic("a").flat(), responses(true), responses(false)]) {
    assert.deepEqual(scopeSizes(lines(log)), [4]);
    assert.deepEqual(outcomes(lines(log)), ["failed", "failed", "failed", "unknown"]);
  }
  const other = anthropic("b");
  assert.deepEqual(scopeSizes(lines(anthropic("a").flatMap((pair, step) => [...pair, ...other[step]]))), [4, 4]);
});

test("raw arguments are read beside attributes that hold no records", () => {
  const line = { session: "s", tool: "a", arguments: { q: 1 }, isError: true };
  assert.deepEqual(callsIn({ ...line, attributes: { env: "prod" } }), callsIn(line));
});

test("a list of messages is read after an agent's log, but not the history that Codex compacts", () => {
  assert.deepEqual(scopeSizes(claudeCode() + lines([{ messages: chat() }])), [4, 4]);
  assert.deepEqual(scopeSizes(codex() + lines([{ type: "compacted", payload: { replacement_history: chat() } }])), [4]);
});

test("a call that a later request repeats counts once, though its -0.0 has become 0", () => {
  const call = (x) => `{"type":"tool_use","id":"a","name":"move","input":{"x":${x}}}`;
  const request = (x) => `{"model":"m","messages":[{"role":"assistant","content":[${call(x)}]}]}\n`;
  assert.equal(callsIn(request("-0.0") + request("0")).length, 1);
});

// With another public hash, scores near a threshold fall on its other side, and the same log gives other findings.
test("a log's scores stay the same from one build to the next", () => {
  const search = (query) => JSON.stringify({ session: "s", tool: "search", arguments: { query } });
  const { steps } = analyze(callsIn(["open bugs in the parser", "open bugs in the lexer"].map(search).join("\n")));
  const { shared, onlyA, onlyB } = steps.at(-1).arguments[0].comparison;
  assert.deepEqual([shared, onlyA, onlyB], [15, 6, 5]);
});
