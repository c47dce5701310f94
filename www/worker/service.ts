import { type Analysis, type FindingKind, readTraces, type TraceCall } from "toolsift";
import { type Diff, diffCalls } from "../../js/shared/diff.js";
import { counted } from "../../js/shared/wording.js";
import { type Entry, isSetUp, keyOf } from "../capture/entry.js";
import { findingCards, type ProblemCard, problemCards } from "./cards.js";
import { detailOf, earlierOf } from "./detail.js";
import { problemsOf, type Reading } from "./files.js";
import { keptApart, type Period, periodOf, type Run, sharedScopes } from "./runs.js";
import { type Range, type Series, type SeriesChoice, seriesOf } from "./series.js";
import type { Origin } from "./sources.js";
import { Texts } from "./text.js";
import { readOrigins } from "./threads.js";
import { type Filter, timelineOf } from "./timeline.js";
import { type Trace, traceOf } from "./trace.js";

/** `share` is the part of the work that is done. */
export interface Progress {
  label: string;
  share: number;
}

/** What a trace holds, without its calls. Its tools go by their labels. */
export interface Overview extends Pick<Analysis, "summary" | "tools"> {
  /** The names of the files and folders that the user chose. */
  origins: string[];
  readings: Omit<Reading, "calls" | "text">[];
  problems: ProblemCard[];
  scopes: number;
  findings: number;
}

/** One side of a comparison. */
export interface Side {
  origins: string[];
  calls: number;
  period: Period | undefined;
}

/** The last run that was opened, and all before it. */
export interface Sides {
  first: Side;
  second: Side;
  sharedScopes: number;
}

/** Milliseconds between reports of progress. The page draws each one. */
const PROGRESS_INTERVAL = 200;

/** The chosen call's text is read along with that of this many rows on each side, and of this many problems. */
const NEAR = 100;

export type Service = ReturnType<typeof createService>;

/** Holds one trace, and answers the page's questions about the part of it that is in sight. */
export function createService(onProgress: (progress: Progress) => void) {
  let trace = traceOf([]);
  let timeline = timelineOf(trace, {});
  let series: Series | undefined;
  let files: Reading[] = [];
  let runs: Run[] = [];
  let problems: ProblemCard[] = [];
  const texts = new Texts();
  const captured = new Map<string, Entry>();

  function adopt(readings: Reading[], opened: Run[]): Overview {
    [files, runs] = [readings, opened];
    trace = traceOf(callsOf(runs), keptApart(runs).flat());
    problems = problemCards(trace);
    const { summary, tools, scopes, findings } = trace.analysis;
    const withoutCalls = readings.map(({ calls: _, text: __, ...reading }) => reading);
    const labelled = tools.map((tool) => ({ ...tool, tool: trace.labelOf(tool) }));
    return {
      origins: runs.flatMap(({ origins }) => origins),
      readings: withoutCalls,
      problems,
      summary,
      tools: labelled,
      scopes: scopes.length,
      findings: findings.length,
    };
  }

  return {
    /** Each group of files and folders is one run, whose calls never join those of another. */
    async read(groups: Origin[][]): Promise<Overview> {
      const label = `Reading ${counted(groups.flat().flatMap(({ sources }) => sources).length, "file")}`;
      let due = 0;
      const byOrigin = await readOrigins(groups.flat(), (share) => {
        if (performance.now() < due) return;
        due = performance.now() + PROGRESS_INTERVAL;
        onProgress({ label, share });
      });
      onProgress({ label: "Looking for loops", share: 1 });
      const readings = byOrigin.flat();
      const runOf = (group: Origin[]): Run => ({
        origins: group.map(({ name }) => name),
        calls: callsOf(byOrigin.splice(0, group.length).flat()),
      });
      return adopt(readings, groups.map(runOf));
    },

    sides(): Sides {
      const [first, second] = [runs.slice(0, -1), runs.slice(-1)];
      return {
        first: sideOf(first),
        second: sideOf(second),
        sharedScopes: sharedScopes(callsOf(first), callsOf(second)),
      };
    },

    /** Compares the two sides, of which the given one came earlier. */
    diff(earlier: "first" | "second"): Diff {
      const [first, second] = [keptApart(runs.slice(0, -1)).flat(), callsOf(runs.slice(-1))];
      return diffCalls(earlier === "first" ? { before: first, after: second } : { before: second, after: first });
    },

    /** Adds requests of the inspected page, to those before or in their place. */
    capture(entries: Entry[], afresh: boolean): Overview {
      if (afresh) for (const [key, entry] of captured) if (!isSetUp(entry)) captured.delete(key);
      for (const entry of entries) captured.set(keyOf(entry), entry);
      // Read anew each time, since a reply or a schema may bear on an earlier call.
      const har = JSON.stringify({ log: { entries: [...captured.values()] } });
      const traces = readTraces(har);
      const text = { source: { content: new File([har], "") } };
      const calls = traces.calls.map(({ line: _, ...call }) => call);
      const name = "This page";
      return adopt([{ name, format: "live", calls, problems: problemsOf(traces), text }], [{ origins: [name], calls }]);
    },

    /** Lays out the timeline. `row` is where the given call now is. */
    filter(filter: Filter, call: number) {
      timeline = timelineOf(trace, filter);
      const findings = findingCards(trace, timeline.findings, filter.tool);
      return { rows: timeline.length, row: timeline.rowOf(call), findings, kinds: kindsOf(trace, filter.tool) };
    },
    rows: (from: number, to: number) => timeline.rows(from, to),
    rowOf: (call: number) => timeline.rowOf(call),
    detail: (call: number, against?: number) => detailOf(trace, call, against),

    /** The page shows one call, so this may stop a reading for an earlier one. */
    text(call: number, against?: number) {
      const pairOf = (index: number, other?: number) => [index, earlierOf(trace, index, other)?.index ?? -1];
      const row = timeline.rowOf(call);
      const likely = [
        ...timeline
          .rows(Math.max(0, row - NEAR), row + NEAR)
          .flatMap((it) => (it.type === "call" ? pairOf(it.index) : [])),
        ...problems.slice(0, NEAR).flatMap(({ opening }) => pairOf(opening.call, opening.against)),
      ];
      return texts.read(files, pairOf(call, against), likely);
    },

    series(choice: SeriesChoice) {
      series = seriesOf(trace, choice);
      return series.menu;
    },
    pairs: (rows: Range, columns: Range) => series?.pairs(rows, columns),
    pair: (row: number, column: number) => [series?.at(row), series?.at(column)],
  };
}

function callsOf(parts: { calls: TraceCall[] }[]): TraceCall[] {
  return parts.flatMap(({ calls }) => calls);
}

function sideOf(runs: Run[]): Side {
  const calls = callsOf(runs);
  return { origins: runs.flatMap(({ origins }) => origins), calls: calls.length, period: periodOf(calls) };
}

/** Each kind of finding in the trace, and how many of them touch a tool's calls, or any. */
function kindsOf({ analysis, placed }: Trace, tool: string | undefined): [FindingKind, number][] {
  const kinds = new Map<FindingKind, number>();
  for (const { kind, calls } of analysis.findings) {
    const counts = tool === undefined || calls.some((index) => placed[index]?.label === tool);
    kinds.set(kind, (kinds.get(kind) ?? 0) + Number(counts));
  }
  return [...kinds];
}
