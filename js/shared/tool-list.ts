import type { ToolList } from "toolsift";
import { readTool, readTools } from "../host/tools.js";
import { FileFault, isObject, parseJson } from "./files.js";

export interface ParsedTools {
  tools: ToolList<object>;
  /** Why the list may be incomplete, as a clause that follows its name. */
  warning?: string;
}

/** The only keys that a tool with no schema is likely to have. */
const HEADING_KEYS = new Set([
  "name",
  "title",
  "description",
  "type",
  "function",
  "custom",
  "toolSpec",
  "annotations",
  "icons",
  "_meta",
]);

const NO_LIST = 'no list of tools here, and no "tools" array. Save the result of tools/list, or an array of tools.';
const ONE_PAGE = "has a nextCursor, so it holds only one page of the server's tools";

/** The tools in JSON text: any list that the library takes, or a whole JSON-RPC answer to `tools/list`. */
export function parseToolList(text: string): ParsedTools {
  const json = parseJson(text);
  const list = isObject(json) && isObject(json.result) && "tools" in json.result ? json.result : json;
  const named = isObject(list) && Array.isArray(list.tools) ? list.tools : undefined;
  if ((named ?? (Array.isArray(list) ? list : undefined))?.length === 0) {
    throw new FileFault("the list has no tools in it");
  }
  if (!(named ? named.some(isObject) : holdsTools(list))) throw new FileFault(NO_LIST);
  const isOnePage = isObject(list) && typeof list.nextCursor === "string";
  return { tools: list as ToolList<object>, ...(isOnePage && { warning: ONE_PAGE }) };
}

/** The library would take any array or record of objects for tools, even a client's settings or a trace. */
function holdsTools(list: unknown): boolean {
  if (typeof list !== "object" || list === null) return false;
  const listed = readTools(list as ToolList<unknown>).map(({ tool }) => tool);
  return (Array.isArray(list) || listed.every(isObject)) && listed.filter(isObject).some(looksLikeTool);
}

function looksLikeTool(entry: object): boolean {
  const { name, description, inputSchema } = readTool(entry);
  const [isNamed, isDescribed] = [typeof name === "string", typeof description === "string"];
  if (isObject(inputSchema) || (isNamed && isDescribed)) return true;
  return (isNamed || isDescribed) && Object.keys(entry).every((key) => HEADING_KEYS.has(key));
}
