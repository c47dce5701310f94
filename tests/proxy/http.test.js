import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { listen, serveSessions } from "./support/http.js";
import { createModernServer } from "./support/modern-server.js";
import { connect, HOSTS, textOf, until } from "./support/proxy.js";

test("each transport is reached, with or without a type, and gets its own headers only", async (t) => {
  const kinds = { http: "http", sse: "sse", untypedHttp: "http", untypedSse: "sse" };
  const [servers, sites] = [{}, {}];
  for (const [name, kind] of Object.entries(kinds)) {
    sites[name] = await serveSessions(t, kind);
    servers[name] = { url: sites[name].url, headers: { "X-Key": name }, ...(name === kind && { type: kind }) };
  }
  const proxy = await connect(t, servers);
  for (const [name, kind] of Object.entries(kinds)) {
    assert.equal(textOf(await proxy.call(`${name}__hello`)), kind);
    assert.deepEqual([...new Set(sites[name].requests.map((headers) => headers["x-key"]))], [name]);
  }
  assert.equal(proxy.stderr, "");
});

test("headers follow no redirect to another server", async (t) => {
  const other = await serveSessions(t, "http");
  const { url } = await listen(t, (_, response) => response.writeHead(307, { location: other.url }).end());
  const headers = { "X-Key": "canary" };
  const proxy = await connect(t, { http: { url, headers }, sse: { type: "sse", url, headers } });
  assert.equal(textOf(await proxy.call("toolsift_status")).match(/HTTP 307/g).length, 2);
  assert.deepEqual(other.requests, []);
});

for (const host of HOSTS) {
  test(`a modern server gets its header arguments and the host's answers (${host})`, async (t) => {
    const handler = createMcpHandler(() => createModernServer(), { legacy: "reject" });
    const { url, requests } = await listen(t, toNodeHandler(handler));
    const proxy = await connect(t, { new: { url } }, { host, answer: () => ({ action: "decline" }) });
    assert.equal(textOf(await proxy.call("new__locate", { region: "north" })), "north");
    assert.ok(requests.some((headers) => headers["mcp-param-region"] === "north"));
    assert.equal(textOf(await proxy.call("new__confirm")), "decline");
  });
}

for (const status of [404, 400]) {
  test(`calls of a session that is stale with ${status} run once each, in a new one`, async (t) => {
    const { url, sessions, calls } = await serveSessions(t, "http", status);
    const proxy = await connect(t, { a: { url } });
    sessions.clear();
    const results = await Promise.all([1, 2, 3].map((id) => proxy.call("a__hello", { id })));
    assert.deepEqual(results.map(textOf), ["http", "http", "http"]);
    assert.deepEqual([calls.length, sessions.size], [3, 1]);
  });
}

for (const kind of ["http", "sse"]) {
  test(`a server over ${kind} that goes away in a call fails it, and is reached when it is back`, async (t) => {
    const site = await serveSessions(t, kind);
    const proxy = await connect(t, { a: { type: kind, url: site.url } });
    const hanging = proxy.call("a__hang");
    await until(() => site.calls.length > 0);
    site.stop();
    site.sessions.clear();
    assert.match(textOf(await hanging), /"a" did not answer/);
    await until(() => /"a" is down: it cannot be reached \(ECONNREFUSED\)/.test(proxy.stderr));
    site.start();
    await until(async () => textOf(await proxy.call("a__hello")) === kind);
    assert.deepEqual(site.calls, ["hang", "hello"]);
  });
}

test("a server that wants OAuth is reported as such, and no failure quotes an address, a header or a body", async (t) => {
  const refusing = (status) => (request, response) =>
    response.writeHead(status, { "www-authenticate": "Bearer" }).end(`${request.url} ${request.headers["x-key"]}`);
  const entry = async (status, type) => {
    const { url } = await listen(t, refusing(status));
    return { type, url: `${url}/canary?key=canary`, headers: { "X-Key": "canary" } };
  };
  const proxy = await connect(t, { a: await entry(401), b: await entry(401, "sse"), c: await entry(503) });
  const [a, b, c] = textOf(await proxy.call("toolsift_status")).split("\n");
  for (const line of [a, b]) assert.match(line, /wants OAuth.*leave this server in the host's file/);
  assert.match(c, /answered with HTTP 503/);
  assert.doesNotMatch(a + b + c + proxy.stderr, /canary/);
});

for (const type of ["application/json", "text/event-stream"]) {
  test(`a large integer in a result keeps its digits (${type})`, async (t) => {
    const data = '{"id":1234567890123456789}';
    const results = {
      initialize:
        '{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}}',
      "tools/list": '{"tools":[{"name":"row","inputSchema":{"type":"object"}}]}',
      "tools/call": `{"content":[],"structuredContent":${data}}`,
    };
    const server = createServer(async (request, response) => {
      if (request.method !== "POST") return response.writeHead(405).end();
      const { id, method } = await json(request);
      if (id === undefined) return response.writeHead(202).end();
      const answer = results[method] ? `"result":${results[method]}` : '"error":{"code":-32601,"message":"no"}';
      const reply = `{"jsonrpc":"2.0","id":${JSON.stringify(id)},${answer}}`;
      response.writeHead(200, { "content-type": type }).end(type.endsWith("json") ? reply : `data: ${reply}\r\n\r\n`);
    }).listen(0, "127.0.0.1");
    t.after(() => server.close().closeAllConnections());
    await once(server, "listening");
    const proxy = await connect(t, { web: { url: `http://127.0.0.1:${server.address().port}/mcp` } });
    let output = "";
    proxy.transport._process.stdout.on("data", (text) => (output += text));
    await proxy.call("web__row");
    assert.ok(output.includes(data), output);
  });
}
