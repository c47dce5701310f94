// Runs that are opened to be compared. One script often made both, so their sessions and calls may have equal ids.

import type { TraceCall } from "toolsift";
import { scopeInRun } from "./scope-ids.js";
import { scopeAttributeOf } from "./trace.js";

/** The calls of some files and folders that belong together. */
export interface Run {
  /** The names of those files and folders. */
  origins: string[];
  calls: TraceCall[];
}

/** The times of a run's first and last calls. */
export interface Period {
  from: number;
  to: number;
}

/** Nothing if no call has a time. */
export function periodOf(calls: TraceCall[]): Period | undefined {
  let [from, to] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const { time } of calls) if (time !== undefined) [from, to] = [Math.min(from, time), Math.max(to, time)];
  return from <= to ? { from, to } : undefined;
}

/**
 * Copies of each run's calls, with the run's name in their ids, so that an analysis joins nothing across runs.
 * Runs that overlap in time keep their trace ids: they may be a client's and a server's spans of the same calls.
 */
export function keptApart(runs: Run[]): TraceCall[][] {
  if (runs.length === 1) return runs.map(({ calls }) => calls);
  const periods = runs.map(({ calls }) => periodOf(calls));
  return runs.map(({ origins: [name = ""], calls }, position) => {
    const own = periods[position];
    const overlaps = periods.some((it) => own && it && it !== own && it.from <= own.to && own.from <= it.to);
    return calls.map((call) => {
      const key = scopeAttributeOf(call);
      const attributes = key
        ? { ...call.attributes, [key]: scopeInRun(`${call.attributes[key]}`, name) }
        : call.attributes;
      return { ...call, attributes, traceId: overlaps ? call.traceId : `${position} ${call.traceId}` };
    });
  });
}

/** How many scope ids are in both lists of calls. */
export function sharedScopes(first: TraceCall[], second: TraceCall[]): number {
  const idOf = (call: TraceCall) => call.attributes[scopeAttributeOf(call) ?? ""];
  const known = new Set(first.map(idOf));
  return new Set(second.map(idOf).filter((id) => id !== undefined && known.has(id))).size;
}
