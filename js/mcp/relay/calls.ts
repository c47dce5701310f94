import type { Ending } from "../../host/ending.js";
import type { Reporter } from "../../host/report.js";
import { snapshot } from "../../host/snapshot.js";
import { type Answer, internalError, type Message, refusal, withNote } from "../wire/messages.js";
import { endingOf } from "../wire/outcome.js";
import type { Queue } from "./queue.js";
import type { Schemas } from "./schemas.js";
import type { Call, Endpoint, Extra, Hooks, Step } from "./types.js";

interface OpenCall {
  call: Call;
  hooks: Hooks[];
  hasEnded: boolean;
  /** On a stateless server, for as long as the call's schema is on its way. */
  describing?: Promise<void> | undefined;
}

export interface CallsContext {
  endpoint: Endpoint;
  steps: readonly Step[];
  queue: Queue;
  schemas: Schemas;
  reporter: Reporter;
}

/** Takes each `tools/call` of one connection through the steps, to the server and back. */
export class Calls {
  readonly #context: CallsContext;
  // A list for each id, because a faulty client may reuse the id of a call that is under way.
  readonly #open = new Map<unknown, OpenCall[]>();

  constructor(context: CallsContext) {
    this.#context = context;
  }

  start(call: Call): Promise<void> | void {
    const { steps, queue } = this.#context;
    const { id } = call.request;
    const open: OpenCall = { call, hooks: [], hasEnded: false };
    this.#takeTurns(call, steps, (step) => open.hooks.push(step.open?.(call) ?? {}));
    this.#open.set(id, this.#open.get(id)?.concat(open) ?? [open]);
    call.extra?.requestSignal?.addEventListener("abort", () => this.end(id, { outcome: "cancelled" }));

    const waiting = this.#wait(open);
    return waiting || !queue.isEmpty() ? queue.hold(() => this.#passOn(open), waiting) : this.#passOn(open);
  }

  /** Passes a response on to the caller, and ends the call that it is for, if any. */
  respond(response: Message, extra?: Extra): Promise<void> | void {
    const { endpoint, schemas } = this.#context;
    const open = this.#open.has(response.id) && this.end(response.id, endingOf(response));
    if (!open) return endpoint.toCaller(response, extra);
    const outgoing = open.call.notes.reduce(withNote, response);
    // A stateless server closes as it responds, and would never get to the end of a list that is slower than the tool.
    const waiting = open.describing && schemas.waitBriefly(open.call, open.describing);
    return waiting ? waiting.then(() => endpoint.toCaller(outgoing, extra)) : endpoint.toCaller(outgoing, extra);
  }

  end(id: unknown, ending: Ending): OpenCall | undefined {
    const calls = this.#open.get(id);
    const open = calls?.shift();
    if (calls?.length === 0) this.#open.delete(id);
    if (!open) return undefined;
    open.hasEnded = true;
    const seen: Ending = open.call.block !== undefined && ending.answer ? { outcome: "blocked" } : ending;
    this.#takeTurns(open.call, open.hooks, ({ after }) => after?.(seen));
    return open;
  }

  closeAll(): void {
    for (const [id] of this.#open) while (this.end(id, { outcome: "connection_closed" }));
  }

  /** A step that throws costs the call only its own part, unless the call was routed: that may go unchecked. */
  #takeTurns<Taker>(call: Call, takers: readonly Taker[], turn: (taker: Taker) => void): void {
    for (const taker of takers) {
      try {
        turn(taker);
      } catch (cause) {
        this.#context.reporter.report("a step of instrument failed", cause);
        if (call.tool !== call.received.params?.name) call.reply = () => internalError();
      }
    }
  }

  /** The one stage that may wait. */
  #wait({ call, hooks }: OpenCall): Promise<unknown> | undefined {
    const needsSchema = hooks.some(({ needsSchema }) => needsSchema === "before");
    const findSchema = () => (needsSchema ? this.#context.schemas.find(call, true) : undefined);
    if (!hooks.some(({ admission }) => admission)) return findSchema();
    return Promise.all(hooks.map(({ admission }) => admission)).then(findSchema);
  }

  #passOn(open: OpenCall): Promise<void> | void {
    const { call, hooks } = open;
    const describing = this.#describe(open);
    if (open.hasEnded) return;
    this.#takeTurns(call, hooks, ({ before }) => before?.());
    if (call.block !== undefined) return this.#reply(open, refusal(call.request, call.block));
    if (call.reply) return this.#reply(open, call.reply());
    const sending = this.#dispatch(open);
    // Not earlier: 2.x gives an error its own HTTP status only if it is sent during the dispatch.
    if (call.origin.isStateless) open.describing = describing;
    return sending;
  }

  #describe(open: OpenCall): Promise<void> | undefined {
    const { call, hooks } = open;
    const describe = (): undefined => {
      open.describing = undefined;
      this.#takeTurns(call, hooks, ({ described }) => described?.());
    };
    const finding = this.#context.schemas.find(
      call,
      hooks.some(({ needsSchema }) => needsSchema),
    );
    if (!finding) return describe();
    call.args = snapshot(call.args);
    return finding.then(describe);
  }

  #reply(open: OpenCall, answer: Answer | Promise<Answer>): void {
    if (answer instanceof Promise) return void answer.then((settled) => this.#reply(open, settled));
    const response: Message = { jsonrpc: "2.0", id: open.call.request.id, ...answer };
    if (!open.hasEnded) this.#context.reporter.attempt("sending a response", () => this.respond(response));
  }

  #dispatch({ call, hooks }: OpenCall): Promise<void> | void {
    const { endpoint } = this.#context;
    const { request, extra } = call;
    const send = hooks.reduce<() => Promise<void> | void>(
      (inner, { around }) => (around ? () => around(inner) : inner),
      () => endpoint.toServer(request, extra),
    );
    if (endpoint.side === "client") {
      return (async () => send())().catch((error) => {
        this.end(request.id, { outcome: "transport_error" });
        throw error;
      });
    }
    send();
    if (endpoint.respondsElsewhere(request)) this.end(request.id, { outcome: "task" });
  }
}
