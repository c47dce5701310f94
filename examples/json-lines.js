// A stdio server that needs no tracing backend: it appends each call to a file, as a line of JSON.
//
//   TOOLSIFT_KEY=$(npx toolsift keygen) node json-lines.js calls.jsonl
//   npx toolsift analyze calls.jsonl

import { appendFileSync } from "node:fs";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { createFingerprinter } from "toolsift";
import { instrument } from "toolsift/mcp";
import { createHelpdesk } from "./shared/helpdesk.js";

const [file = "calls.jsonl"] = process.argv.slice(2);
const fingerprinter = createFingerprinter({ key: process.env.TOOLSIFT_KEY });

serveStdio(() =>
  instrument(createHelpdesk(), {
    fingerprinter,
    // Over stdio there is no token: the caller is whoever started the process.
    principal: "local-user",
    onCall: (call) => appendFileSync(file, `${JSON.stringify(call)}\n`),
  }),
);
