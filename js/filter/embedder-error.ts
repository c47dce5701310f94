import { property } from "../host/tools.js";

const MAX_MESSAGE_LENGTH = 200;
/** So many characters in a row make a quotation. A batch of tools has nearly every shorter run by chance. */
const QUOTE_LENGTH = { query: 4, tool: 12 };
/** A quotation could hide in anything else: an escape, an encoding, a list of tokens. */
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

/** The HTTP status or the system's code, which say much and quote nothing. */
function codeOf(error: unknown): string {
  const status = property(error, "status") ?? property(error, "statusCode");
  if (typeof status === "number") return ` with status ${status}`;
  const code = property(error, "code") ?? property(property(error, "cause"), "code");
  return typeof code === "string" && /^E[A-Z_]{2,40}$/.test(code) ? ` with ${code}` : "";
}
