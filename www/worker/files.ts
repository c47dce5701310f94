import type { TraceCall, TraceFormat } from "toolsift";
import { type FileTraces, isNoLog, readerOfFile, readTraceFile } from "../../js/shared/files.js";
import type { Pieces } from "../../js/shared/gzip.js";
import { isJsonByName } from "../../js/shared/log-names.js";
import { counted } from "../../js/shared/wording.js";
import { reasonOf } from "../ui/format.js";
import { type Checksums, checksummed } from "./rereading.js";
import { bytesOf, type Source, smallFiles } from "./sources.js";

/** What came of reading one source. */
export interface Reading {
  name: string;
  isInFolder?: boolean;
  /** Whether it was found in a folder, and either is not a log or is an undamaged log with no calls. */
  isPassedOver?: boolean;
  /** Whether it was passed over as JSON in no known format. */
  isUnknownJson?: boolean;
  format?: TraceFormat | "live";
  calls: TraceCall[];
  /** Why it has no calls, or why they tell less than they might. */
  problems: string[];
  /** How many outcomes were inferred from an answer's wording. */
  inferred?: number;
  /** For a raw log, what it takes to read its text again. */
  text?: { source: Source; checksums?: Checksums } | undefined;
}

/** A file to read, and its number among all that are read together. */
export interface Job {
  name: string;
  source: Source;
  number: number;
}

const PLACES_NAMED = 3;
const DAMAGED = "Reading stopped: the gzip data is cut short or damaged. Copy or export the file again.";

/** `onProgress` hears how many of the files have been read, with a fraction for a large one that is under way. */
export async function readFiles(jobs: Job[], onProgress?: (files: number) => void): Promise<Reading[]> {
  const small = await smallFiles(jobs.map(({ source }) => source));
  const readings: Reading[] = [];
  for (const [done, job] of jobs.entries()) {
    const bytes = small[done];
    readings.push(await readFile(job, bytes ? [bytes] : bytesOf(job.source, (share) => onProgress?.(done + share))));
  }
  return readings;
}

/** Reads a trace export or a log, gzipped or not. Never throws, and keeps what comes before any damage. */
async function readFile({ name, source, number }: Job, pieces: Pieces | Uint8Array[]): Promise<Reading> {
  const isInFolder = source.path !== undefined;
  try {
    const checksums: Checksums = { blocks: [], size: 0 };
    const traces = await readTraceFile(name, checksummed(pieces, checksums), undefined, readerOfFile(number));
    const { format, calls, damage, skipped, inferred } = traces;
    const text = calls.some(({ line }) => line !== undefined) ? { source, checksums } : undefined;
    const isIdle = calls.length === 0 && !damage && skipped.count === 0;
    const isPassedOver = isInFolder && (isIdle || isNoLog(traces));
    const isUnknownJson = isPassedOver && !isIdle && isJsonByName(name);
    return {
      name,
      isInFolder,
      isPassedOver,
      isUnknownJson,
      format,
      calls,
      problems: problemsOf(traces),
      inferred,
      text,
    };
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
