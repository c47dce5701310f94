import type { Caller, LoopGuard } from "toolsift";
import { setBounded } from "../bounded.js";
import type { Side } from "../sdk/protocol.js";
import type { Settings } from "../settings.js";
import { type Answer, fieldsOf } from "../wire/messages.js";
import { type Ending, hasFailed } from "../wire/outcome.js";

export interface ServedCall {
  server: string;
  tool: string;
  args: unknown;
}

/** The guard's word on one call. */
export interface Guarded {
  /** Why the call may not run. */
  block?: string;
  /** Tells the guard how the call ended, and returns its warning, if it has one. */
  observe(ending: Ending, answer: Answer): string | undefined;
}

const MOST_TOOLS = 10_000;
const MOST_NAME_CHARACTERS = 128;

/** For each guard, the server that it first saw each tool name on. */
const firstServers = new WeakMap<LoopGuard, Map<string, string>>();

let connectionCount = 0;

/** A name for a connection that has no session id, such as one over stdio. */
export function nameConnection(): string {
  return `connection ${connectionCount++}`;
}

/** Whose calls the guard compares. `connection` is absent where a connection lasts for one request. */
export function scopeOf(caller: Caller, side: Side, connection: string | undefined): string | undefined {
  const { principal, conversationId, sessionId, client } = caller;
  const thread = conversationId ?? sessionId ?? connection;
  // Any client may send any conversation id, so without a principal only the session keeps strangers apart.
  const owner = principal ?? (side === "server" ? [sessionId ?? connection] : undefined);
  return (principal ?? thread) && JSON.stringify([owner, thread ?? client?.name]);
}

/**
 * The arguments, renamed if another server has a tool of this name, so that the two tools' calls are never equal.
 * The server cannot go in the tool's name, which `exempt` matches; nor in the scope, since an edit on one server is
 * progress for a test on another; nor in one more argument, which would make all calls look more alike.
 */
function apartFromNamesakes(guard: LoopGuard, { server, tool, args }: ServedCall): unknown {
  let servers = firstServers.get(guard);
  if (!servers) {
    servers = new Map();
    firstServers.set(guard, servers);
  }
  const name = tool.slice(0, MOST_NAME_CHARACTERS);
  if ((servers.get(name) ?? setBounded(servers, name, server, MOST_TOOLS)) === server) return args;
  const renamed = Object.entries(fieldsOf(args)).map(([argument, value]) => [`${server} ${argument}`, value]);
  return renamed.length > 0 ? Object.fromEntries(renamed) : { [server]: args ?? {} };
}

export function guardCall(settings: Settings, served: ServedCall, scope?: string): Guarded | undefined {
  const { guard, attempt } = settings;
  if (!guard) return undefined;
  if (scope === undefined) {
    settings.warnOnce("the guard skips stateless calls that have neither a principal nor a conversation id");
    return undefined;
  }
  const call = { tool: served.tool, arguments: apartFromNamesakes(guard, served), caller: scope };
  const verdict = attempt("the guard", () => guard.check(call));
  if (verdict?.action === "block") return { block: verdict.message, observe: () => undefined };
  return {
    observe({ outcome }, { result, error }) {
      // `_meta` is left out: a time or a trace id there would make every result look new.
      const seen = error ?? (result && { ...result, _meta: undefined });
      const verdict = attempt("the guard", () => guard.observe(call, { failed: hasFailed(outcome), result: seen }));
      return verdict?.action === "allow" ? undefined : verdict?.message;
    },
  };
}
