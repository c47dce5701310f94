// Each function runs a real exporter on the scenario, and gives the text that it wrote.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { ZipkinExporter } from "@opentelemetry/exporter-zipkin";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { emitSpans } from "./emitters/spans.js";
import { calls, session } from "./scenario.js";

/** A developer's own tracing settings would send the spans elsewhere, or turn them off. */
const ENV = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(DD_|OTEL_|DO_NOT_TRACK)/.test(name)));

async function runEmitter(program, file, { args = [], input = "", env } = {}) {
  const path = fileURLToPath(new URL(`emitters/${file}`, import.meta.url));
  const running = promisify(execFile)(program, [path, ...args], { env: { ...ENV, ...env } });
  running.child.stdin.end(input);
  return (await running).stdout;
}

async function listening(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  return server;
}

/** Ports that were free a moment ago. */
export async function freePorts(count) {
  const servers = await Promise.all(Array.from({ length: count }, () => listening()));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

/** Asks until the answer has this text in it. */
export async function answerWith(expected, url) {
  for (let attempt = 0; attempt < 600; attempt++) {
    const answer = await fetch(url).then((response) => response.text(), String);
    if (answer.includes(expected)) return answer;
    await sleep(100);
  }
  throw new Error(`${url} never answered with ${expected}`);
}

async function send(exporter, maxExportBatchSize) {
  const spanIds = [session, ...calls].map(({ spanId }) => spanId);
  const provider = new BasicTracerProvider({
    resource: resourceFromAttributes({ "service.name": "billing" }),
    idGenerator: { generateTraceId: () => session.traceId, generateSpanId: () => spanIds.shift() },
    spanProcessors: [new BatchSpanProcessor(exporter, { maxExportBatchSize })],
  });
  emitSpans(provider.getTracer("scenario"));
  await provider.shutdown();
}

/** The bodies that an exporter posts, one a line. */
async function posted(Exporter, batchSize) {
  const bodies = [];
  const server = await listening(async (request, response) => {
    bodies.push(`${await text(request)}\n`);
    response.setHeader("connection", "close").end("{}");
  });
  await send(new Exporter({ url: `http://127.0.0.1:${server.address().port}` }), batchSize);
  server.close();
  return bodies.join("");
}

export const otlp = (batchSize) => posted(OTLPTraceExporter, batchSize);

export const zipkin = (batchSize) => posted(ZipkinExporter, batchSize);

export const pythonConsole = (python) =>
  runEmitter(python, "console.py", { input: JSON.stringify({ session, calls }) });

export const fastmcp = (python, has) =>
  runEmitter(python, "fastmcp_server.py", { args: [has], env: { FASTMCP_CHECK_FOR_UPDATES: "off" } });

/** What Datadog's test agent gives back of the spans that dd-trace, and an OTLP exporter, sent to it. */
export async function datadogAgent(python) {
  const [port, httpPort, grpcPort] = await freePorts(3);
  const ports = ["--port", port, "--otlp-http-port", httpPort, "--otlp-grpc-port", grpcPort].map(String);
  const options = ["-m", "ddapm_test_agent.agent", "--host", "127.0.0.1", "--disable-llmobs-data-forwarding", ...ports];
  const agent = spawn(python, options, { env: ENV, stdio: "ignore" });
  try {
    const [url, otlpUrl] = [port, httpPort].map((number) => `http://127.0.0.1:${number}`);
    await answerWith("[]", `${url}/test/traces`);
    const quiet = { DD_INSTRUMENTATION_TELEMETRY_ENABLED: "false", DD_REMOTE_CONFIGURATION_ENABLED: "false" };
    await runEmitter(process.execPath, "dd-trace.js", { env: { DD_TRACE_AGENT_URL: url, ...quiet } });
    await send(new OTLPTraceExporter({ url: `${otlpUrl}/v1/traces` }));
    return {
      ddTrace: await answerWith("agent run", `${url}/test/traces`),
      otlp: await answerWith("agent run", `${otlpUrl}/test/session/traces`),
    };
  } finally {
    agent.kill();
  }
}
