import { type Call, createTraceReader, type TraceFormat } from "toolsift";
import { createCapture } from "../capture/capture.js";
import { encodingOf } from "../ui/encoding.js";
import { fetchOwn } from "../ui/fetch.js";
import { count, reasonOf } from "../ui/format.js";
import { gunzipped } from "./gunzip.js";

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

type Pieces = AsyncGenerator<Uint8Array>;
type Parser = { push(piece: Uint8Array): void; end(isDamaged: boolean): Omit<Reading, "name"> };

/** Enough of a file's start to tell a HAR by. */
const OPENING_BYTES = 256;
const PLACES_NAMED = 3;

/** Reads a trace export or a HAR file, gzipped or not. Never throws, and keeps what came before any damage. */
export async function readSource(source: Source, onProgress: (share: number) => void): Promise<Reading> {
  let parser: Parser | undefined;
  const damage: string[] = [];
  try {
    const [opening, whole] = await peek(await unzipped(bytesOf(source, onProgress)));
    const encoding = encodingOf(opening);
    const isHar = /^\s*\{\s*"log"\s*:\s*\{/.test(new TextDecoder(encoding).decode(opening));
    parser = isHar ? harParser(encoding) : traceParser();
    for await (const piece of whole) parser.push(piece);
  } catch (error) {
    damage.push(`Reading stopped: ${reasonOf(error)}`);
  }
  const { calls = [], format, problems = [] } = parser?.end(damage.length > 0) ?? {};
  return { name: source.name, format, calls, problems: [...damage, ...problems] };
}

async function* bytesOf(source: Source, onProgress: (share: number) => void): Pieces {
  const response = source instanceof File ? new Response(source) : await fetchOwn(source.path);
  const size = source instanceof File ? source.size : Number(response.headers.get("Content-Length"));
  const pieces = (response.body ?? new Blob().stream()).getReader();
  let read = 0;
  for (let next = await pieces.read(); !next.done; next = await pieces.read()) {
    read += next.value.length;
    if (size > 0) onProgress(Math.min(1, read / size));
    yield next.value;
  }
}

/** The first bytes of some pieces, and pieces that still begin with them. */
async function peek(pieces: Pieces): Promise<[Uint8Array, Pieces]> {
  const taken: Uint8Array[] = [];
  const opening: number[] = [];
  while (opening.length < OPENING_BYTES) {
    const { done, value } = await pieces.next();
    if (done) break;
    taken.push(value);
    opening.push(...value.subarray(0, OPENING_BYTES));
  }
  async function* whole(): Pieces {
    yield* taken;
    yield* pieces;
  }
  return [Uint8Array.from(opening), whole()];
}

async function unzipped(pieces: Pieces): Promise<Pieces> {
  const [[first, second], whole] = await peek(pieces);
  return first === 0x1f && second === 0x8b ? gunzipped(whole) : whole;
}

function traceParser(): Parser {
  const reader = createTraceReader();
  return {
    push: (piece) => reader.push(piece),
    end(isDamaged) {
      const { calls, format, skipped, problem } = reader.end();
      // The calls may lie beyond the damage, so the reader's account of why there are none would mislead.
      const problems = problem && (calls.length > 0 || !isDamaged) ? [problem.message] : [];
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
