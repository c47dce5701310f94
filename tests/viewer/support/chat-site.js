// A site whose page talks to the help desk with the real SDK client, all on loopback.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { build } from "esbuild";
import { helpdesk } from "./helpdesk.js";

const CLIENT = `
  import { Client } from "@modelcontextprotocol/sdk/client/index.js";
  import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
  import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

  window.connect = async (path) => {
    const Transport = path === "/legacy" ? SSEClientTransport : StreamableHTTPClientTransport;
    window.client = new Client({ name: "chat", version: "1.0.0" });
    await client.connect(new Transport(new URL(path, location.href)));
    await client.listTools();
  };
`;

/** `/json` is stateless and replies in JSON, `/stream` has sessions and event streams, `/legacy` is HTTP+SSE. */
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
