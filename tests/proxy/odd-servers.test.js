// Never worse than a direct connection: each odd server is driven by both SDKs' clients, and through the proxy.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as StdioClientTransport1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as HttpTransport1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ODD_SERVERS } from "./support/odd-servers.js";
import { connect, HOSTS, here, textOf, until } from "./support/proxy.js";
import { serveOdd } from "./support/serve-odd.js";

const ROWS = Object.entries(ODD_SERVERS).map(([title, row], position) => ({ title, name: `s${position}`, ...row }));
const SDKS = [
  [Client1, StdioClientTransport1, HttpTransport1],
  [Client, StdioClientTransport, StreamableHTTPClientTransport],
];

async function entryOf(t, row) {
  if (row.isLocal) return { command: process.execPath, args: [here("programs/odd.js"), row.title] };
  return { url: (await serveOdd(t, row)).url };
}

/** The tools whose names have this prefix, and what two calls give, with an error's message for its text. */
async function drive(client, prefix = "") {
  const { tools } = await client.listTools().catch(() => ({ tools: [] }));
  const names = tools.flatMap(({ name }) => (name.startsWith(prefix) ? name.slice(prefix.length) : []));
  const call = (id) =>
    client.callTool({ name: `${prefix}row`, arguments: { id } }).then(textOf, ({ message }) => message);
  return { tools: names, answers: [await call(1), await call(2)] };
}

async function driveDirectly(t, row, [Host, Stdio, Http]) {
  const entry = await entryOf(t, row);
  const client = new Host({ name: "test-host", version: "1" }, { listMaxPages: 5 });
  t.after(() => client.close());
  const transport = row.isLocal ? new Stdio(entry) : new Http(new URL(entry.url));
  return client.connect(transport).then(
    () => drive(client),
    () => ({ tools: [], answers: [] }),
  );
}

test("an odd server", async (t) => {
  // One proxy has them all, so a server that cost another its tools would show too.
  const hosts = [];
  for (const host of HOSTS) {
    const entries = await Promise.all(ROWS.map(async (row) => [row.name, await entryOf(t, row)]));
    hosts.push(connect(t, Object.fromEntries(entries), { host, probesInPlace: true }));
  }
  const proxies = await Promise.all(hosts);

  for (const row of ROWS) {
    await t.test(`that ${row.title}`, async (t) => {
      const { tools = ["row"], answers = [/^done$/, /^done$/], beatsSdk = false } = row;
      const direct = await Promise.all(SDKS.map((sdk) => driveDirectly(t, row, sdk)));
      const works = (outcome) => outcome.tools.includes("row") && `${outcome.answers}` === "done,done";
      assert.equal(direct.some(works), !beatsSdk, JSON.stringify(direct));

      for (const { client, names } of proxies) {
        // The first list does not wait long for a server that declares no tools.
        if (tools.length > 0) await until(async () => (await names()).includes(`${row.name}__${tools[0]}`));
        const proxied = await drive(client, `${row.name}__`);
        assert.deepEqual(proxied.tools, tools);
        for (const [call, answer] of answers.entries()) assert.match(proxied.answers[call], answer);
        for (const outcome of direct) {
          for (const tool of outcome.tools) assert.ok(proxied.tools.includes(tool), tool);
          for (const [call, answer] of outcome.answers.entries()) {
            if (answer === "done") assert.equal(proxied.answers[call], answer);
          }
        }
      }
    });
  }
});
