import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze, readTraces } from "toolsift";
import { claudeCode, codex, LOGS, lines, SESSION } from "./logs.js";
import { atif, codexScripts, copilot, geminiStream, openCode, PROGRAMS, pi, qwenCode } from "./programs.js";

const outcomes = (text) => readTraces(text).calls.map((call) => call.unanswered ?? (call.failed ? "failed" : "ok"));
const reasons = (text) => readTraces(text).skipped.places.map(({ reason }) => reason);
const withoutLines = ({ calls, ...rest }) => ({ ...rest, calls: calls.map(({ line, ...call }) => call) });
const one = (changes) => [{ ...SESSION[0], ...changes }];
const WHOLE = ["failed", "failed", "failed", "ok"];

function rewritten(text, write) {
  const documents = text.startsWith("{\n") ? [text] : text.trimEnd().split("\n");
  return documents.map((document) => `${write(JSON.parse(document))}\n`).join("");
}
const sortKeys = (_, it) => (it?.constructor === Object ? Object.fromEntries(Object.entries(it).sort()) : it);

for (const [name, [format, write]] of Object.entries(PROGRAMS)) {
  const text = write();

  test(`${name} shows its loop and its correction, in records alone`, () => {
    const { calls, ...traces } = readTraces(text);
    assert.deepEqual([traces.format, traces.skipped.places, traces.problem], [format, [], undefined]);
    assert.deepEqual(outcomes(text), WHOLE);
    const kinds = analyze(calls).findings.map(({ kind }) => kind);
    assert.deepEqual(kinds, ["retry_loop", "correction"]);
    assert.doesNotMatch(JSON.stringify(calls), /canary|s-1/);
    assert.equal(analyze([...calls, ...readTraces(text).calls]).summary.calls, 4);
  });

  test(`${name} gives its turns, their tokens, and whose tools they are`, () => {
    const { calls } = readTraces(text);
    assert.equal(new Set(calls.map(({ turn }) => turn)).size, 4);
    const hasTokens = !["codex-exec.jsonl", "gemini-stream.jsonl"].includes(name);
    assert.deepEqual(
      calls.map(({ builtIn, inputTokens, outputTokens }) => [builtIn, inputTokens, outputTokens]),
      Array(4).fill(hasTokens ? [true, 1200, 300] : [true, undefined, undefined]),
    );
  });

  test(`${name} gives one result however it is saved`, () => {
    for (const saved of [
      rewritten(text, (entry) => JSON.stringify(entry, null, 4)),
      rewritten(text, (entry) => JSON.stringify(entry, sortKeys)),
      `[${rewritten(text, JSON.stringify).trimEnd().replaceAll("\n", ",")}]`,
      `Loaded cached credentials.\n[WARN] No "theme" is set\n${text}`,
      `Exporting session: ses_1${text}`,
      `\ufeff${text.replaceAll("\n", "\r\n")}`,
      Buffer.from(`\ufeff${text}`, "utf16le"),
    ]) {
      assert.deepEqual(withoutLines(readTraces(saved)), withoutLines(readTraces(text)), `${saved}`.slice(0, 60));
    }
  });

  test(`${name}, cut short, keeps the calls before the cut and says so`, () => {
    const cut = text.slice(0, text.indexOf("canary-all"));
    assert.deepEqual([outcomes(cut).slice(0, 3), reasons(cut)], [WHOLE.slice(0, 3), ["cut off before its end"]]);
  });

  test(`${name}: a search that exits with 1 and prints nothing has not failed`, () => {
    const ending = (command, exitCode, output = "") => outcomes(write(one({ command, exitCode, output })))[0];
    const isFlagged = ["gemini-stream.jsonl", "trajectory.json"].includes(name);
    assert.equal(ending("cd src && rg -n old", 1), isFlagged ? "failed" : "ok");
    const failures = [ending("rg -n old", 2), ending("rg old && make", 1), ending("cd x && rg old", 1, "cd: no x")];
    assert.deepEqual(failures, Array(3).fill("failed"));
  });
}

