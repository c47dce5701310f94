/** Whether a value has members. */
export function isContainer(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

/** Whether an object is of a kind, such as a Map or an Error, that keeps its contents outside its properties. */
export function hidesContents(object: object): boolean {
  return Object.prototype.toString.call(object) !== "[object Object]";
}

/** What `JSON.stringify` would serialize in a value's place (ECMA-262, SerializeJSONProperty). */
export function onTheWire(value: unknown, key: string | number): unknown {
  if (!isContainer(value)) return value;
  // A large Buffer's toJSON builds an array that no budget would admit.
  if (ArrayBuffer.isView(value) && value.byteLength > 0xffff) return value;
  const { toJSON } = value as { toJSON?: unknown };
  const wire: unknown = typeof toJSON === "function" ? toJSON.call(value, String(key)) : value;
  const isBoxed = wire instanceof String || wire instanceof Number || wire instanceof Boolean;
  return isBoxed ? wire.valueOf() : wire;
}

/** From this length, the engine's encoder makes up for the cost of calling it. */
const MIN_NATIVE_LENGTH = 128;
let encoder: InstanceType<typeof TextEncoder> | undefined;

/**
 * Writes UTF-8, and returns where it ended. Unlike `TextEncoder`, it encodes a lone surrogate as
 * itself, which lets the core tell it from U+FFFD. `bytes` needs room for three bytes a unit.
 */
export function writeWtf8(text: string, bytes: Uint8Array, start: number): number {
  if (text.length >= MIN_NATIVE_LENGTH && (text as { isWellFormed?(): boolean }).isWellFormed?.()) {
    encoder ??= typeof TextEncoder === "function" ? new TextEncoder() : undefined;
    if (encoder) return start + encoder.encodeInto(text, bytes.subarray(start)).written;
  }
  let end = start;
  for (let position = 0; position < text.length; position++) {
    const unit = text.charCodeAt(position);
    if (unit < 0x80) {
      bytes[end++] = unit;
      continue;
    }
    const point = text.codePointAt(position) ?? unit;
    if (point < 0x800) {
      bytes[end++] = 0xc0 | (point >> 6);
    } else {
      if (point < 0x10000) {
        bytes[end++] = 0xe0 | (point >> 12);
      } else {
        bytes[end++] = 0xf0 | (point >> 18);
        bytes[end++] = 0x80 | ((point >> 12) & 0x3f);
        position++;
      }
      bytes[end++] = 0x80 | ((point >> 6) & 0x3f);
    }
    bytes[end++] = 0x80 | (point & 0x3f);
  }
  return end;
}
