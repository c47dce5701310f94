// Reads a message of OpenAI (Chat Completions, Responses, Agents), Anthropic, Gemini, Bedrock, MCP, LangChain or `ai`.
// Logs have a reader of their own, in src/traces. A new shape goes into the table of tests/node/messages.test.js.

import { property } from "../host/tools.js";

/** The parts that are read of one message, and the values of one tool's answer. */
const MAX_PARTS = 1000;

const ROLES = new Map<unknown, Message["role"]>([
  ["user", "user"],
  ["human", "user"],
  ["assistant", "assistant"],
  ["model", "assistant"],
  ["ai", "assistant"],
  ["tool", "tool"],
  ["function", "tool"],
]);
const CALL_TYPE = /^(tool[-_]call|(mcp_|server_)?tool_use|(function|custom_tool|mcp)_call|dynamic-tool)$/;
const ANSWER_TYPE = /^(\w*tool[-_](result|error)|\w+_call_(output|result)|mcp_call|dynamic-tool)$/;
/** The members in which such a part holds the answer, or the error in its place. */
const ANSWER_KEYS = ["output", "content", "result", "error", "errorText"];
/** A built-in tool of OpenAI's Responses goes by its item's type, as `shell_call` does. */
const BUILT_IN_CALL = /^(\w+)_call$/;
/** A message for the user interface of `ai` has a tool's call and its answer in one part, of the type `tool-{name}`. */
const UI_PART = /^tool-(.+)/;
/** Members that are skipped in an answer: their values, such as "text", could be taken for a tool's name. */
const LABELS = new Set(["type", "mimeType", "mediaType", "media_type"]);

export interface Message {
  /** Nothing for a system prompt, and for whatever is not known. */
  role: "user" | "assistant" | "tool" | undefined;
  /** What was said, without thoughts and tools' answers. */
  texts: string[];
  /** The names of the tools that it calls, in order. */
  calls: string[];
  /** The tools' answers in it, as they came. */
  answers: unknown[];
}

export function readMessage(given: unknown): Message {
  const { role, body } = unwrap(given);
  const message: Message = { role: ROLES.get(role), texts: [], calls: [], answers: [] };
  // `ai` 4 has both, and its `content` is only the text of the parts.
  const content = property(body, "parts") ?? property(body, "content");
  if (message.role === "tool" && !partsOf(content).some(answerOf)) return { ...message, answers: [content] };

  // In OpenAI's Responses a call or an answer is an item of its own, beside the messages.
  for (const part of message.role ? partsOf(content).map(unwrapPart) : [body]) {
    const [name, answer] = [calledBy(part), answerOf(part)];
    if (typeof name === "string") message.calls.push(name);
    if (answer) message.answers.push(answer);
    const text = typeof part === "string" ? part : property(part, "text");
    if (typeof text === "string" && !isThought(part)) message.texts.push(text);
  }
  for (const call of [...partsOf(property(body, "tool_calls")), property(body, "function_call")]) {
    const name = property(property(call, "function") ?? property(call, "custom") ?? call, "name");
    if (typeof name === "string") message.calls.push(name);
  }
  return message;
}

/** The strings in a tool's answer, outermost first. */
export function textsIn(answer: unknown): string[] {
  // Iterating a set reaches what is added meanwhile, and nothing twice.
  const values = new Set([answer]);
  for (const value of values) {
    if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) continue;
    const keys = Array.isArray(value) ? value.keys() : Object.keys(value).filter((key) => !LABELS.has(key));
    let room = MAX_PARTS - values.size;
    for (const key of keys) {
      if (room-- <= 0) break;
      values.add(property(value, key));
    }
  }
  return [...values].filter((value) => typeof value === "string");
}

/** Finds the role, and the object that has the content. */
function unwrap(message: unknown): { role: unknown; body: unknown } {
  // LangChain takes text for the user's message, and `[role, content]` for any.
  if (typeof message === "string") return { role: "user", body: { content: message } };
  if (Array.isArray(message)) return { role: message[0], body: { content: message[1] } };
  const type = property(message, "type");
  if (type === "constructor") {
    // Serialized by LangChain: the id ends in the name of the class, such as `HumanMessage` or `AIMessageChunk`.
    const [body, name] = [property(message, "kwargs"), String(partsOf(property(message, "id")).at(-1))];
    return { role: property(body, "role") ?? name.replace(/Message(Chunk)?$/, "").toLowerCase(), body };
  }
  const body = property(message, "content") === undefined ? (property(message, "data") ?? message) : message;
  const role = property(body, "role") ?? type ?? langChainType(message);
  if (role) return { role, body };
  // To Gemini, content with no role is the user's, and so is a bare part.
  return { role: "user", body: { parts: property(message, "parts") ?? message } };
}

/** Before version 1, only a method says what a LangChain message is. */
function langChainType(message: unknown): unknown {
  const method = property(message, "getType") ?? property(message, "_getType");
  return typeof method === "function" ? method.call(message) : undefined;
}

function partsOf(content: unknown): unknown[] {
  return Array.isArray(content) ? content.slice(0, MAX_PARTS) : [content];
}

/** `ai` 4 wraps what later versions call a dynamic tool's part. */
function unwrapPart(part: unknown): unknown {
  const invocation = property(part, "toolInvocation");
  return invocation ? { ...invocation, type: "dynamic-tool" } : part;
}

function typeOf(part: unknown): string {
  const type = property(part, "type");
  return typeof type === "string" ? type : "";
}

function isThought(part: unknown): boolean {
  return property(part, "thought") === true || /^(reasoning|thinking)/.test(typeOf(part));
}

function calledBy(part: unknown): unknown {
  if (CALL_TYPE.test(typeOf(part))) return property(part, "toolName") ?? property(part, "name");
  const call = property(part, "functionCall") ?? property(part, "function_call") ?? property(part, "toolUse");
  return property(call, "name") ?? uiToolOf(part) ?? BUILT_IN_CALL.exec(typeOf(part))?.[1];
}

function uiToolOf(part: unknown): string | undefined {
  return property(part, "state") === undefined ? undefined : UI_PART.exec(typeOf(part))?.[1];
}

function answerOf(part: unknown): unknown {
  if (ANSWER_TYPE.test(typeOf(part)) || uiToolOf(part)) {
    return ANSWER_KEYS.map((key) => property(part, key)).find(Boolean);
  }
  const response = property(part, "functionResponse") ?? property(part, "function_response");
  return property(response, "response") ?? property(property(part, "toolResult"), "content");
}
