// Brings the many shapes of copied text down to names and values.

import { isObject } from "../files.js";

const COLUMN = /^(?:.*\.)?(?:eq|fpx?)$/i;
/** The headings that a query is likely to give, and the attributes that they stand for. */
const HEADINGS: [RegExp, string][] = [
  [/^(?:gen_ai\.)?tool(?:[._ ]?name)?$/i, "tool.name: "],
  [/^(?:.*arg_)?scope(?:[._ ]?id)?$/i, "arg_scope_id: "],
  [/^arg(?:ument)?(?:[._ ]?name)?$/i, "arg."],
];

/** Quotes and escapes come in any number of layers, and none of them carries meaning. */
export function withoutQuoting(text: string): string {
  return text
    .replace(/(?:%[\da-f]{2})|\\u00[\da-f]{2}/gi, (code) => String.fromCharCode(Number.parseInt(code.slice(-2), 16)))
    .replace(/[\u00ad\u200b-\u200f\u2060\ufeff]/g, "")
    .replace(/\\[nrt]|&(?:amp;)?(?:quot|apos|nbsp|#\d+|#x[\da-f]+);|[\\"'`‘’“”]/gi, " ");
}

/** The pieces that may each have a tool and scope of their own: JSON objects, or a table's rows. */
export function partsOf(text: string): string[] {
  return jsonObjects(text) ?? tableRows(text) ?? [text];
}

function jsonObjects(text: string): string[] | undefined {
  try {
    const parts: unknown[] = JSON.parse(`[${text.replace(/\}\s*\{/g, "},{")}]`).flat();
    if (parts.every((part) => typeof part === "object")) return parts.map((part) => JSON.stringify(part, dotted));
    return undefined;
  } catch {
    return undefined;
  }
}

/** Some backends show attributes as a tree. This gives `arg.query` and `tool.name` their dots back. */
function dotted(_: string, value: unknown): unknown {
  if (!isObject(value)) return value;
  const members = Object.entries(value).flatMap(([name, inner]): [string, unknown][] =>
    /(?:^|\.)(?:arg|tool)$/.test(name) && isObject(inner)
      ? Object.entries(inner).map(([rest, leaf]) => [`${name}.${rest}`, leaf])
      : [[name, inner]],
  );
  return Object.fromEntries(members);
}

/** The rows of a table with an `eq` or `fp` column, each cell behind its heading. */
function tableRows(text: string): string[] | undefined {
  const [first = "", ...lines] = withoutQuoting(text)
    // The frames that databases draw around their results, and ClickHouse's row numbers.
    .replace(/^ *\d+\. │|[\u2500-\u257f]/gm, " ")
    .split(/[\r\n]+/)
    .filter((line) => /[\p{L}\p{N}]/u.test(line));
  const separator = ["|", "\t", ",", ";"].find((it) => first.includes(it));
  const cellsOf = (line: string) =>
    separator ? line.split(separator).map((it) => it.trim()) : line.trim().split(/\s+/);
  const headings = cellsOf(first);
  if (!headings.some((it) => COLUMN.test(it)) || /[\da-f]{20}|[{:=]/i.test(first)) return undefined;
  // One heading may as well be a name above its value.
  if (headings.length === 1 && !lines.every((line) => /^[\da-f\s]+$/i.test(line))) return undefined;
  if (lines.length === 0) return undefined;
  return lines.map((line) => {
    const cells = cellsOf(line);
    // A word before it keeps the digits of a row that does not fit from counting as fingerprints.
    return cells.length === headings.length ? labelled(headings, cells) : `row, ${line}`;
  });
}

/** What a row says of its place comes first, since a record takes the argument that was named before it. */
function labelled(headings: string[], cells: string[]): string {
  const places = HEADINGS.flatMap(([pattern, label]) => {
    const cell = cells[headings.findIndex((heading) => pattern.test(heading))];
    return cell ? [label + cell] : [];
  });
  const others = headings.flatMap((heading, column) =>
    cells[column] && !HEADINGS.some(([pattern]) => pattern.test(heading)) ? [`${heading}: ${cells[column]}`] : [],
  );
  return [...places, ...others].join(", ");
}
