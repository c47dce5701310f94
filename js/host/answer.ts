/**
 * Returns a result, or an error, without the parts that change from call to call, such as a request counter. If it
 * returns `undefined` or throws, the answer is not compared with others.
 */
export type MaskResult = (result: unknown, toolName: string) => unknown;

/** An answer as data, after the host's own masking. `undefined` if it is not to be compared. */
export function readAnswer(result: unknown, toolName: string, maskResult?: MaskResult): unknown {
  const masked = maskResult ? maskResult(result, toolName) : (result ?? null);
  if (!isError(masked)) return masked;
  // These members are not enumerable, so in JSON all errors would be equal. The stack is left out on purpose.
  const { name, message, cause } = masked;
  return { ...masked, name, message, cause: isError(cause) ? cause.message : cause };
}

/** Also one from another realm, such as a test runner's. */
function isError(value: unknown): value is Error {
  return value instanceof Error || Object.prototype.toString.call(value) === "[object Error]";
}
