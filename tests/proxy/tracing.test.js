import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { generateKey } from "toolsift";
import { bodyOf, listen } from "./support/http.js";
import { connect, file, HOSTS, linesOf, plain, textOf, toolsift, until } from "./support/proxy.js";

const callsIn = (log) => linesOf(log).map((line) => JSON.parse(line));

async function repeat(times, call) {
  const results = [];
  for (let count = 0; count < times; count++) results.push(await call(count));
  return results;
}

for (const host of HOSTS) {
  test(`the guard warns, and the log shows the loop without its arguments (${host})`, async (t) => {
    const log = file("logs/calls.jsonl");
    const servers = { a: { ...plain(), env: { TOKEN: "canary-variable" } }, b: plain() };
    const proxy = await connect(t, servers, { host, flags: ["--search", "--log", log], answer: () => ({ roots: [] }) });
    const results = await repeat(6, () => proxy.call("call_tool", { name: "a__fail", arguments: { note: "canary" } }));
    await proxy.call("b__echo", { note: "canary" });
    await proxy.call("b__ask", { method: "roots/list" });
    assert.deepEqual([results[0].content.length, results[5].content.length], [1, 2]);
    assert.match(textOf(results[5]), /no such row"\n.*This exact call has failed 6 times/);

    const calls = callsIn(log);
    assert.deepEqual(
      calls.slice(5).map(({ server, tool, outcome }) => [server, tool, outcome]),
      [
        ["a", "a__fail", "tool_error"],
        ["b", "b__echo", "success"],
        ["b", "b__ask", "success"],
      ],
    );
    assert.equal(new Set(calls.map(({ attributes }) => attributes["toolsift.arg_scope_id"])).size, 1);
    assert.doesNotMatch(readFileSync(log, "utf8") + proxy.stderr, /canary|no such row/);
    const { findings } = JSON.parse((await toolsift(["analyze", log, "--json"])).stdout);
    assert.deepEqual([findings.length, findings[0].server, findings[0].tool], [1, "a", "a__fail"]);
  });
}

test("the log says how each search went, and has a call by a tool's own name under its server", async (t) => {
  const log = file("searches.jsonl");
  const proxy = await connect(t, { a: plain() }, { flags: ["--search", "--log", log] });
  for (const query of ["echo", "zebra"]) await proxy.call("search_tools", { query });
  await proxy.call("call_tool", { name: "echo" });
  const [found, none, echo] = callsIn(log);
  assert.deepEqual([found.attributes["toolsift.search"], none.attributes["toolsift.search"]], ["found", "none"]);
  assert.deepEqual([echo.server, echo.tool, echo.failed], ["a", "a__echo", false]);
});

test("--block keeps a call that has kept failing from its server, and from that one only", async (t) => {
  const proxy = await connect(t, { a: plain(), b: plain() }, { flags: ["--block"] });
  const results = await repeat(10, () => proxy.call("a__fail", { id: 1 }));
  assert.doesNotMatch(textOf(results[9]), /no such row/);
  assert.equal(textOf(await proxy.call("b__fail", { id: 1 })), '"no such row"');
  assert.ok((await proxy.json("a__facts")).heard.filter(({ params }) => params.name === "fail").length < 10);
});

test("--exempt passes tools by the guard, with or without their server, and is told if it matches nothing", async (t) => {
  const servers = { a: plain(), b: plain(), c: plain() };
  const proxy = await connect(t, servers, { flags: ["--block", "--exempt", "a__fa*,echo", "--exempt", "fale"] });
  const last = async (name) => textOf((await repeat(12, () => proxy.call(name, { id: 1 }))).at(-1));
  assert.equal(await last("a__fail"), '"no such row"');
  assert.deepEqual(JSON.parse(await last("b__echo")).args, { id: 1 });
  assert.doesNotMatch(await last("c__fail"), /no such row/);
  await until(() => /--exempt fale matches no tool/.test(proxy.stderr));
  assert.doesNotMatch(proxy.stderr, /--exempt (a__|echo)/);
});

test("a warning that the model may not see brings advice to set --block, unless that is set", async (t) => {
  const tools = [{ name: "repeat", inputSchema: { type: "object" }, outputSchema: { type: "object", anyOf: [{}] } }];
  for (const flags of [[], ["--block"]]) {
    const proxy = await connect(t, { a: plain({ tools }) }, { flags });
    const results = await repeat(12, () => proxy.call("a__repeat", { json: "1", count: 1 }));
    assert.ok(results.some(({ content, structuredContent }) => content.length > 0 && structuredContent));
    await proxy.client.close();
    assert.equal(/block/.test(proxy.stderr), flags.length === 0);
  }
});

test("proxies share a log in whole lines, each under its own key or TOOLSIFT_KEY", async (t) => {
  const [log, TOOLSIFT_KEY] = [file("calls.jsonl"), generateKey()];
  const starts = [{ TOOLSIFT_KEY }, { TOOLSIFT_KEY }, {}, {}].map((env) =>
    connect(t, { a: plain() }, { flags: ["--log", log], env }),
  );
  // In one conversation, only the key tells scopes apart.
  const params = (id) => ({ name: "a__echo", arguments: { id }, _meta: { "toolsift/conversationId": "one" } });
  const proxies = await Promise.all(starts);
  await Promise.all(proxies.map((proxy) => repeat(100, (id) => proxy.request("tools/call", params(id)))));
  const scopes = callsIn(log).map(({ attributes }) => attributes["toolsift.arg_scope_id"]);
  assert.deepEqual([scopes.length, new Set(scopes).size], [400, 3]);
});

test("one command's calls are logged under the server's own name", async (t) => {
  const [log, { command, args }] = [file("calls.jsonl"), plain({ name: "notes" })];
  await (await connect(t, undefined, { flags: ["--log", log, "--", command, ...args] })).call("echo");
  assert.deepEqual([callsIn(log)[0].server, callsIn(log)[0].tool], ["notes", "echo"]);
});

test("a call that is under way when the host leaves is logged", async (t) => {
  const log = file("calls.jsonl");
  const proxy = await connect(t, { a: plain() }, { flags: ["--log", log] });
  await proxy.names();
  await assert.rejects(proxy.call("a__hang", {}, { onprogress: () => proxy.client.close() }));
  assert.equal((await until(() => callsIn(log)[0])).outcome, "connection_closed");
});

test("a full disk fails no call, and is told once", async (t) => {
  const log = existsSync("/dev/full") ? "/dev/full" : `${file("a-file", "")}/calls.jsonl`;
  const proxy = await connect(t, { a: plain() }, { flags: ["--log", log], cache: file("no-folder", "") });
  for (const id of [1, 2, 3]) assert.deepEqual((await proxy.json("a__echo", { id })).args, { id });
  assert.equal(proxy.stderr.match(/calls are not being logged/g).length, 1);
});

for (const protocol of [undefined, "http/json"]) {
  test(`spans go where the standard variables say, in ${protocol ?? "protobuf"}`, async (t) => {
    const bodies = [];
    const { url, requests } = await listen(t, async (request, response) => {
      bodies.push([request.url, await bodyOf(request)]);
      response.end();
    });
    const env = {
      OTEL_EXPORTER_OTLP_ENDPOINT: url,
      OTEL_EXPORTER_OTLP_HEADERS: "x-key=collector",
      OTEL_SERVICE_NAME: "my-desk",
      ...(protocol && { OTEL_EXPORTER_OTLP_PROTOCOL: protocol }),
    };
    const proxy = await connect(t, { a: plain() }, { env });
    const traceId = "1f".repeat(16);
    const _meta = { traceparent: `00-${traceId}-${"2e".repeat(8)}-01` };
    await proxy.request("tools/call", { name: "a__echo", arguments: { note: "canary" }, _meta });
    await proxy.client.close();

    const [path, body] = await until(() => bodies[0]);
    assert.deepEqual([path, requests[0]["x-key"]], ["/mcp/v1/traces", "collector"]);
    assert.equal(requests[0]["content-type"], protocol ? "application/json" : "application/x-protobuf");
    for (const part of ["tools/call a__echo", "my-desk", "toolsift.arg.note"]) assert.ok(body.includes(part), part);
    assert.ok(body.includes(traceId, protocol ? "utf8" : "hex"));
    assert.ok(!body.includes("canary"));
  });
}
