// An older server asks its host a question while a call runs. Since revision 2026-07-28 a host takes no requests: the
// call is answered with `input_required`, and comes again with the answers. So the server's call is parked meanwhile.

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { ProtocolError, ProtocolErrorCode, type Request, type ServerContext } from "@modelcontextprotocol/server";
import { whenAborted } from "../../host/abort.js";
import { type Fields, isFields } from "../../mcp/wire/messages.js";

/** How long a user may take over a question. */
const MAX_PARKED_MS = 3_600_000;
/** Time for a server to process the answers that it got before the call, such as the roots that the call needs. */
const SETTLE_MS = 100;

/** Sends a request to the server. `context` gives the host's current request, which changes with each round. */
export type Send = (signal: AbortSignal, context: () => ServerContext) => Promise<Fields>;

interface Question {
  request: Request;
  resolve(answer: Fields): void;
  reject(error: unknown): void;
}

interface OpenCall {
  context: ServerContext;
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
  readonly #parked = new Map<unknown, OpenCall>();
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
  async run(context: ServerContext, send: Send): Promise<Fields> {
    const call = this.#resume(context) ?? { context, abort: new AbortController(), asked: [] };
    whenAborted(context.mcpReq.signal, () => call.abort.abort(context.mcpReq.signal.reason));
    if (this.#hasMissedRoots) {
      this.#hasMissedRoots = false;
      await this.#announceRoots().catch(() => {});
    }
    if (!call.result && call.asked.length > 0) await sleep(SETTLE_MS);
    // The answer to a cancelled call is dropped, and any questions would be lost with it.
    call.abort.signal.throwIfAborted();
    while (this.#unasked.size === 0) {
      call.result ??= send(call.abort.signal, () => call.context);
      const result = await this.#unlessAsked(call.result);
      if (result) return result;
    }
    return this.#park(call);
  }

  #unlessAsked(result: Promise<Fields>): Promise<Fields | undefined> {
    let wake = (): void => {};
    return new Promise<Fields | undefined>((resolve, reject) => {
      wake = () => resolve(undefined);
      this.#waiting.add(wake);
      result.then(resolve, reject);
    }).finally(() => this.#waiting.delete(wake));
  }

  #park(call: OpenCall): Fields {
    const requestState = randomUUID();
    call.asked = [...this.#unasked];
    this.#unasked.clear();
    this.#parked.set(requestState, call);
    call.expiry = setTimeout(() => {
      this.#parked.delete(requestState);
      answer(call, {});
      call.abort.abort();
    }, MAX_PARKED_MS).unref();
    const inputRequests = { ...call.asked.map(({ request }) => request) };
    return { resultType: "input_required", inputRequests, requestState };
  }

  #resume(context: ServerContext): OpenCall | undefined {
    const state = context.mcpReq.requestState();
    if (state === undefined) return undefined;
    const call = this.#parked.get(state);
    if (!call) throw new ProtocolError(ProtocolErrorCode.InvalidParams, "Invalid or expired requestState");
    this.#parked.delete(state);
    clearTimeout(call.expiry);
    call.context = context;
    answer(call, context.mcpReq.inputResponses ?? {});
    return call;
  }
}

function answer({ asked }: OpenCall, answers: Fields): void {
  for (const [key, { resolve, reject }] of asked.entries()) {
    const given = answers[key];
    if (isFields(given)) resolve(given);
    else reject(new Error("The host gave no answer"));
  }
}
