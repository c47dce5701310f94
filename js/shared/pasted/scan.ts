// Reads the labelled values in a row. It takes no digits for a fingerprint unless a label says so.

import { decodeFingerprint } from "toolsift";
import { type ArgumentRecord, hash, readRecord } from "../records.js";

/** What a fingerprint's key depends on. */
export type Place = "scope" | "tool" | "argument";

/** Long enough to be a hash, or one that lost some digits. */
export const DIGITS = /\b(?:0x)?[\da-f]{20,}\b/gi;

/** Between a label and its value: punctuation, and the words with which OTLP, Jaeger and the Collector give a type. */
const IS = String.raw`(?:[^\p{L}\p{N}_]{1,80}(?:type|string|value|stringValue|Str)\b){0,4}[^\p{L}\p{N}_]{1,80}`;
const MEMBER = String.raw`(?:(?<![\w.-])|(?<=\barg\.[\w.%-]{1,80}\.))(eq|digest|fpx?|similarity|fingerprint)`;
const MEMBERS: Record<string, "eq" | "fp" | "fpx"> = { eq: "eq", digest: "eq", fpx: "fpx" };
/** Loki writes the dots of an attribute's name as underscores. */
const ATTRIBUTE =
  /(?:\barg\.|_arg_(?!scope_id))([\w.%-]+?)(?:\.(?:eq|digest|fpx?|similarity|count|value|present)?)?(?![\w.%-])/g;

const PLACES: Record<Place, string> = {
  scope: String.raw`arg_scope_id|(?<![\w.])scope(?:[_ ]?id|(?=\s*[:=|\t](?!\s*\{)))`,
  // Datadog shows `tool.name` as a tree.
  tool: String.raw`(?<!arg[._]|[a-z])tool(?:(?:Call)?[._ ]?name|[\s:]*\{.{0,300}?\bname)|(?<![\w.])tool(?=\s*[:=|\t])`,
  argument: String.raw`(?<![\w.])arg(?:ument)?(?:[_ ]?name)?(?=\s*[:=|\t](?!\s*\{|[ ]*\n))`,
};
const SPAN_NAME = /\b(?:tools\/call|execute_tool) ([\w./-]+)(?![\w./-]|\s*[:=])/g;
const LABEL = new RegExp(`(?:${MEMBER}|${Object.values(PLACES).join("|")})\\W*$|${ATTRIBUTE.source}`, "iu");

/** A member and its digits, or its null, which keeps the members of the next record apart. */
export const LABELLED = new RegExp(String.raw`${MEMBER}${IS}(?:(?:0x)?([\da-f]{20,})|null|none)\b`, "giu");

/** Whether a heading or an attribute's name is one that `recordsIn` or `placesIn` reads. */
export const isLabel = (name: string): boolean => LABEL.test(`${name}:`);

/** Turns quotes and escapes, however deeply nested, into spaces. Only the text of a `value` needs them. */
export const unquoted = (text: string): string => text.replace(/(?:\\[nrt]|\\u0022|&quot;|[\\"'` ])+/g, " ");

/** An `fp` has a bit for each of at most 40 trigrams, while a hash or an id has about 64. */
export function canBeFp(text: string): boolean {
  const digits = hash(text.replace(/^0x/i, ""));
  // Jaeger and Datadog pad an id of 64 bits with zeros, and no fp crowds 20 bits into one half.
  return digits !== undefined && decodeFingerprint(digits).length <= (/^0{16}/.test(digits) ? 20 : 40);
}

/** All the scopes, tools or arguments that a text names. */
export function placesIn(quoted: string, place: Place): string[] {
  const text = unquoted(quoted);
  const found = [...text.matchAll(new RegExp(String.raw`(?:${PLACES[place]})\b${IS}([^\s,;|(){}]+)`, "gisu"))];
  if (place === "tool") found.push(...quoted.matchAll(SPAN_NAME));
  return [...new Set(found.map(([, name = ""]) => name))];
}

/** The records in a text, each with the argument that is named before it. */
export function recordsIn(text: string): (ArgumentRecord & { argument?: string })[] {
  const found: ReturnType<typeof recordsIn> = [];
  // In a tree of attributes or a JSON object, the name before a record is its argument's.
  const isTree = /\barg[\s:]*[{\n]/.test(unquoted(text)) || /^\s*\{\s*"[\w-]+"\s*:\s*"?\{/.test(text);
  const isOneToALine = unquoted(text)
    .split("\n")
    .some((line) => (line.match(LABELLED)?.length ?? 0) > 1);
  let before = "";
  const argumentBefore = (): string | undefined =>
    [...before.matchAll(ATTRIBUTE)].at(-1)?.[1] ?? (isTree ? before.match(/[\w-]+/g)?.at(-1) : undefined);

  for (const piece of wholeRecord(text.trim()) ? [text.trim()] : text.split(/(\{[^{}]*\})/)) {
    const whole = wholeRecord(piece);
    if (whole) {
      found.push({ ...whole, argument: argumentBefore() });
      before = "";
      continue;
    }
    const loose = unquoted(piece);
    let [open, end]: [(typeof found)[number] | undefined, number] = [undefined, 0];
    for (const { 0: match, 1: label = "", 2: digits, index } of loose.matchAll(LABELLED)) {
      before += loose.slice(end, index);
      const [member, argument] = [MEMBERS[label.toLowerCase()] ?? "fp", argumentBefore()];
      const isApart = (argument && argument !== open?.argument) || (isOneToALine && before.includes("\n"));
      if (!open || isApart || member in open) {
        open = { argument };
        found.push(open);
      }
      open[member] = hash(digits);
      [before, end] = ["", index + match.length];
    }
    before += loose.slice(end);
  }
  return found.filter((record) => "value" in record || record.eq || record.fp || record.fpx);
}

/** The record that a JSON object is, also where it was copied from inside a string or a CSV cell. */
function wholeRecord(piece: string): ArgumentRecord | undefined {
  if (!piece.startsWith("{")) return undefined;
  try {
    let json = piece;
    while (/^\{(?:\s|\\+[nrt])*\\+"/.test(json)) json = JSON.parse(`"${json}"`);
    if (json.startsWith('{""')) json = json.replaceAll('""', '"');
    // A query's result has a null or an empty text for each member that a record lacks.
    const all = Object.entries(JSON.parse(json));
    const members = Object.fromEntries(all.filter(([, it]) => all.length === 1 || (it !== null && it !== "")));
    const record = readRecord(members);
    // Two large integers can round to the same double, so the digits are kept as written.
    if (Math.abs(Number(record.value)) >= 2 ** 53) record.value = /"value"\s*:\s*([^,}\s]*)/.exec(json)?.[1];
    // Anything may have a `value` among other members, as a tag of Jaeger's has.
    const hasNoOther = /^(?:count,)?(?:value|present)$/.test(Object.keys(members).sort().join());
    return record.eq || record.fp || record.fpx || hasNoOther ? record : undefined;
  } catch {
    return undefined;
  }
}
