import { type Extra, mayStartAuthorization } from "../sdk/protocol.js";
import { hasIntent, intentText, withoutIntent } from "../steps/intent.js";
import type { CallTrace } from "../steps/trace.js";
import type { Request } from "../wire/messages.js";
import { type Listing, listAs } from "../wire/pager.js";
import { createBackOff } from "./back-off.js";
import type { Connection } from "./connection.js";
import type { Schema } from "./schema-store.js";
import { createSchemas, isRecent, type Learn } from "./schemas.js";

const MOST_DELAY_MS = 2000;
/** How often toolsift asks for a list that keeps changing on its way. */
const MOST_TRIES = 3;

const MUST_LIST =
  "a call has no argument records, because its tool's schema is not known. A client with an authProvider " +
  "must call listTools() before its first call, and after the list changes";

/** Keeps a connection's schemas, and records arguments by them. See `Schemas` for what an `audience` is. */
export interface Recorder {
  /** To be called as a list is asked for. */
  expectList(audience?: string): Learn;
  expire(): void;
  /** Lists the tools that the sender of this request may list, and learns them. */
  list(request: Request, extra: Extra | undefined): Promise<Listing>;
  schemaOf(tool: string, audience?: string): Schema | undefined;
  /** Starts to fetch a schema that is not known, if that is of use. The promise never rejects. */
  fetchSchema(
    tool: string,
    request: Request,
    extra: Extra | undefined,
    audience: string | undefined,
  ): Promise<Schema | undefined> | undefined;
  /** Gives a list a little time to arrive. Nothing if one has lately failed to: no call should pay for that again. */
  waitBriefly(listing: Promise<unknown>): Promise<void> | undefined;
  /** Returns the arguments that make up the call, and those that the server is to get. */
  record(trace: CallTrace, schema: Schema | undefined, args: unknown): { compared: unknown; sent: unknown };
}

/** The arguments as they are now, for later use: a tool may change the objects that it is given. */
export function snapshot(args: unknown): unknown {
  try {
    return JSON.parse(JSON.stringify(args));
  } catch {
    return args;
  }
}

export function createRecorder({ settings, protocol, side, transport, link }: Connection): Recorder {
  const { fingerprinter, captureIntent, guard, store, attempt } = settings;
  const schemas = createSchemas(store, side === "server" ? (protocol._serverInfo?.name ?? "") : undefined);
  const needsSchemas = fingerprinter !== undefined || captureIntent === true;
  // A client's guard must know an intent that the server asks for, which only a list that passed here can have done.
  const readsLists = needsSchemas || (guard !== undefined && side === "client");
  const backOff = createBackOff();
  /** Resolves to whether the list was learnt. */
  let fetching: Promise<boolean> | undefined;

  function expectList(audience?: string): Learn {
    if (!readsLists) return () => true;
    const learn = schemas.expect(audience);
    return (tools) => attempt("reading the tools' schemas", () => learn(tools)) ?? true;
  }

  async function list(request: Request, extra: Extra | undefined, audience?: string) {
    for (let tries = 1; ; tries++) {
      const learn = expectList(audience);
      const listing = await listAs(link, request, extra);
      const isLearnt = !listing.error && learn(listing.tools);
      if (isLearnt || listing.error || tries === MOST_TRIES) return { ...listing, isLearnt };
    }
  }

  async function fetchAll(request: Request, extra: Extra | undefined, audience?: string): Promise<boolean> {
    const { error, isLearnt } = await list(request, extra, audience);
    fetching = undefined;
    if (isLearnt) backOff.reset();
    else backOff.fail();
    if (!isLearnt && !link.isClosed()) settings.report("tools/list failed, so some calls get no records", error);
    return isLearnt;
  }

  return {
    expectList,
    list,
    schemaOf: schemas.get,
    expire: schemas.expire,
    fetchSchema(tool, request, extra, audience) {
      if (!needsSchemas || schemas.isAbsent(tool) || backOff.isPaused()) return undefined;
      if (side === "client" && mayStartAuthorization(transport)) return void settings.warnOnce(MUST_LIST);
      fetching ??= fetchAll(request, extra, audience);
      return fetching.then((isLearnt) => {
        const schema = schemas.get(tool);
        if (isLearnt && !schema) schemas.markAbsent(tool);
        return schema;
      });
    },
    waitBriefly(listing) {
      if (isRecent(store.gaveUpAt)) return undefined;
      return new Promise((resolve) => {
        const timer = setTimeout(() => {
          store.gaveUpAt = Date.now();
          settings.warnOnce("tools/list is slow, so some stateless calls get no records");
          resolve();
        }, MOST_DELAY_MS);
        listing.then(() => resolve(clearTimeout(timer)));
      });
    },
    record(trace, schema, args) {
      // Another server may have given the fingerprinter a tool of the same name.
      const isListed =
        schema !== undefined && attempt("reading the tools' schemas", () => store.ready(schema)) === true;
      const isOurs = schema?.intent === "none" && captureIntent === true;
      if (!hasIntent(args) || !(isOurs || schema?.intent === "toolsift")) {
        trace.record({ args, isListed, intent: undefined });
        return { compared: args, sent: args };
      }
      // An intent is reworded from call to call, and would make a retry look like a new attempt.
      const compared = withoutIntent(args);
      trace.record({ args: compared, isListed, intent: captureIntent ? intentText(args) : undefined });
      return { compared, sent: isOurs ? compared : args };
    },
  };
}
