import { ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/client";
import { waitAtMost } from "../../host/time.js";
import { type Fields, isFields } from "../../mcp/wire/messages.js";
import { MAX_PAGES } from "../../mcp/wire/pager.js";

/** For each list: the capability that offers it, and the member of a page that holds it. */
export const LISTS = {
  "tools/list": ["tools", "tools"],
  "prompts/list": ["prompts", "prompts"],
  "resources/list": ["resources", "resources"],
  "resources/templates/list": ["resources", "resourceTemplates"],
} as const;

export type ListMethod = keyof typeof LISTS;

export const LIST_METHODS = Object.keys(LISTS) as ListMethod[];

/** How long a server's list may hold up the others'. After that its last list stands in. */
const MAX_WAIT_MS = 3000;
/** Some servers announce a change whenever they are asked. So each reading that finds none puts off the next. */
const FIRST_PAUSE_MS = 100;
const MAX_PAUSE_MS = 15_000;

/** One of a server's lists, as it was last read. It outlasts the server's restarts. */
export class UpstreamList {
  items: readonly Fields[] = [];
  readonly #read: () => Promise<readonly Fields[]>;
  readonly #onChange: (isLate: boolean) => void;
  #last: Promise<unknown> = Promise.resolve();
  #queued: Promise<void> | undefined;
  #unfinished = 0;
  #busySince = 0;
  #askedAt = 0;
  #pauseMs = 0;
  /** The timer of a reading that was put off after an announced change. */
  #deferred: NodeJS.Timeout | undefined;

  constructor(read: () => Promise<readonly Fields[]>, onChange: (isLate: boolean) => void) {
    this.#read = read;
    this.#onChange = onChange;
  }

  /** Reads the list after any reading that is under way, which may have missed a change. */
  refresh(): Promise<void> {
    clearTimeout(this.#deferred);
    this.#deferred = undefined;
    if (this.#queued) return this.#queued;
    this.#askedAt = Date.now();
    if (this.#unfinished++ === 0) this.#busySince = this.#askedAt;
    this.#queued = this.#last.then(() => this.#update()).finally(() => this.#unfinished--);
    this.#last = this.#queued.catch(() => {});
    return this.#queued;
  }

  /** The server has announced a change. */
  invalidate(): void {
    const delay = this.#askedAt + this.#pauseMs - Date.now();
    if (delay <= 0) this.refresh();
    else this.#deferred ??= setTimeout(() => this.refresh(), delay).unref();
  }

  /** The list, read again if it may have changed or is older than this. It never rejects. */
  async current(maxAgeMs: number): Promise<readonly Fields[]> {
    if (this.#deferred || Date.now() - this.#askedAt >= maxAgeMs) this.refresh();
    if (this.#unfinished > 0) await waitAtMost(this.#busySince + MAX_WAIT_MS - Date.now(), this.#last);
    return this.items;
  }

  async #update(): Promise<void> {
    this.#queued = undefined;
    this.#pauseMs = Math.min(2 * this.#pauseMs || FIRST_PAUSE_MS, MAX_PAUSE_MS);
    const items = await this.#read();
    if (JSON.stringify(items) === JSON.stringify(this.items)) return;
    this.items = items;
    this.#pauseMs = 0;
    this.#onChange(Date.now() - this.#busySince >= MAX_WAIT_MS);
  }
}

/**
 * The items of every page, once each. Some servers give a cursor on their last page too, and then repeat a page or
 * refuse the cursor. So the list also ends where a page brings nothing new.
 */
export async function readItems(
  method: ListMethod,
  readPage: (params: { cursor: string } | undefined) => Promise<Fields>,
): Promise<Fields[]> {
  const items = new Map<string, Fields>();
  const cursors: string[] = [];
  const unlessPastEnd = (error: unknown): Fields => {
    const cursor = cursors.at(-1);
    const isRefused = error instanceof ProtocolError && (!cursor || error.code === ProtocolErrorCode.InvalidParams);
    if (cursor === undefined || !isRefused) throw error;
    return {};
  };
  while (cursors.length < MAX_PAGES) {
    const [cursor, known] = [cursors.at(-1), items.size];
    const page = await readPage(cursor === undefined ? undefined : { cursor }).catch(unlessPastEnd);
    const { nextCursor, [LISTS[method][1]]: given } = page;
    const listed = Array.isArray(given) ? given.filter(isFields) : [];
    for (const item of listed) items.set(JSON.stringify(item), item);
    if (typeof nextCursor !== "string") break;
    // An empty page with a new cursor may be one that the server has filtered.
    if (items.size === known && (listed.length > 0 || cursors.includes(nextCursor))) break;
    cursors.push(nextCursor);
  }
  return [...items.values()];
}
