// What search mode costs beside a direct call, and whether users who come and go leave anything behind.

import assert from "node:assert/strict";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { McpServer as McpServer1 } from "@modelcontextprotocol/sdk/server/mcp.js";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { createFingerprinter, createLoopGuard, createToolIndex } from "toolsift";
import { instrument } from "toolsift/mcp";
import { z } from "zod";
import { KEY } from "../fingerprint/workload.js";
import { median, raceAwaiting } from "../support/measure.js";

const INFO = { name: "bench", version: "1.0.0" };
const TOOLS = 1000;
const USERS = 2000;
const TOOLS_A_USER = 20;
const VERBS = ["list", "create", "update", "delete", "search", "export", "archive", "share"];
const NOUNS = [
  "invoice",
  "contact",
  "ticket",
  "branch",
  "calendar",
  "report",
  "channel",
  "order",
  "lead",
  "page",
  "file",
];

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");
const inputSchema = z.object({ query: z.string(), limit: z.number().optional() });
const run = async () => ({ content: [{ type: /** @type {const} */ ("text"), text: "ok" }] });

/** @param {number} number */
const wordsOf = (number) => `${VERBS[number % VERBS.length]} ${NOUNS[number % NOUNS.length]}`;
/** @param {number} number */
const nameOf = (number) => `${wordsOf(number).replace(" ", "_")}_${number}`;

/**
 * @template {{ registerTool(name: string, config: { description: string, inputSchema: typeof inputSchema }, tool: typeof run): unknown }} Server
 * @param {Server} server
 * @param {number} count
 * @param {number} [first]
 * @returns {Server}
 */
function withTools(server, count, first = 0) {
  for (let number = first; number < first + count; number++) {
    server.registerTool(nameOf(number), { description: `Can ${wordsOf(number)} in a workspace`, inputSchema }, run);
  }
  return server;
}

/** @returns {Promise<import("toolsift/mcp").InstrumentOptions>} */
async function newOptions() {
  const search = { index: await createToolIndex([]) };
  return { fingerprinter: createFingerprinter({ key: KEY }), principal: "user", search };
}

/**
 * @template {Client | Client1} Joined
 * @param {McpServer | McpServer1} server
 * @param {Joined} client
 * @returns {Promise<Joined>}
 */
async function join(server, client) {
  const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
  await server.connect(serverEnd);
  await client.connect(clientEnd);
  return client;
}

/** @type {Record<string, (options: import("toolsift/mcp").InstrumentOptions) => Promise<Client | Client1>>} */
const SETUPS = {
  "SDK 1, one session": (options) =>
    join(instrument(withTools(new McpServer1(INFO), TOOLS), options), new Client1(INFO)),
  "SDK 2, one session": (options) => join(instrument(withTools(new McpServer(INFO), TOOLS), options), new Client(INFO)),
  async "SDK 2, a server a request"(options) {
    const handler = createMcpHandler(() => instrument(withTools(new McpServer(INFO), TOOLS), options));
    const client = new Client(INFO, { versionNegotiation: { mode: "auto" } });
    /** @type {typeof fetch} */
    const inProcess = (url, init) => handler.fetch(new Request(url, { ...init, signal: null }));
    await client.connect(new StreamableHTTPClientTransport(new URL("http://127.0.0.1/mcp"), { fetch: inProcess }));
    return client;
  },
};

console.log(`Search mode on ${TOOLS} tools, with no network between client and server`);
for (const [name, start] of Object.entries(SETUPS)) {
  const client = await start(await newOptions());
  const direct = (/** @type {number} */ turn) => ({
    name: nameOf(turn % TOOLS),
    arguments: { query: `query ${turn}` },
  });
  /** @param {{ name: string, arguments: Record<string, unknown> }} params */
  const call = async (params) => assert.ok(!(await client.callTool(params)).isError);
  const [plain = 0, through = 0, search = 0] = await raceAwaiting([
    (turn) => call(direct(turn)),
    (turn) => call({ name: "call_tool", arguments: direct(turn) }),
    (turn) => call({ name: "search_tools", arguments: { query: `${wordsOf(turn)} ${turn}` } }),
  ]);
  await client.close();
  const ratios = `call_tool ${(through / plain).toFixed(1)}×, search_tools ${(search / plain).toFixed(1)}×`;
  console.log(`  ${name.padEnd(26)} a direct call ${plain.toFixed(0)} µs; ${ratios}`);
}

console.log(`${USERS} users who each bring ${TOOLS_A_USER} new tools, search, call five and leave`);
const options = { ...(await newOptions()), guard: createLoopGuard() };
/** @type {number[]} */
const times = [];
for (let user = 0; user < USERS; user++) {
  const [first, start] = [user * TOOLS_A_USER, performance.now()];
  const server = instrument(withTools(new McpServer(INFO), TOOLS_A_USER, first), {
    ...options,
    principal: `user ${user}`,
  });
  const client = await join(server, new Client(INFO));
  const found = await client.callTool({ name: "search_tools", arguments: { query: nameOf(first) } });
  assert.ok(JSON.stringify(found).includes(nameOf(first)));
  for (let number = first; number < first + 5; number++) {
    await client.callTool({ name: "call_tool", arguments: { name: nameOf(number), arguments: { query: "a" } } });
  }
  await client.close();
  times.push(performance.now() - start);
  if ((user + 1) % (USERS / 5) !== 0) continue;
  collectGarbage();
  const { heapUsed, external } = process.memoryUsage();
  const memory = `${((heapUsed + external) / 1e6).toFixed(0)} MB of heap and module`;
  console.log(`  after ${String(user + 1).padStart(4)}: ${median(times.splice(0)).toFixed(1)} ms a user, ${memory}`);
}
