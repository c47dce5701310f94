import { Lru } from "../../host/lru.js";
import type { Reporter } from "../../host/report.js";
import { waitAtMost } from "../../host/time.js";
import { createBackOff } from "./back-off.js";
import type { ListCache } from "./list-cache.js";
import { type Lister, TRUST_MS } from "./lister.js";
import type { Call } from "./types.js";

/** A caller can make up any number of names, of any length. One that is forgotten costs one more list. */
const MAX_ABSENT = 256;
const MAX_NAME_CHARACTERS = 256;
/** The most that a response, or a client that is closing, waits for a list. */
export const MAX_DELAY_MS = 2000;

const TOO_SLOW = `tools/list took over ${MAX_DELAY_MS / 1000} s, so some calls get no records. Make the server list faster`;
const MUST_LIST =
  "a call has no argument records, because its tool's schema is not known. A client with an authProvider " +
  "must call listTools() before its first call, and after the list changes";

function isRecent(time: number | undefined): boolean {
  return time !== undefined && Date.now() - time < TRUST_MS;
}

/**
 * Finds the list that has a call's tool, and asks the server no more often than is of use.
 *
 * Failures and absent tools are remembered for one connection, so on a stateless server each such call costs a list.
 * The caller could ask for as many lists itself. A pause for all connections would leave others' calls without records.
 */
export class Schemas {
  readonly #lister: Lister;
  readonly #cache: ListCache;
  readonly #reporter: Reporter;
  readonly #backOff = createBackOff();
  #absentSince = new Lru<string, number>(MAX_ABSENT);
  /**
   * The one request for a list that all of this connection's calls wait for. `listAs` alone would ask again for each
   * call after a failure, and so count a burst of calls as many failures.
   */
  #fetching: Promise<Call["list"]> | undefined;

  constructor(lister: Lister, cache: ListCache, reporter: Reporter) {
    this.#lister = lister;
    this.#cache = cache;
    this.#reporter = reporter;
  }

  /** The server has announced a change, which a list that is under way may have missed. */
  expire(): void {
    this.#absentSince = new Lru(MAX_ABSENT);
    this.#fetching = undefined;
  }

  /** Sets `call.list`. Returns a promise only if the list `isWanted` and the server has to be asked for it. */
  find(call: Call, isWanted: boolean): Promise<void> | undefined {
    const { tool, connection } = call;
    call.list ??= this.#lister.withTool(tool, call);
    if (call.list) return undefined;
    const absentSince = this.#absentSince;
    const shortName = tool.slice(0, MAX_NAME_CHARACTERS);
    const settle = (fetched?: Call["list"]): undefined => {
      call.list = fetched ?? this.#lister.withTool(tool, call, true) ?? connection.listOf([]);
      if (fetched && !fetched.find(tool)) absentSince.set(shortName, Date.now());
    };
    if (!isWanted || isRecent(absentSince.get(shortName)) || this.#backOff.isPaused()) return settle();
    if (connection.endpoint.mayAsk) {
      this.#fetching ??= this.#fetch(call);
      return this.#fetching.then(settle);
    }
    settle();
    if (!this.#lister.withTool(tool, call, true)) this.#reporter.warnOnce(MUST_LIST);
    return undefined;
  }

  /** Gives a list a little time to arrive, unless this caller's list was too slow a short while ago. */
  waitBriefly({ caller, origin }: Call, finding: Promise<unknown>): Promise<void> | undefined {
    const { slowSince } = this.#cache;
    const who = caller.principal ?? origin.authInfo?.clientId ?? "";
    if (isRecent(slowSince.get(who))) return undefined;
    return waitAtMost(MAX_DELAY_MS, finding).then((isInTime) => {
      if (isInTime) return;
      slowSince.set(who, Date.now());
      this.#reporter.warnOnce(TOO_SLOW);
    });
  }

  async #fetch(call: Call): Promise<Call["list"]> {
    const { list, error } = await this.#lister.listAs(call);
    this.#fetching = undefined;
    if (!error) {
      this.#backOff.reset();
      return list;
    }
    this.#backOff.fail();
    if (call.connection.state.isOpen) this.#reporter.report("tools/list failed, so some calls get no records", error);
    return undefined;
  }
}
