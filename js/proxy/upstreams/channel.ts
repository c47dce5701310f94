import { SdkHttpError, SseError, type Transport } from "@modelcontextprotocol/client";

/** The SDK's 10 MiB is less than some screenshots and files take. */
export const MAX_MESSAGE_BYTES = 256 << 20;

/** One way to a server, which is used for one connection. */
export interface Channel {
  transport: Transport;
  /** The end of the server's standard error, with no secret of its settings in it. */
  lastWords?(): string | undefined;
  /** From now on the server has seen the user's data, so its own output may be quoted no more. */
  carriesData?(): void;
  /** Why the server is gone, as a clause, if the channel knows better than this error. */
  explain(error: unknown): Promise<string | undefined>;
  close(): Promise<void>;
}

/** What a channel answers in the place of a server whose stream was cut. */
export const STREAM_ENDED = { code: -32000, message: "toolsift: the stream ended" };

/** What a channel answers in the place of a reply that cannot be read. */
export const INVALID_REPLY = { code: -32000, message: "toolsift: the reply is not valid JSON-RPC" };

/** The HTTP status behind an error, if one is. */
export function statusOf(error: unknown): number | undefined {
  if (error instanceof SdkHttpError) return error.status;
  if (error instanceof SseError) return error.code;
  const status = error instanceof Error && /^Error POSTing to endpoint \(HTTP (\d+)/.exec(error.message)?.[1];
  return status ? Number(status) : undefined;
}
