import { Writable } from "node:stream";
import { ProtocolErrorCode } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { fieldsOf } from "../mcp/wire/messages.js";
import { hasMaskedInteger, maskIntegers, unmaskIntegers } from "./integers.js";
import { mapLines, parseJson } from "./lines.js";
import { MAX_MESSAGE_BYTES } from "./upstreams/channel.js";

const INEXACT = {
  code: ProtocolErrorCode.InvalidParams,
  message: "toolsift did not send this on: it would have rounded an integer beyond 2^53. Give the number as a string.",
};

/** The transport to the host, on standard input and output. */
export function openWire(): StdioServerTransport {
  const output = new Writable({
    decodeStrings: false,
    write: (json: string, _encoding, done) => void process.stdout.write(unmaskIntegers(json), done),
  }).setMaxListeners(0);
  process.stdout.on("error", (error) => output.destroy(error));
  const input = mapLines(process.stdin, (line) => unlessInexact(line, (refusal) => output.write(`${refusal}\n`)));
  return new StdioServerTransport(input, output, { maxBufferSize: MAX_MESSAGE_BYTES });
}

/** A rounded id could name another record, and a masked one would fail the tool's schema. */
function unlessInexact(line: string, refuse: (json: string) => void): string | undefined {
  const masked = maskIntegers(line);
  if (masked === line) return line;
  const { id, method, params, result } = fieldsOf(parseJson(masked));
  const { arguments: args, inputResponses } = fieldsOf(params);
  if (id === undefined || !hasMaskedInteger([args, inputResponses, result])) return line;
  const refusal = JSON.stringify({ jsonrpc: "2.0", id, error: INEXACT });
  // In place of the host's answer, the server that asked gets the error.
  if (method === undefined) return refusal;
  refuse(refusal);
  return undefined;
}
