import { readTool } from "../host/tools.js";
import { fieldsOf, isFields } from "./messages.js";

/** The words of a schema that an index can search: its parameters' names, descriptions and allowed values. */
function wordsOf(schema: unknown): string[] {
  const words = new Set<unknown>();
  // Iterating a set reaches what is added meanwhile, and nothing twice.
  const parts = new Set([schema]);
  for (const part of parts) {
    if (typeof part !== "object" || part === null) continue;
    const { description, const: only, enum: choices, properties } = fieldsOf(part);
    for (const word of [description, only, choices, Object.keys(fieldsOf(properties))].flat()) words.add(word);
    for (const inner of Object.values(part)) {
      // The members of `properties` are schemas, even one that is called `properties` or `description`.
      if (inner === properties && isFields(inner)) for (const member of Object.values(inner)) parts.add(member);
      else parts.add(inner);
    }
  }
  return [...words].filter((word): word is string => typeof word === "string" && word !== "").sort();
}

/**
 * Equal for two tools if an index finds the same text in both. The schemas themselves would not do: a zod schema in an
 * index and the SDK's JSON for it differ in much else.
 */
export function definitionKey(tool: unknown): string {
  const { name, title, description, inputSchema } = readTool(tool);
  const texts = [name, title, description].map((text) => (typeof text === "string" ? text : ""));
  return JSON.stringify([texts, wordsOf(inputSchema)]);
}