test("calls in a shape that is not known are never passed over in silence", () => {
  const renamed = [
    claudeCode().replaceAll('"tool_use"', '"tool_request"'),
    claudeCode().replaceAll('"content":[', '"blocks":['),
    codex().replaceAll('"response_item"', '"model_item"').replaceAll("exec_command_end", "exec_over"),
    codexScripts().replaceAll("CommandExecution", "ShellRun"),
    LOGS["gemini.jsonl"][1].replaceAll('"toolCalls"', '"invocations"'),
    PROGRAMS["codex-exec.jsonl"][1]().replaceAll("command_execution", "shell"),
    geminiStream().replaceAll('"tool_use"', '"tool_call"'),
    qwenCode().replaceAll('"functionCall"', '"toolCall"'),
    copilot().replaceAll('"toolRequests"', '"requests"').replaceAll("tool.execution_start", "tool.started"),
    openCode().replaceAll('"type": "tool"', '"type": "action"'),
    pi().replaceAll('"toolCall"', '"invoke"'),
    atif().replaceAll('"tool_calls"', '"actions"'),
  ];
  for (const [number, text] of renamed.entries()) {
    const { skipped, problem } = readTraces(text);
    assert.ok(skipped.count >= 4, `${number}`);
    assert.match(skipped.places[0].reason, /in a shape that/, `${number}`);
    if (!text.includes("ShellRun")) assert.equal(problem.kind, "unknown_format", `${number}`);
  }
  const stray = { type: "remote_step", step: { toolName: "find", toolArgs: { q: 1 } } };
  const { calls, skipped, problem } = readTraces(claudeCode([SESSION[3]]) + lines([stray]));
  assert.deepEqual([calls.length, skipped.places.map(({ line }) => line), problem], [1, [5], undefined]);
});

test("an answer in a shape that is not known leaves its call's outcome unknown", () => {
  for (const text of [
    claudeCode().replaceAll('"tool_result"', '"tool_output"'),
    copilot().replaceAll('"success"', '"worked"'),
    openCode().replaceAll('"completed"', '"over"'),
    geminiStream().replaceAll('"status"', '"state"'),
  ]) {
    assert.deepEqual(outcomes(text), Array(4).fill("unknown"));
  }
});

test("a log that has lost its start says so, and reads on", () => {
  const text = claudeCode();
  const rest = text.slice(text.indexOf('"timestamp"')).replace(/.*later release.*\n/g, "");
  assert.deepEqual(outcomes(rest), WHOLE.slice(1));
  assert.match(reasons(rest).join(), /^not valid JSON,a result whose call is missing/);
});

test("hooks, the user's own commands and copies of other files are no calls, and no fault", () => {
  const hook = { type: "attachment", sessionId: "s-1", attachment: { hookName: "a", command: "b", exitCode: 1 } };
  const typed = { type: "message", id: "x", message: { role: "bashExecution", command: "ls", exitCode: 1 } };
  for (const text of [claudeCode() + lines([hook]), pi() + lines([typed])]) {
    assert.deepEqual([outcomes(text), reasons(text)], [WHOLE, []]);
  }
  for (const text of [
    atif().replaceAll('"source": "agent"', '$&, "is_copied_context": true'),
    codexScripts()
      .replace(/.*"response_item".*\n/g, "")
      .replaceAll('"status"', '"source":"user_shell",$&'),
  ]) {
    assert.deepEqual([outcomes(text), reasons(text)], [[], []]);
  }
});

test("a call with no name is skipped, with its line", () => {
  const chat = [{ role: "assistant", tool_calls: [{ id: "1", function: { arguments: "{}" } }] }];
  for (const [text, line] of [
    [claudeCode(one({ tool: "" })), 2],
    [pi(one({ tool: "" })), 2],
    [lines([{ session: "s", tool: "", arguments: {}, isError: true }]), 1],
    [lines([{ session: "s", tool: null, arguments: {}, isError: true }]), 1],
    [lines(chat), 1],
  ]) {
    const { calls, skipped } = readTraces(text);
    assert.deepEqual([calls, skipped.places], [[], [{ line, column: 1, reason: "a tool call that names no tool" }]]);
  }
});

test("what the user stops is cancelled, and what a rule or a time limit stops has failed", () => {
  const ended = (error) => copilot(one({ ending: { success: false, error } }));
  const stopped = (state) => openCode(one({ state }));
  const killed = (output) => stopped({ output, metadata: { exit: null } });
  const said = (text) => pi(one(), () => ({ content: [{ type: "text", text }], isError: true }));
  const cancelled = [
    ended({ message: "The user rejected this tool call.", code: "rejected" }),
    stopped({ status: "error", error: "The user rejected permission to use this specific tool call." }),
    killed("<shell_metadata>\nUser aborted the command\n</shell_metadata>"),
    said("building\n\nCommand aborted"),
    said("Skipped due to queued user message."),
    qwenCode(one()).replace('"success"', '"cancelled"'),
    codexScripts(one()).replace('"failed"', '"declined"'),
  ];
  const failed = [
    ended({ message: "Permission denied and could not request permission from user", code: "denied" }),
    stopped({ status: "error", error: "The user has specified a rule which prevents you from using this" }),
    killed("<shell_metadata>\nshell tool terminated command after exceeding timeout 9 ms\n</shell_metadata>"),
    said("Command timed out after 9 seconds"),
    pi(one(), () => ({ content: [{ type: "text", text: '{"status":"error","tool":"read","error":"no"}' }] })),
    qwenCode(one())
      .replace(/"output":"[^"]*"/, '"error":"No such file"')
      .replace('"success"', '"error"'),
  ];
  assert.deepEqual(cancelled.flatMap(outcomes), Array(cancelled.length).fill("cancelled"));
  assert.deepEqual(failed.flatMap(outcomes), Array(failed.length).fill("failed"));
});

