import type { Fingerprinter } from "toolsift";
import { setBounded } from "../bounded.js";
import { type IntentOwner, intentOwner } from "../steps/intent.js";
import type { Tool } from "../wire/pager.js";

export const MOST_TOOLS = 100_000;
const MOST_SERVERS = 256;

/** The fingerprinter is never given a tool of this name, so it knows none of its arguments. */
export const UNKNOWN_TOOL = "";

export interface Schema {
  tool: Tool;
  /** The schema as JSON, to tell whether it has changed. */
  text: string;
  intent: IntentOwner;
}

export interface Listed {
  schema: Schema;
  listedAt: number;
  /** The same audience has been given another schema too, so no call may go by an earlier request's list. */
  varies?: boolean;
}

/** What the stateless servers of one name have listed, for each audience and tool. */
export interface SharedLists {
  byAudience: Map<string, Map<string, Listed>>;
  size: number;
}

/** What outlives a connection, since a stateless server is rebuilt for every request. */
export interface SchemaStore {
  /** One object for equal schemas, however many callers list them. */
  read(tool: Tool): Schema;
  /** Gives the fingerprinter those of the schemas that it does not have under their names. */
  load(schemas: readonly Schema[]): void;
  /** Loads one schema for a call, and answers true. */
  ready(schema: Schema): true;
  sharedBy(serverName: string): SharedLists;
  forget(serverName: string): void;
  /** When a response last stopped waiting for a list. */
  gaveUpAt?: number;
}

/** The fingerprinter is the user's, who may change its tools at any time. */
function onToolsChange(fingerprinter: Fingerprinter, callback: () => void): void {
  for (const method of ["setTools", "addTools"] as const) {
    const change = fingerprinter[method];
    Reflect.set(fingerprinter, method, (...args: Parameters<typeof change>) => {
      callback();
      change.apply(fingerprinter, args);
    });
  }
}

export function createSchemaStore(fingerprinter: Fingerprinter | undefined): SchemaStore {
  const loaded = new Map<string, Schema>();
  const byServer = new Map<string, SharedLists>();
  let isLoading = false;
  // With no tools at all, the fingerprinter would let a client choose attribute names.
  fingerprinter?.addTools([]);
  if (fingerprinter) onToolsChange(fingerprinter, () => isLoading || loaded.clear());

  const isMissing = ({ tool, text }: Schema): boolean =>
    loaded.get(tool.name)?.text !== text && tool.name !== UNKNOWN_TOOL;

  function load(schemas: readonly Schema[]): void {
    const missing = schemas.filter(isMissing);
    if (missing.length === 0) return;
    isLoading = true;
    try {
      fingerprinter?.addTools(missing.map(({ tool }) => tool));
    } finally {
      isLoading = false;
    }
    for (const schema of missing) setBounded(loaded, schema.tool.name, schema, MOST_TOOLS);
  }

  return {
    read({ name, inputSchema }) {
      const text = JSON.stringify(inputSchema) ?? "";
      const known = loaded.get(name);
      return known?.text === text ? known : { tool: { name, inputSchema }, text, intent: intentOwner(inputSchema) };
    },
    load,
    ready(schema) {
      if (isMissing(schema)) load([schema]);
      return true;
    },
    sharedBy: (serverName) =>
      byServer.get(serverName) ?? setBounded(byServer, serverName, { byAudience: new Map(), size: 0 }, MOST_SERVERS),
    forget: (serverName) => void byServer.delete(serverName),
  };
}

export function share(lists: SharedLists, audience: string, schemas: readonly Schema[], listedAt: number): void {
  if (schemas.length === 0) return;
  if (lists.size >= MOST_TOOLS) {
    lists.byAudience.clear();
    lists.size = 0;
  }
  const known = lists.byAudience.get(audience) ?? new Map<string, Listed>();
  lists.byAudience.set(audience, known);
  for (const schema of schemas.slice(0, MOST_TOOLS)) {
    const earlier = known.get(schema.tool.name);
    if (!earlier) lists.size++;
    const varies = earlier !== undefined && (earlier.varies || earlier.schema.text !== schema.text);
    known.set(schema.tool.name, { schema, listedAt, varies });
  }
}
