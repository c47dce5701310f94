// An operator's week: three releases of a real server, a scripted agent, one OTLP export, and `toolsift diff`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { BatchSpanProcessor, NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import { createFingerprinter } from "toolsift";
import { instrument } from "toolsift/mcp";
import { validatingExporter } from "toolsift/otel";
import { z } from "zod";
import { file, toolsift } from "../node/cli/run.js";
import { collector } from "./support/http.js";
import { KEY } from "./support/observe.js";
import { join, v1 } from "./support/sdks.js";
import { text } from "./support/servers.js";

const CHATS = 40;
const MENDED = "The first day, as YYYY-MM-DD";
const RELEASES = [
  { version: "1.9.0", since: "Since when" },
  { version: "1.10.0", since: MENDED },
  { version: "1.10.1", since: MENDED, isDown: true },
];

function billing({ version, since, isDown }) {
  const server = new v1.McpServer({ name: "billing", version });
  const inputSchema = { customer_id: z.string(), since: z.string().describe(since) };
  server.registerTool("list_invoices", { description: "List invoices", inputSchema }, (args) => {
    if (isDown) throw new Error(`connect ECONNREFUSED, request ${crypto.randomUUID()}`);
    if (!/^\d{4}-\d\d-\d\d$/.test(args.since)) throw new Error(`cannot read the date "${args.since}"`);
    return text(`3 invoices of ${args.customer_id}`);
  });
  server.registerTool("find_customer", { inputSchema: { name: z.string() } }, ({ name }) => text(`cus_${name}`));
  return server;
}

/** It mostly guesses at a format that nobody told it, and tries other words after a failure. */
async function chat(client, number) {
  const { tools } = await client.listTools();
  const isTold = JSON.stringify(tools).includes("YYYY-MM-DD");
  const guesses = [["last week"], ["March 1st", "01/03/2026"], ["yesterday"], []][number % 4];
  const { content } = await client.callTool({ name: "find_customer", arguments: { name: `Acme ${number}` } });
  for (const since of [...(isTold && number % 20 > 0 ? [] : guesses), "2026-03-01", "2026-02-01"]) {
    const answer = await client.callTool({ name: "list_invoices", arguments: { customer_id: content[0].text, since } });
    if (!answer.isError) return;
  }
}

async function serve(t, url, release) {
  const fingerprinter = createFingerprinter({ key: KEY });
  const provider = new NodeTracerProvider({
    resource: resourceFromAttributes({ "service.name": "billing", "service.version": release.version }),
    spanProcessors: [new BatchSpanProcessor(validatingExporter(new OTLPTraceExporter({ url }), fingerprinter))],
  });
  for (let number = 0; number < CHATS; number++) {
    const server = billing(release);
    instrument(server, { fingerprinter, principal: `user-${number}`, tracer: provider.getTracer("billing") });
    await chat(await join(t, v1, server), number);
  }
  await provider.shutdown();
}

test("a mended description shows as better, and a backend that is down as an outage", async (t) => {
  const { url, received } = await collector(t);
  for (const release of RELEASES) await serve(t, url, release);
  const week = file("week.jsonl", received());
  const diff = (before, after, ...more) => toolsift(["diff", week, "--before", before, "--after", after, ...more]);

  const mended = diff("1.9.0", "1.10.0").stdout;
  assert.match(mended, /^Better: list_invoices on billing\.$/m);
  assert.match(mended, /first try worked +10\/40 +25% +38\/40 +95% +better, by \d+ to 100 points/);
  assert.match(mended, /corrected "since" +\d+\/80 .* better/);
  assert.match(mended, /Its definition changed: \w{8} before, \w{8} after\./);
  assert.doesNotMatch(mended, /outage|backend|Worse/);

  const [invoices, customers] = JSON.parse(diff("1.10.0", "1.10.1", "--json").stdout).tools;
  assert.deepEqual([invoices.definitionChanged, invoices.rates.firstTry.trend], [false, "worse"]);
  const [{ calls, scopes, scopesWithOneError }] = invoices.after.outages;
  assert.deepEqual([calls, scopes, scopesWithOneError], [invoices.after.calls, CHATS, CHATS]);
  assert.equal(invoices.arguments[0].corrections.after.of, 0);
  assert.deepEqual([customers.rates.failures.trend, customers.after.outages], ["steady", []]);

  const down = diff("1.10.0", "1.10.1").stdout.replace(/\s+/g, " ");
  assert.match(down, /An outage after: list_invoices on billing\..*a backend that is down, not wrong arguments/);
  assert.match(toolsift(["diff", week, "--by-version"]).stderr, /choose two .*: 1\.9\.0 \(120 calls\), 1\.10\.0 /);
});
