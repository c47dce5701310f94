// Reads logs on other threads while the main one adds them, in order, to the analysis.
// A thread gives up on a file at any error. The main thread then reads that file, and reports the error.

import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { logKey } from "../traces/key.js";
import type { SerializedTraces } from "../traces/store.js";
import { sizeOf } from "./folders.js";

/** A file, and its number among all that the command reads. */
export interface NumberedFile {
  path: string;
  number: number;
}

/** Starting a thread takes about as long as reading this many bytes. */
const BYTES_FOR_A_THREAD = 4 << 20;
/** Each thread takes about 30 MB of memory, besides what its reader keeps. */
const MAX_THREADS = 4;
/** A thread's objects die young, so V8's default of 48 MB for them would be wasted. */
const HEAP_LIMITS = { maxYoungGenerationSizeMb: 3 };
/** The main thread reads any larger file: it can show progress, and only one large file is in memory at a time. */
export const MAX_FILE_BYTES = 64 << 20;
/** The calls of this many files may wait in memory for the main thread. */
const MAX_FILES_AHEAD = 32;

export class ReadAhead {
  readonly #threads: Thread[] = [];
  /** In reverse order, so that `pop` gives the next file. */
  readonly #unread: (NumberedFile & { size: number })[];
  readonly #results = new Map<number, Promise<SerializedTraces | undefined>>();

  constructor(files: NumberedFile[]) {
    const sized = files.map((file) => ({ ...file, size: sizeOf(file.path) }));
    const fitting = sized.filter(({ size }) => size > 0 && size <= MAX_FILE_BYTES);
    const bytes = fitting.reduce((sum, { size }) => sum + size, 0);
    const count = Math.min(availableParallelism(), MAX_THREADS, fitting.length, Math.floor(bytes / BYTES_FOR_A_THREAD));
    try {
      while (count > 1 && this.#threads.length < count) this.#threads.push(new Thread());
    } catch {
      // Node's permission model, or a limit of the system, may refuse a thread.
    }
    this.#unread = this.#threads.length > 0 ? fitting.reverse() : [];
  }

  /** The file's calls, or nothing if the main thread must read it. Ask for each file once, in order. */
  async take({ number }: NumberedFile): Promise<SerializedTraces | undefined> {
    while (this.#results.size < MAX_FILES_AHEAD) {
      const file = this.#unread.pop();
      if (!file) break;
      const idlest = this.#threads.reduce((best, thread) => (thread.backlog < best.backlog ? thread : best));
      this.#results.set(file.number, idlest.read(file, file.size));
    }
    const result = this.#results.get(number);
    this.#results.delete(number);
    return result;
  }

  close(): void {
    for (const thread of this.#threads) thread.stop();
  }
}

class Thread {
  /** The bytes that it has yet to read. */
  backlog = 0;
  readonly #worker = new Worker(new URL("read-thread.js", import.meta.url), {
    workerData: logKey(),
    execArgv: [],
    resourceLimits: HEAP_LIMITS,
  });
  readonly #waiting: ((traces: SerializedTraces | undefined) => void)[] = [];
  #hasEnded = false;

  constructor() {
    this.#worker.on("message", (traces) => this.#waiting.shift()?.(traces));
    // An error ends the thread, and "exit" follows.
    this.#worker.on("error", () => {});
    this.#worker.on("exit", () => {
      this.#hasEnded = true;
      for (const resolve of this.#waiting.splice(0)) resolve(undefined);
    });
  }

  async read(file: NumberedFile, size: number): Promise<SerializedTraces | undefined> {
    if (this.#hasEnded) return undefined;
    this.backlog += size;
    this.#worker.postMessage(file);
    const traces = await new Promise<SerializedTraces | undefined>((resolve) => this.#waiting.push(resolve));
    this.backlog -= size;
    return traces;
  }

  stop(): void {
    void this.#worker.terminate();
  }
}
