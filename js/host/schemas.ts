// Turns a tool's input schema, in whatever form a framework holds it, into JSON Schema.

import { fromZod, isZod } from "./zod.js";

interface SchemaObject {
  "~standard"?: { jsonSchema?: { input(options: { target: string }): unknown } };
  jsonSchema?: unknown;
  json?: unknown;
  type?: unknown;
}

/** Nothing if the schema throws, has no converter, or is a promise. Never throws. */
export function asJsonSchema(given: unknown): unknown {
  try {
    const schema = convert(given);
    if (isSwallowedPromise(schema)) return undefined;
    return (schema as SchemaObject | undefined)?.type === "OBJECT" ? withLowerCaseTypes(schema, new Map()) : schema;
  } catch {
    return undefined;
  }
}

/** Whether a value is a promise. Nobody will wait for it, so its rejection must not end the process. */
export function isSwallowedPromise(value: unknown): boolean {
  const promise = value as PromiseLike<unknown> | undefined;
  if (typeof promise?.then !== "function") return false;
  promise.then(undefined, () => {});
  return true;
}

function convert(given: unknown): unknown {
  // The `ai` package's lazy schemas are functions; so are ArkType's, which must not be called.
  const schema = (typeof given === "function" && !("~standard" in given) ? given() : given) as SchemaObject;
  if (Object(schema) !== schema) return parsed(schema);
  if (isZod(schema) || isRawShape(schema)) return fromZod(schema);
  const standard = schema["~standard"];
  if (standard) return standard.jsonSchema?.input({ target: "draft-07" });
  return parsed(schema.jsonSchema ?? schema.json ?? schema);
}

/** Whether this is the record of zod schemas that `z.object` takes. Reads by descriptor, so that no getter runs. */
function isRawShape(schema: object): boolean {
  const [first = ""] = Object.keys(schema);
  return isZod(Object.getOwnPropertyDescriptor(schema, first)?.value);
}

/** Gateways and logs keep a schema as JSON text. */
function parsed(schema: unknown): unknown {
  return typeof schema === "string" && schema.trimStart().startsWith("{") ? JSON.parse(schema) : schema;
}

/** Gemini's schemas spell types in capitals, and nest by these three keywords only. */
function withLowerCaseTypes(schema: unknown, copies: Map<unknown, unknown>): unknown {
  if (typeof schema !== "object" || schema === null) return schema;
  if (copies.has(schema)) return copies.get(schema);
  const copy: Record<string, unknown> = { ...schema };
  copies.set(schema, copy);
  const lower = (inner: unknown): unknown => withLowerCaseTypes(inner, copies);
  const { type, properties, items, anyOf } = copy;
  if (typeof type === "string") copy.type = type.toLowerCase();
  if (items) copy.items = lower(items);
  if (Array.isArray(anyOf)) copy.anyOf = anyOf.map(lower);
  if (properties) {
    copy.properties = Object.fromEntries(Object.entries(properties).map(([name, inner]) => [name, lower(inner)]));
  }
  return copy;
}
