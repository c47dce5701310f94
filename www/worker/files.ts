import type { Call, TraceFormat } from "toolsift";
import { readTextFile, readTraceFile } from "../../js/shared/files.js";
import { type Pieces, unzipped } from "../../js/shared/gzip.js";
import { counted } from "../../js/shared/wording.js";
import { createCapture } from "../capture/capture.js";
import { fetchOwn } from "../ui/fetch.js";
import { reasonOf } from "../ui/format.js";
import { piecesOf } from "../ui/pieces.js";

/** A file of the user's, or one that the page's own server holds. */
export type Source = File | { name: string; path: string };

/** What came of reading one source. */
export interface Reading {
  name: string;
  format?: TraceFormat | "har" | "live";
  calls: Call[];
  /** Why it has no calls, or why they tell less than they might. */
  problems: string[];
}

const PLACES_NAMED = 3;

/** Reads a trace export or a HAR file, gzipped or not. Never throws, and keeps what came before any damage. */
export async function readSource(source: Source, onProgress: (share: number) => void): Promise<Reading> {
  try {
    const read = (await isHar(bytesOf(source))) ? readHar : readExport;
    return { name: source.name, ...(await read(bytesOf(source, onProgress))) };
  } catch (error) {
    return { name: source.name, calls: [], problems: [`Reading stopped: ${reasonOf(error)}`] };
  }
}

async function* bytesOf(source: Source, onProgress?: (share: number) => void): Pieces {
  const response = source instanceof File ? new Response(source) : await fetchOwn(source.path);
  const size = source instanceof File ? source.size : Number(response.headers.get("Content-Length"));
  yield* piecesOf(response, (bytes) => size > 0 && onProgress?.(Math.min(1, bytes / size)));
}

async function isHar(pieces: Pieces): Promise<boolean> {
  for await (const piece of unzipped(pieces)) {
    return /^\W*\{\W*l\0?o\0?g\W*\{/.test(new TextDecoder().decode(piece.subarray(0, 256)));
  }
  return false;
}

async function readExport(pieces: Pieces): Promise<Omit<Reading, "name">> {
  const { calls, format, skipped, problem, damage } = await readTraceFile(pieces);
  const problems = damage
    ? ["Reading stopped: the gzip data is cut short or damaged. Copy or export the file again."]
    : [];
  if (problem) problems.push(problem.message);
  if (skipped.count > 0 && format !== "unknown") {
    const places = skipped.places.slice(0, PLACES_NAMED).map(({ line, reason }) => `line ${line} (${reason})`);
    const more = skipped.count > places.length ? " and more" : "";
    problems.push(`Skipped ${counted(skipped.count, "part")}: ${places.join(", ")}${more}.`);
  }
  return { calls, format, problems };
}

async function readHar(pieces: Pieces): Promise<Omit<Reading, "name">> {
  const capture = createCapture();
  try {
    for (const entry of JSON.parse(await readTextFile(pieces)).log.entries) capture.add(entry);
  } catch {
    return { calls: [], problems: ["This HAR file is cut short, damaged or too large. Export it again."] };
  }
  const calls = capture.calls();
  const none = "It holds no MCP tools/call request. Open the Network panel before the page calls a tool.";
  return { calls, format: "har", problems: calls.length > 0 ? capture.problems() : [none] };
}
