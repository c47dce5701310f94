import type { Reporter } from "../../host/report.js";
import { share } from "../../host/shared-work.js";
import { type Answer, type Fields, internalError, META } from "../wire/messages.js";
import { MAX_PAGES, readPages } from "../wire/pager.js";
import { toolsOf } from "../wire/tools.js";
import { audienceOf } from "./audience.js";
import { type ListCache, type ListPages, listLifetime, type PendingList } from "./list-cache.js";
import type { OwnRequests } from "./own-requests.js";
import type { Incoming, ListAnswer, ServerTools } from "./types.js";

/** For how long at most a list that one request got is used for others. */
export const TRUST_MS = 60_000;
/** How often toolsift asks for a list that keeps changing on its way. */
const MAX_TRIES = 3;

export interface ListerContext {
  cache: ListCache;
  requests: OwnRequests;
  reporter: Reporter;
  /** Connections with the same key share their lists. Only stateless servers of the same name do. */
  sharingKeyOf(incoming: Incoming): string;
  onListed(list: ServerTools): void;
}

/** Takes a list's pages. Gives nothing, and keeps none, if the list has changed since it was asked for. */
type Learn = (pages: Fields[], isContinued: boolean) => ServerTools | undefined;

/** Asks one connection's server for its tools, learns the lists that pass by, and knows for how long each holds. */
export class Lister {
  readonly #context: ListerContext;
  #revision = 0;
  /** This connection's latest list, whoever asked for it. */
  #latest: ListPages | undefined;

  constructor(context: ListerContext) {
    this.#context = context;
  }

  /** The server has announced a change. A stateless server's change also expires the lists of later requests. */
  expire(isStateless: boolean): void {
    this.#revision++;
    this.#latest = undefined;
    if (isStateless) this.#context.cache.revision++;
  }

  /** The list with this tool's schema. With `orOld`, it may be past its lifetime. */
  withTool(name: string, incoming: Incoming, orOld = false): ServerTools | undefined {
    const isCurrent = this.#latest && (orOld || Date.now() < this.#latest.expiresAt);
    const listed = isCurrent ? this.#latest : incoming.origin.isStateless ? this.#cached(incoming) : undefined;
    return listed?.pages.findLast((page) => page.find(name));
  }

  /** Every tool of this sender's, if the list is still trusted. */
  trusted(incoming: Incoming): ServerTools | undefined {
    const listed = this.#cached(incoming);
    return listed?.isWhole ? listed.pages[0] : undefined;
  }

  /** To be called as a list is asked for. */
  expect(incoming: Incoming): Learn {
    const { cache, reporter, onListed } = this.#context;
    const [revision, key] = [this.#revision, this.#keyOf(incoming)];
    return (pages, isContinued) => {
      if (revision !== this.#revision) return undefined;
      const list = reporter.attempt("reading the tools' schemas", () => cache.intern(pages.flatMap(toolsOf)));
      if (!list) return undefined;
      const earlier = isContinued ? (this.#latest ?? (key === undefined ? undefined : cache.get(key))) : undefined;
      const lifetime = Math.min(...pages.map(({ ttlMs }) => listLifetime(ttlMs)));
      const listed: ListPages = {
        pages: [...(earlier?.pages.slice(1 - MAX_PAGES) ?? []), list],
        isWhole: !isContinued && typeof pages.at(-1)?.nextCursor !== "string",
        expiresAt: Math.min(earlier?.expiresAt ?? Infinity, Date.now() + lifetime),
      };
      this.#latest = listed;
      if (key !== undefined)
        cache.set(key, { ...listed, expiresAt: Math.min(listed.expiresAt, Date.now() + TRUST_MS) });
      onListed(list);
      return list;
    };
  }

  /** Asks for every page, or joins an equal request that is under way. It never rejects. */
  async listAs(incoming: Incoming): Promise<ListAnswer> {
    const { pending } = this.#context.cache;
    const key = this.#keyOf(incoming);
    if (key === undefined) return this.#read(incoming);
    const joined = pending.get(key);
    // A stateless request may end before its list does, and that failure is not the others'.
    if (joined && (await joined.work.wait()) && joined.answer && !joined.answer.error) return joined.answer;

    const reading = this.#read(incoming).then((answer) => {
      if (pending.get(key) === own) pending.delete(key);
      if (answer.error) this.#context.cache.delete(key);
      own.answer = answer;
      return answer;
    });
    const own: PendingList = { work: share(reading) };
    pending.set(key, own);
    return reading;
  }

  async #read(incoming: Incoming): Promise<ListAnswer> {
    const { cache, requests } = this.#context;
    const { progressToken: _token, [META.relatedTask]: _task, ..._meta } = incoming.request.params?._meta ?? {};
    let error: Answer["error"];
    async function readPage(cursor: string | undefined): Promise<Fields> {
      const answer = await requests.ask("tools/list", cursor === undefined ? { _meta } : { _meta, cursor }, incoming);
      error = answer.error;
      return error ? {} : (answer.result ?? {});
    }
    try {
      for (let tries = 0; tries < MAX_TRIES && !error; tries++) {
        const learn = this.expect(incoming);
        const pages = await readPages(readPage);
        const list = error ? undefined : learn(pages, false);
        if (list) return { list, result: { ...pages[0], tools: undefined, nextCursor: undefined } };
      }
    } catch {
      return { list: cache.intern([]), ...internalError("The pages of tools/list do not end") };
    }
    return { list: cache.intern([]), ...(error ? { error } : internalError("The list of tools keeps changing")) };
  }

  #cached(incoming: Incoming): ListPages | undefined {
    const key = this.#keyOf(incoming);
    return key === undefined ? undefined : this.#context.cache.get(key);
  }

  /** The key holds the revision, so a list that was asked for before a change is never found after it. */
  #keyOf(incoming: Incoming): string | undefined {
    const { cache, sharingKeyOf } = this.#context;
    const revision = incoming.origin.isStateless ? cache.revision : this.#revision;
    const audience = audienceOf(incoming);
    return audience && `${revision} ${sharingKeyOf(incoming)} ${audience}`;
  }
}
