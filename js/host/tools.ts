import { mustBe } from "./options.js";
import { asJsonSchema, isSwallowedPromise } from "./schemas.js";

/** Tools as they come: an array, a `tools/list` result, or a record from name to tool. Lists in it are read too. */
export type ToolList<Tool> = readonly Tool[] | { readonly tools: readonly Tool[] } | Readonly<Record<string, Tool>>;

/** Lists by server, Gemini's declarations, or a list under `tools`. */
export type NestedTools<Tool> =
  | Readonly<Record<string, readonly Tool[]>>
  | readonly { readonly functionDeclarations: readonly Tool[] }[]
  | { readonly tools: readonly Tool[] | Readonly<Record<string, Tool>>; readonly nextCursor?: unknown };

/** A tool in MCP's shape. Nothing in it has been checked: that is the core's job. */
export interface Definition {
  name: unknown;
  title?: unknown;
  description: unknown;
  inputSchema: unknown;
  /** The tool has a schema that could not be read. */
  isUnread?: true;
}

/** Where MCP, Anthropic, OpenAI, Gemini and LangChain keep a tool's schema. */
const SCHEMA_KEYS = ["inputSchema", "input_schema", "parameters", "parametersJsonSchema", "schema"];
/** Lists within the list: by server, then by namespace. */
const MAX_NESTING = 2;

/** One of the caller's own tool objects, with its definition. */
export interface ListedTool<Tool> {
  tool: Tool;
  definition: Definition;
  group?: ToolGroup;
}

/** What a tool was listed under: the key of a record of lists, or one of OpenAI's namespaces. */
export interface ToolGroup {
  name: string;
  namespace?: { description: unknown };
}

/** Reads a list of tools, and the lists in it. More than `max` tools are refused unread. */
export function readTools<Tool>(list: ToolList<Tool>, max = Infinity): ListedTool<Tool>[] {
  const isList = typeof list === "object" && list !== null && typeof property(list, "then") !== "function";
  if (!isList) throw mustBe("tools", "an array, a tools/list result or a record of tools", list);
  const tools: ListedTool<Tool>[] = [];
  const checkRoomFor = (count: number): void => {
    if (tools.length + count > max) throw new RangeError(`toolsift: there may be at most ${max} tools`);
  };

  function add(tool: unknown, key: string | undefined, group: ToolGroup | undefined, depth: number): void {
    const members = depth < MAX_NESTING ? membersOf(tool) : undefined;
    if (members) {
      addAll(members, namespaceOf(tool) ?? (key === undefined ? group : { name: key }), depth + 1);
    } else if (!isCachePoint(tool)) {
      checkRoomFor(1);
      const definition = readTool(tool);
      if (key !== undefined && Object(tool) === tool) definition.name = key;
      tools.push({ tool: tool as Tool, definition, ...(group && { group }) });
    }
  }

  function addAll(members: object, group: ToolGroup | undefined, depth: number): void {
    const keys = Array.isArray(members) ? undefined : Object.keys(members);
    const { length } = keys ?? (members as unknown[]);
    checkRoomFor(length);
    for (let position = 0; position < length; position++) {
      add(property(members, keys?.[position] ?? position), keys?.[position], group, depth);
    }
  }

  addAll(outermostOf(list), namespaceOf(list), 0);
  return tools;
}

/** Bedrock's mark for the end of what it may cache, if the list has one. It stands among the tools, and is none. */
export function cachePointOf<Tool>(list: ToolList<Tool>): Tool | undefined {
  const members = outermostOf(list);
  return Array.isArray(members) ? members.findLast(isCachePoint) : undefined;
}

function isCachePoint(tool: unknown): boolean {
  return property(tool, "cachePoint") !== undefined && readHeading(tool).name === undefined;
}

function outermostOf(list: object): object {
  if (list instanceof Set) return [...list];
  if (list instanceof Map) return Object.fromEntries(list);
  const tools = property(list, "tools");
  return Array.isArray(tools) ? tools : (membersOf(list) ?? list);
}

/** The array or record of tools that something holds. Nothing for a tool. */
function membersOf(holder: unknown): object | undefined {
  try {
    if (Array.isArray(holder)) return holder;
    const declarations = property(holder, "functionDeclarations") ?? property(holder, "function_declarations");
    if (Array.isArray(declarations)) return declarations;
    const tools = property(holder, "tools");
    // A provider's own tool has a type, and may list the tools that it stands for, as `mcp_toolset` does.
    const isOneTool = isDescribed(holder) || typeof property(holder, "type") === "string";
    if (typeof tools !== "object" || tools === null || (isOneTool && !namespaceOf(holder))) return undefined;
    if (Array.isArray(tools)) return tools;
    // A record of tools may have one that is called `tools`.
    const values = Object.values(tools);
    const isRecord = values.length > 0 ? values.every(isTool) : Object.keys(holder as object).length === 1;
    return isRecord ? tools : undefined;
  } catch {
    return undefined;
  }
}

function isTool(value: unknown): boolean {
  return isDescribed(value) && property(value, "type") !== "object";
}

function isDescribed(tool: unknown): boolean {
  const isText = (key: string): boolean => typeof property(tool, key) === "string";
  return typeof tool === "object" && (isText("name") || isText("description") || schemaOf(unwrap(tool)) !== undefined);
}

function namespaceOf(holder: unknown): ToolGroup | undefined {
  if (property(holder, "type") !== "namespace") return undefined;
  return { name: String(property(holder, "name")), namespace: { description: property(holder, "description") } };
}

/** Reads one tool in any provider's shape. Never throws. */
export function readTool(tool: unknown): Definition {
  const inner = unwrap(tool);
  const schema = schemaOf(inner);
  const { name, description } = readHeading(tool);
  const inputSchema = asJsonSchema(schema);
  const definition: Definition = { name, description, title: property(inner, "title"), inputSchema };
  if (schema !== undefined && inputSchema === undefined) definition.isUnread = true;
  return definition;
}

function schemaOf(tool: unknown): unknown {
  return SCHEMA_KEYS.map((key) => property(tool, key)).find((found) => found !== undefined && found !== null);
}

/** Reads a tool's name and description only. Never throws. */
export function readHeading(tool: unknown): Pick<Definition, "name" | "description"> {
  const inner = unwrap(tool);
  // A provider's built-in tool, such as `{ type: "web_search" }`, goes by its type.
  const type = property(tool, "type");
  const name = property(inner, "name") ?? (type === "function" ? undefined : type);
  return { name, description: resolved(property(inner, "description")) };
}

/** In `ai` 7 a description may be a function of a call's context. One that cannot do without stays a function. */
function resolved(description: unknown): unknown {
  if (typeof description !== "function") return description;
  try {
    const text: unknown = description({ context: {} });
    return isSwallowedPromise(text) || typeof text !== "string" ? description : text;
  } catch {
    return description;
  }
}

/** OpenAI and Bedrock wrap their definitions. */
function unwrap(tool: unknown): unknown {
  const wrapped = property(tool, "function") ?? property(tool, "custom") ?? property(tool, "toolSpec");
  return typeof wrapped === "object" && property(wrapped, "name") !== undefined ? wrapped : tool;
}

/** A property of anything at all. One that throws is absent. */
export function property(holder: unknown, key: PropertyKey): unknown {
  try {
    return (holder as Record<PropertyKey, unknown> | undefined)?.[key];
  } catch {
    return undefined;
  }
}
