// A caller's search goes only by the definitions that they can list.

import assert from "node:assert/strict";
import { test } from "node:test";
import { createLoopGuard, createToolIndex } from "toolsift";
import { instrument } from "toolsift/mcp";
import { z } from "zod";
import { observer, recordOf, textOf } from "./support/observe.js";
import { join, newClient, sdks } from "./support/sdks.js";
import { found, namesOf, through } from "./support/search.js";
import { handlerServer, INFO, text, tool, toolServer } from "./support/servers.js";
import { httpSetups } from "./support/setups.js";

const BY_TOKEN = {
  alice: tool("custom_1", ["query"], { description: "Fetch documents on the Initech acquisition" }),
  bob: tool("custom_1", ["query"], { description: "Look up warehouse stock" }),
  admin: tool("custom_1", ["payroll"], { description: "Look up warehouse stock" }),
};

for (const { name, sdk, serve } of httpSetups) {
  test(`${name}: callers with different tools of one name cannot probe each other's`, async (t) => {
    const errors = [];
    const onError = (error) => errors.push(error);
    const index = await createToolIndex([], { onError });
    const list = (_params, { authInfo }) => ({ tools: [BY_TOKEN[authInfo.token]] });
    const { connect } = await serve(t, () => instrument(handlerServer(sdk, { list }), { search: { index }, onError }));
    const clients = await Promise.all(Object.keys(BY_TOKEN).map((token) => connect({ token })));
    const counts = (query) => Promise.all(clients.map(async (client) => (await found(client, query)).length));

    assert.deepEqual(await counts("Initech"), [1, 0, 0]);
    assert.deepEqual(await counts("warehouse"), [0, 1, 1]);
    assert.deepEqual(await counts("payroll"), [0, 0, 1]);
    for (const [position, own] of Object.values(BY_TOKEN).entries()) {
      assert.deepEqual(await found(clients[position], "custom_1"), [own]);
    }
    assert.deepEqual([index.tools.length, errors], [3, []]);
  });
}

for (const sdk of sdks) {
  test(`${sdk.name}: a snapshot of the server's own zod tools needs no embedding`, async (t) => {
    const inputSchema = z.object({
      city: z.string().describe("Where").optional(),
      unit: z.enum(["celsius", "kelvin"]).default("celsius"),
      days: z.array(z.object({ kind: z.literal("day"), description: z.string().nullable() })),
    });
    const tools = [{ name: "forecast", title: "Forecast", description: "Tell the weather", inputSchema }];
    const embed = t.mock.fn((texts) => texts.map(() => [1, 0]));
    const snapshot = (await createToolIndex(tools, { embed, model: "m" })).snapshot();
    embed.mock.resetCalls();
    const index = await createToolIndex(tools, { embed, model: "m", snapshot });
    const server = new sdk.McpServer(INFO);
    for (const { name, ...config } of tools) server.registerTool(name, config, () => text("ok"));

    const client = await join(t, sdk, instrument(server, { search: { index } }));
    assert.deepEqual(namesOf(await found(client, "weather")), ["forecast"]);
    assert.deepEqual([index.tools, embed.mock.calls.map(({ arguments: [, { kind }] }) => kind)], [tools, ["query"]]);
  });

  test(`${sdk.name}: a description that changes in place is ranked by at once`, async (t) => {
    const tools = [tool("a", [], { description: "weather" })];
    const search = { index: await createToolIndex([]) };
    const client = await join(t, sdk, instrument(handlerServer(sdk, { list: () => ({ tools }) }), { search }));
    assert.deepEqual(await found(client, "weather"), tools);
    tools[0].description = "invoices";
    assert.deepEqual([await found(client, "invoices"), await found(client, "weather")], [tools, []]);
  });

  test(`${sdk.name}: a client records only the presence of the call tool's arguments, and still guards`, async (t) => {
    const { options, calls, fingerprinter } = observer({ guard: createLoopGuard({ block: true }) });
    const server = instrument(toolServer(sdk), { search: { index: await createToolIndex([]) } });
    const client = await join(t, sdk, server, instrument(newClient(sdk), options));
    await client.listTools();
    assert.equal(fingerprinter.plan().find(({ argument }) => argument === "arguments").mode, "presence");

    const send = (to) => client.callTool(through({ name: "send_invoice", arguments: { to } }));
    for (const _ of [1, 2, 3, 4]) await send("a");
    assert.deepEqual([recordOf(calls[0], "arguments"), calls[3].outcome], [{ present: true }, "blocked"]);
    assert.match(textOf(await send("b")), /^no b/);
  });
}
