// Appends notes, such as the guard's warnings, to tools' answers in the messages of `ai`. A tool's own result or error
// is not changed.

import { Lru } from "../../host/lru.js";
import { property } from "../../host/tools.js";
import type { Run, Sifting } from "../sifting.js";

/** Bounds the waiting notes: a note from a run's last step may never be delivered. */
const MAX_WAITING = 4096;

interface ToolResult {
  type: "tool-result";
  toolCallId: string;
  toolName: string;
  output: { type: string; value?: unknown };
}

/** Waiting notes by guard. `sift` may be called for each request, and a run's last note must reach the next run. */
const waitingByOwner = new WeakMap<object, Lru<string, string>>();

export class Notes {
  readonly #sifting: Sifting;
  readonly #waiting: Lru<string, string>;
  /** The annotated copy of each message. `ai` 6 resends the originals, and a lost note would break the prompt cache. */
  readonly #noted = new WeakMap<object, object>();

  constructor(sifting: Sifting) {
    const owner = sifting.settings.guard ?? sifting;
    this.#sifting = sifting;
    this.#waiting = waitingByOwner.get(owner) ?? new Lru(MAX_WAITING);
    waitingByOwner.set(owner, this.#waiting);
  }

  add(run: Run, tool: string, toolCallId: string | undefined, note: string): void {
    this.#waiting.set(this.#keyOf(run, tool, toolCallId), note);
  }

  /** The messages, with their notes. Models reuse call ids, so a note goes to the latest answer that has its id. */
  applyTo<Message extends object>(run: Run, messages: readonly Message[]): Message[] {
    const latest = messages.findLastIndex(hasAnswers);
    // Answers to approved calls come in a message of their own.
    for (let at = latest; this.#waiting.size > 0 && hasAnswers(messages[at]); at--) {
      this.#annotate(run, messages[at] as Message);
    }
    return messages.map((message) => (this.#noted.get(message) as Message | undefined) ?? message);
  }

  #annotate(run: Run, message: object): void {
    const parts = property(this.#noted.get(message) ?? message, "content") as ToolResult[];
    const content = parts.map((part) => {
      if (part.type !== "tool-result") return part;
      const key = this.#keyOf(run, part.toolName, part.toolCallId);
      const note = this.#waiting.get(key);
      this.#waiting.delete(key);
      return note === undefined ? part : { ...part, output: withNote(part.output, note) };
    });
    if (content.some((part, position) => part !== parts[position])) this.#noted.set(message, { ...message, content });
  }

  #keyOf(run: Run, tool: string, toolCallId: string | undefined): string {
    return JSON.stringify([this.#sifting.originOf(run, tool).history, tool, toolCallId]);
  }
}

function hasAnswers(message: unknown): boolean {
  return property(message, "role") === "tool" && Array.isArray(property(message, "content"));
}

function withNote(output: ToolResult["output"], note: string): ToolResult["output"] {
  const { type, value } = output;
  if (type === "content") return { ...output, value: [...(value as unknown[]), { type: "text", text: note }] };
  const text = type.endsWith("text") ? value : JSON.stringify(value ?? null);
  return { ...output, type: type.startsWith("error") ? "error-text" : "text", value: `${text}\n\n${note}` };
}
