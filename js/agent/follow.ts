// Runs a function as a call, and waits for its real end: a value, a promise or a stream.

import { losslessSnapshot } from "../host/snapshot.js";
import { property } from "../host/tools.js";
import type { FunctionCall } from "./calls.js";

/** A longer stream's answer is not kept, and counts as unknown. */
const MAX_CHUNKS = 256;

export interface Following {
  /** Hears of a warning. For a result, it returns what to give in its place. */
  onWarning(warning: string, result?: unknown): unknown;
  /** Whether a stream's last chunk alone is its answer. */
  isLastChunkAnswer?: boolean;
}

/** Returns and throws what the work does. */
export function follow(call: FunctionCall, work: () => unknown, following: Following): unknown {
  const returned = (result: unknown): unknown => {
    if (isAsyncIterator(result)) return followStream(call, result, following);
    const warning = call.returned(result);
    return warning === undefined ? result : following.onWarning(warning, result);
  };
  const threw = (error: unknown): never => {
    tell(call.threw(error), following);
    throw error;
  };

  let result: unknown;
  try {
    result = call.run(work);
  } catch (error) {
    threw(error);
  }
  if (typeof property(result, "then") !== "function") return returned(result);
  const followed = Promise.resolve(result).then(returned, threw);
  if (!hasOwnMembers(result)) return followed;
  followed.catch(() => {});
  return result;
}

/** A promise that is more than its value, such as one with `cancel()`. */
function hasOwnMembers(promise: unknown): boolean {
  return promise instanceof Promise && (promise.constructor !== Promise || Object.keys(promise).length > 0);
}

export function isAsyncIterator(value: unknown): value is AsyncIterator<unknown> {
  const has = (key: PropertyKey): boolean => typeof property(value, key) === "function";
  return has(Symbol.asyncIterator) && has("next") && Object.isExtensible(value);
}

/** Watches the iterator in place, so that it stays the same object, and is read only as its reader asks. */
function followStream(call: FunctionCall, stream: AsyncIterator<unknown>, following: Following): unknown {
  const chunks: unknown[] = [];

  function finish(returned: unknown): string | undefined {
    if (following.isLastChunkAnswer) return call.returned(chunks[0]);
    if (chunks.length > MAX_CHUNKS) return call.end({ outcome: "success" });
    return call.returned(returned === undefined ? chunks : [...chunks, returned]);
  }

  for (const method of ["next", "return", "throw"] as const) {
    const original = stream[method];
    if (!original) continue;
    const step = async (...args: [] | [unknown]): Promise<IteratorResult<unknown>> => {
      try {
        const next = await call.run(() => original.apply(stream, args));
        if (method === "return") call.end({ outcome: "cancelled" });
        else if (next.done) tell(finish(next.value), following);
        else if (following.isLastChunkAnswer) chunks[0] = next.value;
        else if (chunks.length <= MAX_CHUNKS) chunks.push(losslessSnapshot(next.value));
        return next;
      } catch (error) {
        tell(call.threw(error), following);
        throw error;
      }
    };
    Object.defineProperty(stream, method, { value: step, configurable: true, writable: true });
  }
  return stream;
}

function tell(warning: string | undefined, { onWarning }: Following): void {
  if (warning !== undefined) onWarning(warning);
}
