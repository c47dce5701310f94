import { mustBe } from "../host/options.js";
import { property } from "../host/tools.js";
import { clip, limits } from "./limits.js";
import type { ToolQuery } from "./types.js";

/** A query as text. `text` is empty when there is none. */
export interface QueryText {
  text: string;
  /** The conversation around the latest request. */
  context: string;
}

const USER_ROLES: unknown[] = ["user", "human"];
const ASSISTANT_ROLES: unknown[] = ["assistant", "model", "ai"];
/** The messages, besides the latest request, that give it context. */
const CONTEXT_MESSAGES = 3;
/** How far back the latest request is looked for. */
const MOST_MESSAGES = 1000;
/** The parts that are read of one message. */
const MOST_PARTS = 1000;
/** A long answer must not drown the requests around it. */
const CONTEXT_LENGTH = 500;

export function checkRunContextKey(key: unknown): void {
  if (typeof key !== "string") throw mustBe("runContextKey", "text", key);
}

export function checkQuery(query: unknown): void {
  if (query !== undefined && typeof query !== "string" && typeof query !== "object") {
    throw mustBe("query", "text, an agent with its run context, or an array of messages", query);
  }
}

/** Never throws: what cannot be read is no query. */
export function readQuery(query: ToolQuery, runContextKey: string): QueryText {
  try {
    if (Array.isArray(query)) return fromMessages(query);
    const text = typeof query === "string" ? textOf(query) : fromAgent(query, runContextKey);
    return { text: ends(text, limits().text), context: "" };
  } catch {
    return { text: "", context: "" };
  }
}

function textOf(value: unknown): string {
  return typeof value === "string" && /\S/.test(value) ? value : "";
}

/** A request stands before or after what it quotes, so a long text loses its middle. */
function ends(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${clip(text, length / 2)}\n${text.slice(1 - length / 2).replace(/^[\udc00-\udfff]/, "")}`;
}

function fromAgent(context: unknown, key: string): string {
  const [agent, runContext] = [property(context, "agent"), property(context, "runContext")];
  const task = textOf(property(runContext, key)) || textOf(property(property(runContext, "context"), key));
  if (task) return task;
  const profile = ["role", "goal", "backstory"].map((part) => textOf(property(agent, part)));
  return profile.filter(Boolean).join(" ") || textOf(property(agent, "instructions"));
}

/** The user's latest words are the request. System prompts and tool results are not read. */
function fromMessages(messages: readonly unknown[]): QueryText {
  let text = "";
  const context: string[] = [];
  for (const message of messages.slice(-MOST_MESSAGES).reverse()) {
    if (text && context.length >= CONTEXT_MESSAGES) break;
    const role = property(message, "role") ?? property(message, "type");
    const isUser = USER_ROLES.includes(role);
    const words = isUser || ASSISTANT_ROLES.includes(role) ? wordsOf(message) : "";
    if (isUser && !text) text = words;
    else if (words && context.length < CONTEXT_MESSAGES) context.push(ends(words, CONTEXT_LENGTH));
  }
  return text
    ? { text: ends(text, limits().text), context: context.join("\n") }
    : { text: context.join("\n"), context: "" };
}

function wordsOf(message: unknown): string {
  const content = property(message, "content") ?? property(message, "parts");
  const parts: unknown[] = Array.isArray(content) ? content.slice(0, MOST_PARTS) : [content];
  const spoken = parts.filter((part) => property(part, "type") !== "reasoning");
  return spoken
    .map((part) => ends(textOf(part) || textOf(property(part, "text")), limits().text))
    .filter(Boolean)
    .join("\n");
}
