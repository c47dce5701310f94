// Tells the entry with which a host starts this proxy from the entries of other servers.

import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { fitsPattern } from "../../host/patterns.js";
import { type Fields, fieldsOf, isFields } from "../../mcp/wire/messages.js";
import type { Setting } from "./setting.js";
import { textsIn, Variables, withHome } from "./variables.js";

export function realPathOf(path: string): string | undefined {
  try {
    return realpathSync(path);
  } catch {
    return undefined;
  }
}

/** The entry with `command`, `args` and `env`, where OpenCode has one list and Zed had an object. */
export function withPlainCommand(entry: Fields): Fields {
  const { command } = entry;
  if (Array.isArray(command)) return { ...entry, command: command[0], args: command.slice(1), env: entry.environment };
  return isFields(command) ? { ...entry, ...command, command: command.path } : entry;
}

/** An entry's command and arguments, as they are written. */
export function wordsOf(entry: Setting): string[] {
  const { command, args } = withPlainCommand(fieldsOf(entry.value));
  return textsIn([command, args]);
}

/** Whether the entry runs a proxy for this file. If its path is not found from here, any toolsift proxy counts. */
export function servesFile(entry: Setting, file: string, workspace: string): boolean {
  const config = configOf(entry, workspace);
  if (config === undefined) return false;
  const path = realPathOf(config);
  return path ? path === file : wordsOf(entry).some((word) => word.includes("toolsift"));
}

/** The path after `--config`, if the entry runs a proxy. */
export function configOf(entry: Setting, workspace: string): string | undefined {
  const words = wordsOf(entry).flatMap((word) => word.split(/(?<=^--config)=/));
  const config = words.includes("proxy") && words.includes("--config") && words[words.indexOf("--config") + 1];
  if (!config) return undefined;
  const parts = [...textsIn(entry.peek("cwd").value), config];
  const variables = new Variables(workspace);
  return resolve(workspace, ...parts.map((part) => withHome(variables.expandIfSet(part))));
}

/** Whether the entry runs this command line, alone or after `--`. The host has filled in their variables by now. */
export function runsCommand(entry: Setting, command: readonly string[]): boolean {
  const patterns = wordsOf(entry).map((word) => word.replace(/\$\{[^}]*\}|\{(env|file):[^}]*\}|\$\w+|^~/g, "*"));
  const first = patterns.length - command.length;
  if (first !== 0 && patterns[first - 1] !== "--") return false;
  return command.every((word, position) => fitsPattern(word, patterns[first + position] ?? ""));
}
