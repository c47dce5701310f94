import type { Caller, FindingKind, Fingerprinter, LoopGuard, OnError } from "toolsift";

/** What the conventions write for a value that is not to be trusted, or is one too many. */
export const OTHER = "_OTHER";

/** The part of an OpenTelemetry `MeterProvider` that toolsift uses. */
export interface MeterProviderLike {
  getMeter(name: string): unknown;
}

/** The part of an OpenTelemetry `Tracer` that toolsift uses. */
export interface TracerLike {
  startSpan(name: string, options: never, context: never): unknown;
}

/** How a call ended. `task` means that it gave a task handle or a stream, whose end is not followed. */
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
  /** The records of its arguments and its answer, as the fingerprinter gave them. */
  attributes: Record<string, string | number>;
  /** Whether the outcome is other than `success` and `task`. */
  failed: boolean;
  outcome: TracedOutcome;
  /** Why no answer came. Such a call is no failure of the tool. */
  unanswered?: "cancelled" | "unknown";
  /** Milliseconds since 1970. */
  time: number;
  endTime: number;
  /** A short hash of the tool's title, description and schema, if those are known. */
  definition?: string;
  /** The kind of loop that the guard warned of, or blocked. */
  loop?: FindingKind;
  /** With `dryRun`: the guard would have blocked this call. */
  wouldBlock?: true;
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
  /** The guard only marks calls on spans, in metrics and in `onCall`, and the model sees nothing. Default false. */
  dryRun?: boolean | undefined;
  /** Whether answers get a digest, for all tools or by a tool's name. Default true. */
  recordResults?: boolean | ((tool: string) => boolean) | undefined;
  /** By default, a tracer of the global OpenTelemetry provider, if there is one. */
  tracer?: TracerLike | undefined;
  /** By default, the global OpenTelemetry meter provider, if there is one. */
  meterProvider?: MeterProviderLike | undefined;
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

/** A call, or one round of it. */
export type Round = Omit<TracedCall, "outcome"> & Pick<CallEnding, "outcome">;

/** What the guard found of a call. */
export type LoopMark = Pick<TracedCall, "loop" | "wouldBlock">;

export function unansweredOf({ outcome }: CallEnding): TracedCall["unanswered"] {
  if (outcome === "connection_closed") return "unknown";
  return outcome === "cancelled" ? outcome : undefined;
}

export function errorTypeOf(ending: CallEnding): string | undefined {
  return hasFailed(ending) ? String(ending.code ?? ending.outcome) : undefined;
}

export function hasFailed({ outcome }: CallEnding): boolean {
  return outcome !== "success" && outcome !== "task" && outcome !== "input_required";
}
