import "./support/node.js";
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { FastMCP } from "fastmcp";
import { wrapTool } from "toolsift/agent";
import { instrument } from "toolsift/mcp";
import { z } from "zod";
import { observer, WARNING } from "./support/office.js";

const parameters = z.object({ id: z.string() });
const CALL = { name: "track", arguments: { id: "7" } };
const noParcel = async () => "No such parcel";
const isFailure = (result) => JSON.stringify(result).includes("No such");

function fastMcp(execute) {
  const logger = { debug() {}, info() {}, log() {}, warn() {}, error() {} };
  const server = new FastMCP({
    name: "parcels",
    version: "1.0.0",
    logger,
    authenticate: async ({ headers }) => ({ user: headers["x-user"] }),
  });
  server.addTool({ name: "track", parameters, execute });
  return server;
}

/** Returns what connects a user. */
async function serve(t, server, stateless) {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  await server.start({ transportType: "httpStream", httpStream: { host: "127.0.0.1", port, stateless } });
  const clients = [];
  t.after(() => Promise.all(clients.map((client) => client.close())).then(() => server.stop()));
  return async (user) => {
    const client = new Client({ name: "test", version: "1" });
    const requestInit = { headers: { "x-user": user } };
    clients.push(client);
    await client.connect(new StreamableHTTPClientTransport(new URL(`http://127.0.0.1:${port}/mcp`), { requestInit }));
    return client;
  };
}

async function warnings(...clients) {
  const results = [];
  for (const client of clients) results.push(await client.callTool(CALL));
  return results.map((result) => WARNING.test(JSON.stringify(result)));
}

test("with sessions, each one's server is instrumented on connect", async (t) => {
  const { options, calls, errors } = observer({ isFailure });
  const server = fastMcp(noParcel);
  server.on("connect", ({ session }) => instrument(session.server, options));
  const client = await (await serve(t, server, false))("ada");
  assert.deepEqual(await warnings(client, client, client), [false, false, true]);
  await client.callTool({ ...CALL, arguments: { id: 7 } }).catch(() => {});
  assert.deepEqual([calls.length, calls[3].failed, calls[0].server, errors], [4, true, "parcels", []]);
});

test("stateless, wrapTool traces each user's calls", async (t) => {
  const { options, calls, errors } = observer({ isFailure, principal: (_input, { session }) => session?.user });
  const connect = await serve(t, fastMcp(wrapTool("track", noParcel, { ...options, inputSchema: parameters })), true);
  const [ada, bob] = [await connect("ada"), await connect("bob")];
  assert.deepEqual(await warnings(ada, ada, bob, ada), [false, false, false, true]);
  assert.deepEqual([new Set(calls.map(({ attributes }) => attributes["toolsift.arg.id"])).size, errors], [2, []]);
});
