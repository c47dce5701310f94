// Traffic that the SDK in extension.test.js does not make, as HAR entries written by hand.

import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { card, pick, shows, timelineRows, viewerTests } from "./support/browser.js";
import { saved } from "./support/command.js";

const test = viewerTests();

let seconds = 0;
const rpc = (message) => ({ jsonrpc: "2.0", ...message });
const call = (id, name, args = {}) => rpc({ id, method: "tools/call", params: { name, arguments: args } });
const reply = (id, result = { content: [] }) => rpc({ id, result });

function entry(request, response, { status = 200, url = "http://127.0.0.1/mcp", ...content } = {}) {
  const text = typeof response === "object" ? JSON.stringify(response) : response;
  return {
    startedDateTime: new Date(1_800_000_000_000 + ++seconds * 1000).toISOString(),
    time: 5,
    request: { method: request ? "POST" : "GET", url, headers: [], postData: { text: JSON.stringify(request) } },
    response: { status, content: { text, ...content } },
  };
}

const harOf = (entries) => JSON.stringify({ log: { version: "1.2", entries } }, null, 2);

async function rowsOf(page, entries) {
  await pick(page, saved("session.har", harOf(entries)));
  await page
    .getByRole("option", { name: /^Session/ })
    .first()
    .waitFor();
  return (await timelineRows(page)).map((row) => row.replace(/ [\da-f]{16}| \+.*/g, "").trim());
}

test("finds each call's outcome, wherever its reply is", "#traces", async (page) => {
  const failure = JSON.stringify(reply(4, { isError: true }), null, 1).replace(/^/gm, "data: ");
  const serverRequest = JSON.stringify(rpc({ id: 4, method: "ping" }));
  const stream = `: comment\nid: 1\ndata:\n\ndata: ${serverRequest}\n\n${failure}\n\n`.replaceAll("\n", "\r\n");
  const resumed = `data: ${JSON.stringify(reply(7, { isError: true }))}\n\n`;
  const rows = await rowsOf(page, [
    entry([call(1, "batched_first"), call("1", "batched_second")], [reply("1", { isError: true }), reply(1)]),
    entry(call(3, "protocol_error"), rpc({ id: 3, error: { code: -32602, message: "Unknown tool" } })),
    entry(call(4, "base64_stream"), btoa(stream), { encoding: "base64", mimeType: "text/event-stream" }),
    entry(call(5, "unauthorized"), "Sign in", { status: 401 }),
    entry(call(6, "unreachable"), undefined, { status: 0 }),
    entry(call(7, "resumed"), ""),
    entry(undefined, resumed, { mimeType: "text/event-stream" }),
    entry(call(8, "saved_without_content"), undefined),
    entry(call(9, "bad_address"), reply(9), { url: "not a URL" }),
    entry({ query: "not MCP" }, { data: 1 }),
  ]);
  assert.deepEqual(rows.slice(1), [
    "1 succeeded, batched_first",
    "2 failed, batched_second",
    "3 failed, protocol_error",
    "4 failed, base64_stream",
    "5 failed, unauthorized",
    "6 failed, unreachable",
    "7 failed, resumed",
    "8 no reply seen, saved_without_content",
  ]);
  await shows(page.locator(".notice"), "No reply was seen for 1 call");
  await shows(page.locator(".notice"), "1 request could not be read");
});

test("a call that is sent again with input is one call, and each server is a scope", "#traces", async (page) => {
  const rows = await rowsOf(page, [
    entry(call(1, "deploy"), reply(1, { resultType: "input_required", requestState: "s" })),
    entry(call(2, "deploy"), reply(2, { resultType: "complete" })),
    entry(call(2, "deploy"), reply(2), { url: "http://127.0.0.1/other" }),
  ]);
  assert.deepEqual(rows, [
    "Session 1 call, 0 failed",
    "1 succeeded, deploy",
    "Session 1 call, 0 failed",
    "1 succeeded, deploy",
  ]);
});

test("schemas come from every page of a list, and an unlisted tool is still compared", "#traces", async (page) => {
  const tool = (name) => ({ name, inputSchema: { type: "object", properties: { side: { enum: ["left", "right"] } } } });
  const list = (id, name) => entry(rpc({ id, method: "tools/list" }), reply(id, { tools: [tool(name)] }));
  const rows = await rowsOf(page, [
    list(1, "turn"),
    list(2, "lean"),
    entry(call(3, "turn", { side: "left" }), reply(3)),
    entry(call(4, "unlisted", { title: "quarterly revenue report" }), reply(4)),
    entry(call(5, "unlisted", { title: "quarterly revenue reports" }), reply(5)),
  ]);
  await shows(card(page, "Call"), 'value "left"');
  assert.match(rows[3], /unlisted title similar/);
});

test("a HAR may be gzipped, or have a byte order mark", "#traces", async (page) => {
  const har = harOf([entry(call(1, "ping"), reply(1))]);
  const packings = {
    "a.har.gz": gzipSync(har),
    "b.har": `\ufeff${har}`,
    "c.har": Buffer.from(`\ufeff${har}`, "utf16le"),
  };
  for (const [name, content] of Object.entries(packings)) {
    await pick(page, saved(name, content));
    await shows(page.getByRole("status"), `${name}HAR1 call`);
  }
});

test("Chrome's own archives give the loop, or with no replies no claim about outcomes", "#traces", async (page) => {
  const recorded = (name) => fileURLToPath(new URL(`../node/traces/fixtures/${name}`, import.meta.url));
  await pick(page, recorded("event-stream.har"));
  await shows(page.getByRole("status"), "12 calls · 7 failed");
  await shows(card(page, "Findings"), /Retry loop.*refund failed 4 times/);
  await pick(page, recorded("no-content.har"));
  await shows(page.locator(".notice"), "No reply was seen for 12 calls");
  await shows(page.getByRole("listbox"), "no reply seen");
  for (const name of ["Findings", "Call"])
    assert.doesNotMatch(await card(page, name).innerText(), /succeeded|worked|failed/);
});
