// The outcomes of a tool call, shared by `js/calls` and each protocol's code.

import type { FindingKind } from "toolsift";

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

/** What a call of the search tool gave: tools that fit, only weak matches, or nothing. */
export type SearchOutcome = "found" | "weak" | "none";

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
  /** If it failed, its span's `error.type`: the code of a protocol error, or else the outcome. */
  errorType?: string;
  /** Why no answer came. Such a call is no failure of the tool. */
  unanswered?: "cancelled" | "unknown";
  /** Milliseconds since 1970. */
  time: number;
  endTime: number;
  /** With `sift` and `siftMiddleware`: equal for the calls of one step of an agent. */
  turn?: string;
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

/** How a call, or one round of it, ended. */
export interface Ending {
  /** After `input_required` the caller sends the same call again, and only that last round counts as the call. */
  outcome: TracedOutcome | "input_required";
  /** The code of a protocol error. */
  code?: number;
  /** The result or error, as the tool gave it. */
  answer?: unknown;
}

/** What the guard found of a call. */
export type FoundLoop = Pick<TracedCall, "loop" | "wouldBlock">;

export function unansweredOf({ outcome }: Ending): TracedCall["unanswered"] {
  if (outcome === "connection_closed") return "unknown";
  return outcome === "cancelled" ? outcome : undefined;
}

export function errorTypeOf(ending: Ending): string | undefined {
  return hasFailed(ending) ? String(ending.code ?? ending.outcome) : undefined;
}

export function hasFailed({ outcome }: Ending): boolean {
  return outcome !== "success" && outcome !== "task" && outcome !== "input_required";
}
