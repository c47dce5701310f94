import type { Fingerprinter } from "toolsift";

/** The key of a fingerprinter's internal method that makes views. */
export const VIEW: unique symbol = Symbol("view");

/** A fingerprinter for one list of tools, which nothing changes. A tool outside the list gets no argument records. */
export type FingerprinterView = Pick<Fingerprinter, "record" | "recordResult">;

/** The tools may have any provider's shape, and must not change. `isWhole` if they are all of a server's or an agent's. */
export type MakeView = (tools: readonly { name: string }[], isWhole: boolean) => FingerprinterView;

export function viewOf(
  fingerprinter: Fingerprinter,
  tools: readonly { name: string }[],
  isWhole = true,
): FingerprinterView {
  const make = (fingerprinter as { [VIEW]?: MakeView })[VIEW];
  if (make) return make(tools, isWhole);
  // A user's wrapper around a fingerprinter has only the public members, so each tool is added when it is called.
  function nameAfterAdding(toolName: string): string {
    const namesakes = tools.filter(({ name }) => name === toolName && name !== "");
    fingerprinter.addTools(namesakes);
    return namesakes.length > 0 ? toolName : "";
  }
  return {
    record: (toolName, ...rest) => fingerprinter.record(nameAfterAdding(toolName), ...rest),
    // `record` has already added the tool.
    recordResult: (...call) => fingerprinter.recordResult(...call),
  };
}
