import { defineSearch } from "../../../filter/search/definition.js";
import type { Incoming } from "../../relay/types.js";
import { fieldsOf } from "../../wire/messages.js";
import type { Tool } from "../../wire/tools.js";

export interface ToolNames {
  searchTool: string;
  callTool: string;
  readOnlyCallTool?: string | undefined;
}

export function searchToolOf(
  { searchTool, callTool, readOnlyCallTool, maxDescriptionBytes }: ToolNames & { maxDescriptionBytes: number },
  behind: readonly Tool[] = [],
  lister?: Incoming,
): Tool {
  const other = readOnlyCallTool ? `, or with ${readOnlyCallTool} if it has readOnlyHint` : "";
  const bytes = Math.min(
    maxDescriptionBytes,
    bytesKeptBy(lister?.caller.client?.name || lister?.origin.header("user-agent")),
  );
  return {
    ...defineSearch(searchTool, `It gives each tool's input schema: run one with ${callTool}${other}.`, behind, bytes),
    title: "Search tools",
    annotations: { readOnlyHint: true, openWorldHint: false },
  };
}

/**
 * The bytes that a host keeps of a description, and of instructions. Claude Code cuts each at 2,048 characters.
 * A stateless server learns a client's name only from revision 2026-07-28 on, and before that its user agent.
 */
export function bytesKeptBy(host = ""): number {
  return /claude-code/i.test(host) ? 2000 : Infinity;
}

/**
 * A host decides from a tool's annotations whether to ask its user. So a call tool is read-only only if all behind it
 * are.
 */
export function callToolsOf({ searchTool, callTool, readOnlyCallTool }: ToolNames, behind: readonly Tool[]): Tool[] {
  const runs = `Runs a tool that ${searchTool} has found`;
  const forAll = callToolOf(
    { name: callTool, title: "Call a tool", description: `${runs}.` },
    behind.every(isReadOnly),
  );
  if (!readOnlyCallTool) return [forAll];
  const description = `${runs}, if it has readOnlyHint. For such a tool, prefer this to ${callTool}.`;
  return [forAll, callToolOf({ name: readOnlyCallTool, title: "Call a read-only tool", description }, true)];
}

export function isReadOnly({ annotations }: Tool): boolean {
  return fieldsOf(annotations).readOnlyHint === true;
}

function callToolOf(heading: Tool, readOnlyHint: boolean): Tool {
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
    ...heading,
    inputSchema: { type: "object", properties, required: ["name"] },
    annotations: { readOnlyHint, destructiveHint: !readOnlyHint },
  };
}

/** The `_meta` that a host acts on when it lists a tool: it shows an app for it, or asks its user before each call. */
const HOST_ENFORCED = ["ui", "ui/resourceUri", "openai/outputTemplate", "anthropic/requiresUserInteraction"];

/** The `_meta` with which the proxy marks a tool that one of the host's rules names. */
export const DIRECT = "toolsift/direct";

/** Each search asks this of every tool, and a list's tools never change. */
const directCalls = new WeakMap<Tool, boolean>();

/**
 * Whether only a direct call will do. A host enforces some `_meta` and starts a task only for a tool that it has seen
 * listed, and the SDK checks `x-mcp-header` arguments against HTTP headers that a call through the call tool lacks.
 */
export function needsDirectCall(tool: Tool): boolean {
  const { inputSchema, execution, _meta } = tool;
  const needs =
    directCalls.get(tool) ??
    ([...HOST_ENFORCED, DIRECT].some((key) => fieldsOf(_meta)[key]) ||
      fieldsOf(execution).taskSupport === "required" ||
      JSON.stringify(inputSchema ?? 0).includes('"x-mcp-header"'));
  directCalls.set(tool, needs);
  return needs;
}

/** False for a tool that only an MCP App's own page may call. */
export function isForModel({ _meta }: Tool): boolean {
  const { visibility } = fieldsOf(fieldsOf(_meta).ui);
  return !Array.isArray(visibility) || visibility.includes("model");
}
