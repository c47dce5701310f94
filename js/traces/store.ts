import { type Analysis, analysisOf, type Overview, overviewOf } from "../analysis/report.js";
import { ownCore, sendOptions } from "../core/report.js";
import type { CoreReport } from "../generated/report.js";
import type { AnalyzeOptions, CallPlace } from "../generated/types.js";
import { logKey } from "./key.js";
import { readerOver, type TraceCall, type TraceReader } from "./reader.js";

/** Reads files straight into one analysis. Calls stay in the core, at a fraction of the cost of objects. */
export interface CallStore {
  /** A reader for the next file. It throws a `RangeError` when the store is full. */
  open(file: string): TraceReader;
  /** Ends the reading. */
  overview(): Overview;
  /** Ends the reading. The calls are those that the indexes name, if the store `givesAll`. */
  analysis(): Analysis & { calls: TraceCall[] };
  /** Where the call of that index was read, and its position among that file's calls. */
  place(index: number): CallPlace & { file: string; position: number };
}

/** Unless the store `givesAll`, a reader's `calls` hold only the first of its file. */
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
    open(file) {
      core.open(logKey(), givesAll);
      const reader = readerOver(core);
      files.push({ file, start: core.count(), calls: reader.calls });
      return reader;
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
