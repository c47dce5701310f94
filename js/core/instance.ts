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
  shared ??= instantiate(compiled);
  return shared;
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
    if (error instanceof RangeError) return fallback;
    throw error;
  }
}
