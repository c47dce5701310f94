import { whenAborted } from "../../host/abort.js";
import type { Ending } from "../../host/ending.js";
import { andThen, type MaybePromise } from "../../host/maybe-promise.js";
import type { Reporter } from "../../host/report.js";
import { snapshot } from "../../host/snapshot.js";
import { waitAtMost } from "../../host/time.js";
import { type Answer, internalError, type Message, refusal } from "../wire/messages.js";
import { withNote, withStructuredNote } from "../wire/notes.js";
import { endingOf } from "../wire/outcome.js";
import type { Tool } from "../wire/tools.js";
import type { Queue } from "./queue.js";
import { MAX_DELAY_MS, type Schemas } from "./schemas.js";
import type { Call, Endpoint, Extra, Hooks, Step } from "./types.js";

interface OpenCall {
  call: Call;
  hooks: Hooks[];
  hasEnded: boolean;
  /** True during the synchronous call that hands it to the server. */
  isDispatching?: boolean;
  /** Resolves when the steps' `after` hooks have run, if one of them is asynchronous. */
  ending?: MaybePromise<void>;
  /** On a stateless server, set until the tool's schema has arrived. */
  describing?: Promise<void> | undefined;
}

export interface CallsContext {
  endpoint: Pick<Endpoint, "side" | "toServer" | "toCaller" | "mayAsk" | "respondsElsewhere">;
  steps: readonly Step[];
  queue: Queue;
  schemas: Pick<Schemas, "find" | "waitBriefly">;
  reporter: Reporter;
  /** A result's `structuredContent` had no place for a note, and many hosts show the model nothing else. */
  onUnseenNote(): void;
}

function needsStructuredNote({ notes }: Call, { result }: Message): boolean {
  return notes.length > 0 && result?.structuredContent !== undefined;
}

/** Takes each `tools/call` of one connection through the steps, to the server and back. */
export class Calls {
  readonly #context: CallsContext;
  // A list for each id, because a faulty client may reuse the id of a call that is under way.
  readonly #open = new Map<unknown, OpenCall[]>();
  readonly #undescribed = new Map<OpenCall, Promise<void>>();
  /** Responses that wait for a step or a schema. Each function sends one, with the notes that it has by then. */
  readonly #held = new Set<() => Promise<void> | void>();

  constructor(context: CallsContext) {
    this.#context = context;
  }

