import { diffWordsWithSpace } from "diff";
import type { Quote } from "../../js/generated/types.js";
import { changesBetween } from "../../js/shared/changes.js";
import type { Reading } from "./files.js";
import { Quoting } from "./quoting.js";
import { unchanged } from "./rereading.js";
import { bytesOf } from "./sources.js";

/** A stretch of a text, marked if it is what the reader came for. */
export interface Run {
  text: string;
  mark?: "added" | "removed" | "error";
}

/** What a raw log says of a call, with secrets hidden. */
export interface CallText {
  session?: string;
  /** By name. One that differs from the earlier call's has the words of both. */
  arguments: Map<string, Run[]>;
  answer?: Run[];
  /** The earlier call's error, if this one did not get it too. */
  earlierError?: string;
}

/** Why a call's text could not be read. */
export interface NoText {
  fault: string;
}

/** A diff's time grows with the square of its edits. */
const MAX_EDITS = 1000;
/** Unrelated texts share some spaces and short words, and a diff that keeps only those is harder to read than both. */
const MIN_SHARE_KEPT = 0.4;

/** A call's file, and the index in the trace of that file's first call. */
interface Home {
  reading: Reading;
  start: number;
}

/** Reads calls' text again from their files. Spans that hold only records have none. */
export class Texts {
  /** For the one or two files that the shown call needs. */
  readonly #open = new Map<Reading, Quoting>();

  /** The first of `calls` against the second. `likely` lists the calls that may be asked for next. */
  async read(readings: Reading[], calls: number[], likely: number[]): Promise<CallText | NoText | undefined> {
    const homes = calls.map((index) => homeOf(readings, index));
    for (const reading of this.#open.keys()) if (!homes.some((it) => it?.reading === reading)) this.#close(reading);
    const quotings = homes.map((home) => home && this.#quoting(home, calls, likely));
    const quotes: (Quote | undefined)[] = [];
    for (const [at, home] of homes.entries()) {
      if (!home) continue;
      const { reading, start } = home;
      try {
        quotes[at] = await quotings[at]?.quote((calls[at] as number) - start);
      } catch {
        if (this.#open.get(reading) === quotings[at]) this.#close(reading);
        const fault = `${reading.name} has changed or can no longer be read. Open it again to see the text of this call.`;
        return { fault };
      }
    }
    return quotes[0] && compared(quotes[0], quotes[1]);
  }

  #quoting({ reading, start }: Home, calls: number[], likely: number[]): Quoting | undefined {
    const positionsOf = (indexes: number[]) => indexes.map((index) => index - start).filter((at) => reading.calls[at]);
    if (reading.text && !this.#open.get(reading)?.covers(positionsOf(calls))) {
      this.#close(reading);
      const { source, checksums } = reading.text;
      const pieces = checksums ? unchanged(bytesOf(source), checksums) : bytesOf(source);
      this.#open.set(reading, new Quoting(pieces, positionsOf([...calls, ...likely])));
    }
    return this.#open.get(reading);
  }

  #close(reading: Reading): void {
    this.#open.get(reading)?.close();
    this.#open.delete(reading);
  }
}

function homeOf(readings: Reading[], index: number): Home | undefined {
  let start = 0;
  for (const reading of readings) {
    if (reading.calls[index - start]) return { reading, start };
    start += reading.calls.length;
  }
  return undefined;
}

function compared(quote: Quote, earlier: Quote | undefined): CallText {
  const { session, answer, error } = quote;
  const runs = new Map<string, Run[]>(quote.arguments.map(([name, text]) => [name, [{ text }]]));
  for (const { name, before, after } of earlier ? changesBetween(earlier, quote) : []) {
    runs.set(name, wordDiff(before, after));
  }
  return {
    session,
    arguments: runs,
    answer: answer === undefined ? undefined : withError(answer, error),
    earlierError: earlier?.error === error ? undefined : earlier?.error,
  };
}

function wordDiff(before: string | undefined, after: string | undefined): Run[] {
  const changes = before && after ? (diffWordsWithSpace(before, after, { maxEditLength: MAX_EDITS }) ?? []) : [];
  const runs = changes.map(
    ({ value, added, removed }): Run => ({ text: value, mark: added ? "added" : removed ? "removed" : undefined }),
  );
  const kept = runs.reduce((sum, { text, mark }) => sum + (mark ? 0 : text.length), 0);
  if (kept > MIN_SHARE_KEPT * Math.min(before?.length ?? 0, after?.length ?? 0)) return runs;
  const whole = (text: string | undefined, mark: Run["mark"]): Run[] =>
    text === undefined ? [] : [{ text: text || '""', mark }];
  return [...whole(before, "removed"), ...whole(after, "added")];
}

/** The error may have been in the part of a long answer that is left out. */
function withError(answer: string, error: string | undefined): Run[] {
  if (!error) return [{ text: answer }];
  const start = answer.indexOf(error);
  const [before, after] =
    start < 0 ? ["", `\n${answer}`] : [answer.slice(0, start), answer.slice(start + error.length)];
  const runs: Run[] = [{ text: before }, { text: error, mark: "error" }, { text: after }];
  return runs.filter(({ text }) => text);
}
