import { type ParseError, parse, printParseErrorCode } from "jsonc-parser/lib/esm/main.js";
import { createTraceReader, type TraceCall, type TraceReader, type Traces } from "toolsift";
import { createNumberedReader, fileText } from "../traces/reader.js";
import { GzipFault, joined, type Pieces, unzipped } from "./gzip.js";

/** What is wrong with a file's content, as a clause. */
export class FileFault extends Error {
  constructor(
    message: string,
    readonly line?: number,
  ) {
    super(message);
  }
}

/** The calls of a file, and the fault in its gzip data, if it has one. */
export interface FileTraces extends Traces {
  damage?: GzipFault;
}

/** A JSON file is parsed whole, which takes about ten times its size in memory. */
const MAX_TEXT_MIB = 128;

/**
 * Reads a trace export or a log, gzipped or not, and keeps the calls that come before any damage.
 * `onCalls` is shown the calls so far after each piece, and may throw to stop.
 */
export async function readTraceFile(
  file: string,
  pieces: Pieces,
  onCalls?: (calls: readonly TraceCall[]) => void,
  reader: TraceReader = createTraceReader(),
): Promise<FileTraces> {
  let damage: GzipFault | undefined;
  try {
    for await (const piece of unzipped(pieces)) {
      reader.push(piece);
      onCalls?.(reader.calls);
    }
  } catch (error) {
    if (!(error instanceof GzipFault)) throw error;
    damage = error;
  }
  const { problem, ...traces } = reader.end();
  nameFile(traces.calls, file);
  // The calls may have been in the damaged part, so the reader's account of why there are none would mislead.
  const showsProblem = problem && (!damage || traces.calls.length > 0);
  return { ...traces, ...(showsProblem && { problem }), ...(damage && { damage }) };
}

/** Sets `file` on each call that has a line number. */
export function nameFile(calls: TraceCall[], file: string): void {
  for (const call of calls) if (call.line !== undefined) call.file = file;
}

/** Whether a file in a folder is surely not a log. A damaged, cut or zstd-compressed file may be one. */
export function isNoLog({ format, damage, skipped, problem }: FileTraces): boolean {
  const endsEarly = skipped.count === 1 && skipped.places[0]?.reason.startsWith("cut off");
  return format === "unknown" && !damage && !endsEarly && !problem?.message.includes("zstd");
}

/** The text of a file in UTF-8 or UTF-16, gzipped or not. */
export async function readTextFile(pieces: Pieces): Promise<string> {
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const piece of unzipped(pieces)) {
    size += piece.length;
    if (size > MAX_TEXT_MIB << 20) throw new FileFault(`it holds more than ${MAX_TEXT_MIB} MiB, which is the limit`);
    parts.push(new Uint8Array(piece));
  }
  const text = fileText(joined(parts));
  if (text === undefined) throw new FileFault("not text in UTF-8, or in UTF-16 with a byte order mark");
  return text;
}

/** The value in JSON text, which may stand in a Markdown fence or in the event that `curl` gets from an MCP server. */
export function parseJson(wrapped: string): unknown {
  const text = wrapped.replace(/^\ufeff|^[ \t]*(?:```|(?:event|id|retry):).*|^:.*|^data:/gm, "");
  if (text.trim() === "") throw new FileFault("the file is empty");
  try {
    return JSON.parse(text.trimEnd());
  } catch {
    throw faultIn(text.trimEnd());
  }
}

/** `JSON.parse` words its faults differently in each engine, and often gives no position. */
function faultIn(json: string): FileFault {
  const errors: ParseError[] = [];
  try {
    parse(json, errors, { disallowComments: true });
  } catch {
    // Nested too deeply for this parser, which keeps the faults that it found until then.
  }
  const [first] = errors;
  if (!first) return new FileFault("not valid JSON");
  const cause = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, " $&")
    .toLowerCase();
  return new FileFault(`not valid JSON (${cause})`, json.slice(0, first.offset).split(/\r\n?|\n/).length);
}

/** Whether a JSON value is an object. */
export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A reader for one of several files. Their numbers keep apart runs that have no name and no times. */
export function readerOfFile(number: number): TraceReader {
  return createNumberedReader(number);
}
