import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import pidtree from "pidtree";
import { findPython, PYTHON_CURE } from "../../scripts/setup/outside.js";
import { root, stop } from "../../scripts/setup/run.js";

/**
 * @typedef {{ command: string, args: string[], env?: Record<string, string> }} Entry
 * @typedef {Record<string, Entry>} Servers
 * @typedef {object} Session A host's connection, after its first list.
 * @property {(server: string, tool: string, args: Record<string, unknown>) => Promise<any>} call
 * @property {(query: string) => Promise<string[]>} search The tools that are found, by their servers' names for them.
 * @property {() => number} megabytes The resident memory of the proxy, without its servers.
 * @property {() => Promise<number>} children How many processes run under the proxy.
 * @property {() => Promise<unknown>} close
 * @typedef {(servers: Servers) => Promise<Session>} Contender
 */

const python = findPython("fastmcp") ?? stop(`The peer needs FastMCP. ${PYTHON_CURE}`);
const scratch = mkdtempSync(join(tmpdir(), "toolsift-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** @param {unknown} value */
export function jsonFile(value) {
  const path = join(mkdtempSync(join(scratch, "f")), "file.json");
  writeFileSync(path, JSON.stringify(value));
  return path;
}

/** @param {string} name @param {string[]} args @returns {Entry} */
const installed = (name, ...args) => ({ command: join(root, "tests/proxy/node_modules/.bin", name), args });

/** @type {Servers} */
export const REAL_SERVERS = {
  files: installed("mcp-server-filesystem", scratch),
  memory: { ...installed("mcp-server-memory"), env: { MEMORY_FILE_PATH: join(scratch, "memory.jsonl") } },
  everything: installed("mcp-server-everything"),
  playwright: installed("playwright-mcp", "--headless"),
};

/** @param {Entry} entry */
async function connect(entry) {
  // The proxy reads hosts' rules, and those of this machine must not change what is measured.
  const env = { HOME: scratch, TOOLSIFT_SYSTEM_ROOT: scratch, ...entry.env };
  const transport = new StdioClientTransport({ ...entry, env, cwd: scratch, stderr: "ignore" });
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(transport);
  await client.listTools();
  return { client, pid: transport.pid };
}

/** @type {Contender} */
export async function direct(servers) {
  const connecting = Object.entries(servers).map(async ([name, entry]) => [name, (await connect(entry)).client]);
  /** @type {Record<string, Client>} */
  const clients = Object.fromEntries(await Promise.all(connecting));
  return {
    call: async (server, name, args) => clients[server]?.callTool({ name, arguments: args }),
    search: async () => [],
    megabytes: () => 0,
    children: async () => 0,
    close: () => Promise.all(Object.values(clients).map((client) => client.close())),
  };
}

/**
 * @param {Entry} entry
 * @param {Servers} servers
 * @param {string} separator What stands between a server's name and a tool's.
 * @returns {Promise<Session>}
 */
async function through(entry, servers, separator) {
  const { client, pid } = await connect(entry);
  const prefix = new RegExp(`^(${Object.keys(servers).join("|")})${separator}`);
  return {
    call: (server, tool, args) =>
      client.callTool({ name: "call_tool", arguments: { name: server + separator + tool, arguments: args } }),
    async search(query) {
      const { content } = /** @type {any} */ (await client.callTool({ name: "search_tools", arguments: { query } }));
      const answer = JSON.parse(content[0]?.text ?? "[]");
      return (answer.tools ?? answer).map((/** @type {{ name: string }} */ { name }) => name.replace(prefix, ""));
    },
    megabytes: () => Number(execFileSync("ps", ["-o", "rss=", "-p", `${pid}`], { encoding: "utf8" })) / 1024,
    children: async () => (await pidtree(Number(pid))).length,
    close: () => client.close(),
  };
}

/**
 * Each start waits for every server. It has an empty cache, except that lazy starts share one.
 * @param {{ isLogging?: boolean, isLazy?: boolean }} options
 * @returns {Contender}
 */
export function toolsift({ isLogging, isLazy }) {
  /** @type {string | undefined} */
  let shared;
  return (servers) => {
    const config = shared ?? jsonFile({ mcpServers: servers });
    if (isLazy) shared = config;
    const flags = ["--search", "--wait", "60", "--cache", `${config}.cache`];
    if (isLogging) flags.push("--log", `${config}l`);
    if (isLazy) flags.push("--lazy");
    const args = [join(root, "dist/cli.js"), "proxy", "--config", config, ...flags];
    return through({ command: process.execPath, args }, servers, "__");
  };
}

/** @type {Contender} */
export function fastmcp(servers) {
  const args = [join(root, "bench/proxy/peer.py"), jsonFile({ mcpServers: servers })];
  return through({ command: python, args }, servers, "_");
}
