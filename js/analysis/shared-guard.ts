import { ownCore } from "../core/record.js";
import { loadKey } from "../fingerprint/keys.js";
import type { Verdict } from "../generated/types.js";
import { checkMethod, checkOptions, mustBe } from "../host/options.js";
import { randomId } from "../host/random-id.js";
import { SHARED } from "../host/shared-guard.js";
import { type CallOutcome, type GuardedCall, LiveCalls, type LoopGuardOptions, type Replica } from "./live-calls.js";
import { type GuardStore, StoreLink } from "./store.js";

/** Give every replica the same options. */
export interface SharedLoopGuardOptions extends LoopGuardOptions {
  /** A master key, as for a fingerprinter. It may be the same one. */
  key: string | Uint8Array | undefined;
  /** Where the histories are kept. */
  store: GuardStore;
  /** How long a call waits for the store, before and after it runs. Default: 250. */
  timeoutMs?: number | undefined;
}

/** A `LoopGuard` whose verdicts take a round trip. Neither method rejects. */
export interface SharedLoopGuard {
  /** Unless the guard blocks, this does not ask the store, and knows only the calls that this process has seen. */
  check(call: GuardedCall): Promise<Verdict>;
  observe(call: GuardedCall, outcome: CallOutcome): Promise<Verdict>;
}

const FOREIGN_ENTRY =
  "toolsift: the loop guard's store holds an entry that no guard with this key wrote. It was left out";

/**
 * Makes a guard that keeps its histories in a store, so that replicas and edge isolates give the verdicts of one
 * guard. While the store is down, each warns by itself.
 *
 * @example
 * const store = redisStore((words) => client.sendCommand(words));
 * const guard = createSharedLoopGuard({ key: process.env.TOOLSIFT_KEY, store });
 * instrument(server, { guard });
 */
export function createSharedLoopGuard(options: SharedLoopGuardOptions): SharedLoopGuard {
  checkOptions(options);
  const { key, store, timeoutMs = 250, ...guardOptions } = options;
  for (const method of ["read", "append"]) checkMethod("store", store, method, "a store, such as redisStore makes");
  if (!(timeoutMs > 0 && Number.isFinite(timeoutMs))) throw mustBe("timeoutMs", "a positive number", timeoutMs);
  const { CoreSharedGuard } = ownCore();
  const keyBytes = loadKey(key);
  const replica: Replica = { newId: randomId, clockOffset: () => link.clockOffset };
  const calls = new LiveCalls(guardOptions, (first, second) => new CoreSharedGuard(first, second, keyBytes), replica);
  keyBytes.fill(0);
  const link = new StoreLink(store, timeoutMs, calls.report);
  const blocks = guardOptions.block === true;
  let hasSeenForeignEntry = false;

  async function check(call: GuardedCall): Promise<Verdict> {
    const live = calls.started(call);
    const stored = blocks ? await link.ask(calls.core.reading(live.members.caller)) : undefined;
    return calls.send(live, (guard, bytes, now) => guard.check(bytes, now, stored));
  }

  async function observe(call: GuardedCall, outcome: CallOutcome): Promise<Verdict> {
    const ended = calls.ended(call, outcome);
    const { failed, isUnanswered, runningMs } = ended;
    const deadline = Date.now() + link.clockOffset + timeoutMs;
    const request = calls.send(ended, (guard, bytes, now) =>
      guard.writing(bytes, now, failed, isUnanswered, runningMs, deadline),
    );
    const stored = await link.ask(request);
    const { verdict, isStored } = calls.core.observe(ended.members.caller, request.entry, stored ?? "");
    if (stored === undefined) return verdict;
    if (!isStored) link.failed("did not keep an entry");
    else link.worked();
    if (!hasSeenForeignEntry && calls.core.hasSeenForeignEntry()) {
      hasSeenForeignEntry = true;
      if (isStored) calls.report(new Error(FOREIGN_ENTRY));
    }
    return verdict;
  }

  const allow = (cause: unknown): Verdict => calls.allow(cause);
  const guard: SharedLoopGuard = {
    check: (call) => check(call).catch(allow),
    observe: (call, outcome) => observe(call, outcome).catch(allow),
  };
  return Object.assign(guard, { [SHARED]: { blocks } });
}
