// One short session, which every exporter is given. Its ids and times are fixed, so that fixtures repeat.

import { createFingerprinter } from "toolsift";

const text = { type: "string" };
const TOOLS = [
  { name: "searchInvoices", inputSchema: { properties: { query: text, limit: { type: "integer" } } } },
  { name: "get_invoice", inputSchema: { properties: { invoice_id: text, "filter.status": text } } },
  { name: "отправить", inputSchema: { properties: { tags: { type: "array", items: text }, password: text } } },
];

const STEPS = [
  ["searchInvoices", { query: "invoce 2024", limit: 10 }, true],
  ["searchInvoices", { query: "invoice 2024", limit: 10 }, false],
  ["get_invoice", { invoice_id: "inv-17", "filter.status": "open" }, true],
  ["get_invoice", { invoice_id: "inv-17", "filter.status": "open" }, true],
  ["get_invoice", { invoice_id: "inv-17", "filter.status": "open" }, true],
  ["отправить", { tags: ["billing", "urgent"], password: "hunter2", colour: "red" }, false],
];

const fingerprinter = createFingerprinter({
  key: new Uint8Array(32).fill(1),
  allowTestKey: true,
  prefix: "acme.mcp",
  tools: TOOLS,
});

/** The span around the calls, which is no tool call itself. */
export const session = {
  traceId: "f1e2d3c4b5a697881122334455667788",
  spanId: "fedcba9876543210",
  time: Date.UTC(2026, 2, 14, 9, 30),
  endTime: Date.UTC(2026, 2, 14, 9, 31),
};

/** What a reader should give back. */
export const calls = STEPS.map(([tool, args, failed], position) => ({
  tool,
  attributes: fingerprinter.record(tool, args, { principal: "agent", conversationId: "1" }),
  failed,
  time: session.time + 1000 * (position + 1),
  endTime: session.time + 1000 * (position + 1) + 250,
  traceId: session.traceId,
  spanId: `a0b1c2d3e4f5060${position}`,
  parentSpanId: session.spanId,
}));
