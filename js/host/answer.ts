/**
 * Takes out of a result, or an error, what else changes by itself. Returning `undefined`, or throwing,
 * leaves that answer unknown.
 */
export type MaskResult = (result: unknown, toolName: string) => unknown;

/** An answer as data, after the host's own masking. `undefined` if it is not to be compared. */
export function readAnswer(result: unknown, toolName: string, maskResult?: MaskResult): unknown {
  const masked = maskResult ? maskResult(result, toolName) : (result ?? null);
  if (!isError(masked)) return masked;
  // These are not enumerable, so JSON would make all errors equal. The stack tells where, not what.
  const { name, message, cause } = masked;
  return { ...masked, name, message, cause: isError(cause) ? cause.message : cause };
}

/** Also one from another realm, such as a test runner's. */
function isError(value: unknown): value is Error {
  return value instanceof Error || Object.prototype.toString.call(value) === "[object Error]";
}
