import type { MCPClient } from "@ai-sdk/mcp";
import { generateText, type LanguageModel, type ToolSet } from "ai";
import { FastMCP } from "fastmcp";
import { wrapTool } from "toolsift/agent";
import { sift } from "toolsift/ai";
import { instrument } from "toolsift/mcp";
import { z } from "zod";

declare const model: LanguageModel;
declare const client: MCPClient;
declare const toolSet: ToolSet;

await generateText({ model, prompt: "", ...(await sift(await client.tools())) });
await generateText({ model, prompt: "", ...(await sift(toolSet)) });

const server = new FastMCP({ name: "parcels", version: "1.0.0", authenticate: async () => ({ user: "ada" }) });
server.on("connect", ({ session }) => instrument(session.server));
server.addTool({
  name: "track",
  parameters: z.object({ id: z.string() }),
  execute: wrapTool("track", async ({ id }) => id.toUpperCase(), { principal: (_input, { session }) => session?.user }),
});
server.addTool({
  name: "wrong",
  parameters: z.object({ id: z.string() }),
  // @ts-expect-error: the input has the schema's type.
  execute: wrapTool("wrong", async ({ id }) => id.toFixed()),
});
