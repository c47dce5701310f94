import type { TraceCall, TraceFormat } from "toolsift";
import { type FileTraces, isNoLog, readerOfFile, readTraceFile } from "../../js/shared/files.js";
import type { Pieces } from "../../js/shared/gzip.js";
import { counted } from "../../js/shared/wording.js";
import { reasonOf } from "../ui/format.js";
import { rereadable } from "./rereading.js";
import { bytesOf, type Origin, prefetched, type Source } from "./sources.js";

/** What came of reading one source. */
export interface Reading {
  name: string;
  isInFolder?: boolean;
  /** It was found in a folder, and is no log or a sound one with no calls. */
  isPassedOver?: boolean;
  format?: TraceFormat | "live";
  calls: TraceCall[];
  /** Why it has no calls, or why they tell less than they might. */
  problems: string[];
  /** How many outcomes were inferred from an answer's wording. */
  inferred?: number;
  /** Gives a raw log's bytes again. */
  reread?: (() => Pieces) | undefined;
}

const PLACES_NAMED = 3;
const NO_LOG = "No trace export or log is in this folder.";
const DAMAGED = "Reading stopped: the gzip data is cut short or damaged. Copy or export the file again.";

/** Reads each origin's files. `onProgress` hears the share of all files that has been read. */
export async function readOrigins(origins: Origin[], onProgress: (share: number) => void): Promise<Reading[][]> {
  const all = origins.flatMap(({ sources }) => sources);
  const smallFiles = prefetched(all);
  const results: Reading[][] = [];
  let done = 0;
  for (const { name, sources } of origins) {
    const readings: Reading[] = sources.length > 0 ? [] : [{ name, calls: [], problems: [NO_LOG] }];
    for (const source of sources) {
      const { value: bytes } = await smallFiles.next();
      const pieces = bytes ? [bytes] : bytesOf(source, (share) => onProgress((done + share) / all.length));
      readings.push(await readSource(source.path ? `${name}/${source.path}` : name, source, pieces, done));
      onProgress(++done / all.length);
    }
    results.push(readings);
  }
  return results;
}

/** Reads a trace export or a log, gzipped or not. Never throws, and keeps what comes before any damage. */
async function readSource(
  name: string,
  source: Source,
  pieces: Pieces | Uint8Array[],
  number: number,
): Promise<Reading> {
  const isInFolder = source.path !== undefined;
  try {
    const { first, again } = rereadable();
    const traces = await readTraceFile(name, first(pieces), undefined, readerOfFile(number));
    const { format, calls, damage, skipped, inferred } = traces;
    const reread = calls.some(({ line }) => line !== undefined) ? () => again(bytesOf(source)) : undefined;
    const isIdle = calls.length === 0 && !damage && skipped.count === 0;
    const isPassedOver = isInFolder && (isIdle || isNoLog(traces));
    return { name, isInFolder, isPassedOver, format, calls, problems: problemsOf(traces), inferred, reread };
  } catch (error) {
    return { name, isInFolder, calls: [], problems: [`Reading stopped: ${reasonOf(error)}`] };
  }
}

export function problemsOf(traces: FileTraces): string[] {
  const { calls, format, skipped, problem, damage } = traces;
  const unanswered = format === "har" ? calls.filter((call) => call.unanswered === "unknown").length : 0;
  return [
    damage && DAMAGED,
    problem?.message,
    skipped.count > 0 && format !== "unknown" && skipNote(traces),
    unanswered > 0 &&
      `No reply was seen for ${counted(unanswered, "call")}, so the outcome is unknown. ` +
        "A reply may still be on its way. Save a HAR file with its content and, for HTTP+SSE, do not sanitize it.",
  ].filter((note) => typeof note === "string");
}

function skipNote({ format, skipped }: FileTraces): string {
  const places = skipped.places.slice(0, PLACES_NAMED).map(({ line, reason }) => `line ${line} (${reason})`);
  const what =
    format === "har"
      ? `${counted(skipped.count, "request")} could not be read`
      : `Skipped ${counted(skipped.count, "part")}`;
  return `${what}: ${places.join(", ")}${skipped.count > places.length ? " and more" : ""}.`;
}
