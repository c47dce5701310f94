// The program of each of read-ahead.ts's threads. It answers each file with its calls, or with nothing.

import { on } from "node:events";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { sharedCore } from "../core/report.js";
import { unzipped } from "../shared/gzip.js";
import type { SerializedTraces } from "../traces/store.js";
import { openInput } from "./input.js";
import { MAX_FILE_BYTES, type NumberedFile } from "./read-ahead.js";

/** The main thread must parse the calls' JSON again. Beyond this length, it could as quickly read the file itself. */
const MAX_CHARACTERS = 4 << 20;

async function read({ path, number }: NumberedFile): Promise<SerializedTraces | undefined> {
  const reader = new (sharedCore().CoreTraceReader)(workerData, number);
  const batches: string[] = [];
  let [bytes, characters] = [0, 0];
  try {
    for await (const piece of unzipped(openInput(path))) {
      const batch = reader.push(piece);
      characters += batch.length;
      // Only unzipping shows the true size of a gzipped file.
      bytes += piece.length;
      if (bytes > MAX_FILE_BYTES || characters > MAX_CHARACTERS) throw new RangeError("too large for a thread");
      batches.push(batch);
    }
  } catch {
    reader.free();
    return undefined;
  }
  return { batches: [...batches, reader.end()], summary: reader.summary() };
}

const port = parentPort as MessagePort;
for await (const [file] of on(port, "message")) port.postMessage(await read(file));
