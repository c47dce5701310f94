/**
 * zod 3 and 4 schemas as JSON Schema, without importing zod. From 4.2, a schema brings its own converter.
 * Those of zod 3, of earlier zod 4 and of zod mini bring none, nor does a raw shape, so these are walked,
 * and only what describes a value is kept.
 */

type Json = Record<string, unknown>;

/** The fields of both versions' definitions that are read. */
interface ZodDefinition extends Json {
  checks?: { kind?: string; _zod?: { def: { format?: string } } }[];
  getter?: () => unknown;
}

interface ZodSchema {
  description?: string;
  _def?: ZodDefinition;
  _zod?: { def: ZodDefinition; version?: { minor: number; patch: number } };
  meta?(): Json | undefined;
  "~standard"?: { jsonSchema?: { input(options: Json): Json } };
}

/** `z.lazy` can make new schemas without end. The count bounds the time, and the depth the stack. */
const MAX_SCHEMAS = 4096;
const MAX_DEPTH = 32;
/** Stands for a schema that was not read. It is an unresolvable reference, because that schema may mark a secret. */
const UNREAD: Json = { $ref: "unread" };

const PLAIN: Record<string, Json> = {
  bigint: { type: "integer" },
  boolean: { type: "boolean" },
  date: { type: "string", format: "date-time" },
  null: { type: "null" },
};
const FORMATS: Record<string, string> = {
  date: "date",
  datetime: "date-time",
  email: "email",
  guid: "uuid",
  url: "uri",
  uuid: "uuid",
};
const OMITTABLE = ["optional", "default", "prefault"];

function definitionOf(schema: unknown): ZodDefinition | undefined {
  const { _zod, _def } = (schema ?? {}) as ZodSchema;
  return _zod?.def ?? (typeof _def?.typeName === "string" ? _def : undefined);
}

export function isZod(schema: unknown): boolean {
  return definitionOf(schema) !== undefined;
}

/** Converts a zod schema, or a raw shape: the record of schemas that `z.object` takes. */
export function fromZod(schemaOrShape: object): Json {
  try {
    return byOwnConverter(schemaOrShape) ?? byWalking(schemaOrShape);
  } catch {
    // Too large or endless for the converter, which gives all or nothing.
    return byWalking(schemaOrShape);
  }
}

function byOwnConverter(schema: ZodSchema): Json | undefined {
  const seen = new Set<unknown>();
  // The converter calls this for each schema, and throwing from here is the only way to bound its work.
  function get(inner: ZodSchema): Json | undefined {
    if (seen.add(inner).size > MAX_SCHEMAS) throw new RangeError("too many schemas");
    return metadataOf(inner);
  }
  const libraryOptions = { unrepresentable: "any", reused: "ref", metadata: { get } };
  return schema["~standard"]?.jsonSchema?.input({ target: "draft-2020-12", libraryOptions });
}

function byWalking(schemaOrShape: object): Json {
  const converted = new Map<unknown, Json>();

  function convert(schema: unknown, depth: number): Json {
    const known = converted.get(schema);
    const definition = definitionOf(schema);
    if (known || !definition) return known ?? {};
    if (depth > MAX_DEPTH || converted.size >= MAX_SCHEMAS) return UNREAD;
    // A placeholder, which ends the recursion of a schema that contains itself.
    converted.set(schema, {});
    const json = {
      ...structure(definition, (inner) => convert(inner, depth + 1)),
      ...annotations(schema as ZodSchema),
    };
    if (depth > 0 && hidesMetadata(schema as ZodSchema)) Object.assign(json, UNREAD);
    converted.set(schema, json);
    return json;
  }

  return isZod(schemaOrShape) ? convert(schemaOrShape, 0) : object(schemaOrShape, (inner) => convert(inner, 1));
}

function kindOf(definition: ZodDefinition | undefined): string {
  return String(definition?.typeName ?? definition?.type)
    .replace(/^Zod/, "")
    .toLowerCase();
}

function structure(definition: ZodDefinition, convert: (inner: unknown) => Json): Json {
  const kind = kindOf(definition);
  const all = (schemas: unknown) => Array.from(schemas as unknown[], convert);
  const formats = [
    definition.format,
    ...(definition.checks ?? []).map((check) => check.kind ?? check._zod?.def.format),
  ];
  switch (kind) {
    case "string": {
      const format = formats.map((name) => FORMATS[String(name)]).find(Boolean);
      return format ? { type: "string", format } : { type: "string" };
    }
    case "number":
      return { type: formats.some((name) => /^(safe|u)?int/.test(String(name))) ? "integer" : "number" };
    case "literal":
    case "enum":
    case "nativeenum":
      return { enum: choices(definition) };
    case "object": {
      const named = object(typeof definition.shape === "function" ? definition.shape() : definition.shape, convert);
      const hasOthers = definition.catchall && kindOf(definitionOf(definition.catchall)) !== "never";
      return hasOthers ? { ...named, additionalProperties: convert(definition.catchall) } : named;
    }
    case "record":
      return { type: "object", additionalProperties: convert(definition.valueType) };
    case "array":
      return { type: "array", items: convert(definition.element ?? definition.type) };
    case "tuple":
      return { type: "array", prefixItems: all([...(definition.items as unknown[]), definition.rest].filter(Boolean)) };
    case "union":
    case "discriminatedunion":
      return { anyOf: all(definition.options) };
    case "intersection":
      return { allOf: all([definition.left, definition.right]) };
    case "nullable":
      return { anyOf: [convert(definition.innerType), PLAIN.null] };
    default:
      return PLAIN[kind] ?? convert(wrapped(definition));
  }
}

/** The schema inside a modifier, a refinement or a pipe. */
function wrapped(definition: ZodDefinition): unknown {
  if (kindOf(definitionOf(definition.in)) === "transform") return definition.out;
  return definition.innerType ?? definition.schema ?? definition.in ?? definition.getter?.() ?? definition.type;
}

function object(shape: object, convert: (inner: unknown) => Json): Json {
  const entries = Object.entries(shape);
  const properties = Object.fromEntries(entries.map(([name, schema]) => [name, convert(schema)]));
  const required = entries.filter(([, schema]) => !OMITTABLE.includes(kindOf(definitionOf(schema))));
  return { type: "object", properties, required: required.map(([name]) => name) };
}

function choices({ entries, values, value }: ZodDefinition): unknown[] {
  const listed = (entries ?? values ?? [value]) as Json | unknown[];
  if (Array.isArray(listed)) return listed;
  // A TypeScript enum of numbers also maps each number back to its name.
  return Object.values(listed).filter((choice) => typeof listed[String(choice)] !== "number");
}

function annotations(schema: ZodSchema): Json {
  return { ...(schema.description ? { description: schema.description } : {}), ...metadataOf(schema) };
}

/** zod 4 keeps descriptions and marks in a registry. `meta()` reads it, and from 4.1.13 it is also global. */
function metadataOf(schema: ZodSchema): Json | undefined {
  if (!schema._zod) return undefined;
  const { __zod_globalRegistry } = globalThis as { __zod_globalRegistry?: { get(schema: unknown): Json | undefined } };
  return schema.meta ? schema.meta() : __zod_globalRegistry?.get(schema);
}

/** zod mini has no `meta()`, so before 4.1.13 nothing leads from a schema to its marks. */
function hidesMetadata({ _zod, meta }: ZodSchema): boolean {
  const { minor = 0, patch = 0 } = _zod?.version ?? {};
  return _zod !== undefined && meta === undefined && (minor === 0 || (minor === 1 && patch < 13));
}
