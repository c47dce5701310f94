export type MaybePromise<Value> = Value | Promise<Value>;

/** Calls `next` at once with a value, or when a promise resolves. So synchronous work stays synchronous. */
export function andThen<Value, Next>(
  value: MaybePromise<Value>,
  next: (value: Value) => MaybePromise<Next>,
): MaybePromise<Next> {
  return value instanceof Promise ? value.then(next) : next(value);
}
