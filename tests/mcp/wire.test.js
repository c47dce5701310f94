// What really leaves the process, through the OTLP exporter and through dd-trace.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { after, before, describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { python } from "../support/outside.js";
import { startAgent } from "./support/agent.js";
import { until } from "./support/observe.js";

const { program, skip } = python("ddapm_test_agent");

/** dd-trace is to send spans to the test's agent, and nothing else anywhere. */
const SPANS_ONLY = {
  DD_INSTRUMENTATION_TELEMETRY_ENABLED: "false",
  DD_REMOTE_CONFIGURATION_ENABLED: "false",
  DD_CRASHTRACKING_ENABLED: "false",
  DD_RUNTIME_METRICS_ENABLED: "false",
  DD_TRACE_STARTUP_LOGS: "false",
  DD_TRACE_GIT_METADATA_ENABLED: "false",
};

/** Runs a program, and returns the id of its session. */
async function run(name, args, nodeFlags = []) {
  const path = fileURLToPath(new URL(`programs/${name}.js`, import.meta.url));
  const options = { env: SPANS_ONLY, cwd: fileURLToPath(new URL(".", import.meta.url)) };
  return (await promisify(execFile)(process.execPath, [...nodeFlags, path, ...args], options)).stdout.trim();
}

function assertPrivate(spans, sessionId) {
  assert.match(sessionId, /^[0-9a-f-]{36}$/);
  assert.doesNotMatch(JSON.stringify(spans), new RegExp(`CANARY|${sessionId}`));
}

describe("at ddapm-test-agent", { skip }, () => {
  let agent;
  before(async () => (agent = await startAgent(program)));
  after(() => agent?.stop());

  async function sendOtlp(...args) {
    const earlier = JSON.stringify(await agent.readOtlp());
    const sessionId = await run("otlp", [agent.otlpUrl, ...args]);
    const payloads = (await agent.readOtlp()).filter((payload) => !earlier.includes(JSON.stringify(payload)));
    const spans = payloads
      .flatMap(({ resourceSpans }) => resourceSpans)
      .flatMap(({ scopeSpans }) => scopeSpans)
      .flatMap(({ spans }) => spans);
    const calls = spans.filter(({ name }) => name.startsWith("tools/call"));
    assert.equal(calls.length, 10);
    assert.equal(
      calls.filter(({ attributes }) => attributes.some(({ key }) => key === "toolsift.arg.query")).length,
      4,
    );
    return [payloads, sessionId];
  }

  test("OTLP: toolsift's own spans need no validating exporter", async () => {
    assertPrivate(...(await sendOtlp("SDK 1, HTTP with sessions")));
  });

  test("OTLP: the SDK's own spans leak, and do not through validatingExporter", async () => {
    const [leaked, sessionId] = await sendOtlp("SDK 2, HTTP with sessions", "sdk-spans");
    assert.ok(JSON.stringify(leaked).includes(sessionId));
    assertPrivate(...(await sendOtlp("SDK 2, HTTP with sessions", "sdk-spans", "validated")));
  });

  const isCall = ({ resource }) => resource.startsWith("tools/call");

  async function sendDatadog(...args) {
    const earlier = new Set((await agent.readDatadog()).flat().map(({ span_id }) => span_id));
    const sessionId = await run("datadog", [agent.datadogUrl, ...args], ["--import", "dd-trace/register.js"]);
    const spans = await until(async () => {
      const arrived = (await agent.readDatadog()).flat().filter(({ span_id }) => !earlier.has(span_id));
      return arrived.filter(isCall).length >= 10 && arrived;
    });
    return [spans, sessionId];
  }

  for (const setupName of ["SDK 1, HTTP with sessions", "SDK 2, HTTP with sessions"]) {
    test(`dd-trace's own MCP plugin leaks the text of a failed result: ${setupName}`, async () => {
      const [spans] = await sendDatadog(setupName, "plugin");
      assert.ok(spans.some(({ meta }) => meta["error.message"]?.includes("CANARY-reason")));
    });

    test(`dd-trace, with its MCP plugin off: ${setupName}`, async () => {
      const [spans, sessionId] = await sendDatadog(setupName);
      assertPrivate(spans, sessionId);

      const calls = spans.filter(isCall);
      const [servers, clients] = ["server", "client"].map((kind) =>
        calls.filter(({ meta }) => meta["span.kind"] === kind),
      );
      assert.deepEqual([servers.length, clients.length, calls.filter(({ error }) => error).length], [5, 5, 8]);
      assert.ok(servers.every(({ parent_id }) => clients.some(({ span_id }) => span_id === parent_id)));
      assert.equal(calls.filter(({ meta }) => JSON.parse(meta["toolsift.arg.query"] ?? "{}").eq).length, 4);
    });
  }
});