test("an MCP tool has its server, and is not the host's own", () => {
  const shownAs = '"name":"find_all","displayName":"find_all (my_docs MCP Server)","args"';
  for (const [text, server] of [
    [geminiStream(one({ tool: "mcp_docs_find_all" })), "docs"],
    [LOGS["gemini.jsonl"][1].replaceAll("run_shell_command", "mcp_docs_find_all"), "docs"],
    [LOGS["gemini.jsonl"][1].replaceAll('"name":"run_shell_command","args"', shownAs), "my_docs"],
    [copilot(one({ tool: "my-docs-find_all", start: { mcpServerName: "my-docs" } })), "my-docs"],
    [openCode(one({ tool: "find_all" })), undefined],
  ]) {
    const [call] = readTraces(text).calls;
    assert.deepEqual([call.server, call.tool, call.builtIn], [server, "find_all", undefined]);
  }
});

test("OpenCode: a call that it handed to `invalid` is a failure of the tool that was named", () => {
  const input = { tool: "ls", error: "Model tried to call unavailable tool 'ls'." };
  const [call] = readTraces(openCode(one({ tool: "invalid", state: { input, metadata: {} } }))).calls;
  assert.deepEqual([call.tool, call.failed, call.unknownTool], ["ls", true, true]);
});

test("Codex: a script with no items is the call, and its commands' codes show", () => {
  const result = (step) => JSON.stringify({ chunk_id: `zq${step}`, exit_code: step < 3 ? 2 : 0, output: "no" });
  const texts = (step) => [`Script completed\nWall time 0.${step} seconds\nOutput:\n`, result(step)];
  let step = 0;
  const text = codexScripts()
    .replace(/.*"item_completed".*\n/g, "")
    .replaceAll('"Script completed"', () =>
      JSON.stringify(texts(step++).map((text) => ({ type: "input_text", text }))),
    );
  assert.deepEqual(outcomes(text), WHOLE);
  assert.equal(new Set(readTraces(text).calls.map(({ attributes }) => attributes["toolsift.result_eq"])).size, 2);
});

test("ATIF: one result that names no call is the last call's", () => {
  const tool_calls = ["a", "b"].map((id) => ({ tool_call_id: id, function_name: "keys", arguments: { id } }));
  const step = { step_id: 1, source: "agent", tool_calls, observation: { results: [{ content: "Error: no" }] } };
  assert.deepEqual(outcomes(JSON.stringify({ schema_version: "ATIF-v1.6", steps: [step] })), ["unknown", "failed"]);
});

test("ATIF: Harbor's note is a flag, and its second copy of the output takes no room", () => {
  const output = "x".repeat(1000);
  const noted = `${output}\n\n[stdout]\n${output}\n\n[error] tool reported failure`;
  const [call] = readTraces(atif(one({ exitCode: 0, output: noted }))).calls;
  assert.deepEqual([call.failed, call.resultBytes], [true, 1000]);
});

test("Cursor's transcript has calls, and no outcomes", () => {
  const call = { type: "tool_use", name: "Shell", input: { command: "make" } };
  const text = lines([
    { role: "user", message: { content: [{ type: "text", text: "Build it" }] } },
    ...Array(3).fill({ role: "assistant", message: { content: [call] } }),
    { type: "turn_ended", status: "success" },
  ]);
  assert.deepEqual([readTraces(text).format, outcomes(text), reasons(text)], ["cursor", Array(3).fill("unknown"), []]);
});

test("the summary counts the outcomes that only wording shows", () => {
  const inferred = (name) => readTraces(LOGS[name][1]).inferred;
  assert.deepEqual(["chat.json", "claude.jsonl", "rollout.jsonl"].map(inferred), [4, undefined, undefined]);
  const results = ["Exit code: 0", { content: [], isError: false }, "Done"];
  assert.equal(readTraces(lines(results.map((result) => ({ tool: "a", arguments: {}, result })))).inferred, 1);
});

test("Gemini's parts are read in snake case, as Python dumps them", () => {
  const part = (given) => ({ text: null, function_call: null, function_response: null, ...given });
  const contents = [
    { role: "model", parts: [part({ function_call: { id: null, name: "a", args: { q: 1 } } })] },
    { role: "user", parts: [part({ function_response: { id: null, name: "a", response: { result: "Error: no" } } })] },
  ];
  assert.deepEqual(outcomes(JSON.stringify(contents)), ["failed"]);
});
