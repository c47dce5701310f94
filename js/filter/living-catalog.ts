import { ownCore } from "../core/instance.js";
import type { OnError } from "../host/report.js";
import { Catalog, type Question } from "./catalog.js";
import { CatalogVectors, NO_VECTOR } from "./catalog-vectors.js";
import type { Embedder } from "./embedder.js";
import type { Entry } from "./entries.js";
import type { QueryText } from "./query.js";
import type { UpdateOptions } from "./types.js";
import { createVectorCache, type VectorCache } from "./vector-cache.js";

/** An agent asks the same thing at each step, and again to `learn`. */
const CACHED_QUERIES = 128;

interface Version<Tool> {
  /** Updates are numbered as they start, and the latest to start wins. */
  number: number;
  catalog: Catalog<Tool>;
  vectors: CatalogVectors<Tool> | undefined;
}

/** A snapshot to start from, and the name of the embedder's model. */
export interface Seed {
  bytes: Uint8Array;
  model: string | undefined;
}

/** The catalog that answers now. An update builds the next one beside it, then swaps it in whole. */
export class LivingCatalog<Tool> {
  /** Changes whenever the same query might get another answer. */
  revision = 0;
  readonly #core = ownCore();
  readonly #embedder: Embedder | undefined;
  readonly #queries: VectorCache | undefined;
  readonly #report: OnError;
  #current: Version<Tool> | undefined;
  #started = 0;

  constructor(embedder: Embedder | undefined, report: OnError) {
    this.#embedder = embedder;
    this.#queries = embedder && createVectorCache(embedder, "query", CACHED_QUERIES);
    this.#report = report;
  }

  get catalog(): Catalog<Tool> {
    if (!this.#current || this.#current.catalog.isFreed) throw new TypeError("toolsift: the index was disposed of");
    return this.#current.catalog;
  }

  async update(entries: Entry<Tool>[], options: UpdateOptions, seed?: Seed): Promise<void> {
    options.signal?.throwIfAborted();
    const number = ++this.#started;
    const catalog = new Catalog(this.#core, entries, this.#embedder !== undefined);
    const vectors = this.#embedder && new CatalogVectors(catalog, this.#embedder, this.#report);
    const isOvertaken = () => number < (this.#current?.number ?? 0);
    try {
      if (seed) this.#restore(catalog, seed);
      if (vectors && this.#current) {
        catalog.core.reuseVectors(this.catalog.core);
        vectors.isConfirmed = catalog.core.dimensions() > 0 && this.#current.vectors?.isConfirmed === true;
      }
      // Even with nothing to embed: a callback that updates must not swap the catalog under its caller.
      await vectors?.fill(options, isOvertaken);
      options.signal?.throwIfAborted();
      if (isOvertaken()) return;
      if (this.#current) catalog.core.reuseHistory(this.catalog.core);
      this.#current?.catalog.free();
      this.#current = { number, catalog, vectors };
      this.revision++;
    } finally {
      if (this.#current?.catalog !== catalog) catalog.free();
    }
  }

  /** Embeds a query, and any tools that an outage left without vectors. */
  async ask({ text, context }: QueryText): Promise<Question> {
    const question = { text, context, vector: NO_VECTOR, contextVector: NO_VECTOR, isDegraded: false };
    const queries = this.#queries;
    if (!queries || !text || this.catalog.entries.length === 0) return question;

    const [vector, contextVector] = await Promise.all([queries.get(text), context ? queries.get(context) : undefined]);
    const vectors = this.catalog && this.#current?.vectors;
    if (!vector || !vectors?.accepts(vector)) {
      queries.forget(text);
      return { ...question, isDegraded: true };
    }
    if (vectors.isBehind) await vectors.catchUp();
    if (this.#current?.vectors?.isDegraded) return { ...question, isDegraded: true };
    if (contextVector?.length === vector.length) question.contextVector = contextVector;
    else queries.forget(context);
    return { ...question, vector };
  }

  dispose(): void {
    this.#current?.catalog.free();
  }

  #restore(catalog: Catalog<Tool>, { bytes, model }: Seed): void {
    try {
      catalog.core.restore(bytes, model);
    } catch (cause) {
      this.#report(new Error(`${(cause as Error).message}; the index is built without it`, { cause }));
      return;
    }
    const missing = this.#embedder ? catalog.core.unembedded().length : 0;
    if (missing > 0) {
      const tools = `${missing} of ${catalog.entries.length} tools`;
      this.#report(new Error(`toolsift: the snapshot is stale: it lacks ${tools}, which are embedded now`));
    }
  }
}
