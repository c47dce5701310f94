let key: Uint8Array | undefined;

/**
 * This process's one key for fingerprinting raw logs, so that calls from different files can be compared. It is empty
 * while the runtime refuses random values, as a Cloudflare Worker does at module scope. Spans need no key.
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
