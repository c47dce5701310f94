// A stdio server that lists the tools of a JSON file, and runs none.

import { readFileSync } from "node:fs";
import { Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const tools = JSON.parse(readFileSync(process.argv[2] ?? "", "utf8"));

serveStdio(() => {
  const server = new Server({ name: "catalog", version: "1" }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ({ tools }));
  return server;
});
