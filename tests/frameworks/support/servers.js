// The real filesystem, memory and Playwright servers, through each framework's own MCP client.

import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createMCPClient } from "@ai-sdk/mcp";
import { Experimental_StdioMCPTransport } from "@ai-sdk/mcp/mcp-stdio";
import { MultiServerMCPClient } from "@langchain/mcp-adapters";

function command(program, args, cwd, env = {}) {
  const path = fileURLToPath(new URL(`../node_modules/${program}`, import.meta.url));
  return { command: process.execPath, args: [path, ...args], cwd, env, stderr: "ignore" };
}

export const filesystem = (folder) =>
  command("@modelcontextprotocol/server-filesystem/dist/index.js", [folder], folder);

export const memory = (folder) =>
  command("@modelcontextprotocol/server-memory/dist/index.js", [], folder, {
    MEMORY_FILE_PATH: join(folder, "memory.jsonl"),
  });

export function playwright(folder, chromium, origin) {
  const browser = ["--headless", "--isolated", "--no-sandbox", `--executable-path=${chromium}`];
  return command("@playwright/mcp/cli.js", [...browser, `--allowed-origins=${origin}`, "--timeout-settle=0"], folder);
}

export async function aiTools(servers) {
  const connect = (server) => createMCPClient({ transport: new Experimental_StdioMCPTransport(server) });
  const clients = await Promise.all(Object.values(servers).map(connect));
  const tools = Object.assign({}, ...(await Promise.all(clients.map((client) => client.tools()))));
  return { tools, clients, close: () => Promise.all(clients.map((client) => client.close())) };
}

export async function langChainTools(mcpServers, prefixToolNameWithServerName = false) {
  const adapter = new MultiServerMCPClient({ mcpServers, prefixToolNameWithServerName });
  return { tools: await adapter.getTools(), adapter, close: () => adapter.close() };
}
