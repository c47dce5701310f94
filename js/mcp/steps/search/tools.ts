import { fieldsOf } from "../../wire/messages.js";
import type { Tool } from "../../wire/pager.js";

const MOST_QUERY_CHARACTERS = 1000;

export interface ToolNames {
  searchTool: string;
  callTool: string;
}

export function searchToolOf({ searchTool, callTool }: ToolNames): Tool {
  const query = { type: "string", description: "What you want to do, in a few words, or a tool's exact name." };
  return {
    name: searchTool,
    title: "Search tools",
    description:
      "Finds more of this server's tools, and gives the name, description and input schema of each. " +
      `Run one with ${callTool}.`,
    inputSchema: { type: "object", properties: { query }, required: ["query"] },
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

export function queryOf(args: unknown): string | undefined {
  const { query } = fieldsOf(args);
  return typeof query === "string" ? query.slice(0, MOST_QUERY_CHARACTERS) : undefined;
}

/**
 * Whether only a direct call will do. The SDK checks `x-mcp-header` arguments against HTTP headers that a call
 * through the call tool lacks, and a client starts a task only for a tool that it has seen listed.
 */
export function needsDirectCall({ inputSchema, execution }: Tool): boolean {
  return fieldsOf(execution).taskSupport === "required" || JSON.stringify(inputSchema ?? 0).includes('"x-mcp-header"');
}
