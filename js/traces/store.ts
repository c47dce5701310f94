import { type Analysis, analysisOf, type Overview, overviewOf } from "../analysis/report.js";
import { ownCore, sendOptions } from "../core/report.js";
import type { CoreReport } from "../generated/report.js";
import type { AnalyzeOptions, CallPlace, TraceSummary } from "../generated/types.js";
import { logKey } from "./key.js";
import { readerOver, type TraceCall, type TraceReader } from "./reader.js";

/** What a reader gave for one file, as it passes between threads. */
export interface SerializedTraces {
  /** Each is a list of calls, in JSON. */
  batches: string[];
  summary: TraceSummary;
}

/** Reads files straight into one analysis. Calls stay in the core, at a fraction of the cost of objects. */
export interface CallStore {
  /** A reader for the next file. It throws a `RangeError` when the store is full. */
  open(file: string, number: number): TraceReader;
  /** Adds a file that another thread has read. Returns the same calls as a reader from `open` would. */
  add(file: string, batches: string[]): TraceCall[];
  /** Ends the reading. */
  overview(): Overview;
  /** Ends the reading. If the store `givesAll`, the findings' indexes refer to `calls`. */
  analysis(): Analysis & { calls: TraceCall[] };
  /** Where the call of that index was read, and its position among that file's calls. */
  place(index: number): CallPlace & { file: string; position: number };
}

/** If `givesAll` is false, a reader's `calls` hold only the first call of its file. */
export function createCallStore(options: AnalyzeOptions, givesAll: boolean): CallStore {
  const { CoreCallStore } = ownCore();
  const core = sendOptions(options, (bytes) => new CoreCallStore(bytes));
  /** Each with the index of its first call. */
  const files: { file: string; start: number; calls: TraceReader["calls"] }[] = [];
  let report: CoreReport | undefined;
  let overview: Overview | undefined;

  function finish(): CoreReport {
    report ??= core.finish();
    return report;
  }

  return {
    open(file, number) {
      core.open(logKey(), number, givesAll);
      const reader = readerOver(core);
      files.push({ file, start: core.count(), calls: reader.calls });
      return reader;
    },
    add(file, batches) {
      core.open(new Uint8Array(), 0, givesAll);
      const start = core.count();
      const calls = batches.flatMap((batch): TraceCall[] => JSON.parse(core.add(batch)));
      files.push({ file, start, calls });
      return calls;
    },
    overview() {
      overview ??= overviewOf(finish());
      return overview;
    },
    analysis: () => ({ ...analysisOf(finish(), overview), calls: files.flatMap(({ calls }) => calls) }),
    place(index) {
      const { file = "", start = 0 } = files.findLast((it) => it.start <= index) ?? {};
      return { ...core.place(index), file, position: index - start };
    },
  };
}
