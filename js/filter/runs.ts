// What `learnFrom` is given, as runs: the names of the tools that one task used, in order.

import type { Call } from "../analysis/index.js";
import { sendCalls } from "../core/calls.js";
import { ownCore } from "../core/select.js";
import type { ScopedCalls } from "../generated/types.js";
import type { Finder } from "../host/finder.js";
import { mustBe } from "../host/options.js";
import type { OnError } from "../host/report.js";
import { limits } from "./limits.js";
import { checkIds } from "./patterns.js";

/** What an `id` callback may put between a server's name and a tool's. */
const SEPARATORS = ["__", "/", ".", ":", "_", "-"];

/** A mistake throws before anything is learned. */
export function readRuns<Tool>(given: unknown, finder: Finder<Tool>, report: OnError): string[][] {
  if (!Array.isArray(given)) throw mustBe("runs", "an array of lists of ids, or of calls", given);
  if (given.every(Array.isArray)) {
    for (const run of given) checkIds("a run", run);
    return given;
  }
  for (const call of given) {
    if (typeof call?.tool !== "string") throw mustBe("each of runs", "a list of ids, or else each a call", call);
  }
  return runsOfCalls(given, report).map((run) => run.map((call) => nameOf(call, finder)));
}

/** Only the calls that worked and were no part of a loop. */
function runsOfCalls(calls: readonly Call[], report: OnError): Call[][] {
  const core = ownCore();
  const analysis = new core.CoreRuns();
  sendCalls(calls, core, analysis);
  const found: ScopedCalls = JSON.parse(analysis.finish());
  const [scoped, looping] = [found.scopes, new Set(found.looping)];
  const isLearnable = (position: number) => {
    const { failed, unanswered } = calls[position] as Call & { unanswered?: string };
    return !failed && !unanswered && !looping.has(position);
  };
  const groups = [...scoped, ...byTrace(calls, new Set(scoped.flat()), report)];
  return groups.flatMap((group) => splitAtPauses(group.filter(isLearnable).map((position) => calls[position] as Call)));
}

/** Spans that no fingerprinter saw have no scope, but those of one task often share a trace. */
function byTrace(calls: readonly Call[], scoped: Set<number>, report: OnError): number[][] {
  const traces = new Map<string, number[]>();
  // A duplicate span of a scoped call has no scope either, so traces that have a scoped call are skipped.
  const covered = new Set(Array.from(scoped, (position) => calls[position]?.traceId));
  let strays = 0;
  for (const [position, { traceId }] of calls.entries()) {
    if (scoped.has(position)) continue;
    if (!traceId) strays++;
    else if (traces.has(traceId)) traces.get(traceId)?.push(position);
    else if (!covered.has(traceId)) traces.set(traceId, [position]);
  }
  if (strays > 0)
    report(
      new Error(`toolsift: learnFrom ignored ${strays} of the calls: they have no scope or trace id to group them by`),
    );
  const timeOf = (position: number) => calls[position]?.time ?? 0;
  return Array.from(traces.values(), (trace) => trace.sort((a, b) => timeOf(a) - timeOf(b)));
}

/** A session may hold many tasks, so a long pause starts a new run. */
function splitAtPauses(calls: Call[]): Call[][] {
  const runs: Call[][] = [];
  let last: Call | undefined;
  for (const call of calls) {
    const pause = (call.time ?? Number.NaN) - (last?.endTime ?? last?.time ?? Number.NaN);
    if (!last || pause > limits().pauseMs) runs.push([]);
    runs.at(-1)?.push(call);
    last = call;
  }
  return runs;
}

/** A span has the tool's bare name, while an index over several servers may put the server's name before it. */
function nameOf<Tool>({ tool, server }: Call, finder: Finder<Tool>): string {
  const prefixed = server ? SEPARATORS.map((mark) => server + mark + tool) : [];
  return prefixed.find((name) => finder.named(name).length > 0) ?? tool;
}

/** A name that several tools have does not say which was used. */
export function onlyOne(slots: number[]): number[] {
  return slots.length === 1 ? slots : [];
}
