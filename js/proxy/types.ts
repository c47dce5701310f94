import type { ToolChoice } from "./routing/tools.js";

/** An endpoint that speaks OpenAI's embeddings API. */
export interface Embedding {
  url: URL;
  model: string;
  key: string | undefined;
}

export interface ProxyOptions extends ToolChoice {
  version: string;
  search?: boolean | undefined;
  pin?: readonly string[] | undefined;
  embedding?: Embedding | undefined;
  block?: boolean | undefined;
  log?: string | undefined;
  cache?: string | undefined;
  waitMs?: number | undefined;
  /** Tells the user. */
  say(message: string): void;
  /** Tells the user, unless that has been done. */
  warn(message: string): void;
}
