/** A member of `createFingerprinter` for the exporter, which is bundled apart from the core that holds the rule. */
export const TOOL_OF_SPAN: unique symbol = Symbol.for("toolsift.toolOfSpan");

/** The tool's name for a tool's span, "" for one that names no tool, and `undefined` for any other. */
export type ToolOfSpan = (name: string, attributes: Readonly<Record<string, unknown>>) => string | undefined;
