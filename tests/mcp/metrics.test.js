import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join as joinPath } from "node:path";
import { describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { metrics } from "@opentelemetry/api";
import { PrometheusExporter, PrometheusSerializer } from "@opentelemetry/exporter-prometheus";
import { MeterProvider } from "@opentelemetry/sdk-metrics";
import { createLoopGuard } from "toolsift";
import { instrument } from "toolsift/mcp";
import { promtool } from "../support/outside.js";
import { observer, textOf } from "./support/observe.js";
import { join, newClient, sdks, v2 } from "./support/sdks.js";
import { handlerServer, text, toolServer } from "./support/servers.js";
import { statelessSetups } from "./support/setups.js";
import { callSpans } from "./support/spans.js";

const SEND = { name: "send_invoice", arguments: { to: "nobody" } };
const FIND = { name: "find_contacts", arguments: { query: "Ada" } };

function meter() {
  const reader = new PrometheusExporter({ preventServerStart: true });
  const collect = async () => (await reader.collect()).resourceMetrics;
  async function pointsOf(name) {
    const all = (await collect()).scopeMetrics.flatMap(({ metrics }) => metrics);
    return all.filter(({ descriptor }) => descriptor.name === name).flatMap(({ dataPoints }) => dataPoints);
  }
  const scrape = async () => new PrometheusSerializer().serialize(await collect());
  return { meterProvider: new MeterProvider({ readers: [reader] }), pointsOf, scrape };
}

async function start(t, sdk, side, extra, server = toolServer(sdk)) {
  const metered = meter();
  const observed = observer({ meterProvider: metered.meterProvider, ...extra });
  const peers = { server, client: newClient(sdk) };
  instrument(peers[side], observed.options);
  await join(t, sdk, peers.server, peers.client);
  await peers.client.listTools();
  return { ...metered, ...observed, ...peers };
}

for (const sdk of sdks) {
  for (const side of ["server", "client"]) {
    describe(`${sdk.name} ${side}`, () => {
      test("calls and sessions are measured by the conventions", async (t) => {
        const { client, pointsOf, errors } = await start(t, sdk, side);
        for (const call of [FIND, FIND, SEND]) await client.callTool(call);
        await client.close();

        const points = await pointsOf(`mcp.${side}.operation.duration`);
        const common = {
          "mcp.method.name": "tools/call",
          "gen_ai.operation.name": "execute_tool",
          "toolsift.server": "test-server",
        };
        assert.deepEqual(
          points.map(({ attributes, value }) => [attributes, value.count]),
          [
            [{ ...common, "gen_ai.tool.name": FIND.name }, 2],
            [{ ...common, "gen_ai.tool.name": SEND.name, "error.type": "tool_error" }, 1],
          ],
        );
        const [session] = await pointsOf(`mcp.${side}.session.duration`);
        assert.ok(points[0].value.sum > 0 && points[0].value.sum < session.value.sum);
        assert.deepEqual([points[0].value.buckets.boundaries.at(-1), session.value.count, errors], [300, 1, []]);
      });

      for (const dryRun of [false, true]) {
        test(`a loop is on the span, in onCall and counted${dryRun ? ", and in a dry run the model sees nothing" : ""}`, async (t) => {
          const guard = createLoopGuard({ block: true });
          const { client, calls, pointsOf } = await start(t, sdk, side, { guard, dryRun });
          await callSpans();
          const texts = [];
          for (const _ of [1, 2, 3, 4]) texts.push(textOf(await client.callTool(SEND)));

          assert.deepEqual(
            texts.map((text) => text === "no nobody"),
            [true, true, dryRun, dryRun],
          );
          const marks = [[], [], ["retry_loop"], dryRun ? ["retry_loop", true] : ["retry_loop"]];
          const spans = (await callSpans())[side].slice(-4);
          assert.deepEqual(
            calls.map(({ loop, wouldBlock }) => [loop, wouldBlock].filter(Boolean)),
            marks,
          );
          assert.deepEqual(
            spans.map(({ attributes }) =>
              [attributes["toolsift.loop"], attributes["toolsift.would_block"]].filter(Boolean),
            ),
            marks,
          );
          assert.deepEqual(
            (await pointsOf("toolsift.loops")).map(({ attributes, value }) => [attributes, value]),
            [[{ "toolsift.server": "test-server", "gen_ai.tool.name": SEND.name, "toolsift.loop": "retry_loop" }, 2]],
          );
        });
      }
    });
  }
}

test("made-up names, endless names and endless error codes give a bounded number of series", async (t) => {
  function call({ name }) {
    if (name.startsWith("real")) return text("ok");
    throw Object.assign(new Error("no"), { code: Number(name.slice(8)) });
  }
  const server = handlerServer(v2, { list: () => ({ tools: [] }), call });
  const { client, pointsOf } = await start(t, v2, "server", { fingerprinter: undefined }, server);
  for (let number = 1; number <= 100; number++) await client.callTool({ name: `made_up_${number}` }).catch(() => {});
  const namesOf = async () =>
    (await pointsOf("mcp.server.operation.duration")).map(({ attributes }) => attributes["gen_ai.tool.name"]);
  assert.deepEqual(await namesOf(), Array(33).fill("_OTHER"));
  for (let number = 0; number < 1200; number++) await client.callTool({ name: `real_${number}` });
  assert.equal(new Set(await namesOf()).size, 1000);
});

test("the global provider is used, and what SDK 2 measures itself is not measured again", async (t) => {
  const { meterProvider, pointsOf } = meter();
  const clients = [];
  for (const openTelemetry of [false, true])
    clients.push(await join(t, v2, instrument(toolServer(v2, { openTelemetry }))));
  metrics.setGlobalMeterProvider(meterProvider);
  t.after(() => metrics.disable());
  for (const client of clients) await client.callTool(FIND);
  await callSpans();
  assert.deepEqual(
    (await pointsOf("mcp.server.operation.duration")).map(({ value }) => value.count),
    [1, 1],
  );
});

for (const isGlobal of [true, false]) {
  test(`with SDK 2's own telemetry, ${isGlobal ? "the global" : "a given"} provider has each call once, blocked ones too`, async (t) => {
    const { meterProvider, pointsOf } = meter();
    if (isGlobal) metrics.setGlobalMeterProvider(meterProvider);
    t.after(() => metrics.disable());
    const options = { meterProvider, guard: createLoopGuard({ block: true }) };
    const client = await join(t, v2, instrument(toolServer(v2, { openTelemetry: true }), options));
    for (const _ of [1, 2, 3, 4, 5]) await client.callTool(SEND);
    await callSpans();
    const points = await pointsOf("mcp.server.operation.duration");
    const ofCalls = points.filter(({ attributes }) => attributes["mcp.method.name"] === "tools/call");
    assert.equal(
      ofCalls.reduce((sum, { value }) => sum + value.count, 0),
      5,
    );
  });
}

for (const { name, sdk, serve } of statelessSetups) {
  test(`${name}: a request is no session`, async (t) => {
    const { meterProvider, pointsOf } = meter();
    const client = await (await serve(t, () => instrument(toolServer(sdk), { meterProvider }))).connect();
    for (const _ of [1, 2]) await client.callTool(FIND);
    assert.equal((await pointsOf("mcp.server.operation.duration"))[0].value.count, 2);
    assert.deepEqual(await pointsOf("mcp.server.session.duration"), []);
  });
}

const { program, skip } = promtool();

test("the example's alert fires on the exported series at each loop, and only then", { skip }, async (t) => {
  const { client, scrape } = await start(t, v2, "server", { guard: createLoopGuard(), dryRun: true });
  for (const _ of [1, 2, 3]) await client.callTool(SEND);
  const [, series] = (await scrape()).match(/^(toolsift_loops\S*) 1$/m);

  const alert = {
    exp_labels: {
      severity: "warning",
      toolsift_server: "test-server",
      gen_ai_tool_name: SEND.name,
      toolsift_loop: "retry_loop",
    },
    exp_annotations: { summary: "Agents are in a retry_loop on send_invoice of test-server" },
  };
  const at = (minute, alerts) => ({ eval_time: `${minute}m`, alertname: "AgentLoop", exp_alerts: alerts });
  const check = {
    rule_files: [fileURLToPath(new URL("../../examples/alerts.yml", import.meta.url))],
    tests: [
      {
        interval: "1m",
        // The first loop comes at minute 20, and the next at minute 51.
        input_series: [{ series, values: "_x20 1x30 2x30" }],
        alert_rule_test: [at(19, []), at(21, [alert]), at(45, []), at(52, [alert]), at(70, [])],
      },
    ],
  };
  const folder = mkdtempSync(joinPath(tmpdir(), "toolsift-"));
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(joinPath(folder, "check.json"), JSON.stringify(check));
  assert.match(
    execFileSync(program, ["test", "rules", joinPath(folder, "check.json")], { encoding: "utf8" }),
    /SUCCESS/,
  );
});
