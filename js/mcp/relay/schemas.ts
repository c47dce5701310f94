import { setBounded } from "../bounded.js";
import type { Tool } from "../wire/pager.js";
import { MOST_TOOLS, type Schema, type SchemaStore, share } from "./schema-store.js";

/** How long a stateless server, which hears of no list change, trusts a schema; and anyone a tool's absence. */
const FRESH_MS = 60_000;
const MOST_ABSENT = 256;

/** Takes the tools of a list. Answers false, and keeps none, if the list has changed since it was asked for. */
export type Learn = (tools: readonly Tool[]) => boolean;

/**
 * The input schemas that one connection knows. An `audience` is given for a stateless request, and stands for the
 * callers whose earlier requests' lists it may go by.
 */
export interface Schemas {
  /** To be called as a list is asked for. */
  expect(audience?: string): Learn;
  get(name: string, audience?: string): Schema | undefined;
  isAbsent(name: string): boolean;
  markAbsent(name: string): void;
  /** The list has changed. */
  expire(): void;
}

export function isRecent(time: number | undefined): boolean {
  return time !== undefined && Date.now() - time < FRESH_MS;
}

/** `serverName` is given on a server, whose stateless instances of one name share what they learn. */
export function createSchemas(store: SchemaStore, serverName?: string): Schemas {
  let own = new Map<string, Schema>();
  const absentSince = new Map<string, number>();

  return {
    expect(audience) {
      // A change replaces both objects, so a list that began before it cannot reach their successors.
      const ownAtStart = own;
      const shared = audience === undefined ? undefined : store.sharedBy(serverName ?? "");
      return (tools) => {
        if (own !== ownAtStart) return false;
        const schemas = tools.map(store.read);
        for (const schema of schemas) setBounded(own, schema.tool.name, schema, MOST_TOOLS);
        if (shared && audience !== undefined) share(shared, audience, schemas, Date.now());
        store.load(schemas);
        return true;
      };
    },
    get(name, audience) {
      const schema = own.get(name);
      if (schema || audience === undefined) return schema;
      const { byAudience } = store.sharedBy(serverName ?? "");
      const listed = byAudience.get(audience)?.get(name);
      return listed && !listed.varies && isRecent(listed.listedAt) ? listed.schema : undefined;
    },
    isAbsent: (name) => isRecent(absentSince.get(name)),
    markAbsent(name) {
      setBounded(absentSince, name, Date.now(), MOST_ABSENT);
    },
    expire() {
      own = new Map();
      absentSince.clear();
      if (serverName !== undefined) store.forget(serverName);
    },
  };
}
