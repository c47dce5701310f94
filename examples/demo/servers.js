// Starts the reference MCP servers over stdio, each with an instrumented client.

import { createRequire } from "node:module";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { instrument } from "toolsift/mcp";

/**
 * @typedef {object} Server
 * @property {string} name
 * @property {Client} client
 * @property {import("@modelcontextprotocol/sdk/types.js").Tool[]} tools
 */

/**
 * @param {string} folder All that the servers may read or write.
 * @param {import("toolsift/mcp").InstrumentOptions} options
 * @returns {Promise<Server[]>}
 */
export function startServers(folder, options) {
  /** @type {(name: string, args: string[], env?: Record<string, string>) => Promise<Server>} */
  const start = async (name, args, env) => {
    const program = createRequire(import.meta.url).resolve(`@modelcontextprotocol/server-${name}/dist/index.js`);
    const client = instrument(new Client({ name: "toolsift-demo", version: "1.0.0" }), options);
    const command = { command: process.execPath, args: [program, ...args], cwd: folder, env };
    await client.connect(new StdioClientTransport({ ...command, stderr: "ignore" }));
    return { name, client, tools: (await client.listTools()).tools };
  };
  return Promise.all([
    start("filesystem", [folder]),
    start("memory", [], { MEMORY_FILE_PATH: join(folder, "memory.jsonl") }),
    start("everything", ["stdio"]),
  ]);
}
