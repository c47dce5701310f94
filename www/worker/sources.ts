// Where a trace's bytes come from.

import { SIZES_HEADER, SMALL_FILE_BYTES } from "../../js/shared/batches.js";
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

/** The bytes of the small ones among these files. A request for each would cost more than reading them does. */
export function smallFiles(sources: Source[]): Promise<Batch> {
  // After a failure each file is read alone, which tells which one failed and why.
  return batchOf(sources).catch(() => []);
}

async function batchOf(sources: Source[]): Promise<Batch> {
  const contents = sources.map(({ content }) => content);
  const [first] = contents;
  if (first && "list" in first) {
    const { length } = contents.filter((content) => "list" in content);
    const response = await fetchOwn(`${first.list}/${first.position}?files=${length}`);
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
