import type { Budget } from "../generated/types.js";
import { type Read, sendStrictly } from "./send.js";

/** Access to one of the three WebAssembly modules. Nothing is compiled until a member is called. */
export interface Instances<Core> {
  /** The instance for small calls that keep nothing. */
  sharedCore(): Core;
  /**
   * An instance for one stateful object or one large job. Its memory is an ordinary JavaScript
   * object, so garbage collection frees all of it, with no `free()` and no finalizer.
   */
  ownCore(): Core;
  /** A setting that the core states, fetched on first use. */
  fromCore<Setting>(ask: (core: Core) => Setting): () => Setting;
  optionsBudget(): Budget;
  /** Calls `read` with an options object as a tape. The object must hold no callbacks. */
  sendOptions<Result>(options: unknown, read: Read<Result>): Result;
}

export function instancesOf<Core extends { optionsBudget(): Budget }>(instantiate: () => Core): Instances<Core> {
  const sharedCore = once(() => firstInstance(instantiate));
  const fromCore = <Setting>(ask: (core: Core) => Setting) => once(() => ask(sharedCore()));
  const optionsBudget = fromCore((core) => core.optionsBudget());
  return {
    sharedCore,
    ownCore() {
      const fallback = sharedCore();
      try {
        return instantiate();
      } catch (error) {
        // Engines cap the number of live memories, Chromium at about a hundred.
        // Past that, objects share one instance and finalizers free them.
        if (isOutOfMemory(error)) return fallback;
        throw error;
      }
    },
    fromCore,
    optionsBudget,
    sendOptions: (options, read) => sendStrictly(options ?? {}, optionsBudget(), read),
  };
}

function once<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    value ??= make();
    return value;
  };
}

const NO_TEXT_CODECS =
  "toolsift: this environment has no TextEncoder or TextDecoder, as under jest with jsdom. " +
  'Use the "node" test environment, or set both globals from node:util in a set-up file';
const NO_MEMORY =
  "toolsift: WebAssembly could not reserve its memory, as under `ulimit -v`: Node asks for 10 GB of address space, " +
  "and uses little of it. Lift the limit, or set NODE_OPTIONS=--disable-wasm-trap-handler (Node 20.15 or later)";

/** Makes the first instance, with a clear error if the host cannot run the module at all. */
function firstInstance<Core>(instantiate: () => Core): Core {
  if (typeof TextEncoder === "undefined" || typeof TextDecoder === "undefined") throw new Error(NO_TEXT_CODECS);
  try {
    return instantiate();
  } catch (cause) {
    throw isOutOfMemory(cause) ? new Error(NO_MEMORY, { cause }) : cause;
  }
}

/** By name, since under a test runner the engine's errors come from another realm. */
function isOutOfMemory(error: unknown): boolean {
  return (error as Error | undefined)?.name === "RangeError";
}
