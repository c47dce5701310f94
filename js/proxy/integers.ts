// JSON.parse rounds an integer past 2^53, and on Node 20 gives no access to its text. So such an integer is masked as a
// string before it is parsed.

import { randomUUID } from "node:crypto";
import { fieldsOf, isFields } from "../mcp/wire/messages.js";
import { parseJson } from "./lines.js";

const MASK = `integer-${randomUUID()}:`;
/** Its quotes are escaped where a result was copied into text. */
const MASKED = new RegExp(String.raw`(\\?)"${MASK}(-?\d+)\1"`, "g");
const TOKEN = /\\.|"|-?\d[\d.eE+-]*/g;

/** The same text, unless it has an integer that parsing would change. */
export function maskIntegers(json: string): string {
  if (!/[:,[]\s*-?\d{16}/.test(json)) return json;
  let isInString = false;
  return json.replace(TOKEN, (token) => {
    if (token === '"') isInString = !isInString;
    const wouldChange = !isInString && /^-?\d{16,}$/.test(token) && String(Number(token)) !== token;
    return wouldChange ? `"${MASK}${token}"` : token;
  });
}

/** Masks only what the proxy passes on unread: a reply's structured content, or its error's data. */
export function maskReply(json: string): string {
  const masked = maskIntegers(json);
  const reply = masked !== json && parseJson(json);
  if (!isFields(reply)) return json;
  const exact = fieldsOf(parseJson(masked));
  if (isFields(reply.result)) reply.result.structuredContent = fieldsOf(exact.result).structuredContent;
  if (isFields(reply.error)) reply.error.data = fieldsOf(exact.error).data;
  return JSON.stringify(reply);
}

export function unmaskIntegers(json: string): string {
  return json.includes(MASK) ? json.replace(MASKED, "$2") : json;
}

export function hasMaskedInteger(value: unknown): boolean {
  return JSON.stringify(value).includes(MASK);
}
