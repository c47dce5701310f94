import { optionsBudget, sharedCore } from "../core/record.js";
import { Tape } from "../core/tape.js";
import { checkOptions, mustBe } from "../host/options.js";

const KEY_BYTES = 32;

/** Writes a key for the core, which decides whether it is valid. */
export function writeKey(tape: Tape, key: unknown): void {
  // Not `instanceof`, which fails across realms.
  const isBytes = ArrayBuffer.isView(key) && Object.prototype.toString.call(key) === "[object Uint8Array]";
  if (!isBytes && typeof key !== "string")
    throw mustBe("key", "text, as `toolsift keygen` prints it, or a Uint8Array", key);
  const bytes = isBytes ? Array.from((key as Uint8Array).subarray(0, 4096)) : undefined;
  tape.value(bytes ?? key, optionsBudget());
  bytes?.fill(0);
}

/**
 * A new random master key, as base64url. Keep it as you would any secret, and give every replica
 * the same one.
 *
 * @example
 * console.log(`TOOLSIFT_KEY=${generateKey()}`);
 */
export function generateKey(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(KEY_BYTES));
  try {
    return sharedCore().keyText(bytes);
  } finally {
    bytes.fill(0);
  }
}

/**
 * Reads a master key from base64url, base64 or hex, and throws if it is missing, malformed or a published test key. Use
 * it to fail at start-up: given a bad key, `createFingerprinter` carries on without hashes. The bytes that it returns
 * print as `[toolsift key]`.
 *
 * @example
 * const fingerprinter = createFingerprinter({ key: loadKey(process.env.TOOLSIFT_KEY) });
 */
export function loadKey(text: string | Uint8Array | undefined, options: { allowTestKey?: boolean } = {}): Uint8Array {
  checkOptions(options, ["allowTestKey"]);
  const { allowTestKey = false } = options;
  if (typeof allowTestKey !== "boolean") throw mustBe("allowTestKey", "a boolean", allowTestKey);
  const write = (tape: Tape): void => {
    tape.array(2);
    writeKey(tape, text);
    tape.value(allowTestKey, optionsBudget());
  };
  return unprintable(Tape.send(write, (input) => sharedCore().loadKey(input)));
}

function unprintable(key: Uint8Array): Uint8Array {
  const inspectors = [Symbol.for("nodejs.util.inspect.custom"), Symbol.for("Deno.customInspect")];
  for (const printer of ["toJSON", "toString", ...inspectors]) {
    Object.defineProperty(key, printer, { value: () => "[toolsift key]" });
  }
  return key;
}
