import type { GuardedCall } from "toolsift";
import { snapshot } from "../host/snapshot.js";
import type { CallSettings } from "./settings.js";
import { type CallEnding, hasFailed } from "./types.js";

/** The guard's word on one call. */
export interface Guarded {
  /** Why the call may not run. */
  block?: string;
  /** Tells the guard how the call ended, and returns its warning, if it has one. */
  observe(ending: CallEnding): string | undefined;
}

/** Asks the guard about a call that is about to run. A guard that fails allows it. */
export function guardCall({ guard, attempt }: CallSettings, given: GuardedCall): Guarded {
  const call = { ...given, arguments: snapshot(given.arguments) };
  const verdict = attempt("the guard", () => guard?.check(call));
  if (verdict?.action === "block") return { block: verdict.message, observe: () => undefined };
  return {
    observe(ending) {
      if (ending.outcome === "input_required") return undefined;
      const verdict = attempt("the guard", () =>
        guard?.observe(call, { failed: hasFailed(ending), result: ending.answer }),
      );
      return verdict?.action === "allow" ? undefined : verdict?.message;
    },
  };
}
