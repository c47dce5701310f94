/** Sets an entry of a cache, which starts afresh when it is full. */
export function setBounded<Value>(map: Map<string, Value>, key: string, value: Value, most: number): Value {
  if (map.size >= most && !map.has(key)) map.clear();
  map.set(key, value);
  return value;
}
