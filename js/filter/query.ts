import { sharedCore } from "../core/select.js";
import { mustBe } from "../host/options.js";
import { ends } from "../host/text.js";
import { property } from "../host/tools.js";
import { clip, limits } from "./limits.js";
import { type Message, readMessage, textsIn } from "./messages.js";
import type { ToolQuery } from "./types.js";

/** A query as text. `text` is empty when there is none. */
export interface QueryText {
  text: string;
  /** The conversation around the latest request. */
  context: string;
  /** The messages before that request, the latest first. Unlike `context`, they stay the same while the agent works. */
  before: string;
  /** The names of the tools that were called lately, the latest first. */
  used: string[];
  /**
   * The text of the tools' latest answers, the latest first. Anybody may have written it, so its words are not scored.
   */
  answers: string;
  /** The role, goal and backstory of the agent, without what they deny. With no task, `text` is the same. */
  profile: string;
}

export const NO_QUERY: QueryText = { text: "", context: "", before: "", used: [], answers: "", profile: "" };
/** The messages, besides the latest request, that give it context. */
const CONTEXT_MESSAGES = 3;
/** How far back the latest request is looked for. */
const MAX_MESSAGES = 1000;
/** Calls and answers are read from this many of the latest turns. */
const RECENT_TURNS = 2;
const MAX_USED = 16;
const MAX_ANSWERS = 8;
/** Each message of the context is cut to this length, so that a long one does not outweigh the others. */
const CONTEXT_LENGTH = 500;

export function checkRunContextKey(key: unknown): void {
  if (typeof key !== "string") throw mustBe("runContextKey", "text", key);
}

/** Never throws: what cannot be read is no query. `agent` stands in where the query has none of its own. */
export function readQuery(query: ToolQuery, runContextKey: string, agent?: object | string | null): QueryText {
  try {
    const parts = [property(query, "agent"), agent].map(profileOf).find(({ length }) => length > 0) ?? [];
    const affirmed = parts.map((part) => textOf(sharedCore().affirmed(ends(part, limits().text)))).filter(Boolean);
    const task = Array.isArray(query) ? fromMessages(query) : fromTask(query, runContextKey);
    const profile = ends(affirmed.join(task.text ? "\n" : " "), limits().text);
    return { ...task, text: task.text || profile, profile };
  } catch {
    return NO_QUERY;
  }
}

function textOf(value: unknown): string {
  return typeof value === "string" && /\S/.test(value) ? value : "";
}

function fromTask(query: unknown, key: string): QueryText {
  const runContext = property(query, "runContext");
  const places = [query, property(runContext, key), property(property(runContext, "context"), key)];
  return { ...NO_QUERY, text: ends(places.map(textOf).find(Boolean) ?? "", limits().text) };
}

/** The parts of what an agent says of itself. */
export function profileOf(agent: unknown): string[] {
  if (textOf(agent)) return [agent as string];
  const parts = (keys: string[]) => keys.map((key) => textOf(property(agent, key))).filter(Boolean);
  const profile = parts(["role", "goal", "backstory"]);
  return profile.length > 0 ? profile : parts(["instructions"]);
}

/** The user's latest words are the request. System prompts are not read, and tools' answers are kept apart. */
function fromMessages(given: readonly unknown[]): QueryText {
  const requests: string[] = [];
  const context: string[] = [];
  const before: string[] = [];
  const recent: Message[] = [];
  for (const unread of given.slice(-MAX_MESSAGES).reverse()) {
    if (requests.length >= RECENT_TURNS && before.length >= CONTEXT_MESSAGES) break;
    const message = readMessage(unread);
    const words = message.role === "user" || message.role === "assistant" ? joined(message.texts, limits().text) : "";
    if (requests.length < RECENT_TURNS) recent.push(message);
    const isRequest = message.role === "user" && words !== "";
    if (isRequest) requests.push(words);
    const isLatestRequest = isRequest && requests.length === 1;
    if (!words || isLatestRequest) continue;
    if (context.length < CONTEXT_MESSAGES) context.push(ends(words, CONTEXT_LENGTH));
    if (requests.length > 0 && before.length < CONTEXT_MESSAGES) before.push(ends(words, CONTEXT_LENGTH));
  }
  const [text] = requests;
  const around = context.join("\n");
  return {
    ...NO_QUERY,
    ...(text ? { text, context: around } : { text: around }),
    before: before.join("\n"),
    ...toolUseIn(recent),
  };
}

/** `messages` has the latest first. */
function toolUseIn(messages: Message[]): Pick<QueryText, "used" | "answers"> {
  const used = new Set(messages.flatMap(({ calls }) => calls.reverse()));
  const latest = messages.flatMap(({ answers }) => answers.reverse()).slice(0, MAX_ANSWERS);
  const answers = latest.map((answer) => joined(textsIn(answer), limits().text / 2));
  return { used: [...used].slice(0, MAX_USED).map((name) => clip(name)), answers: clip(answers.join("\n")) };
}

function joined(texts: string[], length: number): string {
  const parts = texts.map((text) => ends(textOf(text), length));
  return ends(parts.filter(Boolean).join("\n"), length);
}
