/** Longer text is not kept, so that the count bounds the memory too. */
const MAX_KEY_CHARACTERS = 256;

/**
 * A pure function of a name, which remembers up to `max` answers and then starts afresh. For answers that cost too
 * little to pay for an `Lru`'s bookkeeping.
 */
export function memoize<Value>(max: number, compute: (key: string) => Value): (key: string) => Value {
  const known = new Map<string, Value>();
  return (key) => {
    const found = known.get(key);
    if (found !== undefined) return found;
    const value = compute(key);
    if (known.size >= max) known.clear();
    if (key.length <= MAX_KEY_CHARACTERS) known.set(key, value);
    return value;
  };
}
