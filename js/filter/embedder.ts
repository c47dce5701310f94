import { whenAborted } from "../host/abort.js";
import { checkCallbacks, mustBe } from "../host/options.js";
import type { OnError } from "../host/report.js";
import { ends } from "../host/text.js";
import { FOREVER_MS } from "../host/time.js";
import { embedderError, retryDelayOf } from "./embedder-error.js";
import { limits } from "./limits.js";
import type { Embed, EmbedderOptions } from "./types.js";

export type Kind = "query" | "tool";

/** A usable vector for each text, or nothing in the place of one that failed. */
export type Vectors = (Float64Array | undefined)[];

/** The host's embedder, made safe: it reports failures, and rejects only when `signal` aborts. */
export interface Embedder {
  readonly batchSize: number;
  readonly timeoutMs: number;
  readonly cooldownMs: number;
  /** The length of the vectors that it last gave, or 0. It changes if another model is put behind the same name. */
  readonly dimensions: number;
  vectors(texts: string[], kind: Kind, signal?: AbortSignal): Promise<Vectors>;
}

export const EMBEDDER_OPTIONS = ["embed", "batchSize", "timeoutMs", "cooldownMs", "onError"] as const;

/** The lengths at which a refused query is tried again. Any model takes the last. */
const SHORTER_QUERIES = [1024, 256];
/** Texts are tried from short to long, so after this many refusals in a row the rest would fail too. */
const MAX_REFUSALS = 3;

/** The settings, checked and with their defaults. */
export function embedderSettings(options: EmbedderOptions & { embed?: Embed }, defaultBatchSize: number) {
  const { embed, onError, batchSize = defaultBatchSize, timeoutMs = 10_000, cooldownMs = 30_000 } = options;
  checkCallbacks({ embed, onError });
  checkNumber("batchSize", batchSize, "a whole number, 1 or more", (size) => Number.isInteger(size) && size >= 1);
  checkNumber("timeoutMs", timeoutMs, "more than 0", (time) => time > 0);
  checkNumber("cooldownMs", cooldownMs, "0 or more", (time) => time >= 0);
  return { batchSize, timeoutMs: Math.min(timeoutMs, FOREVER_MS), cooldownMs };
}

export function checkNumber(name: string, value: unknown, rule: string, holds: (value: number) => boolean): void {
  if (typeof value !== "number") throw mustBe(name, "a number", value);
  if (!holds(value)) throw new RangeError(`toolsift: ${name} must be ${rule}`);
}

