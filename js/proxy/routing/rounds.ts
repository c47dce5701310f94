// An older server asks its host a question while a call runs. Since revision 2026-07-28 a host takes no requests: the
// call is answered with `input_required`, and comes again with the answers. So the server's call is parked meanwhile.

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { ProtocolError, ProtocolErrorCode, type Request, type ServerContext } from "@modelcontextprotocol/server";
import { whenAborted } from "../../host/abort.js";
import { type Fields, isFields } from "../../mcp/wire/messages.js";

/** How long a user may take over a question. */
const MAX_PARKED_MS = 3_600_000;
/** For a server to take in what it asked for before the call, such as the roots that the call needs. */
const SETTLE_MS = 100;

/** Sends a request to the server. `leg` gives the host's request that stands for it now. */
export type Send = (signal: AbortSignal, leg: () => ServerContext) => Promise<Fields>;

interface Question {
  request: Request;
  resolve(answer: Fields): void;
  reject(error: unknown): void;
}

interface Exchange {
  leg: ServerContext;
  abort: AbortController;
  result?: Promise<Fields>;
  /** By position, which is their key on the wire. */
  asked: Question[];
  expiry?: NodeJS.Timeout;
}

/** One server's questions to a host that takes no requests. Any of its calls may carry them. */
export class Rounds {
  readonly #unasked = new Set<Question>();
  readonly #waiting = new Set<() => void>();
  readonly #parked = new Map<unknown, Exchange>();
  readonly #announceRoots: () => Promise<void>;
  #hasMissedRoots = false;

  /** A server asks for roots as it starts, and may give up before its first call. `announceRoots` has it ask again. */
  constructor(announceRoots: () => Promise<void>) {
    this.#announceRoots = announceRoots;
  }

  ask(request: Request, signal: AbortSignal): Promise<Fields> {
    return new Promise((resolve, reject) => {
      const question = { request, resolve, reject };
      this.#unasked.add(question);
      whenAborted(signal, () => {
        if (this.#unasked.delete(question) && request.method === "roots/list") this.#hasMissedRoots = true;
        reject(signal.reason);
      });
      for (const wake of this.#waiting) wake();
    });
  }

  /** The server's result, or the questions that it has first. */
  async run(leg: ServerContext, send: Send): Promise<Fields> {
    const exchange = this.#resume(leg) ?? { leg, abort: new AbortController(), asked: [] };
    whenAborted(leg.mcpReq.signal, () => exchange.abort.abort(leg.mcpReq.signal.reason));
    if (this.#hasMissedRoots) {
      this.#hasMissedRoots = false;
      await this.#announceRoots().catch(() => {});
    }
    if (!exchange.result && exchange.asked.length > 0) await sleep(SETTLE_MS);
    // The answer to a cancelled call is dropped, and any questions would be lost with it.
    exchange.abort.signal.throwIfAborted();
    while (this.#unasked.size === 0) {
      exchange.result ??= send(exchange.abort.signal, () => exchange.leg);
      const result = await this.#unlessAsked(exchange.result);
      if (result) return result;
    }
    return this.#park(exchange);
  }

  #unlessAsked(result: Promise<Fields>): Promise<Fields | undefined> {
    let wake = (): void => {};
    return new Promise<Fields | undefined>((resolve, reject) => {
      wake = () => resolve(undefined);
      this.#waiting.add(wake);
      result.then(resolve, reject);
    }).finally(() => this.#waiting.delete(wake));
  }

  #park(exchange: Exchange): Fields {
    const requestState = randomUUID();
    exchange.asked = [...this.#unasked];
    this.#unasked.clear();
    this.#parked.set(requestState, exchange);
    exchange.expiry = setTimeout(() => {
      this.#parked.delete(requestState);
      answer(exchange, {});
      exchange.abort.abort();
    }, MAX_PARKED_MS).unref();
    const inputRequests = { ...exchange.asked.map(({ request }) => request) };
    return { resultType: "input_required", inputRequests, requestState };
  }

  #resume(leg: ServerContext): Exchange | undefined {
    const state = leg.mcpReq.requestState();
    if (state === undefined) return undefined;
    const exchange = this.#parked.get(state);
    if (!exchange) throw new ProtocolError(ProtocolErrorCode.InvalidParams, "Invalid or expired requestState");
    this.#parked.delete(state);
    clearTimeout(exchange.expiry);
    exchange.leg = leg;
    answer(exchange, leg.mcpReq.inputResponses ?? {});
    return exchange;
  }
}

function answer({ asked }: Exchange, answers: Fields): void {
  for (const [key, { resolve, reject }] of asked.entries()) {
    const given = answers[key];
    if (isFields(given)) resolve(given);
    else reject(new Error("The host gave no answer"));
  }
}
