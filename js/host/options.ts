/** A value's type for an error message, which never quotes the value. */
export function kindOf(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  if (Array.isArray(value)) return "an array";
  if (typeof value === "string") return "text";
  if (value instanceof Promise) return "a promise";
  return typeof value === "object" ? "an object" : `a ${typeof value}`;
}

/** The error for a programmer's mistake. */
export function mustBe(name: string, expected: string, value: unknown): TypeError {
  return new TypeError(`toolsift: ${name} must be ${expected}, not ${kindOf(value)}`);
}

/** Throws unless `options` is an object, and, if `known` is given, has no other names. */
export function checkOptions(options: unknown, known?: readonly string[]): void {
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    throw mustBe("options", "an object", options);
  }
  const unknown = known && Object.keys(options).find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new TypeError(`toolsift: ${unknown} is not a known option. The options are ${known?.toSorted().join(", ")}`);
}

/** Throws unless each of these options is a function or absent. */
export function checkCallbacks(callbacks: Record<string, unknown>): void {
  for (const [name, callback] of Object.entries(callbacks)) {
    if (callback !== undefined && typeof callback !== "function") throw mustBe(name, "a function", callback);
  }
}

/** Throws unless the option has this method. */
export function checkMethod(name: string, value: unknown, method: string, expected: string): void {
  const found = (value as Record<string, unknown> | null | undefined)?.[method];
  if (typeof found !== "function") throw mustBe(name, expected, value);
}
