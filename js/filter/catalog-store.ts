import { ownCore } from "../core/select.js";
import { Finder } from "../host/finder.js";
import type { OnError } from "../host/report.js";
import type { ToolList } from "../host/tools.js";
import { BoundedWait } from "./background.js";
import { Catalog, NO_QUESTION, NO_VECTOR, type Question } from "./catalog.js";
import { CatalogVectors, type Embedded } from "./catalog-vectors.js";
import type { Embedder } from "./embedder.js";
import { byContentId, type Entry } from "./entries.js";
import { limits } from "./limits.js";
import { ListedCatalogs } from "./listed-catalogs.js";
import type { QueryText } from "./query.js";
import type { Hints, Requirements, ToolPatterns, UpdateOptions } from "./types.js";
import { Unmatched } from "./unmatched.js";
import { createVectorCache, type VectorCache } from "./vector-cache.js";

/** Queries are cached, because an agent repeats its query at each step and in `learn`. Each clause counts as one. */
const CACHED_QUERIES = 256;
/** The texts of a few batches. Older vectors are copied from the catalogs, which hold them in an eighth of the room. */
const CACHED_TOOL_TEXTS = 1024;

interface Version<Tool> extends Embedded<Tool> {
  /** Updates are numbered as they start, and the latest to start wins. */
  number: number;
  /** The tools that the update gave. In the catalog, they are followed by the tools that callers have listed. */
  own: Entry<Tool>[];
  /** Made when a server first searches. */
  ownByContent?: Map<string, Entry<Tool>>;
}

/** A snapshot to start from, and the name of the embedder's model. */
export interface Seed {
  bytes: Uint8Array;
  model: string | undefined;
}

/** What an index keeps if it embeds its tools in the background. */
export interface Background extends Pick<UpdateOptions, "onProgress"> {
  seed: Seed | undefined;
}

/** What the host says about tools by their names. It holds for every catalog of an index. */
export interface Declared<Tool> {
  requires: Requirements<Tool>;
  hints: Hints;
}

/** Holds an index's current catalog, and those of callers' own lists. An update builds a new one, then swaps it in. */
export class CatalogStore<Tool> {
  /** Changes whenever the same query might get another answer. */
  revision = 0;
  readonly #core = ownCore();
  readonly #unmatched = new Unmatched();
  readonly #embedder: Embedder | undefined;
  readonly #queries: VectorCache | undefined;
  readonly #toolTexts: VectorCache | undefined;
  readonly #listed = new ListedCatalogs<Tool>((tools) => this.#buildListed(tools));
  /** The revision at which each listed catalog last copied what was learned. */
  readonly #learnedAt = new WeakMap<Catalog<Tool>, number>();
  readonly #report: OnError;
  readonly #read: (tools: ToolList<Tool>) => Entry<Tool>[];
  readonly #requires: Requirements<Tool>;
  readonly #hints: Hints;
  readonly #background: Background | undefined;
  readonly #wait = new BoundedWait();
  #current: Version<Tool> | undefined;
  #started = 0;

  constructor(
    embedder: Embedder | undefined,
    read: (tools: ToolList<Tool>) => Entry<Tool>[],
    { requires, hints }: Declared<Tool>,
    report: OnError,
    background?: Background,
  ) {
    this.#background = background;
    this.#requires = requires;
    this.#hints = hints;
    this.#read = read;
    this.#embedder = embedder;
    this.#queries = embedder && createVectorCache(embedder, "query", CACHED_QUERIES);
    this.#toolTexts = embedder && createVectorCache(embedder, "tool", CACHED_TOOL_TEXTS);
    this.#report = report;
  }

  get catalog(): Catalog<Tool> {
    return this.#merged().catalog;
  }

