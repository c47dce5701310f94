import { shielded } from "../host/report.js";
import { property } from "../host/tools.js";

const MAX_MESSAGE_LENGTH = 200;
const TOO_MANY_REQUESTS = 429;
/** A mistaken header must not switch off ranking by meaning for days. */
const MAX_COOLDOWN_MS = 3_600_000;
/** A message quotes a text if they share this many characters in a row. Tools' texts have most short runs by chance. */
const QUOTE_LENGTH = { query: 4, tool: 12 };
/** Only plain words are safe: an escape, an encoding or a list of tokens could hide a quotation. */
const PLAIN_WORD = /^\(?([A-Z]?[a-z]*|[A-Z]*|\d{1,3})[.,:;)]*$/;

/** Our message ends up in logs, so it repeats the embedder's only if that cannot be quoting the texts. */
export function embedderError(cause: unknown, texts: string[], kind: keyof typeof QUOTE_LENGTH): Error {
  const message = typeof cause === "string" ? cause : property(cause, "message");
  const isSafe = typeof message === "string" && isPlain(message) && !quotes(message, texts, QUOTE_LENGTH[kind]);
  return new Error(`toolsift: the embedder failed${isSafe ? `: ${message}` : codeOf(cause)}`, { cause });
}

function isPlain(message: string): boolean {
  return message.length <= MAX_MESSAGE_LENGTH && message.split(" ").every((word) => PLAIN_WORD.test(word));
}

function quotes(message: string, texts: string[], length: number): boolean {
  const said = message.toLowerCase();
  const runs = Array.from({ length: said.length - length + 1 }, (_, start) => said.slice(start, start + length));
  return texts.some((text) => {
    const given = ` ${text.toLowerCase()} `;
    return said.includes(given.trim()) || runs.some((run) => given.includes(run));
  });
}

/**
 * How long to wait before calling an embedder that threw this: its `Retry-After`, or else `usualMs` after status 429.
 * Nothing for other errors. Reads the errors of `fetch` wrappers, providers' clients and `ai`.
 */
export function retryDelayOf(thrown: unknown, usualMs: number): number | undefined {
  const error = property(thrown, "lastError") ?? thrown;
  const headers = ["headers", "responseHeaders"].map((key) => property(error, key) ?? property(responseOf(error), key));
  const asked = headers.map(retryAfterIn).find((time) => time !== undefined);
  if (asked !== undefined) return Math.min(asked, MAX_COOLDOWN_MS);
  return statusOf(error) === TOO_MANY_REQUESTS ? usualMs : undefined;
}

/** In milliseconds from now. The header holds seconds or a date. */
function retryAfterIn(headers: unknown): number | undefined {
  const value =
    typeof property(headers, "get") === "function"
      ? shielded(() => (headers as Headers).get("retry-after"))
      : (property(headers, "retry-after") ?? property(headers, "Retry-After"));
  if (typeof value !== "string" && typeof value !== "number") return undefined;
  const time = /^[\d.\s]+$/.test(`${value}`) ? Number(value) * 1000 : Date.parse(`${value}`) - Date.now();
  return Number.isNaN(time) ? undefined : Math.max(time, 0);
}

function responseOf(error: unknown): unknown {
  return property(error, "response");
}

function statusOf(error: unknown): unknown {
  return property(error, "status") ?? property(error, "statusCode") ?? property(responseOf(error), "status");
}

/** The HTTP status or the system's error code, which cannot quote a text. */
function codeOf(error: unknown): string {
  const status = statusOf(error);
  if (typeof status === "number") return ` with status ${status}`;
  const code = property(error, "code") ?? property(property(error, "cause"), "code");
  return typeof code === "string" && /^E[A-Z_]{2,40}$/.test(code) ? ` with ${code}` : "";
}
