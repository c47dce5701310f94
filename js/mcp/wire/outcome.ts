import type { Ending } from "../../host/ending.js";
import type { Answer } from "./messages.js";

/** How a `tools/call` ended, by its response. */
export function endingOf({ result = {}, error }: Answer): Ending {
  if (error) return { outcome: "protocol_error", code: error.code, answer: error };
  if (result.resultType === "input_required") return { outcome: "input_required" };
  // These two describe the message, and are no part of the tool's answer.
  const { _meta, resultType: _resultType, ...answer } = result;
  if (result.isError === true) return { outcome: "tool_error", answer };
  return { outcome: result.resultType === "task" || result.task !== undefined ? "task" : "success", answer };
}
