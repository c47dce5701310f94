// Picks the tools for a task, makes a call with a typo and corrects it, and reads that from the records alone.
//
//   MCP_TOKEN=secret node client.js http://127.0.0.1:3000/mcp

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { analyze, createFingerprinter, generateKey } from "toolsift";
import { indexClient, instrument } from "toolsift/mcp";

const [url = "http://127.0.0.1:3000/mcp"] = process.argv.slice(2);

/** @type {import("toolsift/mcp").TracedCall[]} */
const calls = [];
const client = new Client({ name: "example", version: "1.0.0" }, { versionNegotiation: { mode: "auto" } });
instrument(client, {
  fingerprinter: createFingerprinter({ key: generateKey() }),
  principal: "local-user",
  // The server gets it too, and groups its own records by it.
  conversationId: crypto.randomUUID(),
  onCall: (call) => calls.push(call),
});
const headers = { authorization: `Bearer ${process.env.MCP_TOKEN}` };
await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));

const index = await indexClient(client);
const { names } = await index.select("find this customer's tickets");
console.log(`Offering ${names.length} of ${index.tools.length} tools: ${names.join(", ")}`);

for (const customer of ["Northwnd", "Northwind"]) {
  await client.callTool({ name: "find_tickets", arguments: { customer } });
}
for (const { kind, message } of analyze(calls).findings) console.log(`${kind}: ${message}`);

await client.close();
