// A site whose page talks to the help desk with the real SDK client, all on loopback.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { build } from "esbuild";
import { helpdesk } from "./helpdesk.js";

const CLIENT = `
  import * as v2 from "@modelcontextprotocol/client";
  import { Client } from "@modelcontextprotocol/sdk/client/index.js";
  import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
  import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

  window.connect = async (path) => {
    const Transport =
      { "/legacy": SSEClientTransport, "/modern": v2.StreamableHTTPClientTransport }[path] ?? StreamableHTTPClientTransport;
    const about = { name: "chat", version: "1.0.0" };
    window.client = path === "/modern" ? new v2.Client(about, { versionNegotiation: { mode: "auto" } }) : new Client(about);
    await client.connect(new Transport(new URL(path, location.href), path === "/moved" ? { redirectPolicy: "follow" } : {}));
    await client.listTools();
  };
`;

/**
 * `/json` is stateless and replies in JSON, `/stream` has sessions and event streams, `/modern` is
 * SDK 2.x on the 2026 protocol, `/legacy` is HTTP+SSE, `/moved` redirects, and `/paged` lists two tools in two pages.
 */
export async function startChatSite() {
  const stdin = { contents: CLIENT, resolveDir: fileURLToPath(new URL(".", import.meta.url)) };
  const [script] = (await build({ stdin, bundle: true, write: false })).outputFiles;
  const sessions = new Map();

  async function connected(transport) {
    await helpdesk().connect(transport);
    return transport;
  }

  const routes = {
    "/": (_, response) => response.setHeader("Content-Type", "text/html").end('<script src="chat.js"></script>'),
    "/chat.js": (_, response) => response.setHeader("Content-Type", "text/javascript").end(script.text),
    async "/json"(request, response) {
      if (request.method !== "POST") return response.writeHead(405).end();
      const transport = await connected(new StreamableHTTPServerTransport({ enableJsonResponse: true }));
      await transport.handleRequest(request, response);
    },
    async "/stream"(request, response) {
      const id = request.headers["mcp-session-id"] ?? randomUUID();
      if (!sessions.has(id)) {
        sessions.set(id, await connected(new StreamableHTTPServerTransport({ sessionIdGenerator: () => id })));
      }
      await sessions.get(id).handleRequest(request, response);
    },
    async "/paged"(request, response) {
      const { id, params } = await json(request);
      const result = params ? { tools: [{ name: "second" }] } : { tools: [{ name: "first" }], nextCursor: "2" };
      response.setHeader("Content-Type", "application/json").end(JSON.stringify({ jsonrpc: "2.0", id, result }));
    },
    "/moved": (_, response) => response.writeHead(307, { Location: "/moved/" }).end(),
    "/moved/": (request, response) => routes["/json"](request, response),
    "/modern": toNodeHandler(createMcpHandler(() => helpdesk(McpServer), { responseMode: "sse" })),
    async "/legacy"(_, response) {
      const transport = new SSEServerTransport("/messages", response);
      sessions.set(transport.sessionId, transport);
      await connected(transport);
    },
    "/messages": (request, response) => sessions.get(request.url.split("=")[1]).handlePostMessage(request, response),
  };

  const server = createServer((request, response) => {
    const route = routes[request.url.split("?")[0]];
    return route ? route(request, response) : response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    endSessions: () => Promise.all([...sessions.values()].map((transport) => transport.close())),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
