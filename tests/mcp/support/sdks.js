// The two SDKs behind one face.

import * as client2 from "@modelcontextprotocol/client";
import { StdioClientTransport as StdioClient2 } from "@modelcontextprotocol/client/stdio";
import { NodeStreamableHTTPServerTransport } from "@modelcontextprotocol/node";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import * as server2 from "@modelcontextprotocol/server";
import { StdioServerTransport as StdioServer2 } from "@modelcontextprotocol/server/stdio";

export const v1 = {
  name: "SDK 1",
  Client,
  McpServer,
  InMemoryTransport,
  StdioClient: StdioClientTransport,
  StdioServer: StdioServerTransport,
  HttpClient: StreamableHTTPClientTransport,
  HttpServer: StreamableHTTPServerTransport,
  methods: { list: ListToolsRequestSchema, call: CallToolRequestSchema },
  callTool: (client, params, options) => client.callTool(params, undefined, options),
  contextOf: (extra) => ({
    authInfo: extra.authInfo,
    signal: extra.signal,
    meta: extra._meta,
    notify: extra.sendNotification,
  }),
};

export const v2 = {
  name: "SDK 2",
  Client: client2.Client,
  McpServer: server2.McpServer,
  createMcpHandler: server2.createMcpHandler,
  InMemoryTransport: server2.InMemoryTransport,
  StdioClient: StdioClient2,
  StdioServer: StdioServer2,
  HttpClient: client2.StreamableHTTPClientTransport,
  HttpServer: NodeStreamableHTTPServerTransport,
  methods: { list: "tools/list", call: "tools/call" },
  callTool: (client, params, options) => client.callTool(params, options),
  contextOf: ({ http, mcpReq }) => ({
    authInfo: http?.authInfo,
    signal: mcpReq.signal,
    meta: mcpReq._meta,
    notify: mcpReq.notify,
  }),
};

export const sdks = [v1, v2];

/** Makes a 2.x client speak revision 2026-07-28. */
export const MODERN = { versionNegotiation: { mode: "auto" } };

export function newClient(sdk, options) {
  return new sdk.Client({ name: "test-client", version: "3.1.0" }, options);
}

/** Joins a server and a client in memory, until the test ends. */
export async function join(t, sdk, server, client = newClient(sdk)) {
  const [clientEnd, serverEnd] = sdk.InMemoryTransport.createLinkedPair();
  await server.connect(serverEnd);
  await client.connect(clientEnd);
  t.after(() => client.close());
  return client;
}
