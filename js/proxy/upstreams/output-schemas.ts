// A host on the 1.x SDK compiles every output schema as it lists, and rejects the whole list if one fails. Behind
// the proxy that would be every server's tools. A tool works without its output schema, so a bad one is removed.

import { Lru } from "../../host/lru.js";
import type { Fields } from "../../mcp/wire/messages.js";
import { unmaskNumbers } from "../numbers.js";

const MAX_REMEMBERED_CHARACTERS = 1 << 22;
/** As lenient as those hosts. The compiled code is never run, so it need not be good. */
const AJV_OPTIONS = { strict: false, validateSchema: false, validateFormats: false, code: { optimize: false } };

/** By a schema's JSON, since lists are read again and again. */
const compiles = new Lru<string, boolean>(MAX_REMEMBERED_CHARACTERS, (_, json) => json.length);

/** The tools, without the output schemas that do not compile. */
export async function withValidOutputSchemas(tools: Fields[], onDropped: (tool: Fields) => void): Promise<Fields[]> {
  if (!tools.some(({ outputSchema }) => outputSchema)) return tools;
  const { Ajv, AjvJsonSchemaValidator } = await import("@modelcontextprotocol/client/validators/ajv");
  let compiler: InstanceType<typeof AjvJsonSchemaValidator> | undefined;
  function tryToCompile(json: string): boolean {
    compiler ??= new AjvJsonSchemaValidator(new Ajv(AJV_OPTIONS));
    try {
      return Boolean(compiler.getValidator(JSON.parse(unmaskNumbers(json))));
    } catch {
      return false;
    }
  }
  return tools.map((tool) => {
    const { outputSchema, ...rest } = tool;
    if (!outputSchema) return tool;
    const json = JSON.stringify(outputSchema);
    const isValid = compiles.get(json) ?? tryToCompile(json);
    compiles.set(json, isValid);
    if (!isValid) onDropped(tool);
    return isValid ? tool : rest;
  });
}
