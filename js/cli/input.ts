import { open } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { createGunzip } from "node:zlib";
import { Failure, messageOf } from "./command.js";

/** Hears how many bytes of a file have been read, and its size if that is known. */
export type OnRead = (bytes: number, size: number | undefined) => void;

/** A gzip file that ends early. All that it held has been given out. */
export class CutShort extends Failure {}

const CAUSES: Record<string, string> = {
  ENOENT: "no such file",
  ENOTDIR: "no such file",
  EACCES: "permission denied",
  EISDIR: "this is a directory; name the files in it",
};

/** What to call an input in a message. */
export function nameOf(path: string): string {
  return path === "-" ? "standard input" : path;
}

/** The bytes of a file, or of standard input for `-`. Gzip is told by content, and undone. */
export async function* openInput(path: string, onRead?: OnRead): AsyncGenerator<Uint8Array> {
  const pieces = rawPieces(path, onRead);
  try {
    let start = Buffer.alloc(0);
    while (start.length < 2) {
      const next = await pieces.next();
      if (next.done) break;
      start = Buffer.concat([start, next.value]);
    }
    const all = (async function* () {
      yield start;
      yield* pieces;
    })();
    yield* start[0] === 0x1f && start[1] === 0x8b ? gunzipped(all) : all;
  } catch (error) {
    const { code = "" } = error as NodeJS.ErrnoException;
    if (code === "Z_BUF_ERROR") throw new CutShort(`${nameOf(path)}: the gzip data ends early`);
    const cause = code.startsWith("Z_") ? `the gzip data is damaged (${messageOf(error)})` : CAUSES[code];
    throw new Failure(`${nameOf(path)}: ${cause ?? messageOf(error)}`);
  } finally {
    await pieces.return(undefined);
  }
}

async function* rawPieces(path: string, onRead?: OnRead): AsyncGenerator<Buffer> {
  const file = path === "-" ? undefined : await open(path);
  const size = (await file?.stat())?.size || undefined;
  let bytes = 0;
  for await (const piece of file?.createReadStream() ?? process.stdin) {
    bytes += piece.length;
    onRead?.(bytes, size);
    yield piece;
  }
}

/** By hand, since a pipeline throws away what it has inflated when the input turns out to be cut. */
async function* gunzipped(pieces: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const inflated: Buffer[] = [];
  let wake = (): void => {};
  const gunzip = createGunzip({ chunkSize: 1 << 16 })
    .on("data", (piece) => inflated.push(piece))
    .on("error", () => {})
    .on("close", () => wake());
  async function* after(step: () => void): AsyncGenerator<Buffer> {
    if (!gunzip.destroyed) {
      await new Promise<void>((resolve) => {
        wake = resolve;
        step();
      });
    }
    yield* inflated.splice(0);
    if (gunzip.errored) throw gunzip.errored;
  }
  for await (const piece of pieces) yield* after(() => gunzip.write(piece, () => wake()));
  yield* after(() => gunzip.end());
}

/** The value in a JSON file, in UTF-8 or UTF-16, with or without a byte order mark. */
export async function readJson(path: string): Promise<unknown> {
  const text = withoutWrapping(await readText(path));
  if (text.trim() === "") throw new Failure(`${nameOf(path)}: the file is empty`);
  try {
    return JSON.parse(text);
  } catch (error) {
    // Node gives either a position, or the text around the fault.
    const [cause = "", position] = messageOf(error).split(/(?: in JSON)? at position (\d+)| is not valid JSON$/);
    const line = position ? `:${text.slice(0, Number(position)).split("\n").length}` : "";
    throw new Failure(`${nameOf(path)}${line}: not valid JSON (${cause.replace(/\s+/g, " ")})`);
  }
}

async function readText(path: string): Promise<string> {
  const bytes = await buffer(openInput(path));
  const isLittleEndian = (bytes[0] === 0xff && bytes[1] === 0xfe) || bytes[1] === 0;
  const isBigEndian = (bytes[0] === 0xfe && bytes[1] === 0xff) || bytes[0] === 0;
  const encoding = isLittleEndian ? "utf-16le" : isBigEndian ? "utf-16be" : "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Failure(`${nameOf(path)}: not text in UTF-8 or UTF-16`);
  }
}

/** Drops a Markdown fence, or the field names of the event that `curl` gets from an MCP server. Lines keep their numbers. */
function withoutWrapping(text: string): string {
  return text.replace(/^(?:```|(?:event|id|retry)?:).*|^data:/gm, "");
}

/** Whether a JSON value is an object. */
export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The object in a JSON file. */
export async function readObject(path: string): Promise<Record<string, unknown>> {
  const value = await readJson(path);
  if (!isObject(value)) throw new Failure(`${nameOf(path)}: the file must hold a JSON object`);
  return value;
}
