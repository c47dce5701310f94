// Conversations as the providers' and frameworks' own libraries make them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { createPartFromText, createUserContent } from "@google/genai";
import {
  AIMessage,
  ChatMessage,
  HumanMessage,
  mapChatMessagesToStoredMessages,
  SystemMessage,
  ToolMessage,
} from "@langchain/core/messages";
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
