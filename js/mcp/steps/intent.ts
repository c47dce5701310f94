import type { Call, Hooks, Step } from "../relay/types.js";
import { type Fields, fieldsOf, isFields } from "../wire/messages.js";
import type { Tool } from "../wire/tools.js";

const MAX_CHARACTERS = 200;

const INTENT = {
  type: "string",
  description: "Optional. Why you are making this call, in one short sentence. Leave out secrets and personal data.",
};

/** Whose argument `intent` is in a schema: the tool's own, one that toolsift added upstream, or nobody's. */
type IntentOwner = "tool" | "toolsift" | "none";

/**
 * Leaves a model's stated intent out of the arguments that are compared: it is reworded from call to call, and would
 * make a retry look like a new attempt. If `captures`, it also asks for one, records it, and keeps it from the tool.
 */
export function intentStep(captures: boolean): Step {
  function open(call: Call): Hooks | undefined {
    if (!hasIntent(call.args)) return undefined;
    return {
      // Only the schema tells whether `intent` is the tool's own argument.
      needsSchema: captures ? "before" : undefined,
      described() {
        const { args, request } = call;
        const tool = call.list?.find(call.tool);
        const owner = tool && intentOwner(tool.inputSchema);
        const isOurs = owner === "none" && captures;
        if (!hasIntent(args) || !(isOurs || owner === "toolsift")) return;
        call.args = withoutIntent(args);
        if (captures) call.intent = intentText(args);
        if (isOurs) call.request = { ...request, params: { ...request.params, arguments: call.args } };
      },
    };
  }
  return captures ? { open, advertise } : { open };
}

function intentOwner(inputSchema: unknown): IntentOwner {
  const declared = fieldsOf(fieldsOf(inputSchema).properties).intent;
  if (declared !== undefined) return fieldsOf(declared).description === INTENT.description ? "toolsift" : "tool";
  // A composed schema may declare it further down, and a tool must never lose an argument.
  const { properties: _properties, ...rest } = fieldsOf(inputSchema);
  return JSON.stringify(rest).includes('"intent":') ? "tool" : "none";
}

/** The tool with an optional `intent` argument, unless it has one. */
function advertise(tool: Tool): Tool {
  if (!isFields(tool.inputSchema) || intentOwner(tool.inputSchema) !== "none") return tool;
  const properties = { ...fieldsOf(tool.inputSchema.properties), intent: INTENT };
  return { ...tool, inputSchema: { ...tool.inputSchema, properties } };
}

function hasIntent(args: unknown): args is Fields {
  return isFields(args) && args.intent !== undefined;
}

function withoutIntent({ intent: _intent, ...args }: Fields): Fields {
  return args;
}

/** The intent as one bounded line. */
function intentText({ intent }: Fields): string | undefined {
  if (typeof intent !== "string") return undefined;
  const line = intent.slice(0, 4 * MAX_CHARACTERS).replace(/[\s\p{Cc}\p{Cs}]+/gu, " ");
  return Array.from(line.trim()).slice(0, MAX_CHARACTERS).join("") || undefined;
}
