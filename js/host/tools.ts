import { mustBe } from "./options.js";
import { fromZod, isZod } from "./zod.js";

/** Tools as they come: an array, a `tools/list` result, or a record from name to tool. */
export type ToolList<Tool> = readonly Tool[] | { readonly tools: readonly Tool[] } | Readonly<Record<string, Tool>>;

/** A tool in MCP's shape. Nothing in it has been checked: that is the core's job. */
export interface Definition {
  name: unknown;
  title?: unknown;
  description: unknown;
  inputSchema: unknown;
}

/** Where MCP, Anthropic, OpenAI, Gemini and LangChain keep a tool's schema. */
const SCHEMA_KEYS = ["inputSchema", "input_schema", "parameters", "parametersJsonSchema", "schema"];

/** Pairs each of the caller's own tool objects with its definition. More than `most` are refused unread. */
export function readTools<Tool>(list: ToolList<Tool>, most = Infinity): { tool: Tool; definition: Definition }[] {
  const isList = typeof list === "object" && list !== null && typeof property(list, "then") !== "function";
  if (!isList) throw mustBe("tools", "an array, a tools/list result or a record of tools", list);
  const tools = Array.isArray(list) ? list : list instanceof Set ? [...list] : property(list, "tools");
  const record = list instanceof Map ? Object.fromEntries(list) : list;
  const names = Array.isArray(tools) ? undefined : Object.keys(record);
  const { length } = names ?? (tools as unknown[]);
  if (length > most) throw new RangeError(`toolsift: there may be at most ${most} tools`);
  if (names) return names.map((name) => pair(property(record, name) as Tool, name));
  return Array.from({ length }, (_, position) => pair(property(tools, position) as Tool));
}

function pair<Tool>(tool: Tool, key?: unknown): { tool: Tool; definition: Definition } {
  const definition = readTool(tool);
  if (key !== undefined && Object(tool) === tool) definition.name = key;
  return { tool, definition };
}

/** Reads one tool in any provider's shape. Never throws. */
export function readTool(tool: unknown): Definition {
  const inner = unwrap(tool);
  const schema = SCHEMA_KEYS.map((key) => property(inner, key)).find((found) => found !== undefined && found !== null);
  return { ...readHeading(tool), title: property(inner, "title"), inputSchema: asJsonSchema(schema) };
}

/** Reads a tool's name and description only. Never throws. */
export function readHeading(tool: unknown): Pick<Definition, "name" | "description"> {
  const inner = unwrap(tool);
  // A provider's built-in tool, such as `{ type: "web_search" }`, goes by its type.
  const type = property(tool, "type");
  const name = property(inner, "name") ?? (type === "function" ? undefined : type);
  return { name, description: property(inner, "description") };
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

interface SchemaObject {
  "~standard"?: { jsonSchema?: { input(options: { target: string }): unknown } };
  jsonSchema?: unknown;
  json?: unknown;
}

function asJsonSchema(given: unknown): unknown {
  try {
    // The `ai` package's lazy schemas are functions; so are ArkType's, which must not be called.
    const schema = (typeof given === "function" && !("~standard" in given) ? given() : given) as SchemaObject;
    if (Object(schema) !== schema) return schema;
    if (isZod(schema) || isZod(property(schema, Object.keys(schema)[0] ?? ""))) return fromZod(schema);
    const standard = schema["~standard"];
    if (standard) return standard.jsonSchema?.input({ target: "draft-07" });
    return schema.jsonSchema ?? schema.json ?? schema;
  } catch {
    return undefined;
  }
}
