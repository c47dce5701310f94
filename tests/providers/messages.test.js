// Conversations as the providers' and frameworks' own libraries make them.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  createModelContent,
  createPartFromFunctionCall,
  createPartFromFunctionResponse,
  createPartFromText,
  createUserContent,
} from "@google/genai";
import {
  AIMessage,
  ChatMessage,
  HumanMessage,
  mapChatMessagesToStoredMessages,
  SystemMessage,
  ToolMessage,
} from "@langchain/core/messages";
import { generateText, jsonSchema, stepCountIs, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { createToolIndex } from "toolsift";
import { OFFICE, ranked } from "../node/filter/support.js";

const index = await createToolIndex(OFFICE);
const LANGCHAIN = [
  new SystemMessage("Play music"),
  new HumanMessage("forecast"),
  new AIMessage({ content: "", tool_calls: [{ id: "1", name: "lookup", args: {} }] }),
  new ToolMessage({ content: "an email", tool_call_id: "1" }),
];

for (const [shape, messages] of Object.entries({
  "LangChain 0.3 messages": LANGCHAIN,
  "serialized LangChain messages": JSON.parse(JSON.stringify(LANGCHAIN)),
  "stored LangChain messages": mapChatMessagesToStoredMessages(LANGCHAIN),
  "LangChain messages with roles": [new ChatMessage("forecast", "user"), new ChatMessage("music", "system")],
  "LangChain's tuples": [
    ["system", "Play music"],
    ["human", "forecast"],
  ],
  "messages that are text": ["forecast"],
  "Gemini's contents with no role": [{ parts: [createPartFromText("forecast")] }],
  "Gemini's bare parts": [createPartFromText("forecast")],
  "Gemini's thoughts and answers": [
    createUserContent("forecast"),
    { role: "model", parts: [{ text: "Perhaps some music", thought: true }] },
    { parts: [{ functionResponse: { name: "lookup", response: { text: "an email" } } }] },
  ],
})) {
  test(`only the request is searched for in ${shape}`, async () => {
    assert.deepEqual(await ranked(index, messages), ["get_weather"]);
  });
}

const ANSWER = "Busy. Try create_event.";
const request = { role: "user", content: "forecast" };
const result = { content: [{ type: "text", text: ANSWER }] };

for (const [shape, rest] of Object.entries({
  "OpenAI's chat": [
    {
      role: "assistant",
      tool_calls: [{ id: "1", type: "function", function: { name: "play_song", arguments: "{}" } }],
    },
    { role: "tool", tool_call_id: "1", content: ANSWER },
  ],
  "OpenAI's responses": [
    { type: "function_call", call_id: "1", name: "play_song", arguments: "{}" },
    { type: "function_call_output", call_id: "1", output: ANSWER },
  ],
  Anthropic: [
    { role: "assistant", content: [{ type: "tool_use", id: "1", name: "play_song", input: {} }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: "1", ...result }] },
  ],
  Gemini: [
    createModelContent(createPartFromFunctionCall("play_song", {})),
    createUserContent(createPartFromFunctionResponse("1", "play_song", { output: ANSWER })),
  ],
  Bedrock: [
    { role: "assistant", content: [{ toolUse: { toolUseId: "1", name: "play_song", input: {} } }] },
    { role: "user", content: [{ toolResult: { toolUseId: "1", content: [{ text: ANSWER }] } }] },
  ],
  LangChain: [
    new AIMessage({ content: "", tool_calls: [{ id: "1", name: "play_song", args: {} }] }),
    new ToolMessage({ content: ANSWER, tool_call_id: "1" }),
  ],
  "the ai package": [
    { role: "assistant", content: [{ type: "tool-call", toolCallId: "1", toolName: "play_song", input: {} }] },
    {
      role: "tool",
      content: [{ type: "tool-result", toolName: "play_song", output: { type: "json", value: result } }],
    },
  ],
  "the ai package's interface": [
    { role: "assistant", parts: [{ type: "tool-play_song", state: "output-available", input: {}, output: result }] },
  ],
})) {
  test(`a tool that was used, and one that its answer names, are kept: ${shape}`, async () => {
    const { names } = await index.select([request, ...rest]);
    assert.deepEqual(names.sort(), ["create_event", "get_weather", "play_song"]);
  });
}

test("in the ai package's loop, what a search finds can be called at the next step", async () => {
  const search = index.searchTool();
  const asTool = ({ description, inputSchema }, execute) =>
    tool({ description, inputSchema: jsonSchema(inputSchema), execute });
  const tools = Object.fromEntries(OFFICE.map((one) => [one.name, asTool(one, () => "done")]));
  tools.search_tools = asTool(search.definition, async (args) => (await search.run(args)).text);
  const turns = [
    ["search_tools", { query: "music" }],
    ["play_song", {}],
  ];
  const model = new MockLanguageModelV3({
    async doGenerate() {
      const [toolName, input] = turns.shift();
      const content = [{ type: "tool-call", toolCallId: toolName, toolName, input: JSON.stringify(input) }];
      return { content, finishReason: { unified: "tool-calls" }, usage: { inputTokens: {}, outputTokens: {} } };
    },
  });
  const prepareStep = async ({ messages }) => ({
    activeTools: [...(await index.select(messages)).names, "search_tools"],
  });
  const { steps } = await generateText({ model, tools, prompt: "forecast", stopWhen: stepCountIs(2), prepareStep });
  const offered = model.doGenerateCalls.map((call) => call.tools.some(({ name }) => name === "play_song"));
  assert.deepEqual([offered, steps[1].toolResults[0].output], [[false, true], "done"]);
});
