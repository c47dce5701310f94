// JSON.parse rounds a number of more than some 16 digits, and on Node 20 gives no access to its text. So such a number
// is masked as a string before it is parsed, and unmasked on its way to the host.

import { randomBytes } from "node:crypto";
import { endOfString } from "./limits.js";

/** Random, so that no text of a server looks like it. Short, because a reply may hold it millions of times. */
const MASK = `${randomBytes(6).toString("base64url")}#`;
/** Its quotes are escaped where a result was copied into text. */
const MASKED = new RegExp(String.raw`(\\?)"${MASK}([\d.eE+-]+)\1"`, "g");
const MAY_ROUND = /[:,[]\s*-?(?:[\d.]{16}|[\d.]+[eE][+-]?\d{3})/;
/** The members whose content MCP leaves to the server. The SDK checks the type of the others. */
const FREE_FORM = /"(?:structuredContent|data|_meta|inputSchema|outputSchema)"\s*:/y;
/** Pieces are joined in batches, since millions of small live strings would keep the garbage collector busy. */
const MAX_PARTS = 4096;

/** The same text, unless it has a number that parsing would change. */
export function maskNumbers(json: string): string {
  return mask(json, true);
}

/** Masks a server's message, but only in the members that the proxy passes on unread. */
export function maskFreeForm(json: string): string {
  return mask(json, false);
}

/** One pass over the text: parsing a large reply to find its members would cost more than all the rest. */
function mask(json: string, isEverywhere: boolean): string {
  if (!MAY_ROUND.test(json)) return json;
  const tokens = /["{}[\]]|-?\d[\d.eE+-]*/g;
  const parts: string[] = [];
  let [masked, copiedUpTo] = ["", 0];
  /** How many brackets are open within the free-form member, or -1 outside any. */
  let depth = -1;
  for (let match = tokens.exec(json); match; match = tokens.exec(json)) {
    const { 0: token, index } = match;
    if (token === '"') {
      tokens.lastIndex = endOfString(json, index) + 1;
      FREE_FORM.lastIndex = index;
      if (depth <= 0) depth = FREE_FORM.test(json) ? 0 : -1;
    } else if ("{}[]".includes(token)) {
      if (depth >= 0) depth += "{[".includes(token) ? 1 : -1;
    } else if ((isEverywhere || depth >= 0) && wouldChange(token)) {
      parts.push(json.slice(copiedUpTo, index), `"${MASK}`, token, '"');
      copiedUpTo = tokens.lastIndex;
      if (parts.length >= MAX_PARTS) masked += parts.splice(0).join("");
    }
  }
  return masked + parts.join("") + json.slice(copiedUpTo);
}

function wouldChange(token: string): boolean {
  const number = Number(token);
  const written = String(number);
  if (written === token || Number.isNaN(number)) return false;
  // An integer that came back with an exponent would be a float to most readers.
  return /^-?\d{16,}$/.test(token) || digitsOf(written) !== digitsOf(token);
}

/** The significant digits, in which `1.50` and `15e-1` agree. Rounding always changes them. */
function digitsOf(number: string): string {
  const [mantissa = ""] = number.split(/e/i);
  return /[1-9](?:\d*[1-9])?/.exec(mantissa.replace(".", ""))?.[0] ?? "";
}

export function unmaskNumbers(json: string): string {
  return json.includes(MASK) ? json.replace(MASKED, "$2") : json;
}

export function hasMaskedNumber(value: unknown): boolean {
  return JSON.stringify(value).includes(MASK);
}
