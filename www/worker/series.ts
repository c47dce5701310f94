import type { Finding } from "toolsift";
import { type ArgumentRecord, type Relation, relate } from "../../js/shared/records.js";
import { briefOf, type CallBrief } from "./detail.js";
import { attributesOf, type Placed, recordOf, type Trace } from "./trace.js";

/** A menu of every scope of a large trace would be of no use, so it holds the busiest. */
const SCOPES_OFFERED = 100;

export interface SeriesChoice {
  tool: string;
  argument?: string;
  scopeId?: string;
  /** The calls to open on, by index. One that is alone, or lacks the argument, gets its neighbour in the series. */
  pair?: [call: number, other?: number];
}

/** What was chosen, with the blanks filled in, and what else could be. */
export interface SeriesMenu extends Omit<SeriesChoice, "pair"> {
  /** The pair to open on, by position. */
  cell: [row: number, column: number];
  length: number;
  arguments: string[];
  scopes: { id: string; calls: number }[];
}

/** A half-open range of positions in a series. */
export type Range = [from: number, to: number];

/** A window on all pairs. */
export interface Pairs {
  rows: CallBrief[];
  columns: CallBrief[];
  relations: Relation[][];
}

/** The calls of one scope that gave one argument of one tool. */
export interface Series {
  menu: SeriesMenu;
  pairs(rows: Range, columns: Range): Pairs;
  at(position: number): (CallBrief & { record: ArgumentRecord }) | undefined;
}

/** Where a finding shows: at this call of it, against its nearest other call of that tool. */
export function seriesFor({ placed }: Trace, { calls, scopeId }: Finding, { label, index }: Placed): SeriesChoice {
  const ofTool = calls.filter((call) => placed[call]?.label === label);
  const at = ofTool.indexOf(index);
  return { tool: label, scopeId, pair: [index, ofTool[at - 1] ?? ofTool[at + 1]] };
}

export function seriesOf({ analysis, placed, groups, labelOf }: Trace, choice: SeriesChoice): Series {
  const byArgument = new Map<string, Map<string, Placed[]>>();
  for (const { id, calls } of groups) {
    if (id === undefined) continue;
    for (const index of calls) {
      const item = placed[index];
      if (item?.label !== choice.tool) continue;
      for (const name of attributesOf(item).keys()) {
        const byScope = byArgument.get(name) ?? new Map<string, Placed[]>();
        byArgument.set(name, byScope);
        if (!byScope.get(id)?.push(item)) byScope.set(id, [item]);
      }
    }
  }

  const names = [...byArgument.keys()].sort();
  const firstRecordOf = (name: string) => recordOf(byArgument.get(name)?.values().next().value?.[0], name);
  const mostCorrected = analysis.tools.find((tool) => labelOf(tool) === choice.tool)?.corrected[0]?.argument;
  const withFingerprint = names.find((name) => firstRecordOf(name)?.fp ?? firstRecordOf(name)?.fpx);
  const preferred = [choice.argument, mostCorrected, withFingerprint, ...names].filter((name) => name !== undefined);
  const [call, other] = (choice.pair ?? []).map((index) => placed[index ?? -1]);
  const argument = (call ? argumentOf(call, choice, preferred) : preferred.find((name) => byArgument.has(name))) ?? "";
  const byScope = byArgument.get(argument) ?? new Map<string, Placed[]>();
  const busiest = Array.from(byScope, ([id, items]) => ({ id, calls: items.length })).sort((a, b) => b.calls - a.calls);
  const scopes = busiest.filter(({ id }, rank) => rank < SCOPES_OFFERED || id === choice.scopeId);
  const scopeId = (scopes.find(({ id }) => id === choice.scopeId) ?? scopes[0])?.id;
  const items = byScope.get(scopeId ?? "") ?? [];
  const recordIn = (item: Placed): ArgumentRecord => recordOf(item, argument) ?? {};

  return {
    menu: {
      tool: choice.tool,
      argument,
      scopeId,
      length: items.length,
      arguments: names,
      scopes,
      cell: cellOf(items, call, other),
    },
    pairs(rowRange, columnRange) {
      const [rows, columns] = [items.slice(...rowRange), items.slice(...columnRange)];
      const across = columns.map(recordIn);
      return {
        rows: rows.map(briefOf),
        columns: columns.map(briefOf),
        relations: rows.map(recordIn).map((down) => across.map((record) => relate(down, record))),
      };
    },
    at(position) {
      const item = items[position];
      return item && { ...briefOf(item), record: recordIn(item) };
    },
  };
}

/** One of the call's own arguments: that which was asked for, or else one that changed. */
function argumentOf(call: Placed, { argument }: SeriesChoice, preferred: string[]): string | undefined {
  const changed = call.step?.arguments.filter(({ change }) => change === "similar" || change === "different") ?? [];
  const own = attributesOf(call);
  return [argument, ...changed.map(({ name }) => name), ...preferred].find(
    (name) => name !== undefined && own.has(name),
  );
}

function cellOf(items: Placed[], call: Placed | undefined, other: Placed | undefined): SeriesMenu["cell"] {
  const [at = -1, otherAt = -1] = [call, other].map((item) => (item ? items.indexOf(item) : -1));
  if (at < 0) return [1, 0];
  const beside = otherAt >= 0 ? otherAt : Math.abs(at - 1);
  return [Math.max(at, beside), Math.min(at, beside)];
}
