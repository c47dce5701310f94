// Shares the reading of many files among workers.

import { BATCH_FILES } from "../../js/shared/batches.js";
import { logKey, useLogKey } from "../../js/traces/key.js";
import { type Remote, startWorker } from "../ui/worker.js";
import { type Job, type Reading, readFiles } from "./files.js";
import type { Origin } from "./sources.js";

const MAX_THREADS = 4;
/** Milliseconds of reading after which other workers start to help. One takes about as long to start. */
const ALONE = 150;
/** With few files the batches are small, so that a few large files are still spread over the workers. */
const MIN_BATCHES = 16;

const NO_LOG = "No trace export or log is in this folder.";

/** What a worker does for another. */
export const helping = {
  readFor(key: Uint8Array, jobs: Job[]): Promise<Reading[]> {
    useLogKey(key);
    return readFiles(jobs);
  },
};

/** Reads each origin's files. `onProgress` hears the share of all files that has been read. */
export async function readOrigins(origins: Origin[], onProgress: (share: number) => void): Promise<Reading[][]> {
  const jobs = origins
    .flatMap(({ name, sources }) =>
      sources.map((source) => ({ name: source.path ? `${name}/${source.path}` : name, source })),
    )
    .map((job, number) => ({ ...job, number }));
  const readings = await readShared(jobs, onProgress);
  return origins.map(({ name, sources }) =>
    sources.length > 0 ? readings.splice(0, sources.length) : [{ name, calls: [], problems: [NO_LOG] }],
  );
}

async function readShared(jobs: Job[], onProgress: (share: number) => void): Promise<Reading[]> {
  const size = Math.min(BATCH_FILES, Math.ceil(jobs.length / MIN_BATCHES));
  const batches: Reading[][] = [];
  const helpers: Remote<typeof helping>[] = [];
  let [taken, done] = [0, 0];

  async function takeBatches(helper?: Remote<typeof helping>): Promise<void> {
    while (taken * size < jobs.length) {
      const place = taken++;
      const batch = jobs.slice(place * size, taken * size);
      let counted = 0;
      const count = (files: number): void => {
        [done, counted] = [done + files - counted, files];
        onProgress(done / jobs.length);
      };
      const helped = await helper?.ask("readFor", logKey(), batch).catch(() => undefined);
      batches[place] = helped ?? (await readFiles(batch, count));
      count(batch.length);
    }
  }

  // Each worker has two batches at a time, so that it reads one while it waits for the other's bytes.
  const loops = [takeBatches(), takeBatches()];
  const timer = setTimeout(() => {
    while (helpers.length + 1 < Math.min(navigator.hardwareConcurrency, MAX_THREADS) && taken * size < jobs.length) {
      const helper = startWorker<typeof helping>();
      helpers.push(helper);
      loops.push(takeBatches(helper), takeBatches(helper));
    }
  }, ALONE);
  for (const loop of loops) await loop;
  clearTimeout(timer);
  for (const helper of helpers) helper.close();
  return batches.flat();
}
