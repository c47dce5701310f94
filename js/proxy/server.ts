import { McpServer, type ServerCapabilities } from "@modelcontextprotocol/server";
import { type InstrumentOptions, instrument } from "../mcp/index.js";
import type { Hub } from "./hub.js";

/** All that some server may have. The host is told before the servers have said. */
const CAPABILITIES: ServerCapabilities = {
  tools: { listChanged: true },
  prompts: { listChanged: true },
  resources: { listChanged: true, subscribe: true },
  completions: {},
  logging: {},
  tasks: { cancel: {}, requests: { tools: { call: {} } } },
};

export interface ServerFacts {
  version: string;
  instructions: string;
  isModern: boolean;
}

/** The server that the host talks to. */
export function createServer(hub: Hub, facts: ServerFacts, options: InstrumentOptions): McpServer {
  const { version, instructions, isModern } = facts;
  const outer = new McpServer({ name: "toolsift", version }, { instructions });
  const { server } = outer;
  server.registerCapabilities(CAPABILITIES);
  // The SDK parses what its own handlers take and give, and drops the members that it does not know.
  server.fallbackRequestHandler = (request, context) => hub.router.answer(request, context);
  server.fallbackNotificationHandler = async ({ method, params }) => hub.broadcast({ method, params });
  server.removeRequestHandler("logging/setLevel");
  hub.host.attach(server, isModern);
  return instrument(outer, { ...options, server: ({ tool }) => hub.names.serverOf(tool) });
}
