import type { Caller } from "toolsift";
import type { Answer } from "./messages.js";
import { type Ending, hasFailed } from "./outcome.js";
import type { Settings } from "./settings.js";

/** The guard's word on one call. */
export interface Guarded {
  /** Why the call may not run. */
  block?: string;
  /** Tells the guard how the call ended, and returns its warning, if it has one. */
  observe(ending: Ending, answer: Answer): string | undefined;
}

let connectionCount = 0;

/** A name for a connection that has no session id, such as one over stdio. */
export function nameConnection(): string {
  return `connection ${connectionCount++}`;
}

/** Whose calls the guard compares. `connection` is absent where a connection lasts for one request. */
export function scopeOf(caller: Caller, connection: string | undefined): string | undefined {
  const { principal, conversationId, sessionId, client } = caller;
  const thread = conversationId ?? sessionId ?? connection;
  return (principal ?? thread) && JSON.stringify([principal, thread ?? client?.name]);
}

export function guardCall(settings: Settings, tool: string, args: unknown, scope?: string): Guarded | undefined {
  const { guard, attempt } = settings;
  if (!guard) return undefined;
  if (scope === undefined) {
    settings.warnOnce("the guard skips stateless calls that have neither a principal nor a conversation id");
    return undefined;
  }
  const call = { tool, arguments: args, caller: scope };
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
