import { type Call, createTraceReader } from "toolsift";
import { createCapture } from "../capture/capture.js";
import { encodingOf } from "../ui/encoding.js";
import { fetchOwn } from "../ui/fetch.js";
import { count, reasonOf } from "../ui/format.js";

/** A file of the user's, or one that the page's own server holds. */
export type Source = File | { name: string; path: string };

/** What came of reading one source. */
export interface Reading {
  name: string;
  format?: string;
  calls: Call[];
  /** Why it has no calls, or why they tell less than they might. */
  problems: string[];
}

type Parser = { push(piece: Uint8Array): void; end(): Omit<Reading, "name"> };

/** Enough of a file's start to tell a HAR by. */
const OPENING_BYTES = 256;
const PLACES_NAMED = 3;

/** Reads a trace export or a HAR file, gzipped or not. Never throws, and keeps what came before any damage. */
export async function readSource(source: Source, onProgress: (share: number) => void): Promise<Reading> {
  let parser: Parser | undefined;
  const damage: string[] = [];
  try {
    const [opening, whole] = await peek(await unzipped(await bytesOf(source, onProgress)));
    const pieces = whole.getReader();
    const encoding = encodingOf(opening);
    const isHar = /^\s*\{\s*"log"\s*:\s*\{/.test(new TextDecoder(encoding).decode(opening));
    parser = isHar ? harParser(encoding) : traceParser();
    for (let next = await pieces.read(); !next.done; next = await pieces.read()) parser.push(next.value);
  } catch (error) {
    damage.push(`Reading stopped: ${reasonOf(error)}`);
  }
  const { calls = [], format, problems = [] } = parser?.end() ?? {};
  return { name: source.name, format, calls, problems: [...damage, ...problems] };
}

async function bytesOf(source: Source, onProgress: (share: number) => void): Promise<ReadableStream<Uint8Array>> {
  const response = source instanceof File ? new Response(source) : await fetchOwn(source.path);
  const size = source instanceof File ? source.size : Number(response.headers.get("Content-Length"));
  let read = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(piece, output) {
      read += piece.length;
      if (size > 0) onProgress(Math.min(1, read / size));
      output.enqueue(piece);
    },
  });
  return (response.body ?? new Blob().stream()).pipeThrough(counter);
}

/** The first bytes of a stream, and a stream that still begins with them. */
async function peek(stream: ReadableStream<Uint8Array>): Promise<[Uint8Array, ReadableStream<Uint8Array>]> {
  const [look, whole] = stream.tee();
  const pieces = look.getReader();
  const opening: number[] = [];
  while (opening.length < OPENING_BYTES) {
    const { done, value } = await pieces.read();
    if (done) break;
    opening.push(...value.subarray(0, OPENING_BYTES));
  }
  // This settles only when the other branch ends, and that branch reports any failure.
  pieces.cancel().catch(() => {});
  return [Uint8Array.from(opening), whole];
}

async function unzipped(stream: ReadableStream<Uint8Array>): Promise<ReadableStream<Uint8Array>> {
  const [[first, second], whole] = await peek(stream);
  if (first !== 0x1f || second !== 0x8b) return whole;
  return whole.pipeThrough(new DecompressionStream("gzip") as ReadableWritablePair<Uint8Array, Uint8Array>);
}

function traceParser(): Parser {
  const reader = createTraceReader();
  return {
    push: (piece) => reader.push(piece),
    end() {
      const { calls, format, skipped, problem } = reader.end();
      const problems = problem ? [problem.message] : [];
      if (skipped.count > 0 && format !== "unknown") {
        const places = skipped.places.slice(0, PLACES_NAMED).map(({ line, reason }) => `line ${line} (${reason})`);
        const more = skipped.count > places.length ? " and more" : "";
        problems.push(`Skipped ${count(skipped.count, "part")}: ${places.join(", ")}${more}.`);
      }
      return { calls, format, problems };
    },
  };
}

function harParser(encoding: string): Parser {
  const decoder = new TextDecoder(encoding);
  const texts: string[] = [];
  return {
    push: (piece) => void texts.push(decoder.decode(piece, { stream: true })),
    end() {
      const capture = createCapture();
      try {
        for (const entry of JSON.parse(texts.join("")).log.entries) capture.add(entry);
      } catch {
        return { calls: [], problems: ["This HAR file is cut short, damaged or too large. Export it again."] };
      }
      const calls = capture.calls();
      const none = "It holds no MCP tools/call request. Open the Network panel before the page calls a tool.";
      return { calls, format: "har", problems: calls.length > 0 ? capture.problems() : [none] };
    },
  };
}
