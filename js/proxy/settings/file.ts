// Finds the servers' entries in any host's file.

import { createReadStream } from "node:fs";
import { isAbsolute, relative } from "node:path";
import { getNodeValue, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { parse as parseToml, TomlError } from "smol-toml";
import { type Fields, fieldsOf, isFields } from "../../mcp/wire/messages.js";
import { FileFault, readTextFile } from "../../shared/files.js";

const CAUSES: Record<string, string> = {
  ENOENT: "no such file",
  EACCES: "permission denied",
  EISDIR: "this is a directory",
};

export function isToml(path: string): boolean {
  return /\.toml\b[^\\/]*$/i.test(path);
}

export async function readText(path: string): Promise<string> {
  try {
    return await readTextFile(createReadStream(path));
  } catch (error) {
    const { code = "", message } = error as NodeJS.ErrnoException;
    throw new FileFault(CAUSES[code] ?? message);
  }
}

export interface Entries {
  /** Those that apply here, by name. */
  entries: Fields;
  /** Every one in the file, with those that are overridden or another project's. */
  written: unknown[];
}

/** `project` is the folder in which the host runs. */
export async function readEntries(path: string, project: string): Promise<Entries> {
  const text = await readText(path);
  if (text.trim() === "") throw new FileFault("the file is empty");
  const root = fieldsOf(isToml(path) ? fromToml(text) : fromJsonc(text));
  const local = projectIn(root, project);
  const sections = [root.mcp_servers, fieldsOf(root.mcp).servers, root.servers, root.mcpServers, local.mcpServers];
  const entries = Object.fromEntries(sections.flatMap((section) => Object.entries(fieldsOf(section))));
  if (Object.keys(entries).length === 0) {
    const where = isFields(root.projects) ? `, nor under "projects" for ${project}` : "";
    throw new FileFault(`no servers by name under "mcpServers", "servers" or [mcp_servers]${where}`);
  }
  for (const name of Array.isArray(local.disabledMcpServers) ? local.disabledMcpServers : []) {
    if (Object.hasOwn(entries, name)) entries[name] = { disabled: true };
  }
  const ofProjects = Object.values(fieldsOf(root.projects)).map((other) => fieldsOf(other).mcpServers);
  return { entries, written: [...sections, ...ofProjects].flatMap((section) => Object.values(fieldsOf(section))) };
}

/** Claude Code's settings for the nearest project that holds the folder. */
function projectIn({ projects }: Fields, folder: string): Fields {
  const holds = (path: string): boolean => {
    const way = relative(path, folder);
    return way.split(/[\\/]/)[0] !== ".." && !isAbsolute(way);
  };
  const paths = Object.keys(fieldsOf(projects)).filter(holds);
  const [nearest = ""] = paths.sort((a, b) => b.length - a.length);
  return fieldsOf(fieldsOf(projects)[nearest]);
}

// These files hold tokens, so a fault is told by its line, and the text there is never quoted.

function fromJsonc(text: string): unknown {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (!first) return tree && getNodeValue(tree);
  const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
  throw new FileFault(`not valid JSON (${cause.toLowerCase()})`, text.slice(0, first.offset).split(/\r\n?|\n/).length);
}

function fromToml(text: string): unknown {
  try {
    return parseToml(text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new FileFault(`not valid TOML (${/: (.*)/.exec(error.message)?.[1]})`, error.line);
  }
}
