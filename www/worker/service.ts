import { type Analysis, type Finding, type FindingKind, readTraces } from "toolsift";
import { type Diff, diffCalls } from "../../js/shared/diff.js";
import { type Entry, isSetUp, keyOf } from "../capture/entry.js";
import { detailOf } from "./detail.js";
import { problemsOf, type Reading, readSource, type Source } from "./files.js";
import { type Range, type Series, type SeriesChoice, seriesFor, seriesOf } from "./series.js";
import { type Filter, timelineOf } from "./timeline.js";
import { type Trace, traceOf } from "./trace.js";

/** `share` is absent while the work cannot be measured. */
export interface Progress {
  label: string;
  share?: number;
}

/** What a trace holds, without its calls. Its tools go by their labels. */
export interface Overview extends Pick<Analysis, "summary" | "tools"> {
  readings: Omit<Reading, "calls">[];
  scopes: number;
  findings: number;
}

export interface FindingCard extends Omit<Finding, "calls"> {
  calls: number;
  /** The number of its first call in its scope. */
  from?: number;
  /** Where it is on the timeline, and on the heat map. */
  row: number;
  series: SeriesChoice;
}

export type Service = ReturnType<typeof createService>;

/** Holds one trace, and answers the page's questions about the part of it that is in sight. */
export function createService(onProgress: (progress: Progress) => void) {
  let trace = traceOf([]);
  let timeline = timelineOf(trace, {});
  let series: Series | undefined;
  let files: Reading[] = [];
  const captured = new Map<string, Entry>();

  function adopt(readings: Reading[]): Overview {
    trace = traceOf(readings.flatMap(({ calls }) => calls));
    const { summary, tools, scopes, findings } = trace.analysis;
    const withoutCalls = readings.map(({ calls: _, ...reading }) => reading);
    const labelled = tools.map((tool) => ({ ...tool, tool: trace.labelOf(tool) }));
    return { readings: withoutCalls, summary, tools: labelled, scopes: scopes.length, findings: findings.length };
  }

  return {
    async read(sources: Source[]): Promise<Overview> {
      const readings: Reading[] = [];
      for (const [done, source] of sources.entries()) {
        const label = `Reading ${source.name}`;
        readings.push(
          await readSource(source, done, (share) => onProgress({ label, share: (done + share) / sources.length })),
        );
      }
      onProgress({ label: "Looking for loops" });
      files = readings;
      return adopt(readings);
    },

    /** Sets two groups of the files that were read side by side. Each is a list of their positions. */
    diff(before: number[], after: number[]): Diff {
      const callsOf = (positions: number[]) => positions.flatMap((position) => files[position]?.calls ?? []);
      return diffCalls({ before: callsOf(before), after: callsOf(after) });
    },

    /** Adds requests of the inspected page, to those before or in their place. */
    capture(entries: Entry[], afresh: boolean): Overview {
      if (afresh) for (const [key, entry] of captured) if (!isSetUp(entry)) captured.delete(key);
      for (const entry of entries) captured.set(keyOf(entry), entry);
      // Read anew each time, since a reply or a schema may bear on an earlier call.
      const traces = readTraces(JSON.stringify({ log: { entries: [...captured.values()] } }));
      const calls = traces.calls.map(({ line: _, ...call }) => call);
      return adopt([{ name: "This page", format: "live", calls, problems: problemsOf(traces) }]);
    },

    /** Lays out the timeline. `row` is where the given call now is. */
    filter(filter: Filter, call: number) {
      timeline = timelineOf(trace, filter);
      const findings = timeline.findings.map(
        ({ finding, item }): FindingCard => ({
          ...finding,
          calls: finding.calls.length,
          from: trace.placed[finding.calls[0] ?? -1]?.number,
          row: timeline.rowOf(item.index),
          series: seriesFor(trace, finding, item),
        }),
      );
      return { rows: timeline.length, row: timeline.rowOf(call), findings, kinds: kindsOf(trace, filter.tool) };
    },
    rows: (from: number, to: number) => timeline.rows(from, to),
    rowOf: (call: number) => timeline.rowOf(call),
    detail: (call: number) => detailOf(trace, call),

    series(choice: SeriesChoice) {
      series = seriesOf(trace, choice);
      return series.menu;
    },
    pairs: (rows: Range, columns: Range) => series?.pairs(rows, columns),
    pair: (row: number, column: number) => [series?.at(row), series?.at(column)],
  };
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
