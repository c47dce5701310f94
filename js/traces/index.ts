import { diff } from "../analysis/analyze.js";
import { INTERNALS } from "../host/internals.js";
import type { ReportInternals } from "../host/report-internals.js";
import { createNumberedReader, readTraces } from "./reader.js";
import { createCallStore } from "./store.js";

export type { TraceFormat, TraceProblem, TraceSkip } from "../generated/types.js";
export {
  createTraceReader,
  readTraces,
  type TraceCall,
  type TraceInput,
  type TraceReader,
  type Traces,
} from "./reader.js";

Object.defineProperty(readTraces, INTERNALS, {
  value: { diff, createCallStore, createNumberedReader } satisfies ReportInternals,
});
