// One session, written as each agent and tracer writes it: a command fails three times, and then another works.

export const lines = (items) => items.map((item) => `${JSON.stringify(item)}\n`).join("");

export const SESSION = ["make canary", "make canary", "make canary", "make canary-all"].map((command, step) => {
  const exitCode = step < 3 ? 2 : 0;
  const output = exitCode ? "No rule to make target canary" : "Built the canary";
  return { step, command, exitCode, output, id: `call_${step}`, description: `Try the build, time ${step + 1}` };
});

const at = (step, end = 0) => new Date(Date.UTC(2026, 2, 14, 9, 30, 2 * step + end)).toISOString();

export function claudeCode(session = SESSION, heading = { sessionId: "s-1" }) {
  const line = (type, timestamp, message) => ({
    parentUuid: null,
    isSidechain: false,
    ...heading,
    type,
    message,
    timestamp,
  });
  return lines([
    { type: "summary", summary: "Builds", leafUuid: "u" },
    ...session.flatMap(({ step, id, command, description, exitCode, output, tool = "Bash" }) => [
      line("assistant", at(step), {
        id: `msg_${id}`,
        role: "assistant",
        content: [{ type: "tool_use", id, name: tool, input: { command, description } }],
      }),
      { type: "a kind of line from a later release" },
      line("user", at(step, 1), {
        role: "user",
        content: [{ type: "tool_result", tool_use_id: id, content: output, is_error: exitCode !== 0 }],
      }),
    ]),
  ]);
}

export function codex(session = SESSION) {
  const item = (timestamp, payload) => ({ timestamp, type: "response_item", payload });
  return lines([
    { timestamp: at(0), type: "session_meta", payload: { id: "s-1" } },
    ...session.flatMap(({ step, id, command, exitCode, output }) => [
      item(at(step), { type: "function_call", name: "shell", arguments: JSON.stringify({ command }), call_id: id }),
      { timestamp: at(step, 1), type: "event_msg", payload: { type: "exec_command_end", call_id: id, command } },
      item(at(step, 1), {
        type: "function_call_output",
        call_id: id,
        output: `Chunk ID: zq${"xyzw"[step]}\nWall time: 0.${step} seconds\nProcess exited with code ${exitCode}\nOutput:\n${output}`,
      }),
    ]),
  ]);
}

const geminiMessages = SESSION.map(({ step, id, command, description, exitCode, output }) => {
  const text = `Command: ${command}\nOutput: ${output}\nExit Code: ${exitCode}\nProcess Group PGID: ${4000 + step}`;
  const result = [{ functionResponse: { id, name: "run_shell_command", response: { output: text } } }];
  const call = { id, name: "run_shell_command", args: { command, description }, result, status: "success" };
  return { id: `m${step}`, timestamp: at(step), type: "gemini", toolCalls: [{ ...call, timestamp: at(step, 1) }] };
});
const geminiHeading = { sessionId: "s-1", projectHash: "ab12", startTime: at(0) };

export const chat = (session = SESSION) => [
  { role: "user", content: "Build it" },
  ...session.flatMap(({ id, command, exitCode, output }) => [
    { role: "assistant", tool_calls: [{ id, function: { name: "shell", arguments: JSON.stringify({ command }) } }] },
    { role: "tool", tool_call_id: id, content: exitCode ? `Error: ${output}` : output },
  ]),
];

export function otlp(attributesOf, session = SESSION) {
  const spans = session.map((call) => ({
    traceId: "a1".repeat(16),
    spanId: `${call.step + 1}`.repeat(16),
    name: "execute_tool shell",
    startTimeUnixNano: `${Date.parse(at(call.step))}000000`,
    status: { code: call.exitCode ? 2 : 0 },
    attributes: Object.entries(attributesOf(call)).map(([key, value]) => ({
      key,
      value: typeof value === "string" ? { stringValue: value } : value,
    })),
  }));
  return JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] }, null, 2);
}

const observations = SESSION.map(({ step, id, command, exitCode, output }) => ({
  id,
  traceId: "t-1",
  type: "TOOL",
  name: "execute_tool shell",
  startTime: at(step),
  endTime: at(step, 1),
  level: exitCode ? "ERROR" : "DEFAULT",
  input: JSON.stringify({ command }),
  ...(exitCode ? { statusMessage: output } : { output }),
}));

export const outlines = observations.map(({ input, output, ...outline }) => outline);

const rpc = (message) => JSON.stringify({ jsonrpc: "2.0", ...message });

export function exchange(step, request, reply, { url = "http://127.0.0.1/mcp", status = 200 } = {}) {
  return {
    startedDateTime: at(step),
    time: 5,
    request: { method: "POST", url, headers: [], ...(request && { postData: { text: rpc(request) } }) },
    response: { status, content: { mimeType: "application/json", text: reply && rpc({ id: request?.id, ...reply }) } },
  };
}

export const exchanges = (options) =>
  SESSION.map(({ step, command, exitCode, output }) =>
    exchange(
      step,
      { id: step, method: "tools/call", params: { name: "shell", arguments: { command } } },
      { result: { content: [{ type: "text", text: output }], isError: exitCode !== 0 } },
      options,
    ),
  );

export const har = (entries) => JSON.stringify({ log: { version: "1.2", creator: {}, entries } }, null, 2);

const plain = SESSION.map(({ command, exitCode, output }) => ({
  tool: "shell",
  arguments: { command },
  isError: exitCode !== 0,
  result: { output },
}));

/** By a file's name: its format and its text. */
export const LOGS = {
  "claude.jsonl": ["claude-code", claudeCode()],
  "rollout.jsonl": ["codex", codex()],
  "gemini.json": ["gemini-cli", JSON.stringify({ ...geminiHeading, messages: geminiMessages }, null, 2)],
  "gemini.jsonl": ["gemini-cli", lines([geminiHeading, ...geminiMessages.flatMap((it) => [it, { $set: {} }, it])])],
  "chat.json": ["messages", JSON.stringify(chat(), null, 2)],
  "runs.json": ["messages", JSON.stringify([{ reward: 0, traj: chat() }], null, 2)],
  "genai.json": [
    "otlp",
    otlp(({ command, output }) => ({
      "gen_ai.tool.call.arguments": { kvlistValue: { values: [{ key: "command", value: { stringValue: command } }] } },
      "gen_ai.tool.call.result": output,
    })),
  ],
  "adk.json": [
    "otlp",
    otlp(({ command, output }) => ({
      "gcp.vertex.agent.tool_call_args": JSON.stringify({ command }),
      "gcp.vertex.agent.tool_response": JSON.stringify({ output }),
    })),
  ],
  "openinference.json": [
    "otlp",
    otlp(({ command, output }) => ({ "input.value": `{'command': '${command}'}`, "output.value": output })),
  ],
  "langfuse.json": [
    "langfuse",
    JSON.stringify({ trace: { id: "t-1", observations: outlines }, observations }, null, 2),
  ],
  "page.har": ["har", har(exchanges())],
  "plain.jsonl": ["raw-calls", lines(plain.map((call) => ({ session: "s-1", ...call })))],
  "sessionless.jsonl": ["raw-calls", lines(plain.map(({ result, ...call }) => ({ result, ...call })))],
};
