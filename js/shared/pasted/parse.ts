import { type Call, readTraces } from "toolsift";
import { type ArgumentRecord, readRecord } from "../records.js";
import { type Row, rowsOf } from "./rows.js";
import { DIGITS, type Place, placesIn, recordsIn } from "./scan.js";

/** A pasted record, and each scope, tool and argument that it may belong to. The text may name none, or several. */
export interface Pasted extends ArgumentRecord, Partial<Record<Place, string[]>> {
  name?: string | undefined;
}

/** Digits that the text itself calls an id or a result's digest. They are left out with no warning. */
const NAMED_ID = /(?:id|_eq)\W{1,40}(?:Str\()?(?:0x)?[\da-f]{32}\b/gi;

/** Finds the fingerprints and records in text copied from a trace UI, a log or a terminal. */
export function parsePasted(text: string): { values: Pasted[]; problem?: string | undefined } {
  const { calls, skipped } = readTraces(text);
  // A skipped part may be a record or a cut span.
  const ofSpans = skipped.count === 0 ? calls.flatMap(valuesOfCall) : [];
  if (ofSpans.length > 0) return { values: ofSpans };

  const rows = rowsOf(text);
  const values = valuesOfRows(rows);
  const used = new Set(values.flatMap(({ eq, fp, fpx }) => [eq, fp, fpx]));
  const unnamed = rows.flatMap(({ text }) => text.replace(NAMED_ID, "").toLowerCase().match(DIGITS) ?? []);
  const unused = [...new Set(unnamed.map((digits) => digits.replace("0x", "")))].filter((it) => !used.has(it));
  const problem = rows.find(({ fault }) => fault)?.fault ?? whyLeftOut(unused);
  return { values, problem };
}

function valuesOfCall({ tool, attributes }: Call): Pasted[] {
  return Object.entries(attributes).flatMap(([name, record]) => {
    const [, prefix, argument] = /^(.*?)\.arg\.(.+)$/s.exec(name) ?? [];
    const scope = attributes[`${prefix}.arg_scope_id`];
    return argument
      ? { ...readRecord(record), argument: [argument], tool: [tool], scope: scope ? [`${scope}`] : [] }
      : [];
  });
}

/** A row that names no scope or tool may belong to any that the other rows name. */
function valuesOfRows(rows: Row[]): Pasted[] {
  const everywhere = (place: Place) => [...new Set(rows.flatMap(({ text }) => placesIn(text, place)))];
  const all = { scope: everywhere("scope"), tool: everywhere("tool"), argument: everywhere("argument") };
  return rows.flatMap(({ text, name }) => {
    const [scope, tool, named] = (["scope", "tool", "argument"] as const).map((place) => {
      const own = placesIn(text, place);
      return own.length > 0 ? own : all[place];
    });
    const place = (argument?: string) => ({ scope, tool, argument: argument ? [argument] : named });
    return recordsIn(text).map((record) => ({ ...record, name, ...place(record.argument) }));
  });
}

function whyLeftOut(runs: string[]): string | undefined {
  if (runs.length === 0) return undefined;
  const cut = runs.find(({ length }) => length !== 32);
  if (cut) return `${cut.slice(0, 8)}… has ${cut.length} hex digits, and a fingerprint has 32.`;
  const named = `${runs[0]?.slice(0, 8)}…${runs.length > 1 ? ` and ${runs.length - 1} more` : ""}`;
  return `Left out ${named}, since ids have 32 digits too. To compare such digits, write eq, fp or fpx before each, or above their column.`;
}
