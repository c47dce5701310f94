import { isSpecType } from "@modelcontextprotocol/client";
import { type Fields, isFields } from "../../mcp/wire/messages.js";

const NOUNS = { Tool: "tool", Prompt: "prompt", Resource: "resource", ResourceTemplate: "resource template" };

/** A host refuses a whole list for one malformed item, and the other servers' items would be lost with it. */
export function validItem<Item extends Fields>(
  kind: keyof typeof NOUNS,
  item: Item,
  warn: (message: string) => void,
): Item | undefined {
  const given = Object.fromEntries(Object.entries(item).filter(([, value]) => value !== null));
  for (const key of kind === "Tool" ? ["inputSchema", "outputSchema"] : []) {
    if (key in given) given[key] = withObjectProperties(given[key]);
  }
  if (isSpecType[kind](given as unknown)) return given as Item;
  const which = typeof item.name === "string" ? `the ${NOUNS[kind]} ${item.name}` : `a ${NOUNS[kind]} with no name`;
  warn(`${which} is left out, because its definition is not valid MCP`);
  return undefined;
}

/** JSON Schema lets `true` stand for any value and `false` for none. A host on the 1.x SDK takes only objects there. */
function withObjectProperties(schema: unknown): unknown {
  if (!isFields(schema) || !isFields(schema.properties)) return schema;
  const asObject = (property: unknown) => (isFields(property) ? property : property === false ? { not: {} } : {});
  const properties = Object.entries(schema.properties).map(([name, property]) => [name, asObject(property)]);
  return { ...schema, properties: Object.fromEntries(properties) };
}
