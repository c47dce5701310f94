import { sendValue } from "../core/send.js";
import { type OnError, shielded } from "../host/report.js";
import { type SharedWork, share } from "../host/shared-work.js";
import { type Catalog, NO_VECTOR } from "./catalog.js";
import type { Embedder } from "./embedder.js";
import { clip, limits } from "./limits.js";
import type { UpdateOptions } from "./types.js";
import type { VectorCache } from "./vector-cache.js";

/** A text that the embedder refuses is cut to this length and tried again. Any model takes this much. */
const SHORT_TEXT = 256;

/** A catalog, with its vectors if there is an embedder. */
export interface Embedded<Tool> {
  catalog: Catalog<Tool>;
  vectors: CatalogVectors<Tool> | undefined;
}

/** Embeds the tools of one catalog, and catches up after the embedder was down. */
export class CatalogVectors<Tool> {
  /** False while the vectors come only from a snapshot, whose dimensions may turn out to differ from the embedder's. */
  isConfirmed = false;
  readonly #catalog: Catalog<Tool>;
  readonly #embedder: Embedder;
  readonly #report: OnError;
  readonly #cache: VectorCache | undefined;
  /** When tools that lack a vector are next tried: at once after an outage, never if there are none. */
  #retryAt = 0;
  /** The next try starts past this slot, so that tools which always fail hold up no others. */
  #failedAt = -1;
  /** Whether the latest vector was refused for its size. */
  #hasRefused = false;
  #catchingUp: SharedWork | undefined;

  /** Catalogs that fill at the same time share a `cache`, so that a text which both have is embedded once. */
  constructor(catalog: Catalog<Tool>, embedder: Embedder, report: OnError, cache?: VectorCache) {
    this.#cache = cache;
    this.#catalog = catalog;
    this.#embedder = embedder;
    this.#report = report;
  }

  /** Whether tools lack vectors that the embedder may give now. */
  get isBehind(): boolean {
    return this.#retryAt !== Infinity && Date.now() >= this.#retryAt;
  }

  /** Whether an outage left tools without vectors, as opposed to a few that the embedder refuses. */
  get isDegraded(): boolean {
    return this.#retryAt === 0;
  }

