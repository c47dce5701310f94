import type { OnError, ToolList } from "toolsift";
import { Failure, messageOf } from "./command.js";
import { isObject, nameOf, readJson } from "./input.js";
import { safe, warn } from "./terminal.js";

/** The tools in a JSON file: any list that the library takes, or a whole JSON-RPC answer to `tools/list`. */
export async function readCatalog(path: string): Promise<ToolList<object>> {
  const json = await readJson(path);
  const list = isObject(json) && "jsonrpc" in json ? json.result : json;
  const tools = isObject(list) ? (Array.isArray(list.tools) ? list.tools : Object.values(list)) : list;
  if (isObject(list) && typeof list.nextCursor === "string") {
    warn(`toolsift: ${safe(nameOf(path))} has a nextCursor, so it holds only one page of the server's tools`);
  }
  // The library would take any object for a record from name to tool, even a package.json.
  if (Array.isArray(tools) && tools.length > 0 && tools.every(isObject)) return list as ToolList<object>;
  throw new Failure(`${nameOf(path)}: no list of tools here. Save the result of tools/list, or an array of tools.`);
}

/** Passes on what the library worked around. */
export const warnOfError: OnError = (error) => warn(`toolsift: ${safe(messageOf(error))}`);
