// A tools/call over loopback HTTP to an instrumented server, against the same call with a bare span.
// Client and server share this process, and spans are counted instead of exported.

import assert from "node:assert/strict";
import { SpanKind, trace } from "@opentelemetry/api";
import { NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import { createFingerprinter } from "toolsift";
import { instrument } from "toolsift/mcp";
import { callAt, KEY, TOOL } from "../fingerprint/workload.js";
import { median } from "../support/measure.js";
import { SETUPS } from "./servers.js";

const WARM_ROUNDS = 75;
const ROUNDS = 150;
const CALLS_A_ROUND = 30;

const counts = { spans: 0, withRecords: 0 };
/** @type {import("@opentelemetry/sdk-trace-node").SpanProcessor} */
const counter = {
  onStart() {},
  onEnd({ attributes }) {
    counts.spans++;
    if (attributes["toolsift.arg_tracing"] === "ok" && attributes["toolsift.arg.fields"]) counts.withRecords++;
  },
  async forceFlush() {},
  async shutdown() {},
};
new NodeTracerProvider({ spanProcessors: [counter] }).register();

const tracer = trace.getTracer("bench");
const attributes = {
  "mcp.method.name": "tools/call",
  "gen_ai.operation.name": "execute_tool",
  "gen_ai.tool.name": TOOL.name,
};
/** @type {import("./servers.js").Tracing} */
const bareSpan = {
  prepare: (server) => server,
  run: (tool) =>
    tracer.startActiveSpan(`tools/call ${TOOL.name}`, { kind: SpanKind.SERVER, attributes }, (span) =>
      tool().finally(() => span.end()),
    ),
};

const fingerprinter = createFingerprinter({ key: KEY });
/** @type {import("./servers.js").Tracing} */
const withRecords = { prepare: (server) => instrument(server, { fingerprinter }), run: (tool) => tool() };

/**
 * The servers take turns, and turns at going first, so that a busy moment costs each alike.
 * @param {import("./servers.js").Served[]} servers
 * @param {number} round
 * @returns {Promise<number[]>} Each one's median microseconds a call.
 */
async function timeRound(servers, round) {
  const inputs = Array.from({ length: CALLS_A_ROUND }, (_, number) => callAt(round * CALLS_A_ROUND + number));
  const turns = servers.map(({ call }) => ({ call, times: /** @type {number[]} */ ([]) }));
  const first = round % turns.length;
  /** @type {unknown[] | undefined} */
  let expected;
  for (const { call, times } of [...turns.slice(first), ...turns.slice(0, first)]) {
    const results = [];
    for (const args of inputs) {
      const start = performance.now();
      results.push(await call(args));
      times.push((performance.now() - start) * 1000);
    }
    expected ??= results;
    assert.deepEqual(results, expected);
  }
  assert.ok(inputs.every(({ query }, number) => JSON.stringify(expected?.[number]).includes(query)));
  return turns.map(({ times }) => median(times));
}

/** @param {number} share */
const percent = (share) => `${share < 0 ? "" : "+"}${(share * 100).toFixed(1)}%`;

console.log("tools/call over loopback HTTP: two short texts, an id and a five-item list");
for (const [name, serve] of Object.entries(SETUPS)) {
  // The second bare server shows how much of a difference is noise.
  const servers = await Promise.all([bareSpan, withRecords, bareSpan].map(serve));
  Object.assign(counts, { spans: 0, withRecords: 0 });
  /** @type {number[][]} */
  const rounds = [];
  while (rounds.length < WARM_ROUNDS + ROUNDS) rounds.push(await timeRound(servers, rounds.length));
  await Promise.all(servers.map(({ close }) => close()));
  const calls = rounds.length * CALLS_A_ROUND;
  assert.deepEqual(counts, { spans: calls * servers.length, withRecords: calls });

  const timed = rounds.slice(WARM_ROUNDS);
  const bare = median(timed.map(([time = 0]) => time));
  const [added = 0, noise = 0] = [1, 2].map((place) =>
    median(timed.map((times) => (times[place] ?? 0) - (times[0] ?? 0))),
  );
  const cost = `records add ${added.toFixed(0)} µs (${percent(added / bare)})`;
  console.log(
    `  ${name.padEnd(26)} bare span ${bare.toFixed(0)} µs; ${cost}; a second bare server ${percent(noise / bare)}`,
  );
}
