// What both kinds of guard do with a call: check its shape, note when it ran, and hand it to the core.

import { fromCore, sendOptions } from "../core/record.js";
import { Tape } from "../core/tape.js";
import type { AnalyzeOptions, GuardSettings, Verdict } from "../generated/types.js";
import { type MaskResult, readAnswer } from "../host/answer.js";
import { checkCallbacks, checkOptions, mustBe } from "../host/options.js";
import { type OnError, reporter } from "../host/report.js";

/** The thresholds of `analyze`, and what to do about a loop. */
export interface LoopGuardOptions extends AnalyzeOptions, GuardSettings {
  /** Removes the parts of an answer that change by themselves. Timestamps, durations and request ids need no mask. */
  maskResult?: MaskResult | undefined;
  /** Hears of a call that could not be judged, and was allowed, and of a misspelt name in `ignoreArguments`. */
  onError?: OnError | undefined;
}

/** A call as its tool receives it. */
export interface GuardedCall {
  /** The server that has the tool. Calls to different servers are never equal or alike. */
  server?: string | undefined;
  /** The tool's name. */
  tool: string;
  /** Its arguments, raw. */
  arguments?: unknown;
  /** Whose history it belongs to, such as a conversation id. Calls with none share one history. */
  caller?: string | undefined;
  /** Whether that history may hold several chats, as for a user with no conversation id. Then nothing is blocked. */
  approximate?: boolean | undefined;
  /**
   * Equal for calls that the model sent together, before it saw any of their answers. They count as one try.
   * Calls that run at the same time do so without this, if `check` and `observe` are given the same object.
   */
  turn?: string | number | undefined;
  /** The time in milliseconds. Default: `Date.now()`. */
  now?: number | undefined;
}

/** How a call ended. */
export interface CallOutcome {
  /** Whether it ended in an error of any kind. */
  failed: boolean;
  /** Its result or error. Without this, a success is taken to be something new, and a failure the same error. */
  result?: unknown;
  /** Why it has no answer. Such a call neither worked nor failed, whatever `failed` says. */
  unanswered?: "cancelled" | "unknown" | undefined;
}

/** A call as the core takes it. */
export interface LiveCall {
  members: { caller: string };
  now: number;
}

interface EndedCall extends LiveCall {
  failed: boolean;
  isUnanswered: boolean;
  /** The time since `check`, by `performance.now()` and not the caller's `now`. */
  runningMs: number;
}

interface Running {
  start: number;
  startedAt: number;
  clockOffset: number;
  turn: string;
}

/** What a guard needs to agree with others that share its histories. */
export interface Replica {
  /** Makes an id that tells this guard's turns from the others'. */
  newId(): string;
  /** What to add to `Date.now()`, so that all go by one clock. */
  clockOffset(): number;
}

const ALONE: Replica = { newId: () => "", clockOffset: () => 0 };

const liveBudget = fromCore((core) => core.liveBudget());

export class LiveCalls<Core extends { start(random: Uint8Array): void; takeProblems(): string[] }> {
  readonly report: OnError;
  readonly #replica: Replica;
  readonly #ignoresArguments: boolean;
  readonly #core: Core;
  readonly #maskResult: MaskResult | undefined;
  readonly #running = new WeakMap<GuardedCall, Running>();
  #id: string | undefined;
  #answers = 0;

  /** `create` takes the encoded thresholds and settings. */
  constructor(
    options: LoopGuardOptions,
    create: (thresholds: Uint8Array, settings: Uint8Array) => Core,
    replica = ALONE,
  ) {
    checkOptions(options);
    const { block, cooldownMs, exempt, maxBytes, maskResult, onError, ...thresholds } = options;
    checkCallbacks({ maskResult, onError });
    this.report = reporter(onError);
    this.#maskResult = maskResult;
    this.#replica = replica;
    this.#ignoresArguments = thresholds.ignoreArguments !== undefined;
    this.#core = sendOptions(thresholds, (first) =>
      sendOptions({ block, cooldownMs, exempt, maxBytes }, (second) => create(first, second)),
    );
  }

  get core(): Core {
    this.#start();
    return this.#core;
  }

  /** Workers give no random values at module scope, where a guard is usually made. So it starts at its first call. */
  #start(): string {
    if (this.#id === undefined) {
      const random = crypto.getRandomValues(new Uint8Array(32));
      this.#core.start(random);
      random.fill(0);
      this.#id = this.#replica.newId();
    }
    return this.#id;
  }

  /** A call that is about to run. */
  started(call: GuardedCall): LiveCall {
    const clockOffset = this.#replica.clockOffset();
    const now = this.#timeOf(call, clockOffset);
    // Calls that were checked with no answer in between were sent together, whatever the clock's resolution.
    const turn = `${this.#start()} after ${this.#answers}`;
    const running = { start: now, startedAt: performance.now(), clockOffset, turn };
    this.#running.set(call, running);
    return { members: membersOf(call, running, undefined), now };
  }

  ended(call: GuardedCall, outcome: CallOutcome): EndedCall {
    checkOptions(outcome, ["failed", "result", "unanswered"]);
    const running = this.#running.get(call);
    const now = this.#timeOf(call, running?.clockOffset ?? this.#replica.clockOffset());
    this.#running.delete(call);
    this.#answers++;
    return {
      members: membersOf(call, running, this.#answerIn(outcome, call.tool)),
      now,
      failed: Boolean(outcome.failed),
      isUnanswered: Boolean(outcome.unanswered),
      runningMs: running ? performance.now() - running.startedAt : 0,
    };
  }

  send<Result>({ members, now }: LiveCall, judge: (core: Core, bytes: Uint8Array, now: number) => Result): Result {
    const result = Tape.send(
      (tape) => tape.strictProperties(members, liveBudget()),
      (bytes) => judge(this.core, bytes, now),
    );
    const problems = this.#ignoresArguments ? this.#core.takeProblems() : [];
    for (const problem of problems) this.report(new Error(`toolsift: ${problem}`));
    return result;
  }

  /** The verdict on a call that could not be judged. */
  allow(cause: unknown): Verdict {
    const shape = "a call is { server, tool, arguments, caller, now } and an outcome { failed, result }";
    this.report(new Error(`toolsift: the loop guard allowed a call that it could not read: ${shape}`, { cause }));
    return { action: "allow" };
  }

  #timeOf(call: GuardedCall, clockOffset: number): number {
    // A misspelt `arguments` would make all calls equal, and a misspelt `caller` all callers one.
    checkOptions(call, ["server", "tool", "arguments", "caller", "approximate", "turn", "now"]);
    const { turn } = call;
    const now = call.now ?? Date.now() + clockOffset;
    if (!Number.isFinite(now)) throw mustBe("now", "a finite number", now);
    if (turn != null && typeof turn !== "string" && typeof turn !== "number")
      throw mustBe("turn", "text or a number", turn);
    return now;
  }

  #answerIn({ result }: CallOutcome, tool: string): unknown {
    try {
      return result === undefined ? undefined : readAnswer(result, tool, this.#maskResult);
    } catch (cause) {
      this.report(
        new Error("toolsift: the loop guard could not read or mask a result, and went without it", { cause }),
      );
      return undefined;
    }
  }
}

function membersOf(call: GuardedCall, running: Running | undefined, result: unknown) {
  const { server, tool, caller, approximate, turn } = call;
  return {
    server: server ?? "",
    tool,
    caller: caller ?? "",
    approximate,
    turn: turn == null ? running?.turn : `turn ${turn}`,
    start: running?.start,
    arguments: call.arguments,
    result,
  };
}
