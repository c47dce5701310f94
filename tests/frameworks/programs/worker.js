// Runs in workerd, with none of Node's modules. All but the run is made at module scope.

import { generateText, stepCountIs, tool } from "ai";
import { MockLanguageModelV4 } from "ai/test";
import { createFingerprinter, createLoopGuard } from "toolsift";
import { wrapTool } from "toolsift/agent";
import { sift } from "toolsift/ai";
import { siftMiddleware } from "toolsift/langchain";
import { z } from "zod";

const calls = [];
const options = {
  fingerprinter: createFingerprinter({ key: "0f1e2d3c4b5a69788796a5b4c3d2e1f00112233445566778899aabbccddeeff0" }),
  guard: createLoopGuard(),
  principal: "ada",
  onCall: (call) => calls.push(call),
};
const inputSchema = z.object({ id: z.string() });
const execute = wrapTool("track_parcel", () => Promise.reject(new Error("closed")), options);
const sifted = await sift({ track_parcel: tool({ inputSchema, execute }), book_room: tool({ inputSchema }) }, options);
const middleware = siftMiddleware(options);

export default async function run() {
  const content = [{ type: "tool-call", toolCallId: "1", toolName: "track_parcel", input: '{"id":"7"}' }];
  const usage = { inputTokens: {}, outputTokens: {} };
  const model = new MockLanguageModelV4({
    doGenerate: async () => ({ content, usage, finishReason: { unified: "tool-calls" }, warnings: [] }),
  });
  await generateText({ model, prompt: "Track my parcel", ...sifted, stopWhen: stepCountIs(4) });
  const { tools, prompt } = model.doGenerateCalls.at(-1);

  const messages = [{ type: "human", content: "Book a room" }];
  const listed = ["track_parcel", "book_room"].map((name) => ({ name, description: name, schema: inputSchema }));
  const request = await middleware.wrapModelCall(
    { messages, state: { messages }, runtime: {}, tools: listed },
    (sent) => sent,
  );
  return {
    offered: [tools, request.tools].map((list) => list.map(({ name }) => name)),
    answer: prompt.at(-1).content[0].output.value,
    calls: calls.splice(0),
  };
}
