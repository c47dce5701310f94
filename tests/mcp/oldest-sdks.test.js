// The oldest SDK versions that the manual names.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Client } from "sdk-1-oldest/client/index.js";
import { StreamableHTTPClientTransport } from "sdk-1-oldest/client/streamableHttp.js";
import { McpServer } from "sdk-1-oldest/server/mcp.js";
import { StdioServerTransport } from "sdk-1-oldest/server/stdio.js";
import { StreamableHTTPServerTransport } from "sdk-1-oldest/server/streamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "sdk-1-oldest/types.js";
import * as oldest2 from "server-2-oldest";
import * as oldestWithSearch from "server-2-search";
import { createLoopGuard, createToolIndex } from "toolsift";
import { indexClient, instrument } from "toolsift/mcp";
import { observer, recordOf, textOf, until } from "./support/observe.js";
import { v1, v2 } from "./support/sdks.js";
import { found, namesOf, through } from "./support/search.js";
import { handlerServer, text, tool } from "./support/servers.js";
import { setupsOfSdk1, setupsOfSdk2 } from "./support/setups.js";

const v1Oldest = {
  ...v1,
  name: "SDK 1.12.0",
  Client,
  McpServer,
  StdioServer: StdioServerTransport,
  HttpClient: StreamableHTTPClientTransport,
  HttpServer: StreamableHTTPServerTransport,
  methods: { list: ListToolsRequestSchema, call: CallToolRequestSchema },
};
const asSdk2 = (name, { McpServer, createMcpHandler }) => ({ ...v2, name, McpServer, createMcpHandler });
const stateless = (sdk) => setupsOfSdk2(sdk).filter(({ isStateless }) => isStateless);

const SEND = { name: "send_invoice", arguments: { query: "nobody" } };
const handlers = { list: () => ({ tools: [tool(SEND.name)] }), call: () => text("no", { isError: true }) };

for (const { name, sdk, serve } of [...setupsOfSdk1(v1Oldest), ...stateless(asSdk2("server 2.0.0", oldest2))]) {
  test(`${name}: both sides record, and the server's guard blocks a loop`, async (t) => {
    const [onServer, onClient] = [
      observer({ guard: createLoopGuard({ block: true }) }),
      observer({ conversationId: "chat" }),
    ];
    const { connect } = await serve(t, () => instrument(handlerServer(sdk, handlers), onServer.options));
    const client = await connect({ prepare: (client) => instrument(client, onClient.options) });
    for (const _ of [1, 2, 3, 4]) await client.callTool(SEND);
    await until(() => onServer.calls.length === 4 && onClient.calls.length === 4);
    assert.deepEqual(
      onServer.calls.map(({ outcome }) => outcome),
      ["tool_error", "tool_error", "tool_error", "blocked"],
    );
    for (const call of [...onServer.calls, ...onClient.calls]) assert.ok(recordOf(call, "query").eq);
    assert.deepEqual([onServer.errors, onClient.errors], [[], []]);
    assert.deepEqual((await (await indexClient(client)).select("send an invoice")).names, [SEND.name]);
  });
}

for (const { name, sdk, serve } of [
  ...setupsOfSdk1(v1Oldest),
  ...stateless(asSdk2("server 2.1.0", oldestWithSearch)),
]) {
  test(`${name}: search mode finds and runs a tool`, async (t) => {
    const search = { index: await createToolIndex([]) };
    const client = await (await serve(t, () => instrument(handlerServer(sdk, handlers), { search }))).connect();
    assert.deepEqual(namesOf(await found(client, "invoice")), [SEND.name]);
    assert.equal(textOf(await client.callTool(through(SEND))), "no");
  });
}

test("search mode on server 2.0.0 names the oldest version that will do", async () => {
  const search = { index: await createToolIndex([]) };
  const server = new oldest2.McpServer({ name: "old", version: "1" });
  assert.throws(() => instrument(server, { search }), /@modelcontextprotocol\/server 2\.1\.0/);
});

test("SDK 1.12.0, which passes on no URL or headers: tenants share no list, and each lists once", async (t) => {
  const options = { search: { index: await createToolIndex([]) }, server: "one" };
  const many = Array.from({ length: 30 }, (_, number) => tool(`tool_${number}`));
  let tenant;
  const list = t.mock.fn(() => ({ tools: [...many, tool(`${tenant}_report`)] }));
  const { serve } = setupsOfSdk1(v1Oldest).find(({ isStateless }) => isStateless);
  const { connect } = await serve(t, () => instrument(handlerServer(v1Oldest, { list }), options));
  for (tenant of ["acme", "initech", "acme"]) {
    for (const way of [{ path: `/${tenant}/mcp` }, { headers: { "x-tenant": tenant } }]) {
      assert.deepEqual(namesOf(await found(await connect(way), "report")), [`${tenant}_report`]);
    }
  }
  assert.equal(list.mock.callCount(), 4);
});
