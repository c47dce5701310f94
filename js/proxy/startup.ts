// What the host's first requests wait for. Instructions can be given only in the answer to `initialize`, and some hosts
// never list tools twice, so both should wait for the servers. But one that hangs must not hold up the rest.
// So each wait is short, and how a server started last time says whether to wait for it at all.

import { FOREVER_MS, waitAtMost } from "../host/time.js";
import type { Cache } from "./cache.js";
import { ServerCache } from "./server-cache.js";
import type { Settings } from "./settings/index.js";
import type { Upstream } from "./upstreams/upstream.js";

/** A client that asks for revision 2026-07-28 may run a second proxy for that question alone, and then waits twice. */
const PROBE_WAIT_MS = 1500;
/** For a new server, and for one that started last time. Search itself waits only ten seconds for a list. */
const TOOLS_WAIT_MS = { new: 5000, known: 8000 };

interface LastStart {
  hasStarted?: boolean;
  instructions?: string | undefined;
}

export class Startup {
  readonly #upstreams: readonly Upstream[];
  readonly #waitMs: number | undefined;
  readonly #caches = new Map<Upstream, ServerCache>();
  readonly #last = new Map<Upstream, LastStart>();

  /** `waitMs` replaces every wait. A server that is given after `--` delays no other, and is always waited for. */
  constructor(upstreams: readonly Upstream[], { file }: Settings, cache: Cache, waitMs: number | undefined) {
    this.#upstreams = upstreams;
    this.#waitMs = waitMs ?? (file === undefined ? FOREVER_MS : undefined);
    for (const upstream of file === undefined ? [] : upstreams) {
      const own = new ServerCache(cache, file, upstream.settings);
      this.#caches.set(upstream, own);
      this.#last.set(upstream, own.read(["start"]) ?? {});
    }
  }

  /** The servers that must be started to learn their instructions. The others' come from the cache. */
  get unknown(): Upstream[] {
    const isUnknown = (upstream: Upstream) => this.#last.get(upstream)?.hasStarted === undefined;
    return this.#upstreams.filter((upstream) => this.#waitMs !== undefined || isUnknown(upstream));
  }

  /** The first list would wait for the same servers, so waiting as long here costs no time. */
  async waitForInstructions(isProbe: boolean): Promise<void> {
    await waitAtMost(
      this.#waitMs ?? (isProbe ? PROBE_WAIT_MS : TOOLS_WAIT_MS.new),
      Promise.all(this.unknown.map(({ settled }) => settled)),
    );
  }

  /** To be called as the servers start. */
  async waitForTools(): Promise<void> {
    const waits = this.#upstreams.map(async (upstream) => {
      const { hasStarted } = this.#last.get(upstream) ?? {};
      const usual = hasStarted === false ? 0 : TOOLS_WAIT_MS[hasStarted ? "known" : "new"];
      const isInTime = await waitAtMost(this.#waitMs ?? usual, upstream.settled);
      if (!isInTime) this.#remember(upstream, { ...this.#last.get(upstream), hasStarted: false });
    });
    await Promise.all(waits);
  }

  instructionsOf(upstream: Upstream): string | undefined {
    return this.#last.get(upstream)?.instructions;
  }

  started(upstream: Upstream): void {
    this.#remember(upstream, { hasStarted: true, instructions: upstream.link?.client.getInstructions() });
  }

  #remember(upstream: Upstream, start: LastStart): void {
    this.#last.set(upstream, start);
    this.#caches.get(upstream)?.write(["start"], start, upstream.sentSecrets);
  }
}
