// A Worker has no background in which a batch processor could run, so spans wait here for a request to send them.

import { JsonTraceSerializer } from "@opentelemetry/otlp-transformer";

/** @type {import("@opentelemetry/sdk-trace-base").ReadableSpan[]} */
const finished = [];

/** @type {import("@opentelemetry/sdk-trace-base").SpanExporter} */
export const queue = {
  export(spans, done) {
    finished.push(...spans);
    done({ code: 0 });
  },
  async shutdown() {},
};

/**
 * Sends the waiting spans, whichever request made them. Requests share spans, and never promises.
 * @param {string} url An OTLP/HTTP traces endpoint.
 */
export async function flush(url) {
  if (finished.length === 0) return;
  const body = new TextDecoder().decode(JsonTraceSerializer.serializeRequest(finished.splice(0)));
  const response = await fetch(url, { method: "POST", headers: { "content-type": "application/json" }, body });
  if (!response.ok) throw new Error(`The collector answered ${response.status}`);
}
