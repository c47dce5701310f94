import { Z_BUF_ERROR, Z_NO_FLUSH, Z_OK, Z_STREAM_END, ZStream, zlibInflate, zlibInflateInit2 } from "pako";

/** A piece may be overwritten once the next is asked for. */
export type Pieces = AsyncIterable<Uint8Array>;

/** Gzip data that is cut short or damaged. The bytes before the fault have already been yielded. */
export class GzipFault extends Error {
  constructor(readonly isCut: boolean) {
    super(isCut ? "the gzip data ends early" : "the gzip data is damaged");
  }
}

/** zlib's code for the largest window, behind a gzip header. */
const GZIP_WINDOW = 15 + 16;
const OUTPUT_BYTES = 1 << 16;

/** The pieces with gzip undone, if their content is gzip. */
export async function* unzipped(pieces: Pieces): AsyncGenerator<Uint8Array> {
  const source = pieces[Symbol.asyncIterator]();
  let start: Uint8Array = new Uint8Array();
  async function* whole(): Pieces {
    yield start;
    yield* { [Symbol.asyncIterator]: () => source };
  }
  try {
    while (start.length < 2) {
      const next = await source.next();
      if (next.done) break;
      start = start.length === 0 && next.value.length > 1 ? next.value : joined([start, next.value]);
    }
    yield* start[0] === 0x1f && start[1] === 0x8b ? inflated(whole()) : whole();
  } finally {
    await source.return?.();
  }
}

/**
 * zlib reads one member, and a file may join several, with zeros between or after them. A browser's
 * `DecompressionStream` refuses such a file, and Node's zlib silently stops at the first zeros.
 */
async function* inflated(pieces: Pieces): AsyncGenerator<Uint8Array> {
  let member: ZStream | undefined;
  for await (let input of pieces) {
    while (input.length > 0) {
      const start = member ? 0 : input.findIndex((byte) => byte !== 0);
      if (start < 0) break;
      member ??= newMember();
      const status = yield* inflate(member, input.subarray(start));
      input = input.subarray(start + member.next_in);
      if (status === Z_STREAM_END) member = undefined;
      else if (status !== Z_OK && status !== Z_BUF_ERROR) throw new GzipFault(false);
    }
  }
  if (member) throw new GzipFault(true);
}

function newMember(): ZStream {
  const member = new ZStream();
  zlibInflateInit2(member, GZIP_WINDOW);
  return member;
}

/** One buffer at a time, so that a small file that inflates to gigabytes takes no more memory than another. */
function* inflate(member: ZStream, input: Uint8Array): Generator<Uint8Array, number> {
  Object.assign(member, { input, next_in: 0, avail_in: input.length, output: new Uint8Array(OUTPUT_BYTES) });
  for (;;) {
    Object.assign(member, { next_out: 0, avail_out: OUTPUT_BYTES });
    const status = zlibInflate(member, Z_NO_FLUSH);
    yield member.output.subarray(0, member.next_out);
    if (status !== Z_OK || member.avail_out > 0) return status;
  }
}

/** One array of the bytes of several. */
export function joined(parts: Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let at = 0;
  for (const part of parts) {
    bytes.set(part, at);
    at += part.length;
  }
  return bytes;
}
