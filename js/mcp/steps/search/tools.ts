import { defineSearch } from "../../../filter/search/definition.js";
import { fieldsOf } from "../../wire/messages.js";
import type { Tool } from "../../wire/tools.js";

export interface ToolNames {
  searchTool: string;
  callTool: string;
}

export function searchToolOf({ searchTool, callTool }: ToolNames, behind: readonly Tool[] = []): Tool {
  return {
    ...defineSearch(searchTool, `It gives each tool's input schema: run one with ${callTool}.`, behind),
    title: "Search tools",
    annotations: { readOnlyHint: true, openWorldHint: false },
  };
}

/** A host decides whether to ask its user by this tool's annotations, so they are those of the worst behind it. */
export function callToolOf({ searchTool, callTool }: ToolNames, behind: readonly Tool[]): Tool {
  const isReadOnly = behind.every(({ annotations }) => fieldsOf(annotations).readOnlyHint === true);
  const properties = {
    name: { type: "string", description: "The tool's name." },
    arguments: {
      type: "object",
      description: "The arguments, by the tool's input schema.",
      additionalProperties: true,
      // A client cannot tell which of these are secrets, so this has it record only their presence.
      writeOnly: true,
    },
  };
  return {
    name: callTool,
    title: "Call a tool",
    description: `Runs a tool that ${searchTool} has found.`,
    inputSchema: { type: "object", properties, required: ["name"] },
    annotations: { readOnlyHint: isReadOnly, destructiveHint: !isReadOnly },
  };
}

/** The `_meta` that a host acts on when it lists a tool: it shows an app for it, or asks its user before each call. */
const HOST_ENFORCED = ["ui", "ui/resourceUri", "openai/outputTemplate", "anthropic/requiresUserInteraction"];

/**
 * Whether only a direct call will do. A host enforces some `_meta` and starts a task only for a tool that it has seen
 * listed, and the SDK checks `x-mcp-header` arguments against HTTP headers that a call through the call tool lacks.
 */
export function needsDirectCall({ inputSchema, execution, _meta }: Tool): boolean {
  return (
    HOST_ENFORCED.some((key) => fieldsOf(_meta)[key]) ||
    fieldsOf(execution).taskSupport === "required" ||
    JSON.stringify(inputSchema ?? 0).includes('"x-mcp-header"')
  );
}

/** False for a tool that only an MCP App's own page may call. */
export function isForModel({ _meta }: Tool): boolean {
  const { visibility } = fieldsOf(fieldsOf(_meta).ui);
  return !Array.isArray(visibility) || visibility.includes("model");
}
