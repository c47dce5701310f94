import { mustBe } from "./options.js";

/** Tools as they come: an array, a `tools/list` result, or a record from name to tool. */
export type ToolList<Tool> = readonly Tool[] | { readonly tools: readonly Tool[] } | Readonly<Record<string, Tool>>;

/** A tool in MCP's shape. Nothing in it has been checked: that is the core's job. */
export interface Definition {
  name: unknown;
  description: unknown;
  inputSchema: unknown;
}

/** Pairs each of the caller's own tool objects with its definition. */
export function readTools<Tool>(list: ToolList<Tool>): { tool: Tool; definition: Definition }[] {
  if (typeof list !== "object" || list === null) throw mustBe("tools", "an array or a tools/list result", list);
  const tools: unknown = Array.isArray(list) ? list : (list as { tools?: unknown }).tools;
  if (Array.isArray(tools)) return Array.from(tools, (tool: Tool) => ({ tool, definition: readTool(tool) }));
  return Object.entries(list as Record<string, Tool>).map(([name, tool]) => ({
    tool,
    definition: { ...readTool(tool), name },
  }));
}

/** Reads one tool in any provider's shape. Never throws. */
export function readTool(tool: unknown): Definition {
  try {
    const outer = tool as Record<string, unknown>;
    const { name, description, inputSchema, input_schema, parameters } = (outer.function ?? outer) as typeof outer;
    return { name, description, inputSchema: inputSchema ?? input_schema ?? parameters };
  } catch {
    return { name: undefined, description: undefined, inputSchema: undefined };
  }
}