  /** Copies the vectors of the tools that other catalogs have too. */
  reuse(others: readonly Embedded<Tool>[]): void {
    const { core } = this.#catalog;
    for (const { catalog, vectors } of others) {
      if (vectors === this || this.#retryAt === Infinity) continue;
      // One of the two may still hold a snapshot's vectors, of another size than the embedder's.
      if (core.dimensions() !== 0 && core.dimensions() !== catalog.core.dimensions()) continue;
      core.reuseVectors(catalog.core);
      this.isConfirmed ||= core.dimensions() > 0 && vectors?.isConfirmed === true;
      if (core.unembedded().length === 0) this.#retryAt = Infinity;
    }
  }

  /** Embeds the tools that lack a vector, until the embedder fails altogether or `shouldStop` says so. */
  async fill({ signal, onProgress }: UpdateOptions, shouldStop: () => boolean): Promise<void> {
    const isRetry = this.#failedAt >= 0;
    const dimensions = this.#catalog.core.dimensions();
    const lacking = Array.from(this.#catalog.core.unembedded());
    const slots = [...lacking.splice(lacking.findLastIndex((slot) => slot <= this.#failedAt) + 1), ...lacking];
    const step = this.#embedder.batchSize;
    let done = 0;
    for (let start = 0; start < slots.length; start += step) {
      if (this.#catalog.isFreed || (start > 0 && shouldStop())) return;
      const some = slots.slice(start, start + step);
      const embedded = await this.#embed(some, this.#cache, signal);
      if (embedded === 0 && !(isRetry && (await this.#embedsOthers()))) {
        this.#failedAt = some.at(-1) ?? -1;
        return;
      }
      done += embedded;
      shielded(
        () => onProgress?.({ done, total: slots.length }),
        (cause) => this.#report(cause as Error),
      );
    }
    // A snapshot's vectors were dropped on the way, so more tools lack one now.
    const hasDropped = dimensions !== 0 && !this.#catalog.isFreed && dimensions !== this.#catalog.core.dimensions();
    if (hasDropped) return this.fill({ signal, onProgress }, shouldStop);
    this.#retryAt = done === slots.length ? Infinity : Date.now() + this.#embedder.cooldownMs;
  }

  /** Fills for about as long as one call may take, so that a large catalog is spread over several queries. */
  async catchUp(background?: UpdateOptions): Promise<void> {
    const others = this.#catchingUp;
    if (others && (await others.wait())) return;
    if (this.#catalog.isFreed) return;
    // In the background, no query waits for the end.
    const deadline = background ? Infinity : Date.now() + this.#embedder.timeoutMs;
    const work = this.fill(background ?? {}, () => Date.now() >= deadline).catch(this.#report);
    this.#catchingUp = share(work);
    await work;
    this.#catchingUp = undefined;
  }

  /** Whether a query's vector is of another size than the tools', and not for the first time: once may be a glitch. */
  suspectsNewModel(vector: Float64Array): boolean {
    return this.#hasRefused && this.#isContradictedBy(vector);
  }

  /** Embeds one tool again. If its dimensions differ too, the model has changed, and the tools' vectors are dropped. */
  async checkModel(): Promise<void> {
    const { whole, name } = this.#textsOf(0);
    const [vector] = await this.#embedder.vectors([name || whole], "tool");
    if (!vector || this.#catalog.isFreed || !this.#isContradictedBy(vector)) return;
    this.#report(
      new Error(`toolsift: the embedder now gives ${vector.length} dimensions, so the tools are embedded again`),
    );
    this.#forget();
  }

  /** Whether a new vector has the tools' dimensions. If not, and theirs came from a snapshot, theirs are dropped. */
  accepts(vector: Float64Array): boolean {
    const dimensions = this.#catalog.core.dimensions();
    if (dimensions !== 0 && dimensions !== vector.length) {
      const others = this.isConfirmed ? "the tools' vectors" : "the snapshot's, which are dropped,";
      this.#report(
        new Error(`toolsift: the embedder gave ${vector.length} dimensions, and ${others} have ${dimensions}`),
      );
      this.#hasRefused = this.isConfirmed;
      if (this.isConfirmed) return false;
      this.#forget();
    }
    this.isConfirmed = true;
    this.#hasRefused = false;
    return true;
  }

  #isContradictedBy({ length }: Float64Array): boolean {
    return ![0, length].includes(this.#catalog.core.dimensions());
  }

  #forget(): void {
    this.#catalog.core.forgetVectors();
    this.#retryAt = 0;
    this.#failedAt = -1;
  }

  #textsOf(slot: number) {
    const { core, entries } = this.#catalog;
    // The rows after the tools' are hints, whose texts the core has.
    const [whole = "", name = "", summary = ""] = sendValue(entries[slot]?.sent, limits().tool, (bytes) =>
      core.textsToEmbed(slot, bytes),
    );
    return { slot, whole, name, summary };
  }

  /** Tells an outage from tools that the embedder refuses, by trying one that it took before. */
  async #embedsOthers(): Promise<boolean> {
    if (this.#catalog.isFreed) return false;
    const lacking = this.#catalog.core.unembedded();
    const slot = this.#catalog.entries.findIndex((_, slot) => lacking[slot] !== slot);
    return slot >= 0 && (await this.#embed([slot], undefined)) > 0;
  }

  /** Returns how many of the tools got a vector. */
  async #embed(slots: number[], cache: VectorCache | undefined, signal?: AbortSignal): Promise<number> {
    const { core } = this.#catalog;
    const tools = slots.map((slot) => this.#textsOf(slot));
    const vectors = new Map<string, Float64Array | undefined>();
    const embed = async (texts: string[]) => {
      const distinct = [...new Set(texts)].filter((text) => text && !vectors.has(text));
      if (distinct.length === 0) return;
      const embedded = await (cache
        ? Promise.all(distinct.map(cache.get))
        : this.#embedder.vectors(distinct, "tool", signal));
      for (const [position, text] of distinct.entries()) vectors.set(text, embedded[position]);
    };
    // Short texts go together, since local models pad a batch to its longest.
    await embed((["whole", "summary", "name"] as const).flatMap((part) => tools.map((tool) => tool[part])));
    const refused = tools.filter(({ whole, name }) => !vectors.get(whole) && vectors.get(name));
    for (const tool of refused) tool.whole = clip(tool.whole, SHORT_TEXT);
    await embed(refused.map(({ whole }) => whole));

    let count = 0;
    for (const { slot, whole, name, summary } of tools) {
      const vector = vectors.get(whole) ?? vectors.get(name);
      if (!vector || this.#catalog.isFreed) continue;
      if (!this.accepts(vector)) {
        for (const text of [whole, name, summary]) cache?.forget(text);
        continue;
      }
      const [ofName, ofSummary] = [name, summary].map((text) => vectors.get(text));
      const fitting = (part: Float64Array | undefined) => (part?.length === vector.length ? part : NO_VECTOR);
      core.setVector(slot, vector, fitting(ofName), fitting(ofSummary));
      count++;
    }
    return count;
  }
}
