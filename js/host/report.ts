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
