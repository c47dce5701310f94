// Answers that are not a call's last word: input_required, and task handles.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  InMemoryTaskMessageQueue,
  InMemoryTaskStore,
} from "@modelcontextprotocol/sdk/experimental/tasks/stores/in-memory.js";
import { CreateTaskResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { inputRequired } from "@modelcontextprotocol/server";
import { trace } from "@opentelemetry/api";
import { analyze, createLoopGuard, createToolIndex } from "toolsift";
import { instrument } from "toolsift/mcp";
import { z } from "zod";
import { observer, recordOf, textOf, until } from "./support/observe.js";
import { join, newClient, v1, v2 } from "./support/sdks.js";
import { INFO, text, toolServer } from "./support/servers.js";
import { modernSetups } from "./support/setups.js";
import { callSpans } from "./support/spans.js";

const DEPLOY = { name: "deploy", arguments: { target: "staging" } };

function askingServer(options) {
  const server = new v2.McpServer(INFO, options);
  server.registerTool("deploy", { inputSchema: z.object({ target: z.string() }) }, (_args, { mcpReq }) => {
    const round = Number(mcpReq.requestState() ?? 0);
    const confirm = inputRequired.elicit({ message: "Sure?", requestedSchema: { type: "object", properties: {} } });
    return round < 3
      ? inputRequired({ inputRequests: { confirm }, requestState: String(round + 1) })
      : text("deployed");
  });
  return server;
}

for (const { name, serve } of modernSetups) {
  test(`${name}: with the SDK's own spans, only the last round has records, and the caller's span has none`, async (t) => {
    const { options, errors } = observer();
    const { connect } = await serve(t, () => instrument(askingServer({ openTelemetry: true }), options));
    const accept = () => ({ action: "accept", content: {} });
    const prepare = (client) => instrument(client, options).setRequestHandler("elicitation/create", accept);
    const client = await connect({ openTelemetry: true, capabilities: { elicitation: { form: {} } }, prepare });
    await client.listTools();
    const own = await trace
      .getTracer("app")
      .startActiveSpan("turn", (span) => client.callTool(DEPLOY).then(() => span));
    assert.deepEqual([own.ended, own.attributes, errors], [false, {}, []]);
    for (const spans of Object.values(await callSpans())) {
      assert.deepEqual(
        spans.map((span) => recordOf(span, "target") !== undefined),
        [false, false, false, true],
      );
    }
  });

  for (const params of [DEPLOY, { name: "call_tool", arguments: DEPLOY }]) {
    test(`${name}: the rounds after input_required are one call of ${params.name}, and no loop`, async (t) => {
      const guarded = () => ({ guard: createLoopGuard({ block: true }) });
      const onServer = observer({ ...guarded(), search: { index: await createToolIndex([]) } });
      const onClient = observer(guarded());
      const { connect } = await serve(t, () => instrument(askingServer(), onServer.options));
      const prepare = (client) =>
        instrument(client, onClient.options).setRequestHandler("elicitation/create", () => ({
          action: "accept",
          content: {},
        }));
      const client = await connect({ capabilities: { elicitation: { form: {} } }, prepare });
      assert.equal(textOf(await client.callTool(params)), "deployed");

      const { server } = await callSpans();
      assert.deepEqual(
        server.map(({ attributes }) => attributes["toolsift.outcome"]),
        [...Array(3).fill("input_required"), "success"],
      );
      assert.deepEqual(
        server.map((span) => recordOf(span, "target") !== undefined),
        [false, false, false, true],
      );
      assert.deepEqual([onServer.calls.length, onClient.calls.length], [1, 1]);
      assert.deepEqual(analyze(onServer.calls).findings, []);
    });
  }
}

function taskServer(t) {
  const taskStore = new InMemoryTaskStore();
  t.after(() => taskStore.cleanup());
  const capabilities = { tasks: { requests: { tools: { call: {} } } } };
  const server = toolServer(v1, { taskStore, taskMessageQueue: new InMemoryTaskMessageQueue(), capabilities });
  const createTask = async (_args, extra) => ({ task: await extra.taskStore.createTask({}) });
  server.experimental.tasks.registerToolTask("deploy", { inputSchema: { target: z.string() } }, { createTask });
  return server;
}

test("a task handle passes untouched, and the call counts as accepted", async (t) => {
  const { options, calls } = observer({ isFailure: () => true });
  const client = await join(t, v1, instrument(taskServer(t), options), instrument(newClient(v1), options));
  const result = await client.request(
    { method: "tools/call", params: { ...DEPLOY, task: {} } },
    CreateTaskResultSchema,
  );
  assert.deepEqual([Object.keys(result), result.task.status], [["task"], "working"]);
  await until(() => calls.length === 2);
  assert.deepEqual(
    calls.map(({ outcome, failed }) => [outcome, failed]),
    Array(2).fill(["task", false]),
  );
});

test("a call whose response goes to a task's queue does not stay open", async (t) => {
  const { options, calls } = observer();
  const { transport } = await join(t, v1, instrument(taskServer(t), options));
  const _meta = { "io.modelcontextprotocol/related-task": { taskId: "other" } };
  await transport.send({ jsonrpc: "2.0", id: "a", method: "tools/call", params: { name: "find_contacts", _meta } });
  assert.equal((await until(() => calls[0])).outcome, "task");
});

test("search mode keeps a tool that needs a task in the list", async (t) => {
  const client = await join(t, v1, instrument(taskServer(t), { search: { index: await createToolIndex([]) } }));
  assert.deepEqual(
    (await client.listTools()).tools.map(({ name }) => name),
    ["deploy", "search_tools", "call_tool"],
  );
});

for (const side of ["server", "client"]) {
  test(`on the ${side}, a blocked call that asked for a task gets an error with the reason`, async (t) => {
    const { options, calls } = observer({ guard: createLoopGuard({ block: true }) });
    const peers = { server: taskServer(t), client: newClient(v1) };
    instrument(peers[side], options);
    const client = await join(t, v1, peers.server, peers.client);
    const params = { name: "send_invoice", arguments: { to: "nobody" } };
    for (const _ of [1, 2, 3]) await client.callTool(params);
    await assert.rejects(
      client.request({ method: "tools/call", params: { ...params, task: {} } }, CreateTaskResultSchema),
      {
        code: -32602,
        message: /was not run/,
      },
    );
    assert.equal(calls.at(-1).outcome, "blocked");
  });
}
