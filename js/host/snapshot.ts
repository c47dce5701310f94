/** A value as it is now, for later use: a tool may change the objects that it is given. */
export function snapshot(value: unknown): unknown {
  try {
    return JSON.parse(JSON.stringify(value));
  } catch {
    return value;
  }
}
