// One tool on loopback HTTP, served in each of the usual ways.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { Client as Client2, StreamableHTTPClientTransport as HttpClient2 } from "@modelcontextprotocol/client";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as HttpClient1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { McpServer as McpServer1 } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { createMcpHandler, McpServer as McpServer2 } from "@modelcontextprotocol/server";
import { z } from "zod";
import { TOOL } from "../fingerprint/workload.js";
import { resultOf } from "./results.js";

/** @typedef {import("../fingerprint/workload.js").Arguments} Arguments */
/** @typedef {import("./results.js").Result} Result */
/** @typedef {{ call(args: Arguments): Promise<Record<string, unknown>>, close(): Promise<void> }} Served */

/**
 * How a server is traced.
 * @typedef {object} Tracing
 * @property {<Server extends import("toolsift/mcp").McpPeer>(server: Server) => Server} prepare
 * @property {(tool: () => Promise<Result>) => Promise<Result>} run
 */

const INFO = { name: "bench", version: "1.0.0" };
const auth = { token: "token", clientId: "bench", scopes: [], extra: { iss: "https://issuer.example", sub: "user-1" } };
const text = z.string();
const inputSchema = z.object({ query: text, name: text, workspace_id: text, fields: z.array(text) });

/**
 * A client gives all its requests one signal, whose listeners pile up at this rate until Node warns of a leak.
 * @type {{ fetch: typeof fetch }}
 */
const unsignalled = { fetch: (url, init) => fetch(url, init?.method === "POST" ? { ...init, signal: null } : init) };

/**
 * The tool does next to nothing, so that nothing hides the cost of tracing.
 * @param {Tracing} tracing
 * @returns {(args: Arguments) => Promise<Result>}
 */
function toolUnder({ run }) {
  return (args) => run(async () => resultOf(args));
}

/**
 * @param {import("node:http").RequestListener} handle
 * @param {Client1 | Client2} client
 * @param {(url: URL) => Promise<void>} connect
 * @returns {Promise<Served>}
 */
async function serve(handle, client, connect) {
  const server = createServer((request, response) => handle(Object.assign(request, { auth }), response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  await connect(new URL(`http://127.0.0.1:${port}/mcp`));
  return {
    call: (args) => client.callTool({ name: TOOL.name, arguments: args }),
    async close() {
      await client.close();
      server.close().closeAllConnections();
    },
  };
}

/** @type {Record<string, (tracing: Tracing) => Promise<Served>>} */
export const SETUPS = {
  async "SDK 1, one session"(tracing) {
    const server = tracing.prepare(new McpServer1(INFO));
    server.registerTool(TOOL.name, { inputSchema }, toolUnder(tracing));
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID });
    await server.connect(transport);
    const client = new Client1(INFO);
    return serve(transport.handleRequest.bind(transport), client, (url) =>
      client.connect(new HttpClient1(url, unsignalled)),
    );
  },

  "SDK 2, a server a request"(tracing) {
    const handler = createMcpHandler(() => {
      const server = tracing.prepare(new McpServer2(INFO));
      server.registerTool(TOOL.name, { inputSchema }, toolUnder(tracing));
      return server;
    });
    const client = new Client2(INFO, { versionNegotiation: { mode: "auto" } });
    return serve(toNodeHandler(handler), client, (url) => client.connect(new HttpClient2(url, unsignalled)));
  },
};
