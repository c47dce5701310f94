let key: Uint8Array | undefined;

/**
 * The key under which this process fingerprints raw logs, so that files read apart still compare. It is empty while
 * the host gives no random values, as a Worker does at module scope. Spans need none, and are read all the same.
 */
export function logKey(): Uint8Array {
  try {
    key ??= crypto.getRandomValues(new Uint8Array(32));
  } catch {
    return new Uint8Array();
  }
  return key;
}

/** Takes the key of the worker that this one reads for. */
export function useLogKey(shared: Uint8Array): void {
  key = shared;
}
