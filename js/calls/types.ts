import type { Caller, Fingerprinter, LoopGuard, OnError } from "toolsift";

/** The part of an OpenTelemetry `Tracer` that toolsift uses. */
export interface TracerLike {
  startSpan(name: string, options: never, context: never): unknown;
}

/** How a call ended. `task` means that the server accepted it and answered with a task handle. */
export type TracedOutcome =
  | "success"
  | "task"
  | "tool_error"
  | "protocol_error"
  | "transport_error"
  | "cancelled"
  | "connection_closed"
  | "blocked";

/** A finished call, ready for `analyze` or for a line of JSON. */
export interface TracedCall {
  /** The server that has the tool. */
  server?: string;
  tool: string;
  /** The argument records, as `fingerprinter.record` gave them. */
  attributes: Record<string, string | number>;
  /** Whether the outcome is other than `success` and `task`. */
  failed: boolean;
  outcome: TracedOutcome;
  /** Milliseconds since 1970. */
  time: number;
  endTime: number;
  /** Only with `captureIntent`. */
  intent?: string;
  /** The ids are there when the call has a span. */
  traceId?: string;
  spanId?: string;
  parentSpanId?: string;
}

/** The options of every adapter. Make `fingerprinter` and `guard` once, and share them. */
export interface CallOptions {
  /** Writes the argument records. It learns the tools' schemas by itself. */
  fingerprinter?: Fingerprinter | undefined;
  /** Its warnings are appended to the result, and a block answers in the tool's place. */
  guard?: LoopGuard | undefined;
  /** What the calls' server is called. By default, an MCP server's own name. */
  server?: string | undefined;
  /** By default, a tracer of the global OpenTelemetry provider, if there is one. */
  tracer?: TracerLike | undefined;
  /** Receives each finished call. It needs no OpenTelemetry. */
  onCall?: ((call: TracedCall) => void) | undefined;
  /** Hears of failures that toolsift worked around. By default each kind is one console warning. */
  onError?: OnError | undefined;
}

/** Who makes a call, and when. */
export type TimedCaller = Caller & { now: number };

/** How a call, or one round of it, ended. */
export interface CallEnding {
  /** After `input_required` the caller sends the same call again, and only that last round counts as the call. */
  outcome: TracedOutcome | "input_required";
  /** The code of a protocol error. */
  code?: number;
  /** The result or error, as the tool gave it. */
  answer?: unknown;
}

export function hasFailed({ outcome }: CallEnding): boolean {
  return outcome !== "success" && outcome !== "task" && outcome !== "input_required";
}
