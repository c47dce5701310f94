import { InsufficientScopeError, SdkHttpError, SseError, type Transport } from "@modelcontextprotocol/client";

/** Backpressure: while the host is behind with its reading, a promise that resolves when it has caught up. */
export type Backlog = () => Promise<void> | undefined;

/** A transport to a server, local or remote, for one connection. */
export interface Channel {
  transport: Transport;
  /** The end of the server's standard error, with no secret of its settings in it. */
  stderrTail?(): string | undefined;
  /** New standard error, redacted. Each part is held back for one call, which hides the banner of a quick start. */
  newStderr?(): string | undefined;
  /** How much is left of the pause that the server has asked for. */
  retryAfterMs?(): number;
  /** The credentials that it has sent besides those in the settings: tokens, a helper's headers and cookies. */
  credentials?(): string[];
  /** Called before the first request with the user's data, which the server might print. */
  discardStderr?(): void;
  /** Why the server is gone, as a clause, if the channel knows better than this error. */
  explain(error: unknown): Promise<string | undefined>;
  close(): Promise<void>;
}

/** What a channel answers in the place of a server whose stream was cut. */
export const STREAM_ENDED = { code: -32000, message: "toolsift: the stream ended" };

/** The HTTP status behind an error, if one is. */
export function statusOf(error: unknown): number | undefined {
  if (error instanceof SdkHttpError) return error.status;
  if (error instanceof InsufficientScopeError) return 403;
  if (error instanceof SseError) return error.code;
  const status = error instanceof Error && /^Error POSTing to endpoint \(HTTP (\d+)/.exec(error.message)?.[1];
  return status ? Number(status) : undefined;
}
