import type { Fingerprinter } from "toolsift";
import { type IntentOwner, intentOwner } from "./intent.js";
import type { Tool } from "./listing.js";

/** How long a stateless server, which hears of no list change, trusts a schema; and anyone a tool's absence. */
const FRESH_MS = 60_000;
const MOST_TOOLS = 100_000;
const MOST_SERVERS = 256;
const MOST_ABSENT = 256;

export interface Schema {
  tool: Tool;
  /** The schema as JSON, to tell whether it has changed. */
  text: string;
  intent: IntentOwner;
  listedAt: number;
  hasExpired?: true;
}

/** What outlives a connection, since a stateless server is rebuilt for every request. */
export interface SchemaStore {
  /** The schema that the fingerprinter has under each name. */
  loaded: Map<string, string>;
  byServer: Map<string, Map<string, Schema>>;
  /** When a response last stopped waiting for a list. */
  gaveUpAt?: number;
}

/** The input schemas that one connection knows. */
export interface Schemas {
  learn(tools: readonly Tool[]): void;
  /** The last schema that was listed, however long ago. */
  get(name: string, isStateless: boolean): Schema | undefined;
  /** Whether a new list would tell nothing new about this tool. */
  isCurrent(name: string, isStateless: boolean): boolean;
  markAbsent(name: string): void;
  /** Readies the fingerprinter for a call: another server may have given it a tool of the same name. */
  load(schema: Schema): void;
  /** The list has changed. */
  expire(): void;
}

export function createSchemaStore(fingerprinter: Fingerprinter | undefined): SchemaStore {
  // With no tools at all, the fingerprinter would let a client choose attribute names.
  fingerprinter?.addTools([]);
  return { loaded: new Map(), byServer: new Map() };
}

export function isRecent(time: number | undefined): boolean {
  return time !== undefined && Date.now() - time < FRESH_MS;
}

function setBounded<Value>(map: Map<string, Value>, key: string, value: Value, most: number): Value {
  if (map.size >= most && !map.has(key)) map.clear();
  map.set(key, value);
  return value;
}

/** `serverName` is given on a server, whose instances of one name share what they learn. */
export function createSchemas(store: SchemaStore, fingerprinter?: Fingerprinter, serverName?: string): Schemas {
  const { loaded, byServer } = store;
  const own = new Map<string, Schema>();
  const absentSince = new Map<string, number>();
  const shared =
    serverName === undefined
      ? undefined
      : (byServer.get(serverName) ?? setBounded(byServer, serverName, new Map<string, Schema>(), MOST_SERVERS));

  const get: Schemas["get"] = (name, isStateless) => own.get(name) ?? (isStateless ? shared?.get(name) : undefined);
  const isLoaded = ({ tool, text }: Schema): boolean => loaded.get(tool.name) === text;
  const loadAll = (schemas: Schema[]): void => {
    if (schemas.length > 0) fingerprinter?.addTools(schemas.map(({ tool }) => tool));
    for (const { tool, text } of schemas) setBounded(loaded, tool.name, text, MOST_TOOLS);
  };

  return {
    learn(tools) {
      const listedAt = Date.now();
      const schemas = tools.map(({ name, inputSchema }) => {
        const text = JSON.stringify(inputSchema) ?? "";
        const schema = { tool: { name, inputSchema }, text, intent: intentOwner(inputSchema), listedAt };
        if (shared) setBounded(shared, name, schema, MOST_TOOLS);
        return setBounded(own, name, schema, MOST_TOOLS);
      });
      loadAll(schemas.filter((schema) => !isLoaded(schema)));
    },
    get,
    isCurrent(name, isStateless) {
      const schema = get(name, isStateless);
      if (schema && !schema.hasExpired && (!isStateless || isRecent(schema.listedAt))) return true;
      return isRecent(absentSince.get(name));
    },
    markAbsent(name) {
      setBounded(absentSince, name, Date.now(), MOST_ABSENT);
    },
    load(schema) {
      if (!isLoaded(schema)) loadAll([schema]);
    },
    expire() {
      absentSince.clear();
      for (const schema of own.values()) schema.hasExpired = true;
      shared?.clear();
    },
  };
}
