import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";

/** @typedef {import("toolsift").Embed} Embed */

const KEY_BYTES = 16;
/** A record is the digest of a text, a count, and that many 32-bit floats. */
const HEADER_BYTES = KEY_BYTES + 4;

/** @param {string} text */
const keyOf = (text) => createHash("sha256").update(text).digest().toString("hex", 0, KEY_BYTES);

/**
 * An embedder that keeps its vectors on disk, and loads the model only when one is missing.
 * @param {{ folder: string, model: string, prefixes: { query: string, tool: string }, load: () => Promise<Embed> }} options
 * @returns {Embed}
 */
export function cachedEmbedder({ folder, model, prefixes, load }) {
  mkdirSync(folder, { recursive: true });
  const file = join(folder, `${keyOf(model)}.bin`);
  const vectors = readCache(file);
  /** @type {Promise<Embed> | undefined} */
  let loading;

  return async (given, info) => {
    const texts = given.map((text) => prefixes[info.kind] + text);
    const missing = [...new Set(texts)].filter((text) => !vectors.has(keyOf(text)));
    if (missing.length > 0) {
      loading ??= load();
      const embedded = await (await loading)(missing, info);
      for (const [position, text] of missing.entries()) {
        const vector = Float32Array.from(embedded[position] ?? []);
        const header = Buffer.alloc(HEADER_BYTES, keyOf(text), "hex");
        header.writeUInt32LE(vector.length, KEY_BYTES);
        appendFileSync(file, Buffer.concat([header, new Uint8Array(vector.buffer)]));
        vectors.set(keyOf(text), vector);
      }
    }
    return texts.map((text) => vectors.get(keyOf(text)) ?? []);
  };
}

/**
 * @param {string} file
 * @returns {Map<string, Float32Array>}
 */
function readCache(file) {
  const vectors = new Map();
  const bytes = existsSync(file) ? readFileSync(file) : Buffer.alloc(0);
  let start = 0;
  while (start + HEADER_BYTES <= bytes.length) {
    const end = start + HEADER_BYTES + 4 * bytes.readUInt32LE(start + KEY_BYTES);
    if (end > bytes.length) break;
    const numbers = Uint8Array.from(bytes.subarray(start + HEADER_BYTES, end));
    vectors.set(bytes.toString("hex", start, start + KEY_BYTES), new Float32Array(numbers.buffer));
    start = end;
  }
  // An interrupted run may have left half a record.
  if (start < bytes.length) truncateSync(file, start);
  return vectors;
}
