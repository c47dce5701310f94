import { type Fields, fieldsOf, isFields } from "../wire/messages.js";
import { isTool } from "../wire/pager.js";

const MOST_CHARACTERS = 200;

const INTENT = {
  type: "string",
  description: "Optional. Why you are making this call, in one short sentence. Leave out secrets and personal data.",
};

/** Whose argument `intent` is in a schema: the tool's own, one that toolsift added upstream, or nobody's. */
export type IntentOwner = "tool" | "toolsift" | "none";

export function intentOwner(inputSchema: unknown): IntentOwner {
  const declared = fieldsOf(fieldsOf(inputSchema).properties).intent;
  if (declared !== undefined) return fieldsOf(declared).description === INTENT.description ? "toolsift" : "tool";
  // A composed schema may declare it further down, and a tool must never lose an argument.
  const { properties: _properties, ...rest } = fieldsOf(inputSchema);
  return JSON.stringify(rest).includes('"intent":') ? "tool" : "none";
}

/** The tool with an optional `intent` argument, unless it has one. */
export function advertiseIntent<Listed>(tool: Listed): Listed {
  if (!isTool(tool) || !isFields(tool.inputSchema) || intentOwner(tool.inputSchema) !== "none") return tool;
  const properties = { ...fieldsOf(tool.inputSchema.properties), intent: INTENT };
  return { ...tool, inputSchema: { ...tool.inputSchema, properties } };
}

export function hasIntent(args: unknown): args is Fields {
  return isFields(args) && args.intent !== undefined;
}

export function withoutIntent({ intent: _intent, ...args }: Fields): Fields {
  return args;
}

/** The intent as one bounded line. */
export function intentText({ intent }: Fields): string | undefined {
  if (typeof intent !== "string") return undefined;
  const line = intent.slice(0, 4 * MOST_CHARACTERS).replace(/[\s\p{Cc}\p{Cs}]+/gu, " ");
  return Array.from(line.trim()).slice(0, MOST_CHARACTERS).join("") || undefined;
}
