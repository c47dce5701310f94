import { type ArgumentRecord, likeness, relate } from "../../js/shared/records.js";
import { briefOf, type CallBrief } from "./detail.js";
import { attributesOf, type Placed, recordOf, type Trace } from "./trace.js";

/** A menu of every scope of a large trace would be of no use, so it holds the busiest. */
const SCOPES_OFFERED = 100;

export interface SeriesChoice {
  tool: string;
  argument?: string;
  scopeId?: string;
}

/** What was chosen, with the blanks filled in, and what else could be. */
export interface SeriesMenu extends SeriesChoice {
  length: number;
  arguments: string[];
  scopes: { id: string; calls: number }[];
}

/** A half-open range of positions in a series. */
export type Range = [from: number, to: number];

/** A window on all pairs. A likeness is absent where the records cannot tell. */
export interface Pairs {
  rows: CallBrief[];
  columns: CallBrief[];
  likeness: (number | undefined)[][];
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
  const preferred = [choice.argument, mostCorrected, withFingerprint, names[0]];
  const argument = preferred.find((name) => name !== undefined && byArgument.has(name)) ?? "";
  const byScope = byArgument.get(argument) ?? new Map<string, Placed[]>();
  const busiest = Array.from(byScope, ([id, items]) => ({ id, calls: items.length })).sort((a, b) => b.calls - a.calls);
  const scopes = busiest.filter(({ id }, rank) => rank < SCOPES_OFFERED || id === choice.scopeId);
  const scopeId = (scopes.find(({ id }) => id === choice.scopeId) ?? scopes[0])?.id;
  const items = byScope.get(scopeId ?? "") ?? [];
  const recordIn = (item: Placed): ArgumentRecord => recordOf(item, argument) ?? {};

  return {
    menu: { tool: choice.tool, argument, scopeId, length: items.length, arguments: names, scopes },
    pairs(rowRange, columnRange) {
      const [rows, columns] = [items.slice(...rowRange), items.slice(...columnRange)];
      const across = columns.map(recordIn);
      return {
        rows: rows.map(briefOf),
        columns: columns.map(briefOf),
        likeness: rows.map(recordIn).map((down) => across.map((record) => likeness(relate(down, record)))),
      };
    },
    at(position) {
      const item = items[position];
      return item && { ...briefOf(item), record: recordIn(item) };
    },
  };
}
