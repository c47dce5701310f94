import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { serveByHand } from "./support/http.js";
import { connect, file, linesOf, plain, textOf, until } from "./support/proxy.js";

const nested = (depth) => `${"[".repeat(depth)}${"]".repeat(depth)}`;
const result = (data) => `"result":{"content":[],"structuredContent":{"a":${data}}}`;
const TOO_DEEP = /Its answer is nested deeper than the proxy's limit of 1000 levels\. The request may have taken/;
const TOO_LARGE = /Its answer is larger than the proxy's limit of 256 MiB/;
const EXACT = "[1234567890123456789,12345678901234567.89,0.1234567890123456789,1e999,1e-999,-9007199254740993]";

/** All that the proxy writes to its host from now on, and a way to write to it. */
function tap({ transport }) {
  const { stdin, stdout } = transport._process;
  const wire = {
    output: "",
    send: (id, params) => stdin.write(`{"jsonrpc":"2.0","id":"${id}","method":"tools/call","params":${params}}\n`),
  };
  stdout.on("data", (text) => (wire.output += text));
  return wire;
}

test("a reply that is too deep or too large fails its call alone, and names the limit", async (t) => {
  const proxy = await connect(t, { a: plain({ tools: ["print", "huge", "facts"] }) });
  const { pid } = await proxy.json("a__facts");
  const print = (line) => proxy.call("a__print", { line });
  for (const line of [
    `{"jsonrpc":"2.0","id":ID,${result(nested(6000))}}`,
    `said "hi {"jsonrpc":"2.0",${result(nested(6000))},"id":ID}`,
    `{"jsonrpc":"2.0","id":ID,"error":{"code":1,"message":"no","data":${nested(6000)}}}`,
  ]) {
    assert.match(textOf(await print(line)), TOO_DEEP);
  }
  for (const data of [nested(990), JSON.stringify(`\\"${"[".repeat(6000)}`)]) {
    assert.equal(JSON.stringify((await print(`{"jsonrpc":"2.0","id":ID,${result(data)}}`)).structuredContent.a), data);
  }
  assert.match(textOf(await proxy.call("a__huge", { mebibytes: 300 }, { timeout: 300_000 })), TOO_LARGE);
  assert.equal((await proxy.json("a__facts")).pid, pid);
});

