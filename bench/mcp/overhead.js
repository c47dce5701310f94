// A tools/call over loopback HTTP to an instrumented server, against the same call with a bare span.
// Client and server share this process, and spans are checked between rounds instead of exported.

import assert from "node:assert/strict";
import { SpanKind, trace } from "@opentelemetry/api";
import { NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import { createFingerprinter } from "toolsift";
import { instrument } from "toolsift/mcp";
import { callAt, KEY, TOOL } from "../fingerprint/workload.js";
import { median } from "../support/measure.js";
import { resultOf, TEXTS } from "./results.js";
import { SETUPS } from "./servers.js";

const WARM_ROUNDS = 75;
const ROUNDS = 150;
const CALLS_A_ROUND = 30;

const RECORDS = Object.keys(TOOL.inputSchema.properties).map((name) => `toolsift.arg.${name}`);

/** @type {import("@opentelemetry/api").Attributes[]} */
const ended = [];
/** @type {import("@opentelemetry/sdk-trace-node").SpanProcessor} */
const collector = {
  onStart() {},
  onEnd: ({ attributes }) => ended.push(attributes),
  async forceFlush() {},
  async shutdown() {},
};
new NodeTracerProvider({ spanProcessors: [collector] }).register();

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
 * The servers run in turn, and another goes first in each round, so that a busy moment slows each alike.
 * @param {import("./servers.js").Served[]} servers
 * @param {number} round
 * @returns {Promise<number[]>} Each one's median microseconds a call.
 */
async function timeRound(servers, round) {
  const inputs = Array.from({ length: CALLS_A_ROUND }, (_, number) => callAt(round * CALLS_A_ROUND + number));
  const turns = servers.map(({ call }) => ({ call, times: /** @type {number[]} */ ([]) }));
  const first = round % turns.length;
  for (const { call, times } of [...turns.slice(first), ...turns.slice(0, first)]) {
    const results = [];
    for (const args of inputs) {
      const start = performance.now();
      results.push(await call(args));
      times.push((performance.now() - start) * 1000);
    }
    assert.deepEqual(
      results.map(({ content }) => ({ content })),
      inputs.map(resultOf),
    );
  }
  checkSpans(ended.splice(0), servers.length);
  return turns.map(({ times }) => median(times));
}

/**
 * Each call has left one span. On those of one server, every argument has a hash and every answer a digest of its own.
 * @param {typeof ended} spans
 * @param {number} servers
 */
function checkSpans(spans, servers) {
  assert.equal(spans.length, CALLS_A_ROUND * servers);
  const traced = spans.filter((span) => span["toolsift.arg_tracing"] === "ok");
  assert.equal(traced.length, CALLS_A_ROUND);
  for (const span of traced) {
    for (const name of RECORDS) assert.match(String(span[name]), /"eq":"[0-9a-f]+"/);
    assert.match(String(span["toolsift.result_eq"]), /^[0-9a-f]+$/);
  }
  assert.equal(new Set(traced.map((span) => span["toolsift.result_eq"])).size, CALLS_A_ROUND);
}

/** @param {number} share */
const percent = (share) => `${share < 0 ? "" : "+"}${(share * 100).toFixed(1)}%`;

const kilobytes = (median([...TEXTS.values()].map(({ length }) => length)) / 1000).toFixed(1);
console.log(`tools/call over loopback HTTP: two short texts, an id and a five-item list; a result of ${kilobytes} kB`);
for (const [name, serve] of Object.entries(SETUPS)) {
  // The second bare server shows how much of a difference is noise.
  const servers = await Promise.all([bareSpan, withRecords, bareSpan].map(serve));
  /** @type {number[][]} */
  const rounds = [];
  while (rounds.length < WARM_ROUNDS + ROUNDS) rounds.push(await timeRound(servers, rounds.length));
  await Promise.all(servers.map(({ close }) => close()));

  const timed = rounds.slice(WARM_ROUNDS);
  const bare = median(timed.map(([time = 0]) => time));
  const [added = 0, noise = 0] = [1, 2].map((place) =>
    median(timed.map((times) => (times[place] ?? 0) - (times[0] ?? 0))),
  );
  const cost = `records and digest add ${added.toFixed(0)} µs (${percent(added / bare)})`;
  console.log(
    `  ${name.padEnd(26)} bare span ${bare.toFixed(0)} µs; ${cost}; a second bare server ${percent(noise / bare)}`,
  );
}
