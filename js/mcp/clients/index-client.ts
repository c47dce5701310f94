import { createToolIndex, type ToolIndex, type ToolIndexOptions } from "toolsift";
import { checkOptions } from "../../host/options.js";
import { reporter } from "../../host/report.js";
import { clientOf } from "../sdk/client.js";
import type { McpPeer, McpTool } from "../types.js";
import { aboutServer } from "./about.js";
import { Follower } from "./follower.js";
import { type ClientIndex, following } from "./following.js";

/** A `Client` of the MCP SDK, 1.x or 2.x. */
export interface McpClient<Tool> extends McpPeer {
  listTools(): Promise<{ tools: Tool[] }>;
}

/**
 * Indexes all of a connected client's tools, and follows changes to the list. The options are those of
 * `createToolIndex`. `client.listTools()` still gives every tool.
 *
 * @example
 * const index = await indexClient(client);
 * const { tools } = await index.select("rename the report");
 */
export async function indexClient<Tool = McpTool>(
  mcpClient: McpClient<Tool>,
  options: ToolIndexOptions<NoInfer<Tool>> = {},
): Promise<ClientIndex<Tool>> {
  const client = clientOf<Tool>(mcpClient);
  if (!client) throw new TypeError("toolsift: indexClient needs a client. For a server, use instrument with `search`");
  if (!client.transport) {
    throw new TypeError("toolsift: indexClient needs a connected client. Await client.connect(transport) first");
  }
  checkOptions(options);
  const onError = reporter(options.onError);

  const { describeServer = () => aboutServer(client) } = options;

  let index: ToolIndex<Tool> | undefined;
  const follower = new Follower(client, {
    async onTools(tools) {
      if (index) await index.update(tools);
      else index = await createToolIndex<Tool>(tools, { ...options, describeServer });
    },
    report: (problem, cause) => onError(new Error(`toolsift: ${problem}`, { cause })),
  });
  await follower.refresh().catch(async (error) => {
    await follower.close();
    throw error;
  });
  return following(index as ToolIndex<Tool>, follower, onError);
}
