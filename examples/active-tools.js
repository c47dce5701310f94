// An agent on the `ai` package that is offered, at each step, only the MCP tools that suit the conversation.
// It can search for the others, and is told when it loops.

import { dynamicTool, generateText, jsonSchema, stepCountIs } from "ai";
import { createLoopGuard } from "toolsift";
import { sift } from "toolsift/ai";

const guard = createLoopGuard();

/**
 * @param {object} run
 * @param {import("ai").LanguageModel} run.model
 * @param {import("@modelcontextprotocol/client").Client} run.client A connected client.
 * @param {import("ai").ModelMessage[]} run.messages
 * @returns {Promise<string>} The model's last word.
 */
export async function runAgent({ model, client, messages }) {
  /** @type {import("ai").ToolSet} */
  const tools = {};
  for (const { name, description, inputSchema } of (await client.listTools()).tools) {
    tools[name] = dynamicTool({
      description,
      inputSchema: jsonSchema(/** @type {object} */ (inputSchema)),
      execute: (args) => client.callTool({ name, arguments: /** @type {Record<string, unknown>} */ (args) }),
    });
  }
  const { text } = await generateText({
    model,
    messages,
    ...(await sift(tools, { guard })),
    stopWhen: stepCountIs(10),
  });
  return text;
}
