// node tests/viewer/record-sample.js: records www/sample anew. A scripted agent calls a real MCP
// server through `instrument`, under a key that is thrown away.

import { writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { createFingerprinter, generateKey } from "toolsift";
import { instrument } from "toolsift/mcp";
import { helpdesk } from "./support/helpdesk.js";

const times = (count, ...calls) => Array.from({ length: count }, () => calls).flat();
const refund = (amount) => ["refund_invoice", { invoice_id: "inv_7731", amount, reason: "Charged twice in March" }];
const search = (query) => ["search_articles", { query, limit: 5 }];

const CONVERSATIONS = {
  refund: [
    ["find_customer", { name: "Northwind Tradrs", region: "eu" }],
    ["find_customer", { name: "Northwind Traders", region: "eu" }],
    ["list_invoices", { customer_id: "cus_1042" }],
    ["list_invoices", { customer_id: "cus_1042", cursor: "page-2" }],
    ...times(4, refund(240)),
    ["create_ticket", { customer_id: "cus_1042", subject: "Refund is refused", priority: "urgent" }],
  ],
  parcel: [
    search("late parcel"),
    search("late parcels"),
    search("my late parcels"),
    search("late parcels eu"),
    search("late parcel eu"),
    search("late parcel in eu"),
    ["track_shipment", { tracking_number: "JD0146" }],
    search("shipping delays"),
  ],
  report: [
    ["read_report", { path: "refunds-q3.csv" }],
    ["read_report", { path: "/srv/reports/2026/q3/eu/refunds-q3.csv" }],
    ["search_articles", { query: "money back" }],
    ["search_articles", { query: "refund policy" }],
    ...times(3, ["get_ticket", { ticket_id: "t_88" }], ["assign_ticket", { ticket_id: "t_88", team: "billing" }]),
    ["close_ticket", { ticket_id: "t_88", notify: true }],
  ],
};

/** The calls of each conversation, `pause` milliseconds apart, and the server's tool list. */
export async function recordSample(pause) {
  const fingerprinter = createFingerprinter({ key: generateKey() });
  const calls = [];
  let list;
  for (const [conversationId, script] of Object.entries(CONVERSATIONS)) {
    const server = helpdesk();
    instrument(server, { fingerprinter, principal: "sample", conversationId, onCall: (call) => calls.push(call) });
    const client = new Client({ name: "scripted-agent", version: "1.0.0" });
    const [near, far] = InMemoryTransport.createLinkedPair();
    await Promise.all([server.connect(far), client.connect(near)]);
    list = await client.listTools();
    for (const [name, args] of script) {
      await client.callTool({ name, arguments: args });
      await setTimeout(pause);
    }
    await client.close();
  }
  return { calls, list };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { calls, list } = await recordSample(1200);
  const write = (name, text) => writeFileSync(new URL(`../../www/sample/${name}`, import.meta.url), `${text}\n`);
  write("calls.jsonl", calls.map((call) => JSON.stringify(call)).join("\n"));
  write("tools.json", JSON.stringify(list, null, 2));
}
