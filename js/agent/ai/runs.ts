// Tells the runs of `ai` apart. One set of tools serves them all, and `ai` gives a tool no id of its run.

import { randomId } from "../../host/random-id.js";
import { property } from "../../host/tools.js";
import type { Run as AnyRun } from "../sifting.js";
import type { Toolbox } from "../toolbox.js";
import type { RunSettings } from "./settings.js";

export interface Run extends AnyRun {
  /** Pending while a shared guard judges the invalid calls that `ai` did not run. */
  noting?: Promise<unknown>;
  /** The run's `activeTools` and `toolChoice`, once its first request to the model has shown them. */
  settings?: RunSettings;
  /** The latest step's offer. With `hidesActiveTools`, `ai` would also run tools that are not in `names`. */
  offer?: { names: string[]; toolbox: Toolbox | undefined; hidesActiveTools: boolean };
}

/** What `prepareStep` is given. A `prepareStep` of your own may add its run's `activeTools` and `toolChoice`. */
export interface StepOptions<Message extends object = object> extends RunSettings {
  model?: unknown;
  messages: Message[];
  steps: readonly object[];
  /** `ai` 7 */
  runtimeContext?: unknown;
  /** `ai` 6 */
  experimental_context?: unknown;
}

/** What `execute` is given besides the input. */
export interface ExecuteOptions {
  toolCallId?: string;
  messages?: object[];
  abortSignal?: AbortSignal;
  context?: unknown;
  experimental_context?: unknown;
}

/** Marks a run's message. The user's `prepareStep` may copy a message by spreading, which keeps this member. */
const MARK = Symbol("toolsift run");

export class Runs {
  /** By a run's array of steps, by a step's array of messages, and by the `keyOf` messages that only this run has. */
  readonly #runs = new WeakMap<object, Run>();
  readonly #onStep: (run: Run, step: object) => void;
  readonly #seenSteps = new WeakSet<object>();

  /** `onStep` hears of each finished step, once. */
  constructor(onStep: (run: Run, step: object) => void) {
    this.#onStep = onStep;
  }

  ofStep({ steps, runtimeContext, experimental_context }: StepOptions): Run {
    const run = this.#runs.get(steps) ?? this.#runs.get(steps[0] as object) ?? this.#start(steps);
    run.context = runtimeContext ?? experimental_context;
    for (const step of steps) this.#finish(run, step);
    run.step = steps.length;
    return run;
  }

  /**
   * Returns the messages to send, by which the step's calls will be known: `ai` 6 shows a tool the array that it gave
   * to `prepareStep`, and `ai` 7 the messages that it got back. The last is copied, as runs may share the original.
   */
  mark<Message extends object>(run: Run, { messages: given, steps }: StepOptions, sent: readonly Message[]): Message[] {
    const last = sent.at(-1);
    this.#runs.set(given, run);
    if (!last) return [];
    // A tool's answer from an earlier step belongs to this run alone, so it needs no copy.
    const own = steps.length > 0 && property(last, "role") === "tool" ? last : { ...last, [MARK]: {} };
    this.#runs.set(keyOf(own), run);
    return [...sent.slice(0, -1), own];
  }

  /** The run of a call. `ai` runs an approved call before any `prepareStep`, so such a call gets a new run. */
  ofCall({ messages = [], context, experimental_context }: ExecuteOptions): Run {
    // The marked message may not be the last, since others may append to a step's messages. Those before the model's
    // last reply are skipped, because they may be an earlier run's.
    const latest = messages.slice(messages.findLastIndex((message) => property(message, "role") === "assistant") + 1);
    const run = [messages, ...latest.reverse().map(keyOf)].map((key) => this.#runs.get(key)).find(Boolean);
    return run ?? { id: randomId(), context: experimental_context ?? context };
  }

  #start(steps: readonly object[]): Run {
    const run: Run = { id: randomId(), context: undefined };
    this.#runs.set(steps, run);
    // No `prepareStep` follows a run's last step, so the only way to see that step is to watch `ai` push it here.
    const push = (...added: object[]): number => {
      for (const step of added) this.#finish(run, step);
      return Array.prototype.push.apply(steps, added);
    };
    Reflect.defineProperty(steps, "push", { value: push, configurable: true, writable: true });
    return run;
  }

  #finish(run: Run, step: object): void {
    if (this.#seenSteps.has(step)) return;
    this.#seenSteps.add(step);
    this.#runs.set(step, run);
    this.#onStep(run, step);
  }
}

/** What a message has in common with its shallow copies. */
function keyOf(message: object): object {
  return (property(message, MARK) ?? property(message, "content")) as object;
}
