import { Writable } from "node:stream";
import { ProtocolErrorCode } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { fieldsOf } from "../mcp/wire/messages.js";
import { envelopeOf, exceededLimit, type Received } from "./limits.js";
import { mapLines, parseJson } from "./lines.js";
import { hasMaskedNumber, maskNumbers, unmaskNumbers } from "./numbers.js";
import { CALL_TOOLS } from "./own-tools.js";
import type { Backlog } from "./upstreams/channel.js";

const INEXACT = "it has an integer beyond 2^53 or a long decimal, which would be rounded. Give the number as a string";

/** The transport to the host, on standard input and output. */
export function openStdio(): { transport: StdioServerTransport; backlog: Backlog } {
  const output = new Writable({
    decodeStrings: false,
    write: (json: string, _encoding, done) => void process.stdout.write(unmaskNumbers(json), done),
  }).setMaxListeners(0);
  process.stdout.on("error", (error) => output.destroy(error));
  const input = mapLines(process.stdin, (line) => unlessRefused(line, (refusal) => output.write(`${refusal}\n`)));
  const backlog = () =>
    output.writableNeedDrain ? new Promise<void>((resolve) => output.once("drain", resolve)) : undefined;
  // The SDK's size limit would close the connection. `mapLines` has one that fails only the large message.
  return { transport: new StdioServerTransport(input, output, { maxBufferSize: Infinity }), backlog };
}

/** A message that cannot be sent on as it is gets an error in its place. */
function unlessRefused(line: Received, refuse: (json: string) => void): string | undefined {
  const exceeded = exceededLimit(line);
  const reason = exceeded ? `it ${exceeded}` : wouldRound(line.text) && INEXACT;
  if (!reason) return line.text;
  const { id, method } = exceeded ? envelopeOf(line.text) : fieldsOf(parseJson(line.text));
  if (id === undefined) return undefined;
  const error = { code: ProtocolErrorCode.InvalidParams, message: `toolsift did not forward this message: ${reason}.` };
  const refusal = JSON.stringify({ jsonrpc: "2.0", id, error });
  // A message with no method is the host's reply to a server, and that server gets the error in its place.
  if (method === undefined) return refusal;
  refuse(refusal);
  return undefined;
}

/** A rounded id could name another record, and a masked one would fail the tool's schema. */
function wouldRound(json: string): boolean {
  const masked = maskNumbers(json);
  if (masked === json && !/"arguments"\s*:\s*"/.test(json)) return false;
  const { params, result } = fieldsOf(parseJson(masked));
  const { name, arguments: args, inputResponses } = fieldsOf(params);
  // A call tool also takes a tool's arguments as JSON text, which it parses.
  const text = CALL_TOOLS.includes(String(name)) && fieldsOf(args).arguments;
  return hasMaskedNumber([args, inputResponses, result]) || (typeof text === "string" && maskNumbers(text) !== text);
}
