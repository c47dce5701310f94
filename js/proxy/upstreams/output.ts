// Servers print stray text among their messages, and some send invalid replies. Dropping a reply would leave its call
// waiting, so what can be read is recovered.

import { isJSONRPCErrorResponse, isJSONRPCResultResponse } from "@modelcontextprotocol/client";
import { type Fields, isFields } from "../../mcp/wire/messages.js";
import { envelopeOf, exceededLimit, type Received } from "../limits.js";
import { parseJson } from "../lines.js";
import { maskFreeForm } from "../numbers.js";
import { failedReply, standInFor } from "./screen.js";

const INVALID = "was not valid";
/** Each try parses the rest of the line. */
const MAX_TRIED_STARTS = 16;
/** Any other method after stray text is the server's log of what it was sent. */
const SERVER_METHOD =
  /^(sampling\/|elicitation\/|roots\/list$|notifications\/(progress|message|tools|prompts|resources))/;

/**
 * The message in a line of a server's output, as valid JSON-RPC. A reply that cannot be read becomes an error.
 * `isEcho` tells a logged answer of the host, whose id may also be that of a call.
 */
export function messageIn(received: Received, isEcho: (message: Fields) => boolean): string | undefined {
  const line = received.text;
  if (!line.includes('"jsonrpc"')) return undefined;
  const exceeded = exceededLimit(received);
  if (exceeded) return standInFor(line, exceeded);
  const end = line.lastIndexOf("}") + 1;
  let start = line.indexOf("{");
  for (let tries = 0; start >= 0 && tries < MAX_TRIED_STARTS; tries++, start = line.indexOf("{", start + 1)) {
    const json = maskFreeForm(line.slice(start, end));
    const isAlone = end - start === line.trim().length;
    const message = parseJson(json);
    if (!isFields(message)) continue;
    if (!("jsonrpc" in message)) return undefined;
    if (message.method === undefined) return isAlone || !isEcho(message) ? replyOf(message) : undefined;
    return isAlone || SERVER_METHOD.test(String(message.method)) ? json : undefined;
  }
  const { id, isReply } = envelopeOf(line);
  return line.startsWith("{") && isReply ? failedReply(id, INVALID) : undefined;
}

function replyOf({ id, result, error }: Fields): string {
  const reply = { jsonrpc: "2.0", id, ...(error ? { error } : { result }) };
  return isJSONRPCResultResponse(reply) || isJSONRPCErrorResponse(reply)
    ? JSON.stringify(reply)
    : failedReply(id, INVALID);
}