test("a reply of too many values fails its call alone, however short each is", async (t) => {
  const proxy = await connect(t, { a: plain({ tools: ["repeat"] }) });
  const repeat = (json, count) => proxy.call("a__repeat", { json, count }, { timeout: 300_000 });
  // Masked, the first would be longer than a string can be.
  for (const json of ["1e999", "{}"]) {
    assert.match(textOf(await repeat(json, 12e6)), /Its answer has more values than the proxy's limit of 5 million/);
  }
  const wire = tap(proxy);
  assert.equal((await repeat("12345678901234567891", 50_000)).structuredContent.a.length, 50_000);
  assert.equal(wire.output.split("12345678901234567891").length, 50_001);
});

test("a server that asks without end is refused once 1,000 of its requests wait", async (t) => {
  let waiting = 0;
  const answer = () => new Promise(() => waiting++);
  const proxy = await connect(t, { a: plain({ tools: ["pester", "echo"] }) }, { answer });
  assert.match((await proxy.json("a__pester", { count: 1005 })).error.message, /has yet to answer 1000 others/);
  await proxy.call("a__echo");
  assert.equal(waiting, 1000);
});

test("of the logs that come before the host's handshake ends, the first 1,000 are kept", async (t) => {
  const proxy = await connect(t, { a: plain({ earlyLogs: 1500, tools: ["echo"] }) });
  await proxy.call("a__echo");
  const logs = proxy.notifications.filter(({ method }) => method === "notifications/message");
  assert.deepEqual(
    logs.map(({ params }) => params.data),
    Array.from({ length: 1000 }, (_, position) => position),
  );
});

test("a notification that is too deep is dropped and told, and the host's call is refused", async (t) => {
  const proxy = await connect(t, { a: plain({ tools: ["print", "echo"] }) });
  const notification = `{"jsonrpc":"2.0","method":"notifications/message","params":{"data":${nested(6000)}}}`;
  await proxy.call("a__print", { line: `${notification}\n{"jsonrpc":"2.0","id":ID,${result(1)}}` });
  await until(() => /a message of "a" was dropped: it is nested deeper/.test(proxy.stderr));
  const wire = tap(proxy);
  wire.send("deep", `{"name":"a__echo","arguments":{"a":${nested(6000)}}}`);
  await until(() => /"id":"deep","error":.*did not forward this message: it is nested deeper/.test(wire.output));
  assert.equal((await proxy.json("a__echo")).server, "plain");
});

test("a number that would be rounded is kept in a result, and refused in a call", async (t) => {
  const proxy = await connect(t, { a: plain({ tools: ["print", "facts"] }) }, { flags: ["--search"] });
  const wire = tap(proxy);
  const rest = `"_meta":{"at":1234567890123456789},"content":[{"type":"text","text":"","annotations":{"priority":0.29999999999999999}}]`;
  await proxy.call("a__print", {
    line: `{"jsonrpc":"2.0","id":ID,"result":{${rest},"structuredContent":{"a":${EXACT}}}}`,
  });
  await until(() => wire.output.includes(EXACT) && wire.output.includes('"at":1234567890123456789'));

  for (const [position, number] of EXACT.slice(1, -1).split(",").entries()) {
    wire.send(position, `{"name":"a__facts","arguments":{"a":${number}}}`);
    await until(() => new RegExp(`"id":"${position}","error":.*would be rounded`).test(wire.output));
  }
  wire.send(
    "text",
    '{"name":"call_tool","arguments":{"name":"a__facts","arguments":"{\\"a\\":12345678901234567.89}"}}',
  );
  await until(() => /"id":"text","error":.*would be rounded/.test(wire.output));
  wire.send("fine", '{"name":"a__facts","arguments":{"a":[1.50000000000000000000,0.30000000000000004,1e-300,-0.0]}}');
  await until(() => /"id":"fine"/.test(wire.output));
  const { heard } = await proxy.json("a__facts");
  assert.equal(heard.filter(({ params }) => params.name === "facts").length, 2);
});

test("a schema keeps its digits, in the list and in a search's answer", async (t) => {
  const tool =
    '{"name":"row","inputSchema":{"type":"object","properties":{"id":{"type":"integer","maximum":9223372036854775807}}}}';
  const json = (response, id, result) =>
    response
      .writeHead(200, { "content-type": "application/json" })
      .end(`{"jsonrpc":"2.0","id":${id},"result":${result}}`);
  const { url } = await serveByHand(t, {
    "tools/list": (id, response) => json(response, id, `{"tools":[${tool}]}`),
    "tools/call": (id, response) => json(response, id, '{"content":[]}'),
  });
  const proxy = await connect(t, { web: { url } }, { flags: ["--search", "--pin", "row", "--log", file("log")] });
  const wire = tap(proxy);
  await proxy.names();
  await proxy.call("search_tools", { names: ["row"] });
  assert.equal((await proxy.call("web__row", { id: 1 })).isError, undefined);
  assert.match(wire.output, /"maximum":9223372036854775807.*\\"maximum\\":9223372036854775807/s);
  assert.equal(proxy.stderr, "");
});

for (const [name, type, frame] of [
  ["JSON", "application/json", (reply) => reply],
  ["an event", "text/event-stream", (reply) => `: hello\r\n\r\nid: 1\r\ndata: ${reply}\r\n\r\n`],
  ["an event of several lines", "text/event-stream", (reply) => `data: ${reply.replace(",", ",\rdata: ")}\r\r`],
]) {
  test(`a remote reply keeps its digits, and meets the same limits (${name})`, async (t) => {
    const { url } = await serveByHand(t, {
      "tools/call"(id, response, { data = `"${"x".repeat(257 << 20)}"` }) {
        response.writeHead(200, { "content-type": type }).end(frame(`{"jsonrpc":"2.0",${result(data)},"id":${id}}`));
      },
    });
    const proxy = await connect(t, { web: { url } });
    const wire = tap(proxy);
    assert.match(textOf(await proxy.call("web__row", { data: nested(6000) })), TOO_DEEP);
    if (name !== "an event of several lines") {
      assert.match(textOf(await proxy.call("web__row", {}, { timeout: 300_000 })), TOO_LARGE);
    }
    await proxy.call("web__row", { data: EXACT });
    assert.ok(wire.output.includes(EXACT), wire.output);
  });
}

/** Stops the host's reading until a flood of 40 MB has stalled. Then all of it must arrive, in order. */
async function assertHeldUp(proxy, startFlood, countOf) {
  const total = 4000;
  const { stdout } = proxy.transport._process;
  stdout.pause();
  const flood = startFlood(total);
  await until(async () => {
    const before = countOf();
    await sleep(1000);
    return before > 0 && countOf() === before;
  });
  assert.ok(countOf() < total / 2, `the server got to send ${countOf()}`);
  stdout.resume();
  await flood;
  const numbers = proxy.notifications.map(({ params }) => Number(params.data));
  assert.deepEqual(
    numbers,
    Array.from({ length: total }, (_, position) => position + 1),
  );
}

test("a host that stops reading holds up a local server, and loses nothing", async (t) => {
  const countFile = file("count");
  const proxy = await connect(t, { a: plain({ tools: ["flood"] }) });
  await assertHeldUp(
    proxy,
    (total) => proxy.call("a__flood", { total, countFile }),
    () => Number(linesOf(countFile)[0] ?? 0),
  );
});

test("a host that stops reading holds up a remote server, and loses nothing", async (t) => {
  let sent = 0;
  const { url } = await serveByHand(t, {
    async "tools/call"(id, response, { total }) {
      response.writeHead(200, { "content-type": "text/event-stream" });
      while (sent < total) {
        const params = { level: "info", data: `${++sent}`.padEnd(10_000) };
        const event = `data: ${JSON.stringify({ jsonrpc: "2.0", method: "notifications/message", params })}\n\n`;
        await new Promise((resolve) => response.write(event, resolve));
      }
      response.end(`data: {"jsonrpc":"2.0","id":${id},${result(1)}}\n\n`);
    },
  });
  const proxy = await connect(t, { web: { url } });
  await assertHeldUp(
    proxy,
    (total) => proxy.call("web__row", { total }),
    () => sent,
  );
});
