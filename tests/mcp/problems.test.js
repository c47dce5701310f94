// What to fix, from a real server's private spans and from its lines of calls.

import assert from "node:assert/strict";
import { test } from "node:test";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { BatchSpanProcessor, NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import { analyze, createFingerprinter, readTraces } from "toolsift";
import { instrument } from "toolsift/mcp";
import { validatingExporter } from "toolsift/otel";
import { z } from "zod";
import { collector } from "./support/http.js";
import { KEY } from "./support/observe.js";
import { join, sdks } from "./support/sdks.js";
import { text } from "./support/servers.js";

function billing(sdk) {
  const server = new sdk.McpServer({ name: "billing", version: "1.0.0" });
  server.registerTool("list_invoices", { inputSchema: z.object({ since: z.string() }) }, ({ since }) => {
    if (since.includes("/")) throw new Error("CANARY is no date");
    return text("an invoice. ".repeat(2345));
  });
  server.registerTool("lint", { inputSchema: z.object({}) }, () => {
    throw new Error("the build tool not found");
  });
  return server;
}

for (const sdk of sdks) {
  test(`spans and lines of calls give the same problems, with ${sdk.name}`, async (t) => {
    const { url, received } = await collector(t);
    const fingerprinter = createFingerprinter({ key: KEY });
    const exporter = validatingExporter(new OTLPTraceExporter({ url }), fingerprinter);
    const provider = new NodeTracerProvider({ spanProcessors: [new BatchSpanProcessor(exporter)] });
    const lines = [];
    const onCall = (call) => lines.push(JSON.stringify(call));
    for (const principal of ["ann", "bo", "cy"]) {
      const server = billing(sdk);
      instrument(server, { fingerprinter, principal, onCall, tracer: provider.getTracer("billing") });
      const client = await join(t, sdk, server);
      const call = (name, args) => client.callTool({ name, arguments: args }).catch(() => {});
      await call("list_invoice", { since: "2026/03/01" });
      await call("list_invoices", { since: "2026/03/01" });
      await call("list_invoices", { since: "2026-03-01" });
      if (principal === "ann") await call("lint", {});
    }
    await provider.shutdown();

    for (const exported of [received(), lines.join("\n")]) {
      assert.doesNotMatch(exported, /CANARY|an invoice/);
      const { problems } = analyze(readTraces(exported).calls);
      assert.deepEqual(problems.map(({ message }) => message).sort(), [
        "list_invoice does not exist, but was called 3 times in 3 sessions.",
        "list_invoices failed 3 times in 3 sessions with the error type tool_error.",
        'list_invoices failed until the agent changed the argument "since" (3 times in 3 sessions).',
        "list_invoices returned 3 large results in 3 sessions, of up to 30 kB: over 99% of all results by size.",
      ]);
    }
  });
}
