// An agent on the `ai` package that is offered, at each step, only the MCP tools that suit the conversation.

import { dynamicTool, generateText, jsonSchema, stepCountIs } from "ai";
import { createToolIndex } from "toolsift";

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
  const index = await createToolIndex(tools);

  /** @type {string[]} */
  let previous = [];
  const { text } = await generateText({
    model,
    tools,
    messages,
    stopWhen: stepCountIs(10),
    async prepareStep({ messages }) {
      // With `previous`, a tool that was chosen stays on offer. With no match all are offered, for that step only.
      const { ids, names, degraded } = await index.select(messages, { previous });
      if (!degraded) previous = ids;
      return { activeTools: names };
    },
  });
  return text;
}
