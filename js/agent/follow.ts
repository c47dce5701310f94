// Runs a function as a call, and waits for its real end: a value, a promise or a stream.

import { andThen, type MaybePromise } from "../host/maybe-promise.js";
import { losslessSnapshot } from "../host/snapshot.js";
import { property } from "../host/tools.js";
import { type FunctionCall, loopError, type Warning } from "./calls.js";

/** A longer stream's answer is not kept, and counts as unknown. */
const MAX_CHUNKS = 256;

type Stream = Iterator<unknown> | AsyncIterator<unknown>;
type Settle = (outcome: unknown) => unknown;

export interface Following {
  /** Receives the guard's warning. If it is given a result too, it returns the result to use in its place. */
  onWarning(warning: string, result?: unknown): unknown;
  /** Whether a stream's last chunk alone is its answer. */
  isLastChunkAnswer?: boolean;
}

/**
 * Waits for a shared guard to let the call run, and then follows it. The result is a promise, except that a generator
 * function's caller gets an iterator at once, which waits when it is first read.
 */
export function followIfAllowed(
  call: FunctionCall,
  work: () => unknown,
  following: Following,
  isGenerator: boolean,
): unknown {
  async function allowed(): Promise<void> {
    const block = await call.block;
    if (block !== undefined) throw loopError(block);
  }
  async function* stream(): AsyncGenerator<unknown> {
    await allowed();
    return yield* work() as AsyncIterable<unknown>;
  }
  return isGenerator ? follow(call, stream, following) : allowed().then(() => follow(call, work, following));
}

export function isAsyncGeneratorFunction(run: unknown): boolean {
  return property(run, Symbol.toStringTag) === "AsyncGeneratorFunction";
}

/** Runs the work, and returns or throws what it does. With a shared guard, that may come as a promise. */
export function follow(call: FunctionCall, work: () => unknown, following: Following): unknown {
  const returned = (result: unknown): unknown => {
    // `ai` never reads a synchronous iterator, so a call that waited for the end of one would stay open.
    const isRead = isAsyncIterator(result) || (isIterator(result, Symbol.iterator) && !following.isLastChunkAnswer);
    if (isRead && Object.isExtensible(result)) return followStream(call, result as Stream, following);
    return andThen(call.returned(result, isStream(result)), (warning) =>
      warning === undefined ? result : following.onWarning(warning, result),
    );
  };
  const threw = (error: unknown): unknown => andThen(tell(call.threw(error), following), () => rethrow(error));

  let result: unknown;
  try {
    result = call.run(work);
  } catch (error) {
    return threw(error);
  }
  const then = property(result, "then");
  if (typeof then !== "function") return returned(result);
  if (call.isShared) return call.run(() => Promise.resolve(result)).then(returned, threw);
  if (then !== Promise.prototype.then) return followThenable(call, result as PromiseLike<unknown>, returned, threw);
  const followed = Promise.resolve(result).then(returned, threw);
  if (!hasOwnMembers(result)) return followed;
  followed.catch(() => {});
  return result;
}

/** A promise that is more than its value, such as one with `cancel()`. */
function hasOwnMembers(promise: unknown): boolean {
  return promise instanceof Promise && (promise.constructor !== Promise || Object.keys(promise).length > 0);
}

/**
 * Calling `then` on a query builder or a lazy promise would run it. So this patches `then`, and waits for the caller to
 * call it. If the caller does not at once, the end cannot be followed, and the call's outcome is `task`.
 */
function followThenable(call: FunctionCall, thenable: PromiseLike<unknown>, returned: Settle, threw: Settle): unknown {
  const original = thenable.then;
  const own = Object.getOwnPropertyDescriptor(thenable, "then");
  // biome-ignore lint/suspicious/noThenProperty: it is a thenable already
  const setThen = (descriptor: PropertyDescriptor) => Reflect.defineProperty(thenable, "then", descriptor);
  const timer = setTimeout(() => {
    stopWaiting();
    call.end({ outcome: "task" });
  });

  function stopWaiting(): void {
    clearTimeout(timer);
    if (own) setThen(own);
    else Reflect.deleteProperty(thenable, "then");
  }

  function then(this: unknown, onValue?: Settle | null, onError?: Settle | null): unknown {
    stopWaiting();
    const fulfil: Settle = (value) => (onValue ? onValue(returned(value)) : returned(value));
    const reject: Settle = (error) => {
      try {
        return threw(error);
      } catch {
        if (onError) return onError(error);
        throw error;
      }
    };
    try {
      return call.run(() => original.call(this, fulfil, reject));
    } catch (error) {
      return threw(error);
    }
  }

  setThen(own ? { value: then } : { value: then, configurable: true, writable: true });
  return thenable;
}

export function isAsyncIterator(value: unknown): value is AsyncIterator<unknown> {
  return isIterator(value, Symbol.asyncIterator) && Object.isExtensible(value);
}

function isIterator(value: unknown, kind: symbol): boolean {
  return hasMethod(value, kind) && hasMethod(value, "next");
}

/** Includes streams that cannot be followed: watching a `ReadableStream` would lock it. */
function isStream(value: unknown): boolean {
  return hasMethod(value, Symbol.asyncIterator) || hasMethod(value, "getReader") || isIterator(value, Symbol.iterator);
}

function hasMethod(value: unknown, key: PropertyKey): boolean {
  return typeof property(value, key) === "function";
}

/** Watches the iterator in place, so that it stays the same object, and is read only as its reader asks. */
function followStream(call: FunctionCall, stream: Stream, following: Following): unknown {
  const isAsync = isAsyncIterator(stream);
  const chunks: unknown[] = [];

  function finish(returned: unknown): Warning {
    if (following.isLastChunkAnswer) return call.returned(chunks[0]);
    if (chunks.length > MAX_CHUNKS) return call.end({ outcome: "success" });
    return call.returned(returned === undefined ? chunks : [...chunks, returned]);
  }

  /** A synchronous stream cannot wait for a shared guard, whose warning then comes late. */
  function afterTelling(warning: Warning, next: () => unknown): unknown {
    const telling = tell(warning, following);
    return isAsync ? andThen(telling, next) : next();
  }

  const threw = (error: unknown): unknown => afterTelling(call.threw(error), () => rethrow(error));

  for (const method of ["next", "return", "throw"] as const) {
    const original = stream[method];
    if (!original) continue;
    const heard = (next: IteratorResult<unknown>): unknown => {
      if (method === "return") call.end({ outcome: "cancelled" });
      else if (next.done) return afterTelling(finish(next.value), () => next);
      else if (following.isLastChunkAnswer) chunks[0] = next.value;
      else if (chunks.length <= MAX_CHUNKS) chunks.push(losslessSnapshot(next.value));
      return next;
    };
    const step = (...args: unknown[]): unknown => {
      try {
        const next = call.run(() => Reflect.apply(original, stream, args));
        return isAsync ? Promise.resolve(next).then(heard).catch(threw) : heard(next);
      } catch (error) {
        return threw(error);
      }
    };
    Object.defineProperty(stream, method, { value: step, configurable: true, writable: true });
  }
  return stream;
}

function tell(warning: Warning, { onWarning }: Following): MaybePromise<void> {
  return andThen(warning, (text) => {
    if (text !== undefined) onWarning(text);
  });
}

function rethrow(error: unknown): never {
  throw error;
}
