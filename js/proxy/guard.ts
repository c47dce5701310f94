import { createLoopGuard, type LoopGuard } from "toolsift";
import { messageOf } from "../shared/wording.js";
import type { Tools } from "./routing/tools.js";
import type { SessionOptions } from "./session.js";
import type { ProxyOptions } from "./types.js";

const UNSEEN_WARNING =
  "the model may have missed a loop warning: many hosts show it only a result's structuredContent, and this tool's " +
  "has no place for a warning. Give the proxy --block, which stops a loop with an error that every host shows";

/** The loop guard, as `--block` and `--exempt` set it. */
export function guardingOf(tools: Tools, options: ProxyOptions): Pick<SessionOptions, "guard" | "onUnseenNote"> {
  const { block = false, warn } = options;
  const onError = (error: Error) => warn(messageOf(error));
  let made: { guard: LoopGuard; exempt: number } | undefined;
  // A guard's exempt names are fixed when it is made. A new exempt tool thus needs a new guard, which has no history.
  function current(): LoopGuard {
    const { size } = tools.exempt;
    if (made?.exempt !== size)
      made = { guard: createLoopGuard({ block, exempt: [...tools.exempt], onError }), exempt: size };
    return made.guard;
  }
  return {
    guard: { check: (call) => current().check(call), observe: (call, outcome) => current().observe(call, outcome) },
    onUnseenNote: block ? undefined : () => warn(UNSEEN_WARNING),
  };
}
