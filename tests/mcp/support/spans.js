// Importing this registers a global OpenTelemetry provider.

import { beforeEach } from "node:test";
import { SpanKind } from "@opentelemetry/api";
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-node";
import { until } from "./observe.js";

const exporter = new InMemorySpanExporter();
let started = [];
const starts = { onStart: (span) => started.push(span), onEnd() {}, async forceFlush() {}, async shutdown() {} };
new NodeTracerProvider({ spanProcessors: [starts, new SimpleSpanProcessor(exporter)] }).register();

beforeEach(() => {
  exporter.reset();
  started = [];
});

export const allSpans = () => exporter.getFinishedSpans();

/** This test's `tools/call` spans, once every one that has started has ended. */
export async function callSpans() {
  const ofCalls = () => started.filter(({ name }) => name.startsWith("tools/call"));
  await until(() => ofCalls().every(({ ended }) => ended));
  const ofKind = (wanted) => ofCalls().filter(({ kind }) => kind === wanted);
  return { server: ofKind(SpanKind.SERVER), client: ofKind(SpanKind.CLIENT) };
}

/** All that a span would tell a backend. */
export const contentOf = ({ name, attributes, status, events }) => JSON.stringify({ name, attributes, status, events });
