// node stdio-server.js <SDK name>: an instrumented server that writes its calls to stderr.

import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { createFingerprinter } from "toolsift";
import { instrument } from "toolsift/mcp";
import { v1, v2 } from "../support/sdks.js";
import { toolServer } from "../support/servers.js";

const options = {
  fingerprinter: createFingerprinter({ key: process.env.TOOLSIFT_KEY }),
  principal: "local-user",
  onCall: (call) => console.error(JSON.stringify(call)),
};
if (process.argv[2] === v1.name) await instrument(toolServer(v1), options).connect(new v1.StdioServer());
else serveStdio(() => instrument(toolServer(v2), options));
