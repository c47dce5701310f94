import type { Hints } from "toolsift";
import type { ToolChoice } from "./routing/tools.js";

/** An endpoint that speaks OpenAI's embeddings API. */
export interface Embedding {
  url: URL;
  model: string;
  key: string | undefined;
}

export interface ProxyOptions extends ToolChoice {
  version: string;
  embedding?: Embedding | undefined;
  hints?: Hints | undefined;
  block?: boolean | undefined;
  log?: string | undefined;
  cache?: string | undefined;
  waitMs?: number | undefined;
  /** Whether a server whose lists are cached starts only at its first request. */
  lazy?: boolean | undefined;
  /** How long a server may have no request before it is stopped. */
  idleMs?: number | undefined;
  /** The messages that `warn` has given so far. */
  warned: ReadonlySet<string>;
  /** Tells the user. */
  say(message: string): void;
}
