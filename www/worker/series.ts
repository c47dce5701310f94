import { type ArgumentRecord, likeness, type Relation, relate } from "../../js/shared/records.js";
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
  /** Whether the records of that pair can be compared. */
  isComparable: boolean;
  arguments: string[];
  scopes: { id: string; calls: number }[];
}

/** A half-open range of positions in a series. */
export type Range = [from: number, to: number];

/** A rectangle of the matrix of pairs. */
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
  const fits = (name: string) => byArgument.has(name);
  const argument = (call ? argumentOf(call, other, preferred, choice) : preferred.find(fits)) ?? "";
  const byScope = byArgument.get(argument) ?? new Map<string, Placed[]>();
  const busiest = Array.from(byScope, ([id, items]) => ({ id, calls: items.length })).sort((a, b) => b.calls - a.calls);
  const scopes = busiest.filter(({ id }, rank) => rank < SCOPES_OFFERED || id === choice.scopeId);
  const scopeId = (scopes.find(({ id }) => id === choice.scopeId) ?? scopes[0])?.id;
  const items = byScope.get(scopeId ?? "") ?? [];
  const recordIn = (item: Placed): ArgumentRecord => recordOf(item, argument) ?? {};
  const cell = cellOf(items, call, other);
  const [row, column] = cell.map((position) => items[position]);

  return {
    menu: {
      tool: choice.tool,
      argument,
      scopeId,
      length: items.length,
      arguments: names,
      scopes,
      cell,
      isComparable:
        row !== undefined && column !== undefined && likeness(relate(recordIn(row), recordIn(column))) !== undefined,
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

/** One of the call's own arguments: that which was asked for, or else one that changed, or that both calls gave. */
function argumentOf(
  call: Placed,
  other: Placed | undefined,
  preferred: string[],
  asked: SeriesChoice,
): string | undefined {
  const own = preferred.filter((name) => attributesOf(call).has(name));
  const earlier = (name: string) => recordOf(other, name) ?? {};
  const isEqual = (name: string) => relate(earlier(name), recordOf(call, name) ?? {}).equal;
  const shared = own.filter((name) => isEqual(name) !== undefined);
  const candidates = shared.length > 0 ? shared : own;
  return [asked.argument, ...shared.filter((name) => !isEqual(name)), ...candidates].find(
    (name) => name !== undefined && candidates.includes(name),
  );
}

function cellOf(items: Placed[], call: Placed | undefined, other: Placed | undefined): SeriesMenu["cell"] {
  const [at = -1, otherAt = -1] = [call, other].map((item) => (item ? items.indexOf(item) : -1));
  if (at < 0) return [1, 0];
  const beside = otherAt >= 0 ? otherAt : Math.abs(at - 1);
  return [Math.max(at, beside), Math.min(at, beside)];
}
