import type { GuardedCall, Verdict } from "toolsift";
import { type Ending, type FoundLoop, hasFailed, unansweredOf } from "../host/ending.js";
import { andThen, type MaybePromise } from "../host/maybe-promise.js";
import { sharingOf } from "../host/shared-guard.js";
import { snapshot } from "../host/snapshot.js";
import type { CallSettings } from "./settings.js";

/** `warning` is for the model, and `loop` for the trace. */
interface Found {
  warning?: string;
  loop?: FoundLoop;
}

/** The guard's verdict on one call. Nothing in it throws or rejects. */
export interface Guarded {
  /** Why the call may not run. It is a promise only if a shared guard might block the call. */
  block: MaybePromise<string | undefined>;
  /** Whether the guard's verdicts are promises. */
  isAsync: boolean;
  /** Tells the guard how the call ended. */
  observe(ending: Ending): MaybePromise<Found>;
}

/** Asks the guard about a call that is about to run. A guard that fails allows it. */
export function guardCall({ guard, dryRun, attempt }: CallSettings, given: GuardedCall, copy = snapshot): Guarded {
  const call = { ...given, arguments: copy(given.arguments) };
  const ask = (question: () => MaybePromise<Verdict> | undefined): MaybePromise<Verdict | undefined> => {
    const verdict = attempt("the guard", question);
    return verdict instanceof Promise ? verdict.catch(() => undefined) : verdict;
  };
  const checked = ask(() => guard?.check(call));
  const mayBlock = !dryRun && sharingOf(guard)?.blocks !== false;

  function found(before: Verdict | undefined, ending: Ending): MaybePromise<Found> {
    if (before?.action === "block" && !dryRun) return { loop: { loop: before.kind } };
    if (ending.outcome === "input_required") return {};
    const outcome = { failed: hasFailed(ending), result: ending.answer, unanswered: unansweredOf(ending) };
    const observed = ask(() => guard?.observe(call, outcome));
    return andThen(
      // An unanswered call gets no warning, so its verdict is not awaited: an edge function may be stopped before that.
      outcome.unanswered ? undefined : observed,
      (after): Found => {
        if (before?.action === "block") return { loop: { loop: before.kind, wouldBlock: true } };
        // An approximate history may mix many chats, so a repeated success may be each chat's first. It gets no warning.
        if (!after || after.action === "allow" || (call.approximate && !outcome.failed)) return {};
        return { loop: { loop: after.kind }, ...(!dryRun && { warning: after.message }) };
      },
    );
  }

  return {
    block: mayBlock ? andThen(checked, (it) => (it?.action === "block" ? it.message : undefined)) : undefined,
    isAsync: checked instanceof Promise,
    observe: (ending) => andThen(checked, (before) => found(before, ending)),
  };
}
