import { defineSearch } from "../../../filter/search/definition.js";
import { fieldsOf } from "../../wire/messages.js";
import type { Tool } from "../../wire/pager.js";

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

/**
 * Whether only a direct call will do. The SDK checks `x-mcp-header` arguments against HTTP headers that a call
 * through the call tool lacks, and a client starts a task only for a tool that it has seen listed.
 */
export function needsDirectCall({ inputSchema, execution }: Tool): boolean {
  return fieldsOf(execution).taskSupport === "required" || JSON.stringify(inputSchema ?? 0).includes('"x-mcp-header"');
}
