/** Hears of a failure that toolsift worked around. By default each kind is one console warning. */
export type OnError = (error: Error) => void;

const MOST_WARNINGS = 32;

/** Runs a host's callback so that neither a throw nor a rejection reaches the caller. */
export function shielded(callback: () => unknown, onFailure: (cause: unknown) => void = () => {}): void {
  try {
    const result = callback() as PromiseLike<unknown> | undefined;
    if (typeof result?.then === "function") result.then(undefined, onFailure);
  } catch (cause) {
    onFailure(cause);
  }
}

/** Wraps `onError` so that it cannot throw. Without one, warns once for each distinct message. */
export function reporter(onError: OnError | undefined): OnError {
  if (onError) return (error) => shielded(() => onError(error));
  const warned = new Set<string>();
  return ({ message }) => {
    if (warned.has(message) || warned.size >= MOST_WARNINGS) return;
    warned.add(message);
    console.warn(message);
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
    attempt<Result>(what: string, work: () => Result) {
      let result: Result | undefined;
      const keepResult = (): Result => {
        result = work();
        return result;
      };
      shielded(keepResult, (cause) => report(`${what} failed`, cause));
      return result;
    },
  };
}
