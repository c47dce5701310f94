import { inputRequired, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";

const text = (text) => ({ content: [{ type: "text", text }] });

/** A server on the 2.x SDK. `onHang` hears of a call that will never be answered. */
export function createModernServer(onHang) {
  const server = new McpServer({ name: "modern", version: "1" });
  const region = z.string().meta({ "x-mcp-header": "Region" });
  server.registerTool("locate", { inputSchema: z.object({ region }) }, ({ region }) => text(region));
  server.registerTool("confirm", {}, ({ mcpReq: { inputResponses } }) => {
    if (inputResponses?.sure) return text(inputResponses.sure.action);
    const sure = inputRequired.elicit({ message: "Sure?", requestedSchema: { type: "object", properties: {} } });
    return inputRequired({ inputRequests: { sure } });
  });
  server.registerTool("grow", {}, () => {
    server.registerTool("grown", {}, () => text("new"));
    return text("grown");
  });
  server.registerTool("hang", {}, () => new Promise(() => onHang?.()));
  return server;
}
