import type { Caller, Fingerprinter, LoopGuard, OnError, SharedLoopGuard } from "toolsift";
import type { Ending, TracedCall } from "../host/ending.js";

/** OpenTelemetry's placeholder for a value that is not trusted, or that would exceed a limit on distinct values. */
export const OTHER = "_OTHER";

/** The part of an OpenTelemetry `MeterProvider` that toolsift uses. */
export interface MeterProviderLike {
  getMeter(name: string): unknown;
}

/** The part of an OpenTelemetry `Tracer` that toolsift uses. */
export interface TracerLike {
  startSpan(name: string, options: never, context: never): unknown;
}

/** The options of every adapter. Make `fingerprinter` and `guard` once, and share them. */
export interface CallOptions {
  /** Writes the argument records. It learns the tools' schemas by itself. */
  fingerprinter?: Fingerprinter | undefined;
  /** Its warnings are appended to the result, and a block answers in the tool's place. */
  guard?: LoopGuard | SharedLoopGuard | undefined;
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

/** A call, or one round of a call that stops to ask for input. */
export type Round = Omit<TracedCall, "outcome"> & Pick<Ending, "outcome">;
