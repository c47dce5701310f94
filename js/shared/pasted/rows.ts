// Cuts pasted text into rows, each of which may have a name, a tool and a scope of its own.

import { counted } from "../wording.js";
import { canBeFp, DIGITS, isLabel, LABELLED, unquoted } from "./scan.js";

export interface Row {
  /** Each value in it stands behind its label, as in `fp: …`. */
  text: string;
  /** What its first column says. */
  name?: string | undefined;
  /** Why it is left out. */
  fault?: string;
}

const SEPARATORS = ["|", "\t", ",", ";", "  ", " "];
const NULL = /^(?:null|none|nan|\\N|ᴺᵁᴸᴸ|-)?$/i;
const WORD = /[\p{L}\p{N}]/u;

const holdsValue = (line: string): boolean => line.includes("{") || line.search(DIGITS) >= 0;
const startsWithLabel = (line: string): boolean => isLabel(/^[^\w{]*([\w.]*)/.exec(line)?.[1] ?? "");

export function rowsOf(text: string): Row[] {
  const lines = text.split(/[\r\n]+/).filter((line) => WORD.test(line) && !line.startsWith("```"));
  return jsonRows(text) ?? tableRows(lines) ?? listRows(lines) ?? [{ text }];
}

/** JSON objects, one after another or in an array. */
function jsonRows(text: string): Row[] | undefined {
  const objects = text.replace(/^\s*\[|[\],]\s*$/g, "").split(/(?<=\})\s*(?:,\s*)?(?=\{)/);
  if (!objects[0]?.trim().startsWith("{")) return undefined;
  try {
    return objects.map((json) => {
      const [first] = Object.values(JSON.parse(json));
      return { text: json, name: typeof first === "string" ? first : undefined };
    });
  } catch {
    return undefined;
  }
}

/** A table whose headings say what its columns hold. It may have a title, and a database's frame. */
function tableRows(framed: string[]): Row[] | undefined {
  const lines = framed.map((line) => line.replace(/[─━]/g, " ").replace(/[\u2500-\u257f]/g, "|"));
  const top = lines.slice(0, Math.max(0, lines.findIndex(holdsValue))).findLastIndex(isHeader);
  const header = lines[top];
  if (header === undefined) return undefined;
  const [headings, body] = [cellsOf(header), lines.slice(top + 1).filter((line) => line !== header)];
  // Labels down the first column make a list of attributes, whose first line only looks like headings.
  if (headings.filter(isLabel).length === 1 && startsWithLabel(header) && body.some(startsWithLabel)) return undefined;
  const rows = body.filter(holdsValue).map((line): Row => {
    const cells = cellsOf(line, separatorOf(header));
    const fault = `A row has ${counted(cells.length, "cell")} under ${counted(headings.length, "heading")}`;
    if (cells.length !== headings.length) return { text: "", fault: `${fault}, and is left out.` };
    const filled = cells.flatMap((cell, at) => (NULL.test(cell) ? [] : `${headings[at]}: ${cell}`));
    return { text: filled.join(", "), name: cells.find((cell) => !/^(?:\d+\.)?$/.test(cell)) };
  });
  return [{ text: lines.slice(0, top).join("\n") }, ...rows];
}

/** A sentence or a command may hold a label too, so words with one space between them must be mostly labels. */
function isHeader(line: string): boolean {
  const cells = cellsOf(line);
  const needed = separatorOf(line) === " " ? cells.length / 2 : 1;
  return cells.filter(isLabel).length >= needed && !/:\s|:$|=/.test(line);
}

const separatorOf = (line: string): string => SEPARATORS.find((it) => line.trim().includes(it)) ?? "\t";

/** A separator within quotes or a record belongs to its cell. Any number of spaces is one separator. */
function cellsOf(line: string, separator = separatorOf(line)): string[] {
  const [gap, text] = separator.startsWith(" ") ? [`${separator}+`, line.trim()] : [`[${separator}]`, line];
  const cell = new RegExp(String.raw`${gap}((?:"?\{[^{}]*\}"?|"[^"]*"|(?!${gap}).)*)`, "g");
  return Array.from((separator + text).matchAll(cell), ([, it = ""]) => it.trim().replace(/^"(.*)"$/, "$1"));
}

/** Ids have 32 digits too, so digits with no label count only in a plain list: one to a line, or all on one line. */
function listRows(lines: string[]): Row[] | undefined {
  const isBare = (line: string): boolean => !WORD.test(unquoted(line).replace(DIGITS, ""));
  const isRecord = (line: string): boolean =>
    /\{.*\}/.test(line) || [...unquoted(line).matchAll(LABELLED)].some(([, label]) => label !== "eq");
  const items = lines.length === 1 && lines.every(isBare) ? [...(lines[0]?.match(DIGITS) ?? [])] : lines;
  const hasRecords = items.some(isRecord);
  const rows = items.map((line): Row | undefined => {
    if (startsWithLabel(line)) return undefined;
    if (!holdsValue(line)) return isLabel(line) ? undefined : { text: line };
    const [name, [digits, more]] = [nameIn(line), line.match(DIGITS) ?? []];
    if (isRecord(line)) return { name, text: line };
    if (!digits || more || (hasRecords && !isBare(line))) return undefined;
    return { name, text: canBeFp(digits) ? line.replace(digits, `, fp: ${digits}`) : line };
  });
  return rows.every((row) => row !== undefined) ? rows : undefined;
}

/** The first cell of a line with no headings, which ends at the separator that stands before the value. */
function nameIn(line: string): string | undefined {
  const start = line.slice(0, line.search(/\{|\b(?:0x)?[\da-f]{20}/i)).slice(0, 200);
  const separator = /([\t|,;])[ "]*$/.exec(start)?.[1];
  return separator ? cellsOf(start, separator).find(Boolean) : start.replace(/[\s:="]+$/, "").trim();
}