export function createEmbedder(
  embed: Embed,
  settings: Omit<Embedder, "vectors" | "dimensions">,
  report: OnError,
): Embedder {
  const { batchSize, timeoutMs, cooldownMs } = settings;
  let cooldownEnd = 0;
  let dimensions = 0;

  /** One call. It gives an error if the embedder threw, which may be the fault of a single text. */
  async function call(texts: string[], kind: Kind, signal?: AbortSignal): Promise<Vectors | Error> {
    signal?.throwIfAborted();
    if (cooldownEnd !== 0 && Date.now() < cooldownEnd) return texts.map(() => undefined);
    const controller = new AbortController();
    try {
      // Making a signal takes longer than ranking a small catalog, and few embedders read it.
      const info = {
        kind,
        get signal() {
          return controller.signal;
        },
      };
      const answer = embed([...texts], info);
      const given = isPromise(answer) ? await inTime(answer, controller, signal) : answer;
      const vectors = readVectors(given, texts.length, report);
      dimensions = vectors.find(Boolean)?.length ?? dimensions;
      return vectors;
    } catch (cause) {
      signal?.throwIfAborted();
      const hasTimedOut = controller.signal.aborted;
      const error = hasTimedOut ? controller.signal.reason : embedderError(cause, texts, kind);
      // Smaller batches would only add to the load of an embedder that is slow or over its limit.
      const pauseMs = hasTimedOut ? cooldownMs : retryDelayOf(cause, cooldownMs);
      if (pauseMs === undefined) return error;
      cooldownEnd = Math.max(cooldownEnd, Date.now() + pauseMs);
      report(error);
      return texts.map(() => undefined);
    }
  }

  function inTime(answer: PromiseLike<unknown>, controller: AbortController, signal?: AbortSignal): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const ending = (settle: (outcome: unknown) => void) => (outcome: unknown) => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", onAbort);
        settle(outcome);
      };
      const giveUp = ending((reason) => {
        reject(reason);
        controller.abort(reason);
      });
      const onAbort = () => giveUp(signal?.reason);
      const timer = setTimeout(
        () => giveUp(new Error(`toolsift: the embedder timed out after ${timeoutMs} ms`)),
        timeoutMs,
      );
      answer.then(ending(resolve), ending(reject));
      whenAborted(signal, onAbort);
    });
  }

  /**
   * Embeds one batch. If that throws, the shortest text is tried alone. If that fails too, the embedder is down.
   * Otherwise the batch is halved repeatedly, to isolate the texts or the batch size that the embedder refuses.
   */
  async function batch(texts: string[], kind: Kind, signal?: AbortSignal): Promise<Vectors> {
    const outcome = await call(texts, kind, signal);
    if (!(outcome instanceof Error)) return outcome;
    report(outcome);
    const vectors: Vectors = texts.map(() => undefined);
    if (texts.length === 1) return vectors;

    const shortestFirst = Array.from(texts.keys()).sort((a, b) => (texts[a]?.length ?? 0) - (texts[b]?.length ?? 0));
    const attempt = async (positions: number[]): Promise<boolean> => {
      const part = positions.map((position) => texts[position] ?? "");
      const some = await call(part, kind, signal);
      if (some instanceof Error) return false;
      for (const [offset, position] of positions.entries()) vectors[position] = some[offset];
      return true;
    };
    if (!(await attempt(shortestFirst.splice(0, 1)))) return vectors;
    const pending = [shortestFirst];
    for (let positions = pending.pop(), refusals = 0; positions && refusals < MAX_REFUSALS; positions = pending.pop()) {
      if (await attempt(positions)) refusals = 0;
      else if (positions.length === 1) refusals++;
      else pending.push(positions.splice(positions.length >> 1), positions);
    }
    return vectors;
  }

  async function vectors(texts: string[], kind: Kind, signal?: AbortSignal): Promise<Vectors> {
    if (texts.length <= batchSize) return batch(texts, kind, signal);
    const all: Vectors = [];
    for (let start = 0; start < texts.length; start += batchSize) {
      for (const vector of await batch(texts.slice(start, start + batchSize), kind, signal)) all.push(vector);
    }
    return all;
  }

  /** A model may refuse a long text, and the ends of a query are better than none of it. */
  async function queryVectors(texts: string[], signal?: AbortSignal): Promise<Vectors> {
    const found = await vectors(texts, "query", signal);
    for (const length of SHORTER_QUERIES) {
      const refused = [...texts.entries()].filter(([position, text]) => !found[position] && text.length > length);
      if (refused.length === 0) continue;
      const shorter = refused.map(([, text]) => ends(text, length));
      const retried = await vectors(shorter, "query", signal);
      for (const [offset, [position]] of refused.entries()) found[position] = retried[offset];
    }
    return found;
  }

  return {
    ...settings,
    get dimensions() {
      return dimensions;
    },
    vectors: (texts, kind, signal) => (kind === "query" ? queryVectors(texts, signal) : vectors(texts, kind, signal)),
  };
}

function isPromise(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === "function";
}

function readVectors(answer: unknown, count: number, report: OnError): Vectors {
  if (!Array.isArray(answer) || answer.length !== count) {
    report(new Error("toolsift: the embedder must return an array with one vector for each text"));
    return Array.from({ length: count });
  }
  const vectors = Array.from(answer, readVector);
  if (vectors.includes(undefined))
    report(new Error("toolsift: the embedder returned an empty, zero or non-finite vector"));
  const length = usualLength(vectors);
  if (vectors.every((vector) => !vector || vector.length === length)) return vectors;
  report(new Error("toolsift: the embedder returned vectors of different lengths"));
  return vectors.map((vector) => (vector?.length === length ? vector : undefined));
}

/** A copy, since an embedder may reuse its buffers. One number past the limit lets the core refuse it. */
function readVector(given: ArrayLike<unknown> | undefined): Float64Array | undefined {
  const length = Math.min(given?.length ?? 0, limits().dimensions + 1);
  if (!given || !(length > 0)) return undefined;
  const vector = new Float64Array(length);
  let hasDirection = false;
  for (let position = 0; position < length; position++) {
    const number = given[position];
    if (typeof number !== "number" || !Number.isFinite(number)) return undefined;
    hasDirection ||= number !== 0;
    vector[position] = number;
  }
  return hasDirection ? vector : undefined;
}

/** The length that a majority of the vectors have, if any does, by the Boyer-Moore majority vote. */
function usualLength(vectors: Vectors): number {
  let [usual, lead] = [0, 0];
  for (const vector of vectors) {
    if (!vector) continue;
    if (lead === 0) usual = vector.length;
    lead += vector.length === usual ? 1 : -1;
  }
  return usual;
}
