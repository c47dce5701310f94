import type { Settings } from "../settings.js";
import type { McpToolResult, TracedOutcome } from "../types.js";
import type { Answer } from "./messages.js";

/** After `input_required` the client sends the same call again, and only that last round counts as the call. */
export type Outcome = TracedOutcome | "input_required";

export interface Ending {
  outcome: Outcome;
  /** The JSON-RPC code of a protocol error. */
  code?: number;
}

export function hasFailed(outcome: Outcome): boolean {
  return outcome !== "success" && outcome !== "task" && outcome !== "input_required";
}

export function endingOf({ result = {}, error }: Answer, tool: string, settings: Settings): Ending {
  const { isFailure, attempt, warnOnce } = settings;
  if (error) return { outcome: "protocol_error", code: error.code };
  if (result.resultType === "input_required") return { outcome: "input_required" };
  if (result.isError === true) return { outcome: "tool_error" };
  if (result.resultType === "task" || result.task !== undefined) return { outcome: "task" };
  if (!isFailure) return { outcome: "success" };
  const failsInText = attempt("isFailure", () => isFailure({ content: [], ...result } as McpToolResult, tool));
  const isPromise = failsInText instanceof Promise;
  if (isPromise) warnOnce("isFailure must return a boolean, synchronously");
  return { outcome: failsInText && !isPromise ? "tool_error" : "success" };
}