  async update(tools: ToolList<Tool>, options: UpdateOptions, seed = this.#background?.seed): Promise<void> {
    const own = this.#read(tools);
    options.signal?.throwIfAborted();
    const number = ++this.#started;
    const background = this.#background;
    // The shared cache lets the new catalog use a batch that is still being embedded for the previous one.
    const { catalog, vectors } = this.#build(own, background && this.#toolTexts);
    const isOvertaken = () => number < (this.#current?.number ?? 0);
    try {
      this.#declare(catalog);
      if (seed) this.#restore(catalog, seed);
      if (this.#current) vectors?.reuse(this.#everyCatalog());
      // Awaits even with nothing to embed, so that a callback which calls `update` cannot swap the catalog in mid-call.
      await (background ? undefined : vectors?.fill(options, isOvertaken));
      options.signal?.throwIfAborted();
      if (isOvertaken()) return;
      this.#swapIn({ number, own, catalog, vectors });
      this.#listed.clear();
      if (background && vectors) this.#wait.for(vectors.catchUp(background));
    } finally {
      if (this.#current?.catalog !== catalog) catalog.free();
    }
  }

  /** Embeds a query, and any tools that an outage left without vectors. */
  ask(query: QueryText): Promise<Question> {
    const plain = { ...query, profile: "" };
    const asking = this.#ask(plain, () => this.#merged());
    if (!this.#background) return asking;
    return this.#wait.for(asking).then((question) => question ?? { ...NO_QUESTION, ...plain, isDegraded: true });
  }

  /** The same, with a vector for each clause, all in one call to the embedder. */
  askByClause(query: QueryText): Promise<Question> {
    return this.#ask(query, () => this.#merged(), this.#queries ? this.#core.clauses(query.text) : []);
  }

  /** Lends `use` a catalog of exactly these tools, which has the index's vectors and what it has learned. */
  askAmong<Result>(
    tools: readonly unknown[],
    query: QueryText,
    use: (catalog: Catalog<Tool>, question: Question) => Result,
  ): Promise<Result> {
    return this.#listed.with(tools, async (listed) => {
      const { catalog, vectors } = listed;
      if (vectors?.isBehind) vectors.reuse(this.#everyCatalog());
      const question = await this.#ask({ ...query, profile: "" }, () => listed);
      if (this.#learnedAt.get(catalog) !== this.revision) catalog.core.reuseHistory(this.#version().catalog.core);
      this.#learnedAt.set(catalog, this.revision);
      return use(catalog, question);
    });
  }

  /** The names of those other `tools` that the named ones were declared to require. */
  async requiredAmong(tools: readonly unknown[], names: readonly string[]): Promise<string[]> {
    // Most indexes declare nothing, and then a search by name needs no catalog.
    if (Object.keys(this.#requires).length === 0) return [];
    return this.#listed.with(tools, async ({ catalog }) => {
      const dependents = catalog.entries.filter(({ name }) => names.includes(name));
      return catalog.requiredBy(dependents).map(({ name }) => name);
    });
  }

  /** The names of those other `tools` that the named ones are likely no use without, the most needed first. */
  companionsAmong(tools: readonly unknown[], names: readonly string[]): Promise<string[]> {
    const namesIn = (catalog: Catalog<Tool>): string[] => {
      const found = catalog.finder.exactly(names).map((slot) => catalog.entry(slot));
      return catalog.companionsOf(found).map(({ name }) => name);
    };
    const own = this.#version().catalog;
    return tools === own.tools ? Promise.resolve(namesIn(own)) : this.askAmong(tools, NO_QUESTION, namesIn);
  }

  /** Reports the entries of these options that match no tool. */
  checkNames(options: Record<string, ToolPatterns<Tool> | undefined>, { finder }: Catalog<Tool> = this.catalog): void {
    for (const message of this.#unmatched.in(options, finder)) this.#report(new Error(`toolsift: ${message}`));
  }

  /** What to report of entries that match neither one of these other `tools` nor one that the index was given. */
  unmatchedAmong(tools: Finder<Tool>, options: Record<string, readonly string[]>): string[] {
    return this.#unmatched.in(options, tools, new Finder(this.#version().own));
  }

  dispose(): void {
    this.#current?.catalog.free();
    this.#listed.clear();
  }

  #version(): Version<Tool> {
    if (!this.#current || this.#current.catalog.isFreed) throw new TypeError("toolsift: the index was disposed of");
    return this.#current;
  }

  /** The current version, with the tools that callers have listed added. Searches do not need them, so this is lazy. */
  #merged(): Version<Tool> {
    const version = this.#version();
    if (!this.#listed.hasChanged) return version;
    this.#listed.hasChanged = false;
    const { own } = version;
    const entries = this.#listed.all.flatMap(({ catalog }) => catalog.entries);
    const listed = byContentId(this.#core, entries);
    const added = [...listed].filter(([id]) => !this.#ownByContent().has(id)).map(([, entry]) => entry);
    if (added.length === 0 && version.catalog.entries.length === own.length) return version;
    const { catalog, vectors } = this.#build([...own, ...added].slice(0, limits().tools));
    catalog.require(this.#requires);
    vectors?.reuse(this.#everyCatalog());
    return this.#swapIn({ ...version, catalog, vectors });
  }

  #everyCatalog(): Embedded<Tool>[] {
    return [this.#version(), ...this.#listed.all];
  }

  #ownByContent(): Map<string, Entry<Tool>> {
    const version = this.#version();
    version.ownByContent ??= byContentId(this.#core, version.own);
    return version.ownByContent;
  }

  #swapIn(next: Version<Tool>): Version<Tool> {
    const last = this.#current && this.#version();
    if (last) next.catalog.core.reuseHistory(last.catalog.core);
    const departed = last?.catalog.entries.filter(({ id }) => !next.catalog.finder.lookUp(id)) ?? [];
    this.#unmatched.accept(departed.flatMap(({ id, name }) => [id, name]));
    last?.catalog.free();
    this.#current = next;
    this.revision++;
    return next;
  }

  #build(entries: Entry<Tool>[], cache?: VectorCache): Embedded<Tool> {
    const catalog = new Catalog(this.#core, entries, this.#hints, this.#embedder !== undefined);
    return { catalog, vectors: this.#embedder && new CatalogVectors(catalog, this.#embedder, this.#report, cache) };
  }

  /** A tool that the index was given keeps its entry, and so its id and its vector, however the SDK words its schema. */
  #buildListed(tools: readonly unknown[]): Embedded<Tool> {
    const own = this.#ownByContent();
    const entries = Array.from(
      byContentId(this.#core, this.#read(tools as Tool[])),
      ([id, entry]) => own.get(id) ?? entry,
    );
    const built = this.#build(entries, this.#toolTexts);
    this.#declare(built.catalog);
    // Copies vectors now, because adding this catalog may evict the catalogs that have them.
    built.vectors?.reuse(this.#everyCatalog());
    return built;
  }

  /** `current` is asked after each wait, since an update may have come meanwhile. */
  async #ask(query: QueryText, current: () => Embedded<Tool>, clauses: string[] = []): Promise<Question> {
    const { text, context, profile } = query;
    const question = { ...NO_QUESTION, ...query };
    const queries = this.#queries;
    if (!queries || !text || current().catalog.entries.length === 0) return question;

    const embedding = [text, context, profile, ...clauses].map((part) => (part ? queries.get(part) : undefined));
    const [vector, contextVector, profileVector, ...byClause] = await Promise.all(embedding);
    if (vector && current().vectors?.suspectsNewModel(vector)) await current().vectors?.checkModel();
    const { vectors } = current();
    if (!vector || !vectors?.accepts(vector)) {
      queries.forget(text);
      return { ...question, isDegraded: true };
    }
    if (vectors.isBehind) await vectors.catchUp(this.#background);
    if (current().vectors?.isDegraded) return { ...question, isDegraded: true };
    if (contextVector?.length === vector.length) question.contextVector = contextVector;
    else queries.forget(context);
    if (profileVector?.length === vector.length) question.profileVector = profileVector;
    else queries.forget(profile);
    if (byClause.every((part): part is Float64Array => part?.length === vector.length)) {
      question.clauseVectors = joined(byClause, vector.length);
    } else for (const clause of clauses) queries.forget(clause);
    return { ...question, vector };
  }

  #declare(catalog: Catalog<Tool>): void {
    catalog.require(this.#requires);
    // The requirements of a tool that is not in the catalog are not checked.
    const needed = Object.entries(this.#requires).flatMap(([dependent, required]) =>
      typeof required !== "function" && catalog.finder.matching([dependent]).length > 0 ? required : [],
    );
    this.checkNames(
      { requires: [...Object.keys(this.#requires), ...needed], hints: Object.keys(this.#hints) },
      catalog,
    );
  }

  #restore(catalog: Catalog<Tool>, { bytes, model }: Seed): void {
    try {
      catalog.core.restore(bytes, model);
    } catch (cause) {
      this.#report(new Error(`${(cause as Error).message}; the index is built without it`, { cause }));
      return;
    }
    // The snapshot may be older than a change of model.
    if (![0, catalog.core.dimensions()].includes(this.#embedder?.dimensions ?? 0)) catalog.core.forgetVectors();
    // In the background the snapshot is only a cache, so it is no fault that it lacks new tools.
    const missing = this.#embedder && !this.#background ? catalog.core.unembedded() : [];
    if (missing.length === 0) return;
    const tools = missing.filter((row) => row < catalog.entries.length).length;
    const lacks = [tools > 0 && `${tools} of ${catalog.entries.length} tools`, missing.length > tools && "some hints"];
    const what = lacks.filter(Boolean).join(" and ");
    this.#report(new Error(`toolsift: the snapshot is stale: it lacks ${what}, which are embedded now`));
  }
}

function joined(vectors: Float64Array[], dimensions: number): Float64Array {
  if (vectors.length === 0) return NO_VECTOR;
  const all = new Float64Array(vectors.length * dimensions);
  for (const [position, vector] of vectors.entries()) all.set(vector, position * dimensions);
  return all;
}
