// Checked by tsc, and never run.

import { Client as Client2, type Tool as Tool2 } from "@modelcontextprotocol/client";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { Server as Server1 } from "@modelcontextprotocol/sdk/server/index.js";
import { McpServer as McpServer1 } from "@modelcontextprotocol/sdk/server/mcp.js";
import type { Tool as Tool1 } from "@modelcontextprotocol/sdk/types.js";
import { createMcpHandler, McpServer as McpServer2, Server as Server2 } from "@modelcontextprotocol/server";
import { MCPServerStreamableHttp } from "@openai/agents";
import { trace } from "@opentelemetry/api";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { BatchSpanProcessor, ConsoleSpanExporter } from "@opentelemetry/sdk-trace-node";
import datadog from "dd-trace";
import { analyze, createFingerprinter, createLoopGuard, createSemanticToolFilter, createToolIndex } from "toolsift";
import { type InstrumentOptions, indexClient, instrument, type TracedCall } from "toolsift/mcp";
import { validatingExporter } from "toolsift/otel";

const info = { name: "name", version: "1.0.0" };
const calls: TracedCall[] = [];
const fingerprinter = createFingerprinter({ key: process.env.TOOLSIFT_KEY });
const options: InstrumentOptions = {
  fingerprinter,
  guard: process.env.GUARD ? createLoopGuard() : undefined,
  principal: process.env.USER,
  conversationId: ({ header }) => header("x-conversation"),
  isFailure: ({ content }) => content[0]?.text?.startsWith("Error"),
  tracer: trace.getTracer("name"),
  onCall: (call) => calls.push(call),
};
analyze(calls);

instrument(new McpServer1(info), options) satisfies McpServer1;
instrument(new Server1(info), { tracer: new datadog.TracerProvider().getTracer("name") }) satisfies Server1;
instrument(new Server2(info), options) satisfies Server2;

const index1 = await indexClient(instrument(new Client1(info), options), { id: (tool) => tool.title ?? tool.name });
const index2 = await indexClient(instrument(new Client2(info), options));
(await index1.select("task")).tools satisfies Tool1[];
(await index2.select("task")).tools satisfies Tool2[];

const index = await createToolIndex([]);
createMcpHandler(() => instrument(new McpServer2(info), { search: { index, pinned: ["help"] } }));
instrument(new McpServer2(info), { search: { index: index2 } });

for (const toolFilter of [index2.toolFilter(), createSemanticToolFilter({ embed: () => [] })]) {
  new MCPServerStreamableHttp({ url: "", toolFilter });
}
new BatchSpanProcessor(validatingExporter(new OTLPTraceExporter(), fingerprinter));
new BatchSpanProcessor(validatingExporter(new ConsoleSpanExporter(), fingerprinter, { keep: ["input.value"] }));

// @ts-expect-error A handler is no server.
instrument(createMcpHandler(() => new McpServer2(info)));
// @ts-expect-error The index has not been awaited.
instrument(new McpServer2(info), { search: { index: createToolIndex([]) } });
// @ts-expect-error The callback must be synchronous.
instrument(new McpServer1(info), { principal: async () => "user" });
// @ts-expect-error A server has no listTools.
await indexClient(new McpServer1(info));
