import type { Analysis, AnalyzeOptions, Call, Finding, TraceCall, TraceReader } from "toolsift";
import type { CallPlace, Diff, ReportSizes } from "../generated/types.js";
import { INTERNALS } from "./internals.js";

/** What the command and the viewer need of the core, beyond the API. It is a hidden member of `readTraces`. */
export interface ReportInternals {
  /** Analyzes each side alone, and compares their counts. */
  diff(before: readonly Call[], after: readonly Call[], options: AnalyzeOptions): Diff;
  /** Unless the store `givesAll`, a reader's `calls` hold only the first of its file. */
  createCallStore(options: AnalyzeOptions, givesAll: boolean): CallStore;
  /** For one of several files: runs with no name and no times stay apart from their like under another number. */
  createNumberedReader(number: number): TraceReader;
}

/** Reads files straight into one analysis. Calls stay in the core, at a fraction of the cost of objects. */
export interface CallStore {
  /** A reader for the next file. It throws a `RangeError` when the store is full. */
  open(file: string): TraceReader;
  /** Ends the reading, and gives at most `limit` findings. */
  overview(limit: number): Overview;
  /** Ends the reading. The calls are those that the indexes name, if the store `givesAll`. */
  analysis(): Analysis & { calls: TraceCall[] };
  /** Where the call of that index was read. */
  place(index: number): CallPlace & { file: string };
}

/** What a readable report needs of an analysis, however many calls it had. */
export interface Overview extends Pick<Analysis, "summary" | "tools"> {
  sizes: ReportSizes;
  /** The worst of them. */
  findings: Finding[];
}

export function reportInternalsOf(readTraces: object): ReportInternals {
  return (readTraces as { [INTERNALS]: ReportInternals })[INTERNALS];
}
