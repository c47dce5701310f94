import { type Core, instantiate } from "../generated/bindings.js";

export type { Core };

let compiled: object;
let shared: Core | undefined;

/** Each entry file calls this once, with the module as its runtime loads it. */
export function useModule(module: object): void {
  compiled = module;
}

/** The instance for small calls that keep nothing. */
export function sharedCore(): Core {
  shared ??= firstInstance();
  return shared;
}

const NO_TEXT_CODECS =
  "toolsift: this environment has no TextEncoder or TextDecoder, as under jest with jsdom. " +
  'Use the "node" test environment, or set both globals from node:util in a set-up file';
const NO_MEMORY =
  "toolsift: WebAssembly could not reserve its memory, as under `ulimit -v`: Node asks for 10 GB of address space, " +
  "and uses little of it. Lift the limit, or set NODE_OPTIONS=--disable-wasm-trap-handler (Node 20.15 or later)";

/** If the host cannot run the module at all, this is where it shows. */
function firstInstance(): Core {
  if (typeof TextEncoder === "undefined" || typeof TextDecoder === "undefined") throw new Error(NO_TEXT_CODECS);
  try {
    return instantiate(compiled);
  } catch (cause) {
    throw isOutOfMemory(cause) ? new Error(NO_MEMORY, { cause }) : cause;
  }
}

/** By name, since under a test runner the engine's errors come from another realm. */
function isOutOfMemory(error: unknown): boolean {
  return (error as Error | undefined)?.name === "RangeError";
}

/**
 * An instance for one stateful object or one large job. Its memory is an ordinary JavaScript
 * object, so garbage collection frees all of it, with no `free()` and no finalizer.
 */
export function ownCore(): Core {
  const fallback = sharedCore();
  try {
    return instantiate(compiled);
  } catch (error) {
    // Engines cap the number of live memories, Chromium at about a hundred.
    // Past that, objects share one instance and finalizers free them.
    if (isOutOfMemory(error)) return fallback;
    throw error;
  }
}
