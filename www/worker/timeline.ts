import type { ArgumentChange, Finding, FindingKind, Severity, Step } from "toolsift";
import {
  type DigestChange,
  digestChange,
  type Group,
  keyOf,
  type Outcome,
  outcomeOf,
  type Placed,
  type Trace,
} from "./trace.js";

/** Loops that overlap are drawn side by side, up to this many. A further one keeps its label. */
const LANES = 3;

export interface Filter {
  tool?: string;
  /** Only calls that are part of a finding of this kind, or of any. */
  kind?: FindingKind | "any";
}

export interface ScopeRow extends Pick<Group, "id" | "kind" | "failures"> {
  type: "scope";
  calls: number;
}

export interface CallRow {
  type: "call";
  index: number;
  number: number;
  /** The highest number in its scope. */
  of: number;
  tool: string;
  outcome: Outcome;
  /** Milliseconds since the scope's first call. */
  offset?: number;
  /** How it differs from the previous call of its tool, and in which arguments. */
  change?: { whole: Step["change"]; arguments: ArgumentChange[]; answer: DigestChange };
  /** The number of an earlier call that got the same result. */
  sameResultAs?: number;
  /** `labelled` on the one row of a finding that shows its name. */
  findings: { key: string; kind: FindingKind; severity: Severity; labelled: boolean }[];
  lanes: (LanePiece | undefined)[];
}

/** The piece of a loop's line that crosses one row. */
export interface LanePiece {
  severity: Severity;
  first: boolean;
  last: boolean;
  /** False for a call that only lies between the loop's own. */
  member: boolean;
}

/** The rows that pass a filter: a heading for each scope, then its calls. */
export interface Timeline {
  length: number;
  /** The findings that touch a row, worst first. */
  findings: Finding[];
  rows(from: number, to: number): (ScopeRow | CallRow)[];
  /** -1 for a call that the filter hides. */
  rowOf(index: number): number;
}

/** The rows that a finding spans. */
interface Extent {
  finding: Finding;
  first: number;
  last: number;
}

export function timelineOf(trace: Trace, { tool, kind }: Filter): Timeline {
  const { analysis, groups, placed } = trace;
  const isWanted = (finding: Finding): boolean => kind === undefined || kind === "any" || finding.kind === kind;
  const passes = (item: Placed): boolean =>
    (tool === undefined || item.label === tool) && (kind === undefined || item.findings.some(isWanted));

  const items: (Group | Placed)[] = [];
  const rowOf = new Int32Array(placed.length).fill(-1);
  // Filled in row order, so the extents are sorted by their first row.
  const extents = new Map<Finding, Extent>();
  for (const group of groups) {
    const shown = group.calls.map((index) => placed[index] as Placed).filter(passes);
    if (shown.length > 0) items.push(group);
    for (const item of shown) {
      const row = items.push(item) - 1;
      rowOf[item.index] = row;
      for (const finding of item.findings.filter(isWanted)) {
        const extent = extents.get(finding);
        if (extent) extent.last = row;
        else extents.set(finding, { finding, first: row, last: row });
      }
    }
  }
  const lanes = lanesOf(
    [...extents.values()].filter(({ finding }) => isLoop(finding)),
    items.length,
  );

  function callRow(item: Placed, row: number): CallRow {
    const { call, index, number, step, group } = item;
    const offset = (call.time ?? Number.NaN) - (placed[group.calls[0] ?? index]?.call.time ?? Number.NaN);
    return {
      type: "call",
      index,
      number,
      of: group.calls.length,
      tool: item.label,
      outcome: outcomeOf(item),
      offset: offset >= 0 ? offset : undefined,
      change: step && {
        whole: step.change,
        arguments: step.arguments.filter(({ change }) => change !== "same"),
        answer: digestChange(placed[step.previous], item, "result_eq"),
      },
      sameResultAs: item.sameResultAs?.number,
      findings: item.findings.filter(isWanted).map((finding) => ({
        key: keyOf(finding),
        kind: finding.kind,
        severity: finding.severity,
        labelled: row === extents.get(finding)?.[isLoop(finding) ? "first" : "last"],
      })),
      lanes: lanes.map((lane) => pieceOf(lane[row], item, row)),
    };
  }

  return {
    length: items.length,
    findings: analysis.findings.filter((finding) => extents.has(finding)),
    rows: (from, to) =>
      items.slice(from, to).map((item, step) => ("call" in item ? callRow(item, from + step) : scopeRow(item))),
    rowOf: (index) => rowOf[index] ?? -1,
  };
}

function isLoop({ severity }: Finding): boolean {
  return severity !== "info";
}

function scopeRow({ id, kind, calls, failures }: Group): ScopeRow {
  return { type: "scope", id, kind, calls: calls.length, failures };
}

/** Gives each loop the first lane that is free where it begins. A lane holds the loop of each row. */
function lanesOf(loops: Extent[], rows: number): (Extent | undefined)[][] {
  const lanes: (Extent | undefined)[][] = [[]];
  for (const loop of loops) {
    if (lanes.length < LANES && lanes.every((lane) => lane[loop.first])) lanes.push([]);
    const free = lanes.find((lane) => !lane[loop.first]);
    if (!free) continue;
    free.length = rows;
    free.fill(loop, loop.first, loop.last + 1);
  }
  return lanes;
}

function pieceOf(extent: Extent | undefined, item: Placed, row: number): LanePiece | undefined {
  if (!extent) return undefined;
  const { finding, first, last } = extent;
  return {
    severity: finding.severity,
    first: row === first,
    last: row === last,
    member: item.findings.includes(finding),
  };
}
