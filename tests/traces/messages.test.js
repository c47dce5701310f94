// The `ai` package runs an agent against scripted providers. What it sends them, returns and traces is read.

import assert from "node:assert/strict";
import { test } from "node:test";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import { JsonTraceSerializer } from "@opentelemetry/otlp-transformer";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { generateText, stepCountIs, tool } from "ai";
import { analyze, readTraces } from "toolsift";
import { z } from "zod";

const INVOICES = ["inv-17", "inv-17", "inv-17", "inv-71"];

const PROVIDERS = {
  "OpenAI's Chat API": {
    model: (fetch) => createOpenAI({ apiKey: "none", fetch }).chat("gpt-4o"),
    reply: (id, input) => {
      const call = { id, type: "function", function: { name: "refund", arguments: JSON.stringify(input) } };
      const message = { role: "assistant", ...(input ? { tool_calls: [call] } : { content: "Done." }) };
      return { choices: [{ index: 0, message, finish_reason: input ? "tool_calls" : "stop" }] };
    },
  },
  "OpenAI's Responses API": {
    model: (fetch) => createOpenAI({ apiKey: "none", fetch }).responses("gpt-4o"),
    reply: (id, input) => ({
      id: `resp_${id}`,
      created_at: 1,
      output: input
        ? [{ type: "function_call", id: `fc_${id}`, call_id: id, name: "refund", arguments: JSON.stringify(input) }]
        : [
            {
              type: "message",
              id,
              role: "assistant",
              content: [{ type: "output_text", text: "Done.", annotations: [] }],
            },
          ],
      usage: { input_tokens: 1, output_tokens: 1 },
    }),
  },
  "Anthropic's API": {
    model: (fetch) => createAnthropic({ apiKey: "none", fetch })("claude-sonnet-4-5"),
    reply: (id, input) => ({
      type: "message",
      content: [input ? { type: "tool_use", id, name: "refund", input } : { type: "text", text: "Done." }],
      stop_reason: input ? "tool_use" : "end_turn",
      usage: { input_tokens: 1, output_tokens: 1 },
    }),
  },
};

async function runAgent({ model, reply }) {
  const exchanges = [];
  const fetch = async (_, { body }) => {
    const invoice = INVOICES[exchanges.length];
    const response = reply(`call_${exchanges.length}`, invoice && { invoice, reason: "charged twice" });
    exchanges.push({ request: JSON.parse(body), response });
    return Response.json(response);
  };
  const refund = tool({
    inputSchema: z.object({ invoice: z.string(), reason: z.string() }),
    execute({ invoice }) {
      if (invoice === "inv-17") throw new Error("Error: no such invoice");
      return { refunded: invoice };
    },
  });
  const exporter = new InMemorySpanExporter();
  const tracer = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).getTracer("ai");
  const { response } = await generateText({
    model: model(fetch),
    prompt: "Refund my invoice",
    tools: { refund },
    stopWhen: stepCountIs(10),
    providerOptions: { openai: { store: false } },
    experimental_telemetry: { isEnabled: true, tracer },
  });
  return { exchanges, messages: response.messages, spans: exporter.getFinishedSpans() };
}

function assertShowsTheLoop(input, format) {
  const { calls, ...traces } = readTraces(input);
  assert.deepEqual([traces.format, traces.skipped.count], [format, 0]);
  assert.deepEqual(
    calls.map(({ tool, failed, unanswered }) => [tool, failed, unanswered]),
    INVOICES.map((invoice) => ["refund", invoice === "inv-17", undefined]),
  );
  assert.doesNotMatch(JSON.stringify(calls), /inv-|charged|no such/);
  return analyze(calls);
}

const lines = (items) => items.map((item) => JSON.stringify(item)).join("\n");

for (const [name, provider] of Object.entries(PROVIDERS)) {
  test(`requests to ${name}: the last one, a log of all, and a log with the responses`, async () => {
    const { exchanges } = await runAgent(provider);
    const requests = exchanges.map(({ request }) => request);
    const retried = requests.toSpliced(2, 0, requests[2]);
    for (const input of [JSON.stringify(requests.at(-1), null, 2), lines(requests), lines(retried), lines(exchanges)]) {
      const { findings, scopes } = assertShowsTheLoop(input, "messages");
      assert.deepEqual([scopes.length, findings[0].kind, findings[0].calls], [1, "retry_loop", [0, 1, 2]]);
    }
  });
}

test("the ai package's own messages", async () => {
  const { messages } = await runAgent(PROVIDERS["Anthropic's API"]);
  for (const input of [JSON.stringify(messages), lines(messages), JSON.stringify({ run: { steps: messages } })]) {
    assert.equal(assertShowsTheLoop(input, "messages").findings[0].kind, "retry_loop");
  }
});

test("the ai package's spans", async () => {
  const { spans } = await runAgent(PROVIDERS["OpenAI's Chat API"]);
  // With no context manager each span has a trace of its own, where an application's share one.
  const otlp = new TextDecoder().decode(JsonTraceSerializer.serializeRequest(spans));
  const inOneTrace = otlp.replace(/"traceId":"\w+"/g, `"traceId":"${"a1".repeat(16)}"`);
  assert.equal(assertShowsTheLoop(inOneTrace, "otlp").findings[0].kind, "retry_loop");
});
