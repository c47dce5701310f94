// node tests/traces/write-fixtures.js
// Saves what the real exporters write, for the tests that run without them. Jaeger's file needs
// jaeger-all-in-one: set JAEGER to its path.

import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { python } from "../support/outside.js";
import { answerWith, freePorts, otlp, pythonConsole, zipkin } from "./exporters.js";
import { calls, session } from "./scenario.js";

const JAEGER_LISTENERS = [
  "collector.zipkin.host-port",
  "query.http-server.host-port",
  "query.grpc-server.host-port",
  "admin.http.host-port",
  "collector.grpc-server.host-port",
  "collector.http-server.host-port",
  "http-server.host-port",
  "processor.jaeger-binary.server-host-port",
  "processor.jaeger-compact.server-host-port",
  "processor.zipkin-compact.server-host-port",
];

async function throughJaeger(program, body) {
  const addresses = (await freePorts(JAEGER_LISTENERS.length)).map((port) => `127.0.0.1:${port}`);
  const [intake, query, , , collector] = addresses;
  const flags = JAEGER_LISTENERS.map((name, position) => `--${name}=${addresses[position]}`);
  const env = { JAEGER_DISABLED: "true" };
  const jaeger = spawn(program, [...flags, `--reporter.grpc.host-port=${collector}`], { env, stdio: "ignore" });
  try {
    await answerWith("data", `http://${query}/api/services`);
    await fetch(`http://${intake}/api/v2/spans`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body,
    });
    return await answerWith("agent run", `http://${query}/api/traces/${session.traceId}`);
  } finally {
    jaeger.kill();
  }
}

const save = (name, text) => writeFileSync(new URL(`../node/traces/fixtures/${name}`, import.meta.url), text);

save("calls.jsonl", calls.map((call) => `${JSON.stringify(call)}\n`).join(""));
save("otlp.json", await otlp());
save("otlp-lines.jsonl", await otlp(3));
save("zipkin.json", await zipkin());
save("python-console.txt", await pythonConsole(python("opentelemetry.sdk").program));
if (process.env.JAEGER) save("jaeger.json", await throughJaeger(process.env.JAEGER, await zipkin()));
