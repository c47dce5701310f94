// A log's text is not kept, so it is read again to show a call. By then the file may hold other calls.

import { joined, type Pieces } from "../../js/shared/gzip.js";

const BLOCK_BYTES = 1 << 18;

/** What a file's first reading saw: its size, and one checksum for each block. */
export interface Checksums {
  blocks: number[];
  size: number;
}

/** Passes on a file's bytes, and notes their checksums. */
export async function* checksummed(pieces: Pieces | Uint8Array[], checksums: Checksums): Pieces {
  for await (const block of blocksOf(pieces)) {
    checksums.blocks.push(checksumOf(block));
    checksums.size += block.length;
    yield block;
  }
}

/** Throws on reaching a part that has changed. What was appended is left out, as a running agent's log grows. */
export async function* unchanged(pieces: Pieces, { blocks, size }: Checksums): Pieces {
  let done = 0;
  for await (const block of blocksOf(pieces)) {
    const known = block.subarray(0, size - done);
    if (checksumOf(known) !== blocks[done / BLOCK_BYTES]) break;
    done += known.length;
    yield known;
    if (done === size) return;
  }
  throw new Error("the file has changed");
}

/** Blocks of a fixed size, since a stream's pieces differ each time that it is read. */
async function* blocksOf(pieces: Pieces | Uint8Array[]): Pieces {
  let rest: Uint8Array = new Uint8Array();
  for await (const piece of pieces) {
    rest = rest.length > 0 ? joined([rest, piece]) : piece;
    for (; rest.length >= BLOCK_BYTES; rest = rest.subarray(BLOCK_BYTES)) yield rest.subarray(0, BLOCK_BYTES);
  }
  if (rest.length > 0) yield rest;
}

/** FNV-1a. Web Crypto has no digests on a page that is served over plain HTTP. */
function checksumOf(bytes: Uint8Array): number {
  let sum = 0x811c9dc5;
  for (let at = 0; at < bytes.length; at++) sum = Math.imul(sum ^ (bytes[at] as number), 0x01000193);
  return sum;
}
