import { Server, type ServerCapabilities } from "@modelcontextprotocol/server";
import { bytesKeptBy } from "../mcp/steps/search/tools.js";
import { type Fields, fieldsOf } from "../mcp/wire/messages.js";
import type { Hub } from "./hub.js";
import { REPORT_METHOD, type Report } from "./report.js";
import { INSTRUCTIONS_URI, joinInstructions } from "./routing/instructions.js";
import { Session, type SessionOptions } from "./session.js";

/** Every capability that a server may have, because the host must be answered before the servers have started. */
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
  /** Of each server that has any. */
  instructions: readonly string[];
  /** The name that the host gives. */
  host?: string | undefined;
  isModern: boolean;
  report?(params: Fields): Promise<Report>;
}

/** The server that the host talks to. */
export function createServer(hub: Hub, facts: ServerFacts, options: SessionOptions): Server {
  const { version, host, isModern } = facts;
  const uncut = joinInstructions(facts.instructions);
  const instructions = joinInstructions(facts.instructions, bytesKeptBy(host));
  const server = new Server({ name: "toolsift", version }, { instructions, capabilities: CAPABILITIES });
  const session = new Session(hub, server, options);
  // The SDK parses what its own handlers take and give, and drops the members that it does not know.
  server.fallbackRequestHandler = async (request, context) => {
    const { method, params } = request;
    if (method === "tools/list") return session.listTools(request, context);
    // The calls of an MCP App's page skip the guard and the log: a page may poll, and it reads no warning.
    if (method === "tools/call" && !hub.router.isFromPage(params?.name)) return session.callTool(request, context);
    if (method === "resources/read" && params?.uri === INSTRUCTIONS_URI && instructions !== uncut)
      return { contents: [{ uri: INSTRUCTIONS_URI, mimeType: "text/markdown", text: uncut }] };
    if (method === REPORT_METHOD && facts.report) return facts.report(fieldsOf(params));
    return hub.router.answer(request, context);
  };
  server.fallbackNotificationHandler = async ({ method, params }) => hub.broadcast({ method, params });
  server.removeRequestHandler("logging/setLevel");
  hub.host.attach(server, isModern);
  return server;
}
