// Where a trace's bytes come from.

import { BATCH_FILES, SIZES_HEADER, SMALL_FILE_BYTES } from "../../js/shared/batches.js";
import type { Pieces } from "../../js/shared/gzip.js";
import { fetchOwn } from "../ui/fetch.js";
import { piecesOf } from "../ui/pieces.js";

/** A file or a folder that the user chose, with the files to read for it. */
export interface Origin {
  name: string;
  sources: Source[];
}

/** One file to read. */
export interface Source {
  /** Its path within the origin, if that is a folder. */
  path?: string | undefined;
  /** The user's file, one that `toolsift view` serves, one of the page's own, or why it could not be opened. */
  content: File | Served | { address: string } | Error;
}

interface Served {
  /** The address of the list that holds it. */
  list: string;
  position: number;
}

/** Small files' bytes, and nothing for a file that must be read alone. */
type Batch = (Uint8Array | undefined)[];

/** The bytes of one file. `onProgress` hears the share of them that has come. */
export async function* bytesOf({ content }: Source, onProgress?: (share: number) => void): Pieces {
  if (content instanceof Error) throw content;
  const response =
    content instanceof File
      ? new Response(content)
      : await fetchOwn("list" in content ? `${content.list}/${content.position}` : content.address);
  const size = content instanceof File ? content.size : Number(response.headers.get("Content-Length"));
  yield* piecesOf(response, (bytes) => size > 0 && onProgress?.(Math.min(1, bytes / size)));
}

/**
 * Gives the bytes of each source in turn, if it is small. A request costs the browser more than reading a small log
 * does, so these come in batches, and the next batch is on its way while one is read.
 */
export async function* prefetched(sources: Source[]): AsyncGenerator<Uint8Array | undefined, undefined> {
  // After a failure each file is read alone, which tells which one failed and why.
  const batchAt = (start: number) => batchOf(sources.slice(start, start + BATCH_FILES)).catch((): Batch => []);
  let next = batchAt(0);
  for (let start = 0; start < sources.length; start += BATCH_FILES) {
    const batch = await next;
    next = batchAt(start + BATCH_FILES);
    for (let at = 0; at < BATCH_FILES; at++) yield batch[at];
  }
}

async function batchOf(sources: Source[]): Promise<Batch> {
  const contents = sources.map(({ content }) => content);
  const [first] = contents;
  if (first && "list" in first) {
    const response = await fetchOwn(`${first.list}/${first.position}/batch`);
    return cut(await response.arrayBuffer(), JSON.parse(response.headers.get(SIZES_HEADER) ?? "[]"));
  }
  const files = contents.map((it) => (it instanceof File && it.size <= SMALL_FILE_BYTES ? it : undefined));
  const bytes = await new Blob(files.filter((file) => file !== undefined)).arrayBuffer();
  return cut(
    bytes,
    files.map((file) => file?.size ?? null),
  );
}

function cut(bytes: ArrayBuffer, sizes: (number | null)[]): Batch {
  let end = 0;
  return sizes.map((size) => {
    end += size ?? 0;
    return size === null ? undefined : new Uint8Array(bytes, end - size, size);
  });
}
