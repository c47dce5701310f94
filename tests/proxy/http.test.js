import assert from "node:assert/strict";
import { request as httpRequest } from "node:http";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { listen, serveByHand, serveSessions } from "./support/http.js";
import { createModernServer } from "./support/modern-server.js";
import { connect, HOSTS, textOf, until } from "./support/proxy.js";
import { serveOdd } from "./support/serve-odd.js";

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

  test(`a tool's own failure with ${status} is not taken for a stale session, and is not sent again`, async (t) => {
    const error = { code: -32000, message: "Saved, but the browser session was not found" };
    const http = ({ id, method }) => method === "tools/call" && { status, body: { jsonrpc: "2.0", id, error } };
    const site = await serveOdd(t, { http });
    const proxy = await connect(t, { a: { url: site.url } });
    assert.match(textOf(await proxy.call("a__row")), /Saved, but/);
    assert.deepEqual([site.count("tools/call"), site.count("initialize")], [1, 1]);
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

test("a server that wants OAuth is reported as such, and no failure quotes a secret of its address or headers", async (t) => {
  const refusing = (status) => (request, response) =>
    response.writeHead(status, { "www-authenticate": "Bearer" }).end(`${request.url} ${request.headers["x-key"]}`);
  const entry = async (status, type) => {
    const { url } = await listen(t, refusing(status));
    return { type, url: `${url}/canary?key=canary`, headers: { "X-Key": "canary" } };
  };
  const proxy = await connect(t, { a: await entry(401), b: await entry(401, "sse"), c: await entry(503) });
  const [a, b, c] = textOf(await proxy.call("toolsift_status")).split("\n");
  for (const line of [a, b]) assert.match(line, /wants a sign-in instead.*`toolsift login [ab] --config \S+mcp\.json`/);
  assert.match(c, /answered with HTTP 503/);
  assert.doesNotMatch(a + b + c + proxy.stderr, /canary/);
});

test("a call that failed may have taken effect, unless the server turned it away", async (t) => {
  const { url } = await serveByHand(t, {
    "tools/call": (_, response, { status, challenge = "Bearer" }) =>
      response.writeHead(status, { "www-authenticate": challenge }).end(),
  });
  const proxy = await connect(t, { web: { url } });
  const failure = async (args) => textOf(await proxy.call("web__row", args));
  for (const status of [500, 502, 504]) {
    assert.match(await failure({ status }), new RegExp(`HTTP ${status}\\. The request may have taken effect\\.`));
  }
  assert.match(await failure({ status: 403 }), /HTTP 403\.$/);
  const challenge = 'Bearer error="insufficient_scope", scope="repo:write"';
  assert.match(
    await failure({ status: 403, challenge }),
    /lacks the scope "repo:write" \(HTTP 403\).* --scope repo:write`\.$/,
  );
});

test("a scope that a server wants at its start is named", async (t) => {
  const challenge = 'Bearer error="insufficient_scope", scope="read"';
  const { url } = await listen(t, (_, response) => response.writeHead(403, { "www-authenticate": challenge }).end());
  const proxy = await connect(t, { web: { url } });
  assert.match(textOf(await proxy.call("toolsift_status")), /lacks the scope "read"/);
});

test("a key in an address is struck out of what the server answers at its start", async (t) => {
  const { url } = await serveByHand(t, {
    initialize(id, response, _, request) {
      const key = request.url.split("/")[2];
      const error = JSON.stringify({ code: -32000, message: `${key} or ${decodeURIComponent(key)} is revoked` });
      response
        .writeHead(200, { "content-type": "application/json" })
        .end(`{"jsonrpc":"2.0","id":${id},"error":${error}}`);
    },
  });
  const proxy = await connect(t, { web: { url: `${url}/canary%2B1/stream` } });
  assert.match(textOf(await proxy.call("toolsift_status")), /… or … is revoked/);
  assert.doesNotMatch(proxy.stderr, /canary/);
});

test("HTTP_PROXY is used, except for loopback and what NO_PROXY names", async (t) => {
  const { port } = new URL((await serveOdd(t, {})).url);
  const forwarded = new Set();
  const forward = await listen(t, (request, response) => {
    const { method, headers, url } = request;
    forwarded.add(`${new URL(url).hostname} ${headers["proxy-authorization"]}`);
    const relay = (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    request.pipe(httpRequest({ host: "127.0.0.1", port, method, headers }, relay).on("error", () => {}));
  });
  const hosts = { far: "far.test", near: "mcp.near.test", local: "localhost" };
  const servers = Object.entries(hosts).map(([name, host]) => [name, { url: `http://${host}:${port}/mcp` }]);
  const env = {
    HTTP_PROXY: `me:pw@${new URL(forward.url).host}`,
    NO_PROXY: "other.test, near.test",
    NODE_OPTIONS: `--import=${new URL("programs/loopback-names.js", import.meta.url)}`,
  };
  const proxy = await connect(t, Object.fromEntries(servers), { env });
  for (const name of Object.keys(hosts)) assert.equal(textOf(await proxy.call(`${name}__row`)), "done");
  assert.deepEqual([[...forwarded], proxy.stderr], [[`far.test Basic ${btoa("me:pw")}`], ""]);

  const unusable = await connect(t, Object.fromEntries(servers), {
    env: { ...env, HTTP_PROXY: "socks5://me:canary@127.0.0.1:1" },
  });
  assert.match(textOf(await unusable.call("far__row")), /HTTP_PROXY or HTTPS_PROXY is not an http or https address/);
  assert.equal(textOf(await unusable.call("local__row")), "done");
});

test("a cookie goes back only to its own server, beside the entry's, and is struck out of errors", async (t) => {
  function http({ method }, { request, response }) {
    if (method === "initialize") response.setHeader("set-cookie", "node=canary-cookie");
    return method === "tools/call" && { status: 500, body: `no node for ${request.headers.cookie}` };
  }
  const [a, b] = [await serveOdd(t, { http }), await serveOdd(t, {})];
  const proxy = await connect(t, { a: { url: a.url, headers: { Cookie: "x=1" } }, b: { url: b.url } });
  assert.match(textOf(await proxy.call("a__row")), /"no node for x=1; node=…"/);
  await proxy.call("b__row");
  assert.ok(b.requests.every(({ cookie }) => cookie === undefined));
});

test("a server of only the new revision is reached even if it is slow to answer the probe", async (t) => {
  const handle = toNodeHandler(createMcpHandler(() => createModernServer(), { legacy: "reject" }));
  let probes = 0;
  const { url } = await listen(t, (request, response) => {
    if (request.headers["mcp-method"] !== "server/discover" || probes++ > 0) handle(request, response);
  });
  const proxy = await connect(t, { new: { url } });
  assert.deepEqual([textOf(await proxy.call("new__locate", { region: "north" })), proxy.stderr], ["north", ""]);
});

test("a wrong address or key is told with the next step", async (t) => {
  const answering = (status, headers) => listen(t, (_, response) => response.writeHead(status, headers).end());
  const elsewhere = await answering(200);
  const headers = { "X-Api-Key": "canary" };
  const proxy = await connect(t, {
    moved: { url: (await answering(307, { location: elsewhere.url })).url, headers },
    missing: { url: (await answering(404)).url },
    keyed: { url: (await answering(401)).url, headers },
  });
  const status = textOf(await proxy.call("toolsift_status"));
  assert.match(status, /"moved" is down: it redirects elsewhere .* make that the "url" of its entry/);
  assert.match(status, /"missing" is down: it answered with HTTP 404\. Check the "url"/);
  assert.match(status, /"keyed" is down: it refused the "x-api-key" of its entry \(HTTP 401\)\. Put a valid one/);
});

const reply = (response, id, result, headers) =>
  response
    .writeHead(200, { "content-type": "application/json", ...headers })
    .end(`{"jsonrpc":"2.0","id":${id},"result":${JSON.stringify(result)}}`);

for (const headers of [{}, { "keep-alive": "timeout=60" }]) {
  test(`a call is not lost on an idle connection, nor sent twice (${JSON.stringify(headers)})`, async (t) => {
    let [runs, dropped] = [0, new Set()];
    const sockets = new Set();
    const { url } = await serveByHand(t, {
      "tools/call"(id, response, { crashes }, { socket }) {
        // As a load balancer does that has forgotten the connection, or whose close crosses the request.
        if (dropped.has(socket)) return socket.destroy();
        sockets.add(socket);
        runs++;
        return crashes ? socket.destroy() : reply(response, id, { content: [{ type: "text", text: "done" }] }, headers);
      },
    });
    const proxy = await connect(t, { web: { url } });
    for (let call = 0; call < 4; call++) await proxy.call("web__row", { call });
    await sleep(1800);
    dropped = new Set(sockets);
    assert.equal(textOf(await proxy.call("web__row")), "done");
    assert.match(textOf(await proxy.call("web__row", { crashes: true })), /may have taken effect/);
    assert.equal(runs, 6);
  });
}

test("a server that declares no tools and lists them late has them added", async (t) => {
  let answer;
  const started = { protocolVersion: "2025-06-18", capabilities: {}, serverInfo: { name: "s", version: "1" } };
  const { url } = await serveByHand(t, {
    initialize: (id, response) => reply(response, id, started),
    "tools/list"(id, response) {
      answer = () => reply(response, id, { tools: [{ name: "row", inputSchema: { type: "object" } }] });
    },
  });
  const proxy = await connect(t, { web: { url } });
  assert.deepEqual(await proxy.names(), []);
  await until(() => answer);
  answer();
  await proxy.heard("notifications/tools/list_changed");
  assert.deepEqual(await proxy.names(), ["web__row"]);
});
