import type { OnError, ToolList } from "toolsift";
import { readTool } from "../host/tools.js";
import { Failure, messageOf } from "./command.js";
import { isObject, nameOf, readJson } from "./input.js";
import { safe, warn } from "./terminal.js";

/** All that a tool with no schema is likely to have. */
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

/** The tools in a JSON file: any list that the library takes, or a whole JSON-RPC answer to `tools/list`. */
export async function readCatalog(path: string): Promise<ToolList<object>> {
  const json = await readJson(path);
  const list = isObject(json) && "jsonrpc" in json ? json.result : json;
  if (isObject(list) && typeof list.nextCursor === "string") {
    warn(`toolsift: ${safe(nameOf(path))} has a nextCursor, so it holds only one page of the server's tools`);
  }
  if (isToolList(list)) return list;
  throw new Failure(`${nameOf(path)}: no list of tools here. Save the result of tools/list, or an array of tools.`);
}

/** The library would take any array or record of objects for tools, even a client's settings or a trace. */
function isToolList(list: unknown): list is ToolList<object> {
  if (isObject(list) && Array.isArray(list.tools)) return list.tools.length > 0 && list.tools.every(isObject);
  const entries: unknown[] = isObject(list) ? Object.values(list) : Array.isArray(list) ? list : [];
  return entries.every(isObject) && entries.some(looksLikeTool);
}

function looksLikeTool(entry: object): boolean {
  const { name, description, inputSchema } = readTool(entry);
  const [isNamed, isDescribed] = [typeof name === "string", typeof description === "string"];
  if (isObject(inputSchema) || (isNamed && isDescribed)) return true;
  return (isNamed || isDescribed) && Object.keys(entry).every((key) => HEADING_KEYS.has(key));
}

/** Passes on what the library worked around. */
export const warnOfError: OnError = (error) => warn(`toolsift: ${safe(messageOf(error))}`);
