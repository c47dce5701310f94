// ddapm-test-agent on loopback: it receives dd-trace and OTLP spans, and gives them back.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { until } from "./observe.js";

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

export async function startAgent(python) {
  const [port, otlpPort, grpcPort] = await freePorts(3);
  const flags = [`--port=${port}`, `--otlp-http-port=${otlpPort}`, `--otlp-grpc-port=${grpcPort}`];
  const offline = ["--host=127.0.0.1", "--disable-llmobs-data-forwarding"];
  // With an empty environment, it knows no key and no agent to forward to.
  const agent = spawn(python, ["-m", "ddapm_test_agent.agent", ...flags, ...offline], { env: {}, stdio: "ignore" });
  const [datadogUrl, otlpUrl] = [port, otlpPort].map((port) => `http://127.0.0.1:${port}`);
  const read = async (url) => (await fetch(url)).json();
  const readOtlp = () => read(`${otlpUrl}/test/session/traces`);
  await until(() => readOtlp().catch(() => false)).catch((error) => {
    agent.kill();
    throw error;
  });
  return {
    datadogUrl,
    otlpUrl,
    readOtlp,
    readDatadog: () => read(`${datadogUrl}/test/traces`),
    stop: () => agent.kill(),
  };
}
