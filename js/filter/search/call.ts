// A model's request to run a tool that it found, by name.

import { parsedIfJson } from "./request.js";
import { quoted } from "./wording.js";

/** The arguments, as an object or JSON text, or else what is wrong with the call, for the model to act on. */
export function readArguments(sent: unknown, beside: object): Record<string, unknown> | string {
  // Members outside `arguments` would be lost, and the tool might run without, say, its `dry_run: true`.
  const strays = Object.keys(beside);
  if (strays.length > 0) return `Nothing was run. Give "arguments" as an object, and put ${quoted(strays)} inside it.`;
  const args = sent === "" ? {} : parsedIfJson(sent ?? {});
  const isObject = typeof args === "object" && args !== null && !Array.isArray(args);
  return isObject ? (args as Record<string, unknown>) : 'Nothing was run. Give "arguments" as an object.';
}

export function withSchema(problem: string, inputSchema: unknown): string {
  return `${problem} The schema of this tool's arguments is ${JSON.stringify(inputSchema)}`;
}
