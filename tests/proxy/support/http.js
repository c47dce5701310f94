import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";

/** Serves on loopback, and keeps each request's headers. */
export async function listen(t, handle) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.headers);
    handle(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  const stop = () => server.close().closeAllConnections();
  t.after(stop);
  return { url: `http://127.0.0.1:${port}/mcp`, requests, stop, start: () => server.listen(port, "127.0.0.1") };
}

/** A server of the 1.x SDK with sessions, over Streamable HTTP or HTTP+SSE. */
export async function serveSessions(t, kind, staleStatus = 404) {
  const [sessions, calls] = [new Map(), []];
  function create() {
    const server = new McpServer({ name: kind, version: "1" });
    server.registerTool("hello", {}, () => calls.push("hello") && { content: [{ type: "text", text: kind }] });
    server.registerTool("hang", {}, () => new Promise(() => calls.push("hang")));
    return server;
  }
  async function streamable(request, response) {
    const id = request.headers["mcp-session-id"];
    if (id && !sessions.has(id)) return response.writeHead(staleStatus).end("No valid session ID");
    if (id) return sessions.get(id).handleRequest(request, response);
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => sessions.set(id, transport),
    });
    await create().connect(transport);
    return transport.handleRequest(request, response);
  }
  async function sse(request, response) {
    if (request.method === "GET") {
      const transport = new SSEServerTransport("/messages", response);
      sessions.set(transport.sessionId, transport);
      return create().connect(transport);
    }
    const session = sessions.get(request.url.split("sessionId=")[1]);
    return session ? session.handlePostMessage(request, response) : response.writeHead(404).end();
  }
  return { ...(await listen(t, kind === "sse" ? sse : streamable)), sessions, calls };
}

export async function bodyOf(request) {
  return Buffer.concat(await request.toArray());
}
