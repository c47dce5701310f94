import { Lru } from "../host/lru.js";
import { type SharedWork, share } from "../host/shared-work.js";
import type { Embedder, Kind, Vectors } from "./embedder.js";

/** Embeds each text once. Texts asked for together go in one batch, and a failure is not kept. */
export interface VectorCache {
  get(text: string): Promise<Float64Array | undefined>;
  forget(text: string): void;
}

interface Batch {
  texts: string[];
  vectors: Promise<Vectors>;
  /** The same vectors once they are ready, since in Cloudflare Workers a request must not await another's promise. */
  settled: Vectors;
  work: SharedWork;
}

export function createVectorCache(embedder: Embedder, kind: Kind, capacity: number): VectorCache {
  const cache = new Lru<string, Float64Array>(capacity);
  const underWay = new Map<string, { batch: Batch; position: number }>();
  let gathering: Batch | undefined;

  function startBatch(): Batch {
    // The batch leaves in a microtask, after every caller in this turn has joined it.
    const vectors = Promise.resolve().then(async () => {
      gathering = undefined;
      batch.settled = await embedder.vectors(batch.texts, kind);
      for (const [position, text] of batch.texts.entries()) {
        const vector = batch.settled[position];
        if (vector) cache.set(text, vector);
      }
      close(batch);
      return batch.settled;
    });
    const batch: Batch = { texts: [], vectors, settled: [], work: share(vectors) };
    return batch;
  }

  function close(batch: Batch): void {
    for (const text of batch.texts) if (underWay.get(text)?.batch === batch) underWay.delete(text);
  }

  async function get(text: string): Promise<Float64Array | undefined> {
    const cached = cache.get(text);
    if (cached?.length === embedder.dimensions) return cached;
    let place = underWay.get(text);
    if (!place) {
      gathering ??= startBatch();
      place = { batch: gathering, position: gathering.texts.push(text) - 1 };
      underWay.set(text, place);
    }
    const { batch, position } = place;
    if (batch === gathering) return (await batch.vectors)[position];
    if (await batch.work.wait()) return batch.settled[position];
    close(batch);
    return get(text);
  }

  return { get, forget: (text) => cache.delete(text) };
}
