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
  // The server shares the test's process. After a stall, its idle timer would fire before it read a waiting request.
  server.keepAliveTimeout = 0;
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

/** A server on no SDK, with one tool. `answers` has a function for a method, which gets the id and the response. */
export function serveByHand(t, answers) {
  const results = {
    initialize: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "s", version: "1" } },
    "tools/list": { tools: [{ name: "row", inputSchema: { type: "object" } }] },
  };
  return listen(t, async (request, response) => {
    if (request.method !== "POST") return response.writeHead(405).end();
    const { id, method, params } = JSON.parse(await bodyOf(request));
    if (id === undefined) return response.writeHead(202).end();
    if (answers[method]) return answers[method](JSON.stringify(id), response, params?.arguments, request);
    const answer = results[method] ? { result: results[method] } : { error: { code: -32601, message: "no" } };
    response
      .writeHead(200, { "content-type": "application/json" })
      .end(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
  });
}
