import type { Answer } from "./messages.js";

/** How a `tools/call` ended. */
export interface Ending {
  outcome:
    | "success"
    | "task"
    | "input_required"
    | "tool_error"
    | "protocol_error"
    | "transport_error"
    | "cancelled"
    | "connection_closed"
    | "blocked";
  /** The JSON-RPC code of a protocol error. */
  code?: number;
  /** The result or the error, if one came. */
  answer?: unknown;
}

export function endingOf({ result = {}, error }: Answer): Ending {
  if (error) return { outcome: "protocol_error", code: error.code, answer: error };
  if (result.resultType === "input_required") return { outcome: "input_required" };
  // These tell of the message and its revision, and nothing of what the tool found.
  const { _meta, resultType: _resultType, ...answer } = result;
  if (result.isError === true) return { outcome: "tool_error", answer };
  return { outcome: result.resultType === "task" || result.task !== undefined ? "task" : "success", answer };
}
