import { Lru } from "../../host/lru.js";
import type { SharedWork } from "../../host/shared-work.js";
import type { Tool } from "../wire/tools.js";
import type { ListAnswer, ServerTools } from "./types.js";

/** In characters of JSON. The minimum weights also limit the counts, to 256 lists and 4,096 audiences. */
const MAX_LIST_TEXT = 1 << 24;
const MIN_LIST_WEIGHT = 1 << 16;
const MAX_AUDIENCE_TEXT = 1 << 23;
const MIN_AUDIENCE_WEIGHT = 1 << 11;
const MAX_PENDING = 256;
const ZERO_TTL_MS = 60_000;

/**
 * How long a list of tools stays fresh, unless the server announces a change first.
 *
 * MCP calls a list with a `ttlMs` of 0 stale at once. But SDK 2 sends 0 for every server that sets no lifetime, so
 * obeying that would add a `tools/list` to every call and query. Servers of 2025 send no `ttlMs` at all.
 */
export function listLifetime(ttlMs: unknown): number {
  if (typeof ttlMs !== "number") return Infinity;
  return ttlMs > 0 ? ttlMs : ZERO_TTL_MS;
}

/** What a server has listed for someone, in the pages that came. */
export interface ListPages {
  pages: readonly ServerTools[];
  /** Whether the one page has every tool. */
  isWhole: boolean;
  expiresAt: number;
}

export interface PendingList {
  work: SharedWork;
  answer?: ListAnswer;
}

/** Emptied when its list is evicted, so that no audience keeps that alive. */
interface Slot {
  list: ServerTools | undefined;
}

/** The lists that outlive a connection: a stateless server is rebuilt for every request, and sessions come and go. */
export class ListCache {
  readonly #byText = new Lru<string, Slot>(
    MAX_LIST_TEXT,
    (_slot, text) => Math.max(text.length, MIN_LIST_WEIGHT),
    (slot) => (slot.list = undefined),
  );
  readonly #byAudience = new Lru<string, Omit<ListPages, "pages"> & { slots: Slot[] }>(MAX_AUDIENCE_TEXT, (_, key) =>
    Math.max(key.length, MIN_AUDIENCE_WEIGHT),
  );
  readonly #slots = new WeakMap<ServerTools, Slot>();
  /** The lists under way, by audience, so that a burst of calls asks once. */
  readonly pending = new Lru<string, PendingList>(MAX_PENDING);
  /** When a response last stopped waiting for a list, for each caller whose list was slow. */
  readonly slowSince = new Lru<string, number>(MAX_PENDING);
  /** Raised when a stateless server announces a change, which expires every stateless request's list. */
  revision = 0;

  /** A copy, since a server may change its own objects. Throws if the tools are not JSON. */
  intern(tools: readonly Tool[]): ServerTools {
    const text = JSON.stringify(tools);
    const known = this.#byText.get(text)?.list;
    if (known) return known;
    const list = serverTools(JSON.parse(text));
    if (text.length > MAX_LIST_TEXT) return list;
    const slot = { list };
    this.#slots.set(list, slot);
    this.#byText.set(text, slot);
    return list;
  }

  get(audience: string): ListPages | undefined {
    const entry = this.#byAudience.get(audience);
    if (!entry) return undefined;
    const { slots, isWhole, expiresAt } = entry;
    const pages = slots.map(({ list }) => list);
    if (Date.now() < expiresAt && pages.every((page) => page !== undefined)) return { pages, isWhole, expiresAt };
    this.#byAudience.delete(audience);
    return undefined;
  }

  set(audience: string, { pages, isWhole, expiresAt }: ListPages): void {
    const slots = pages.map((page) => this.#slots.get(page) ?? { list: undefined });
    this.#byAudience.set(audience, { slots, isWhole, expiresAt });
  }

  delete(audience: string): void {
    this.#byAudience.delete(audience);
  }
}

export function serverTools(tools: readonly Tool[]): ServerTools {
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  return { tools, find: (name) => byName.get(name) };
}
