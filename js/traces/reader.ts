import type { Call } from "../analysis/index.js";
import { ownCore, sharedCore } from "../core/report.js";
import type { CoreTraceReader } from "../generated/report.js";
import type { TraceSummary } from "../generated/types.js";
import { bytesIn } from "../host/bytes.js";
import { mustBe } from "../host/options.js";
import { logKey } from "./key.js";

/** A trace export or a piece of one: text, or bytes in UTF-8, or in UTF-16 with a byte order mark. */
export type TraceInput = string | ArrayBufferView | ArrayBuffer;

/** A call that was read from a trace export or a log. A call from a log also has its `line`. */
export interface TraceCall extends Call {
  /** The log's name, which the command and the viewer add. */
  file?: string;
}

/** What a trace export holds. */
export interface Traces extends TraceSummary {
  /** The tool calls in the order of the export, ready for `analyze`. */
  calls: TraceCall[];
}

/** Reads one export in pieces. */
export interface TraceReader {
  /** The calls that are ready so far. */
  readonly calls: readonly TraceCall[];
  /** Takes the next piece. It may be cut anywhere, even inside a character. */
  push(piece: TraceInput): void;
  /** Gives what `readTraces` would for all the pieces joined. Nothing can be pushed after it. */
  end(): Traces;
}

/** Input is passed to the core in slices, so that its memory stays small however large a piece is. */
const SLICE = 1 << 18;

/**
 * Reads the tool calls in a trace export or an agent's log. It detects the format, the encoding and the attribute
 * prefix. Raw arguments and results are hashed as they are read, so the calls hold none of their text. The key is
 * random, so such calls can be compared only with others that the same process or worker read.
 * Bad content never throws: `skipped` lists what was left out, and `problem` says why there is nothing to compare.
 *
 * @example
 * const { calls, problem } = readTraces(await readFile("trace.json"));
 * if (problem) console.warn(problem.message);
 * const { findings } = analyze(calls);
 */
export function readTraces(input: TraceInput): Traces {
  const reader = createTraceReader();
  reader.push(input);
  return reader.end();
}

/**
 * `readTraces` for input that comes in pieces. It keeps the calls, and never the whole text.
 *
 * @example
 * const reader = createTraceReader();
 * for await (const piece of createReadStream("trace.jsonl")) reader.push(piece);
 * const { calls } = reader.end();
 */
export function createTraceReader(): TraceReader {
  return readerOver(new (ownCore().CoreTraceReader)(logKey(), 0));
}

/** Readers of many files share an instance, since making one takes longer than reading a small log. */
export function createNumberedReader(number: number): TraceReader {
  return readerOver(new (sharedCore().CoreTraceReader)(logKey(), number));
}

/** A whole file as text, if it is UTF-8, or UTF-16 with a byte order mark. */
export function fileText(bytes: Uint8Array): string | undefined {
  return ownCore().fileText(bytes);
}

/** Feeds one input to a reader in the core. */
export function readerOver(core: Pick<CoreTraceReader, "push" | "end" | "summary">): TraceReader {
  const encoder = new TextEncoder();
  const calls: TraceCall[] = [];
  let traces: Traces | undefined;
  /** The first half of a surrogate pair, when text was cut after it. */
  let held = "";

  function keep(json: string): void {
    for (const call of JSON.parse(json) as TraceCall[]) calls.push(call);
  }

  function pushBytes(bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length; at += SLICE) keep(core.push(bytes.subarray(at, at + SLICE)));
  }

  function pushText(text: string): void {
    for (let at = 0; at < text.length; at += SLICE) {
      const slice = held + text.slice(at, at + SLICE);
      const last = slice.charCodeAt(slice.length - 1);
      held = last >= 0xd800 && last < 0xdc00 ? slice.slice(-1) : "";
      pushBytes(encoder.encode(held ? slice.slice(0, -1) : slice));
    }
  }

  return {
    calls,
    push(piece) {
      if (traces) throw new TypeError("toolsift: push was called after end");
      if (typeof piece === "string") pushText(piece);
      else pushBytes(bytesOf(piece));
    },
    end() {
      if (traces) return traces;
      pushBytes(encoder.encode(held));
      keep(core.end());
      traces = { calls, ...core.summary() };
      return traces;
    },
  };
}

function bytesOf(input: ArrayBufferView | ArrayBuffer): Uint8Array {
  const bytes = bytesIn(input);
  if (bytes) return bytes;
  throw mustBe("a trace export", "text or bytes", input);
}
