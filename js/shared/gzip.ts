import { Z_BUF_ERROR, Z_NO_FLUSH, Z_OK, Z_STREAM_END, ZStream, zlibInflate, zlibInflateInit2 } from "pako";

export type Pieces = AsyncIterable<Uint8Array>;

/** Gzip data that is cut short or damaged. All that came before the fault has been given out. */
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
      start = new Uint8Array(await new Blob([start, next.value] as BlobPart[]).arrayBuffer());
    }
    yield* start[0] === 0x1f && start[1] === 0x8b ? inflated(whole()) : whole();
  } finally {
    await source.return?.();
  }
}

/**
 * Reads members that were joined with `cat`, and zeros between or after them. Neither a browser's
 * `DecompressionStream` nor a pipeline of Node's does that and also keeps what came before a cut.
 */
async function* inflated(pieces: Pieces): AsyncGenerator<Uint8Array> {
  let member: ZStream | undefined;
  for await (let input of pieces) {
    for (let isFull = false; input.length > 0 || isFull; ) {
      const start = member ? 0 : input.findIndex((byte) => byte !== 0);
      if (start < 0) break;
      member ??= newMember();
      const status = inflateSome(member, input.subarray(start));
      yield member.output.subarray(0, member.next_out);
      if (status !== Z_OK && status !== Z_BUF_ERROR && status !== Z_STREAM_END) throw new GzipFault(false);
      [input, isFull] = [member.input.subarray(member.next_in), member.avail_out === 0];
      if (status === Z_STREAM_END) member = undefined;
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
function inflateSome(member: ZStream, input: Uint8Array): number {
  Object.assign(member, { input, next_in: 0, avail_in: input.length });
  Object.assign(member, { output: new Uint8Array(OUTPUT_BYTES), next_out: 0, avail_out: OUTPUT_BYTES });
  return zlibInflate(member, Z_NO_FLUSH);
}
