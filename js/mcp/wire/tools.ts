import { type Fields, isFields } from "./messages.js";

/** A tool as a list has it. Only its name has been checked. */
export interface Tool extends Fields {
  name: string;
}

/** A tool's result, as `isFailure` sees it. */
export interface McpToolResult {
  content: { type: string; text?: string }[];
  structuredContent?: unknown;
  isError?: boolean;
}

export function isTool(tool: unknown): tool is Tool {
  return isFields(tool) && typeof tool.name === "string";
}

export function toolsOf(page: Fields | undefined): Tool[] {
  return Array.isArray(page?.tools) ? page.tools.filter(isTool) : [];
}
