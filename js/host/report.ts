/** Is called with a failure that toolsift worked around. By default, each distinct message is one console warning. */
export type OnError = (error: Error) => void;

const MAX_WARNINGS = 32;

/** Runs a host's callback so that neither a throw nor a rejection goes unhandled. Gives its result, unless it threw. */
export function shielded<Result>(
  callback: () => Result,
  onFailure: (cause: unknown) => void = () => {},
): Result | undefined {
  try {
    const result = callback();
    const promise = result as PromiseLike<unknown> | undefined;
    if (typeof promise?.then === "function") promise.then(undefined, onFailure);
    return result;
  } catch (cause) {
    onFailure(cause);
    return undefined;
  }
}

/** Wraps `onError` so that it cannot throw. Without one, warns once for each distinct message. */
export function reporter(onError: OnError | undefined): OnError {
  if (onError) return (error) => void shielded(() => onError(error));
  const warned = new Set<string>();
  return ({ message, cause }) => {
    if (warned.has(message) || warned.size >= MAX_WARNINGS) return;
    warned.add(message);
    // A cause may quote an argument, so it is not logged unasked.
    const hidesCause = cause instanceof Error && !message.includes(cause.message);
    console.warn(hidesCause ? `${message} (pass onError to see the cause)` : message);
  };
}

/** How an adapter tells its user of failures. A cause's own message may quote an argument, so it stays out of ours. */
export interface Reporter {
  report(message: string, cause?: unknown): void;
  /** For a fault in the set-up, which every call would meet. */
  warnOnce(message: string): void;
  /** Does work that must not break a call. If it throws or rejects, that is reported. */
  attempt<Result>(what: string, work: () => Result): Result | undefined;
}

/** `warned` holds the warnings given so far. */
export function createReporter(onError: OnError, warned: Set<string>): Reporter {
  const report = (message: string, cause?: unknown): void => onError(new Error(`toolsift: ${message}`, { cause }));
  return {
    report,
    warnOnce(message) {
      if (warned.has(message)) return;
      warned.add(message);
      report(message);
    },
    attempt: (what, work) => shielded(work, (cause) => report(`${what} failed`, cause)),
  };
}
