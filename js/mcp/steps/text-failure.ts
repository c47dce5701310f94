import type { Reporter } from "../../host/report.js";
import type { Step } from "../relay/types.js";
import { fieldsOf } from "../wire/messages.js";
import type { McpToolResult } from "../wire/tools.js";

export type IsFailure = (result: McpToolResult, tool: string) => unknown;

/** Counts as failed the results that say so in their text only. */
export function textFailureStep(isFailure: IsFailure, { attempt, warnOnce }: Reporter): Step {
  return {
    open: ({ tool }) => ({
      after(ending) {
        if (ending.outcome !== "success") return;
        const hasFailed = attempt("isFailure", () => isFailure({ content: [], ...fieldsOf(ending.answer) }, tool));
        if (hasFailed instanceof Promise) warnOnce("isFailure must return a boolean, synchronously");
        else if (hasFailed) ending.outcome = "tool_error";
      },
    }),
  };
}
