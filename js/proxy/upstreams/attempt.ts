import { ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/client";
import { FOREVER_MS } from "../../host/time.js";
import { SECRET_NAME, secretsIn } from "../settings/secrets.js";
import type { LocalTarget, RemoteTarget, ServerSettings } from "../settings/types.js";
import { type Channel, statusOf } from "./channel.js";
import { errorIn, quotationOf, ServerFault } from "./errors.js";
import { type HostIdentity, Link, type LinkListener } from "./link.js";
import { openLocal } from "./local.js";

/** A server that writes and then keeps the proxy waiting may be asking the user to sign in. */
const OUTPUT_INTERVAL_MS = 1000;
/** An older server may never answer the probe for revision 2026-07-28. */
const PROBE_WAIT_MS = 3000;

/** How a server that speaks only revision 2026-07-28 or later refuses `initialize`. */
const REFUSALS: unknown[] = [ProtocolErrorCode.UnsupportedProtocolVersion, ProtocolErrorCode.MethodNotFound];
/** How a server of HTTP+SSE refuses a POST to its stream's address. */
const NOT_STREAMABLE = [400, 404, 405];
const NO_SERVER: unknown[] = [404, 405];

/** One start of a server. It tries each transport and revision of MCP in turn, until one connects. */
export class Attempt {
  /** The connection that is being tried, or that worked. */
  link: Link | undefined;
  readonly #host: HostIdentity;
  readonly #listener: LinkListener;
  readonly #secrets: readonly string[];
  #isClosed = false;

  constructor(host: HostIdentity, listener: LinkListener, secrets: readonly string[]) {
    this.#host = host;
    this.#listener = listener;
    this.#secrets = secrets;
  }

  get sentSecrets(): string[] {
    return secretsIn(this.link?.channel.credentials?.() ?? []);
  }

  connect(target: LocalTarget | RemoteTarget): Promise<void> {
    return target.transport === "stdio" ? this.#connectLocal(target) : this.#connectRemote(target);
  }

  /** Passes on what the server writes until its start has ended. */
  showOutputDuring(starting: Promise<unknown>): void {
    const timer = setInterval(() => {
      const text = this.link?.channel.newStderr?.();
      if (text) this.#listener.onStderr(text);
    }, OUTPUT_INTERVAL_MS).unref();
    starting.catch(() => {}).then(() => clearInterval(timer));
  }

  /** Why the server or a request failed, as a clause, with whatever the server said. */
  async explain(error: unknown, otherwise = "it stopped answering"): Promise<string> {
    if (error instanceof ServerFault) return error.message;
    if (!this.link) return `it cannot be run (${(error as NodeJS.ErrnoException).code})`;
    const quotation = quotationOf(error, [...this.sentSecrets, ...this.#secrets]);
    if (error instanceof ProtocolError) return `it answered ${quotation ?? `with error ${error.code}`}`;
    const cause = (await this.link.channel.explain(error)) ?? otherwise;
    // Any advice stays last, where a command in it is easy to copy.
    return quotation ? cause.replace(/(?=\. |$)/, () => `. It said ${quotation}`) : cause;
  }

  /** Likewise for a start, at which some statuses mean that no server of MCP has this address. */
  async explainStart(error: unknown): Promise<string> {
    const fault = await this.explain(error);
    return NO_SERVER.includes(statusOf(error)) ? `${fault}. Check the "url" of its entry` : fault;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.link?.close();
  }

  /** `initialize` comes first: some servers exit on any other first request, and a second process costs seconds. */
  async #connectLocal(target: LocalTarget): Promise<void> {
    const open = () => openLocal(target, this.#secrets, this.#listener.backlog);
    try {
      await this.#try(open, false);
    } catch (error) {
      if (!(error instanceof ProtocolError && REFUSALS.includes(error.code))) throw error;
      await this.#try(open, true);
    }
  }

  async #connectRemote(target: RemoteTarget): Promise<void> {
    const { openRemote } = await import("./remote.js");
    const open = (transport: RemoteTarget["transport"], probeWaitMs = PROBE_WAIT_MS) =>
      openRemote({ ...target, transport }, this.#listener.backlog, probeWaitMs);
    const trySse = () => this.#try(() => open("sse"), false);
    const isElsewhere = (error: unknown) => NOT_STREAMABLE.includes(statusOf(error) ?? 0);
    if (target.transport === "sse") return trySse();
    try {
      await this.#try(() => open("http"), true);
    } catch (error) {
      // It speaks only the new revision, and was slow to say so.
      if (REFUSALS.includes(errorIn(error).code)) return this.#try(() => open("http", FOREVER_MS), true);
      if (!isElsewhere(error)) throw error;
      // If HTTP+SSE is refused too, the first error is the more useful one.
      await trySse().catch((second) => Promise.reject(isElsewhere(second) ? error : second));
    }
  }

  async #try(open: () => Channel, probes: boolean): Promise<void> {
    await this.link?.close();
    if (this.#isClosed) throw new Error("toolsift: the start was given up");
    this.link = new Link(open(), this.#host, this.#listener, probes);
    await this.link.connect();
  }
}

/** Whether a server turned away the token or key that its entry gives, which stays the same until the proxy restarts. */
export function refusesCredentials(target: ServerSettings["target"], error: unknown): boolean {
  const isRefusal = [401, 403].includes(statusOf(error) ?? 0);
  return isRefusal && "headers" in target && Object.keys(target.headers).some((name) => SECRET_NAME.test(name));
}
