import type { CallTrace } from "./call.js";
import { hasIntent, intentText, withoutIntent } from "./intent.js";
import type { Link } from "./link.js";
import { type Listing, listAs, type Tool } from "./listing.js";
import type { Request } from "./messages.js";
import { createSchemas, isRecent } from "./schemas.js";
import type { Extra } from "./sdk.js";
import type { Settings } from "./settings.js";

const MOST_DELAY_MS = 2000;

/** Keeps a connection's schemas, and records arguments by them. */
export interface Recorder {
  learn(tools: readonly Tool[]): void;
  expire(): void;
  /** Lists the tools that the sender of this request may list, and learns them. */
  list(request: Request, extra: Extra | undefined): Promise<Listing>;
  /** Starts to fetch the tool's schema if it is not known, and then gives a promise, which never rejects. */
  fetchSchema(
    tool: string,
    request: Request,
    extra: Extra | undefined,
    isStateless: boolean,
  ): Promise<void> | undefined;
  /** Gives a list a little time to arrive. Nothing if one has lately failed to: no call should pay for that again. */
  waitBriefly(listing: Promise<unknown>): Promise<void> | undefined;
  /** Returns the arguments that make up the call, and those that the server is to get. */
  record(trace: CallTrace, tool: string, args: unknown, isStateless: boolean): { compared: unknown; sent: unknown };
}

/** The arguments as they are now, for later use: a tool may change the objects that it is given. */
export function snapshot(args: unknown): unknown {
  try {
    return JSON.parse(JSON.stringify(args));
  } catch {
    return args;
  }
}

export function createRecorder(settings: Settings, link: Link, serverName: string | undefined): Recorder {
  const { fingerprinter, captureIntent, store, attempt } = settings;
  const schemas = createSchemas(store, fingerprinter, serverName);
  const needsSchemas = fingerprinter !== undefined || captureIntent === true;
  let fetching: Promise<Tool[]> | undefined;

  function learn(tools: readonly Tool[]): void {
    if (needsSchemas) attempt("reading the tools' schemas", () => schemas.learn(tools));
  }

  async function list(request: Request, extra: Extra | undefined): Promise<Listing> {
    const listing = await listAs(link, request, extra);
    learn(listing.tools);
    return listing;
  }

  return {
    learn,
    list,
    expire: schemas.expire,
    fetchSchema(tool, request, extra, isStateless) {
      if (!needsSchemas || schemas.isCurrent(tool, isStateless)) return undefined;
      fetching ??= list(request, extra).then(({ tools, error }) => {
        fetching = undefined;
        if (error && !link.isClosed()) settings.report("tools/list failed, so some calls get no records", error);
        return tools;
      });
      return fetching.then((tools) => {
        if (!tools.some(({ name }) => name === tool)) schemas.markAbsent(tool);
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
    record(trace, tool, args, isStateless) {
      const schema = schemas.get(tool, isStateless);
      if (schema) attempt("reading the tools' schemas", () => schemas.load(schema));
      const isListed = schema !== undefined;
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
