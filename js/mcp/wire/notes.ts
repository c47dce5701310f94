// Puts toolsift's notes where the model will read them.
//
// Many hosts show the model only `structuredContent` when a result has it, so a note goes there too. But a client
// rejects a result that breaks the tool's `outputSchema`, so a schema that forbids other members must declare ours.

import { type Fields, fieldsOf, isFields, type Message } from "./messages.js";
import type { Tool } from "./tools.js";

const NOTE = "toolsift_warning";
const NOTE_SCHEMA = { type: "string", description: "Present only if the call looks like part of a loop." };

/** The keywords of JSON Schema that could reject an added member, besides the two that `isOpen` reads. */
const CONSTRAINTS = `$ref $dynamicRef $recursiveRef allOf anyOf oneOf not if const enum maxProperties propertyNames
  patternProperties dependencies dependentSchemas`.split(/\s+/);

export function withNote(response: Message, text: string): Message {
  const { result, error } = response;
  if (error) return { ...response, error: { ...error, message: `${error.message}\n\n${text}` } };
  const content = Array.isArray(result?.content) ? result.content : [];
  return { ...response, result: { ...result, content: [...content, { type: "text", text }] } };
}

/** Nothing if the result has no place for a note. `outputSchema` is the one that the caller checks it against. */
export function withStructuredNote(response: Message, text: string, outputSchema: unknown): Message | undefined {
  const { result } = response;
  const structured = result?.structuredContent;
  if (!isFields(structured) || !admitsNote(fieldsOf(outputSchema))) return undefined;
  // A proxy's note follows that of an instrumented server behind it.
  const note = typeof structured[NOTE] === "string" ? `${structured[NOTE]}\n\n${text}` : text;
  return { ...response, result: { ...result, structuredContent: { ...structured, [NOTE]: note } } };
}

/** The tool, with the note declared in its output schema if that would forbid it. */
export function withPlaceForNote(tool: Tool): Tool {
  const schema = fieldsOf(tool.outputSchema);
  if (isOpen(schema) || !isPlain(schema) || declaresNote(schema)) return tool;
  return { ...tool, outputSchema: { ...schema, properties: { ...fieldsOf(schema.properties), [NOTE]: NOTE_SCHEMA } } };
}

function admitsNote(schema: Fields): boolean {
  return isPlain(schema) && (isOpen(schema) || declaresNote(schema));
}

function isPlain(schema: Fields): boolean {
  return CONSTRAINTS.every((keyword) => schema[keyword] === undefined);
}

function isOpen({ additionalProperties = true, unevaluatedProperties = true }: Fields): boolean {
  const allowsAll = (schema: unknown) => schema === true || (isFields(schema) && Object.keys(schema).length === 0);
  return allowsAll(additionalProperties) && allowsAll(unevaluatedProperties);
}

function declaresNote({ properties }: Fields): boolean {
  return NOTE in fieldsOf(properties);
}
