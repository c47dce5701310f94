// Hosts differ in which variables they expand: `$NAME` is a variable to one, and plain text to another.

import { basename } from "node:path";
import { gemini } from "../rules/hosts/gemini.js";
import { isOpenCodeEntry } from "../rules/hosts/opencode.js";
import { copilot } from "../rules/hosts/others.js";
import { isToml } from "./file.js";
import type { Setting } from "./setting.js";
import type { Dialect } from "./variables.js";

export function dialectOf(root: Setting, entry: Setting): Dialect {
  if (isOpenCodeEntry(entry)) return "opencode";
  if (isToml(root.file) || basename(root.file).startsWith("claude_desktop_config")) return "literal";
  if (entry.key.startsWith("context_servers.")) return "literal";
  if (/^(mcp\.)?servers\./.test(entry.key)) return "vscode";
  return gemini.owns(root) || copilot.owns(root) ? "shell" : "braces";
}
