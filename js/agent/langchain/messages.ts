// What toolsift assumes of LangChain's messages, without importing it.

import { property } from "../../host/tools.js";

export interface ToolCall {
  id?: string | undefined;
  name: string;
  args: unknown;
}

export interface ToolMessage {
  content: string | unknown[];
  status?: "success" | "error";
  tool_call_id?: string | undefined;
  /** What a checkpoint saves. */
  lc_kwargs?: { content?: unknown };
}

type MessageClass = new (fields: object) => object;

const toolMessageClasses = new WeakMap<MessageClass, MessageClass>();

/**
 * Makes a `ToolMessage` without importing the class. LangChain recognizes messages by their members and saves them
 * under their `lc_name`, so a subclass of the conversation's own `BaseMessage` will do.
 */
export function toolMessage(messages: readonly object[], call: ToolCall, answer: ToolMessage): ToolMessage {
  const Base = baseClassOf(messages.at(-1) as object);
  const Class = toolMessageClasses.get(Base) ?? toolMessageClassOf(Base);
  toolMessageClasses.set(Base, Class);
  return new Class({ ...answer, tool_call_id: call.id, name: call.name }) as ToolMessage;
}

function baseClassOf(message: object): MessageClass {
  let found = message.constructor;
  while (property(Object.getPrototypeOf(found).prototype, "getType")) found = Object.getPrototypeOf(found);
  return found as MessageClass;
}

function toolMessageClassOf(Base: MessageClass): MessageClass {
  return class ToolMessage extends Base {
    static lc_name = (): string => "ToolMessage";

    constructor(fields: { status?: unknown; tool_call_id?: unknown }) {
      super(fields);
      const { status, tool_call_id } = fields;
      Object.assign(this, { type: "tool", lc_direct_tool_output: true, status, tool_call_id });
    }
  };
}

/** The message that answers a call: the result itself, or the one that a `Command` adds to the state. */
export function answerIn(result: unknown, call: ToolCall): ToolMessage | undefined {
  if (property(result, "lg_name") !== "Command") return result as ToolMessage;
  const update = property(result, "update");
  const messages = property(Array.isArray(update) ? Object.fromEntries(update) : update, "messages");
  return [messages].flat().find((message) => property(message, "tool_call_id") === call.id) as ToolMessage | undefined;
}

export function setContent(message: ToolMessage, content: ToolMessage["content"]): void {
  message.content = content;
  if (message.lc_kwargs) message.lc_kwargs.content = content;
}

export function appendNote(message: ToolMessage, note: string): void {
  const { content } = message;
  if (Array.isArray(content)) setContent(message, [...content, { type: "text", text: note }]);
  else setContent(message, `${typeof content === "string" ? content : JSON.stringify(content)}\n\n${note}`);
}
