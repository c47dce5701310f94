import { Z_BUF_ERROR, Z_NO_FLUSH, Z_OK, Z_STREAM_END, ZStream, zlibInflate, zlibInflateInit2 } from "pako";

export type Pieces = AsyncIterable<Uint8Array>;

/** Gzip data that is cut short or damaged. All that could be read has been given out. */
export class GzipFault extends Error {
  constructor(readonly isCut: boolean) {
    super(isCut ? "the gzip data ends early" : "the gzip data is damaged");
  }
}

/** zlib's code for the largest window, behind a gzip header. */
const GZIP_WINDOW = 15 + 16;
const HEADER_BYTES = 10;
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
      start = joined([start, next.value]);
    }
    yield* start[0] === 0x1f && start[1] === 0x8b ? inflated(whole()) : whole();
  } finally {
    await source.return?.();
  }
}

/**
 * Reads members that were joined with `cat`, with zeros between or after them, and goes on past one that is cut or
 * damaged. Neither a browser's `DecompressionStream` nor Node's zlib does that.
 */
async function* inflated(pieces: Pieces): AsyncGenerator<Uint8Array> {
  let member: ZStream | undefined;
  let fault: GzipFault | undefined;
  for await (const input of cutAtHeaders(pieces)) {
    if (isHeader(input, 0)) {
      if (member) fault ??= new GzipFault(true);
      // What follows a fault must not run on from the line that it broke.
      if (fault) yield Uint8Array.of(0x0a);
      member = newMember();
    }
    const status = member ? yield* inflate(member, input) : Z_STREAM_END;
    if (status === Z_OK || status === Z_BUF_ERROR) continue;
    const rest = input.subarray(member?.next_in);
    if (status !== Z_STREAM_END || rest.some((byte) => byte !== 0)) fault ??= new GzipFault(false);
    member = undefined;
  }
  if (fault || member) throw fault ?? new GzipFault(true);
}

/** The same bytes, cut so that each header starts a piece and lies whole in it. */
async function* cutAtHeaders(pieces: Pieces): AsyncGenerator<Uint8Array> {
  let held: Uint8Array = new Uint8Array();
  for await (const piece of pieces) {
    held = joined([held, piece]);
    // The last bytes may begin a header, so they wait for the next piece.
    for (let at = 1; at + HEADER_BYTES <= held.length; at++) {
      const isLast = at + HEADER_BYTES === held.length && at >= HEADER_BYTES;
      if (!isLast && !isHeader(held, at)) continue;
      yield held.subarray(0, at);
      [held, at] = [held.subarray(at), 0];
    }
  }
  yield held;
}

/**
 * Checks every field that RFC 1952 constrains, which compressed data passes by chance about once in 100 GB.
 * The member that it cut would then be reported as damaged, never misread.
 */
function isHeader(bytes: Uint8Array, at: number): boolean {
  if (bytes[at] !== 0x1f || bytes[at + 1] !== 0x8b) return false;
  const [, , method, flags = 0, , , , , effort = 0, system = 0] = bytes.subarray(at, at + HEADER_BYTES);
  // zlib writes 19 on macOS, beyond the systems that the RFC lists.
  return method === 8 && flags < 0x20 && [0, 2, 4].includes(effort) && (system < 20 || system === 255);
}

function newMember(): ZStream {
  const member = new ZStream();
  zlibInflateInit2(member, GZIP_WINDOW);
  return member;
}

/** One buffer at a time, so that a small file that inflates to gigabytes takes no more memory than another. */
function* inflate(member: ZStream, input: Uint8Array): Generator<Uint8Array, number> {
  Object.assign(member, { input, next_in: 0, avail_in: input.length });
  for (;;) {
    Object.assign(member, { output: new Uint8Array(OUTPUT_BYTES), next_out: 0, avail_out: OUTPUT_BYTES });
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
