// What `analyze --show` adds: a log's own text, read a second time.

import { stat } from "node:fs/promises";
import type { Problem } from "toolsift";
import type { Quote } from "../generated/types.js";
import { changesBetween, type TextChange } from "../shared/changes.js";
import { GzipFault, unzipped } from "../shared/gzip.js";
import { readQuotes } from "../traces/quotes.js";
import type { CallStore } from "../traces/store.js";
import { type OnRead, openInput } from "./input.js";
import { dim, safe } from "./terminal.js";

/** A call to quote, and perhaps the failure that it corrected. */
export type Example = Pick<Problem, "example" | "failure">;

/** By the index of a call. */
export type Quotes = Map<number, Quote>;

const LINE_CHARACTERS = 160;
/** However many arguments a call has, each shows this much. */
const MIN_CHARACTERS = 24;
const ARGUMENTS_SHOWN = 6;

/** Opens inputs so that they can be read again. A pipe gives its bytes only once, so those are kept. */
export class Rereader {
  readonly #kept = new Map<string, Uint8Array[]>();

  async *open(path: string, onRead?: OnRead): AsyncGenerator<Uint8Array> {
    const kept = this.#kept.get(path);
    if (kept) return yield* kept;
    const isFile = path !== "-" && (await stat(path).catch(() => undefined))?.isFile();
    if (!isFile) this.#kept.set(path, []);
    for await (const piece of openInput(path, onRead)) {
      this.#kept.get(path)?.push(new Uint8Array(piece));
      yield piece;
    }
  }

  /** Finds the examples' text. Only calls from raw logs have any. */
  async quote(examples: Example[], place: CallStore["place"]): Promise<Quotes> {
    const indexes = examples.flatMap(({ example, failure }) =>
      failure === undefined ? [example] : [failure, example],
    );
    const calls = indexes.map((index) => ({ index, ...place(index) })).filter(({ line }) => line !== undefined);
    const quotes: Quotes = new Map();
    for (const file of new Set(calls.map((call) => call.file))) {
      const ofFile = calls.filter((call) => call.file === file);
      const found = await readQuotes(
        this.#upToDamage(file),
        ofFile.map(({ position }) => position),
      );
      for (const { index, position } of ofFile) {
        const quote = found.get(position);
        if (quote) quotes.set(index, quote);
      }
    }
    return quotes;
  }

  /** Stops quietly at damaged gzip data, which the first reading has already reported. */
  async *#upToDamage(file: string): AsyncGenerator<Uint8Array> {
    try {
      yield* unzipped(this.open(file));
    } catch (error) {
      if (!(error instanceof GzipFault)) throw error;
    }
  }
}

/** A call and its answer, or a failure and what was changed after it. */
export function quoteLines(quotes: Quotes | undefined, { example, failure }: Example, indent: string): string[] {
  const quote = quotes?.get(example);
  if (!quote) return [];
  const failed = failure === undefined ? undefined : quotes?.get(failure);
  const { arguments: given, error, answer } = failed ?? quote;
  const room = Math.max(MIN_CHARACTERS, Math.floor(LINE_CHARACTERS / given.length));
  const call = given.slice(0, ARGUMENTS_SHOWN).map(([name, text]) => `${cut(name, room)}: ${cut(text, room)}`);
  const changes = failed ? changesBetween(failed, quote).slice(0, ARGUMENTS_SHOWN) : [];
  const rows = [
    ["call", [...call, ...(given.length > call.length ? ["…"] : [])].join(", ") || "(no arguments)"],
    ...(answer === undefined ? [] : [[error ? "error" : "result", cut(fromError(answer, error), LINE_CHARACTERS)]]),
    ...changes.map((change) => ["changed", changeInWords(change)]),
  ];
  return rows.map(([label = "", text = ""]) => `${indent}${dim(label.padEnd(8))}${safe(text)}`);
}

/** The result from its error on, since pages of output may come before the error. */
function fromError(answer: string, error = ""): string {
  const start = answer.indexOf(error);
  return start < 0 ? error : answer.slice(start);
}

/** Two long texts are shown from just before their first difference. */
function changeInWords({ name, before, after }: TextChange): string {
  let shared = 0;
  while (before !== undefined && shared < before.length && before[shared] === after?.[shared]) shared++;
  const from = shared > 2 * MIN_CHARACTERS ? shared - MIN_CHARACTERS : 0;
  const side = (text: string | undefined) =>
    text === undefined ? "(not given)" : (from > 0 ? "…" : "") + cut(text.slice(from), LINE_CHARACTERS / 2);
  return `${cut(name, LINE_CHARACTERS)}: ${side(before)} → ${side(after)}`;
}

/** The text on one line, cut to this many characters. */
function cut(text: string, length: number): string {
  const characters = [...text.replace(/\r?\n/g, "\\n").replace(/[ \t]+/g, " ")];
  return characters.slice(0, length).join("") + (characters.length > length ? "…" : "") || '""';
}