  start(call: Call): Promise<void> | void {
    const { steps, queue } = this.#context;
    const { id } = call.request;
    const open: OpenCall = { call, hooks: [], hasEnded: false };
    this.#runInOrder(call, steps, (step) => open.hooks.push(step.open?.(call) ?? {}));
    this.#open.set(id, this.#open.get(id)?.concat(open) ?? [open]);
    whenAborted(call.extra?.requestSignal, () => this.end(id, { outcome: "cancelled" }));

    // Calls prepare side by side, and only their sending is kept in order.
    const prepared = andThen(this.#wait(open), () => this.#prepare(open));
    const send = () => this.#send(open);
    return prepared || !queue.isEmpty() ? queue.hold(send, prepared) : send();
  }

  /** Passes a response on to the caller, and ends the call that it is for, if any. */
  respond(response: Message, extra?: Extra): Promise<void> | void {
    const { endpoint } = this.#context;
    const open = this.#open.has(response.id) && this.end(response.id, endingOf(response));
    if (!open) return endpoint.toCaller(response, extra);
    // 2.x gives an error its own HTTP status only if it is sent during the dispatch, and that outweighs a note.
    const mayWait = !(open.isDispatching && response.error);
    const waiting = andThen(mayWait ? open.ending : undefined, () => this.#waitForSchema(open, response));
    const send = () => endpoint.toCaller(this.#withNotes(open.call, response), extra);
    if (!(waiting instanceof Promise)) return send();
    this.#held.add(send);
    return waiting.then(() => (this.#held.delete(send) ? send() : undefined));
  }

  #waitForSchema({ call, describing }: OpenCall, response: Message): Promise<unknown> | undefined {
    // A stateless server closes as it responds, and would never get to the end of a list that is slower than the tool.
    const finding = describing ?? (needsStructuredNote(call, response) ? this.#findOutputSchema(call) : undefined);
    return finding && this.#context.schemas.waitBriefly(call, finding);
  }

  /** Gives the lists that ended calls still need for their records a little time to arrive. */
  settle(): Promise<unknown> | undefined {
    const ended = [...this.#undescribed].filter(([{ hasEnded }]) => hasEnded);
    return ended.length > 0
      ? waitAtMost(MAX_DELAY_MS, Promise.all(ended.map(([, describing]) => describing)))
      : undefined;
  }

  end(id: unknown, ending: Ending): OpenCall | undefined {
    const calls = this.#open.get(id);
    const open = calls?.shift();
    if (calls?.length === 0) this.#open.delete(id);
    if (!open) return undefined;
    open.hasEnded = true;
    const seen: Ending = open.call.block !== undefined && ending.answer ? { outcome: "blocked" } : ending;
    open.ending = this.#runInOrder(open.call, open.hooks, ({ after }) => after?.(seen));
    return open;
  }

  closeAll(): void {
    for (const [id] of this.#open) while (this.end(id, { outcome: "connection_closed" }));
    const { endpoint, reporter } = this.#context;
    if (endpoint.side === "server") return;
    // The held responses arrived before the close. A client is about to fail every call that has no response.
    for (const send of this.#held) if (this.#held.delete(send)) reporter.attempt("sending a response", send);
  }

  /** A step that throws is skipped. But a call that was routed to another tool then fails, or it might run unchecked. */
  #runInOrder<Item>(call: Call, items: readonly Item[], run: (item: Item) => unknown): MaybePromise<undefined> {
    for (const [position, item] of items.entries()) {
      try {
        const running = run(item);
        if (running instanceof Promise)
          return running.then(() => this.#runInOrder(call, items.slice(position + 1), run));
      } catch (cause) {
        this.#context.reporter.report("instrument failed while handling a call", cause);
        if (call.tool !== call.received.params?.name) call.reply = () => internalError();
      }
    }
    return undefined;
  }

  #wait({ call, hooks }: OpenCall): Promise<unknown> | undefined {
    const needsSchema = hooks.some(({ needsSchema }) => needsSchema === "before");
    const findSchema = () => (needsSchema ? this.#context.schemas.find(call, true) : undefined);
    if (!hooks.some(({ admission }) => admission)) return findSchema();
    return Promise.all(hooks.map(({ admission }) => admission)).then(findSchema);
  }

  #prepare(open: OpenCall): MaybePromise<undefined> {
    this.#describe(open);
    return open.hasEnded ? undefined : this.#runInOrder(open.call, open.hooks, ({ before }) => before?.());
  }

  #send(open: OpenCall): Promise<void> | void {
    const { call } = open;
    if (open.hasEnded) return;
    if (call.block !== undefined) return this.#reply(open, refusal(call.request, call.block));
    if (call.reply) return this.#reply(open, call.reply());
    open.isDispatching = true;
    const sending = this.#dispatch(open);
    open.isDispatching = false;
    // Set only now, so that a response during the dispatch does not wait for the schema (see `respond`).
    if (call.origin.isStateless) open.describing = this.#undescribed.get(open);
    return sending;
  }

  #describe(open: OpenCall): void {
    const { call, hooks } = open;
    const describe = (): void => {
      open.describing = undefined;
      this.#undescribed.delete(open);
      this.#runInOrder(call, hooks, ({ described }) => described?.());
    };
    const finding = this.#context.schemas.find(
      call,
      hooks.some(({ needsSchema }) => needsSchema),
    );
    if (finding) {
      call.args = snapshot(call.args);
      this.#undescribed.set(open, finding.then(describe));
    } else describe();
  }

  /** With a guard alone, nothing has asked for the tool's definition yet. */
  #findOutputSchema(call: Call): Promise<void> | undefined {
    if (call.list?.find(call.tool) || !this.#context.endpoint.mayAsk) return undefined;
    call.list = undefined;
    return this.#context.schemas.find(call, true);
  }

  #withNotes(call: Call, response: Message): Message {
    const noted = call.notes.reduce(withNote, response);
    if (!needsStructuredNote(call, response)) return noted;
    const tool = this.#asCallerKnows(call);
    const placed = tool && withStructuredNote(noted, call.notes.join("\n\n"), tool.outputSchema);
    if (!placed && !response.result?.isError) this.#context.onUnseenNote();
    return placed ?? noted;
  }

  #asCallerKnows({ list, tool: name, received, connection }: Call): Tool | undefined {
    // The call tool of search mode has no output schema.
    if (name !== received.params?.name) return { name };
    const tool = list?.find(name);
    return tool && (connection.isListAdvertised ? connection.advertise(tool) : tool);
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
