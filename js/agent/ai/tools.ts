// What toolsift assumes of the tools of `ai`, without importing it.

import { mustBe } from "../../host/options.js";
import { property } from "../../host/tools.js";
import type { Toolbox } from "../toolbox.js";
import type { ExecuteOptions } from "./runs.js";

const TOOL_SEARCH = Symbol.for("vercel.ai.toolSearch");

export interface Tool {
  type?: string;
  execute?(input: unknown, options?: ExecuteOptions): unknown;
  toModelOutput?: unknown;
  /** `ai` 7 hides such a tool until its own `toolSearch()` has found it. */
  deferLoading?: boolean;
  /** Marks a tool through which the model calls others, such as code mode's. */
  experimental_toolCaller?: unknown;
  [TOOL_SEARCH]?: boolean;
}

export function toolsIn(tools: unknown): Map<string, Tool> {
  const isRecord = Object.prototype.toString.call(tools).match(/^\[object (Object|Module)\]$/);
  if (!isRecord) throw mustBe("tools", "an object of tools by name", tools);
  const entries = Object.entries(tools as Record<string, Tool>);
  for (const [name, tool] of entries)
    if (typeof tool !== "object" || !tool) throw mustBe(`tools.${name}`, "a tool", tool);
  return new Map(entries);
}

export function isToolSearch(tool: Tool): boolean {
  return tool[TOOL_SEARCH] === true;
}

/** A gateway is a tool through which the model reaches others. `ai` decides which of those the model sees. */
export function isGateway(tool: Tool): boolean {
  return isToolSearch(tool) || tool.experimental_toolCaller !== undefined;
}

/** Copies by descriptors, since `ai` keeps some of a tool's settings in members that are not enumerable. */
export function copyWith(tool: Tool, changes: Tool): Tool {
  const members = { ...Object.getOwnPropertyDescriptors(tool), ...Object.getOwnPropertyDescriptors(changes) };
  return Object.create(Object.getPrototypeOf(tool), members);
}

/** The search tool as an entry for `ai`'s tools. Its schema validates nothing, because the search does that itself. */
export function searchToolOf({ search }: Toolbox, execute: Tool["execute"]): [string, Tool][] {
  if (!search) return [];
  const { name, description, inputSchema } = search.definition;
  const tool = { type: "dynamic", description, inputSchema: unchecked(inputSchema), execute };
  return [[name, tool]];
}

/** Stands for a tool that is ruled out. `ai` runs an approved call from the messages, whether or not it is on offer. */
export function refusing({ toModelOutput }: Tool): Tool {
  const execute = () => Promise.reject(new Error("There is no such tool."));
  // `ai` 6 gives a misleading error if an approved tool needs no approval. So this needs one only when the last message
  // is an approval, and the user is never asked about a new call.
  const needsApproval = (_input: unknown, { messages = [] }: ExecuteOptions): boolean =>
    [property(messages.at(-1), "content")].flat().some((part) => property(part, "type") === "tool-approval-response");
  const tool = { inputSchema: unchecked({}), toModelOutput, needsApproval, execute };
  return tool;
}

/** A Standard Schema, which `ai` takes with no import. */
function unchecked(schema: object): object {
  const jsonSchema = { input: () => structuredClone(schema) };
  return { "~standard": { version: 1, vendor: "toolsift", validate: (value: unknown) => ({ value }), jsonSchema } };
}
