import { askIsFailure } from "../../calls/settings.js";
import type { Reporter } from "../../host/report.js";
import type { Step } from "../relay/types.js";
import { fieldsOf } from "../wire/messages.js";
import type { McpToolResult } from "../wire/tools.js";

export type IsFailure = (result: McpToolResult, tool: string) => unknown;

/** Counts a result with no `isError` as failed if the user's `isFailure` says so. */
export function textFailureStep(isFailure: IsFailure, reporter: Reporter): Step {
  return {
    open: ({ tool }) => ({
      after(ending) {
        if (ending.outcome !== "success") return;
        const result = { content: [], ...fieldsOf(ending.answer) };
        if (askIsFailure(reporter, () => isFailure(result, tool))) ending.outcome = "tool_error";
      },
    }),
  };
}
