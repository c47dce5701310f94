import { randomId } from "../../host/random-id.js";
import { type Answer, internalError, type Message, type Params, type RequestId } from "../wire/messages.js";
import type { Endpoint, Extra, Incoming } from "./types.js";

const ANSWER_TIMEOUT_MS = 10_000;

/** The requests that toolsift itself sends to a server, which the caller never sees. */
export class OwnRequests {
  readonly #endpoint: Endpoint;
  readonly #open = new Map<unknown, { causeId: RequestId; settle(answer: Answer): void }>();
  #prefix: string | undefined;
  #count = 0;
  #isClosed = false;

  constructor(endpoint: Endpoint) {
    this.#endpoint = endpoint;
  }

  /** Sends a request with the authorization of `cause`. It never rejects: a failure becomes an error answer. */
  ask(method: string, params: Params, cause: Incoming): Promise<Answer> {
    if (this.#isClosed) return Promise.resolve(internalError("Connection closed"));
    // Unguessable, or a caller could have the answer to its own request taken for this one.
    this.#prefix ??= `toolsift-${randomId()}-`;
    const id = this.#prefix + this.#count++;
    const { side, toServer } = this.#endpoint;
    return new Promise((resolve) => {
      const settle = (answer: Answer): void => {
        clearTimeout(timer);
        this.#open.delete(id);
        resolve(answer);
      };
      const timer = setTimeout(settle, ANSWER_TIMEOUT_MS, internalError(`${method} timed out`));
      this.#open.set(id, { causeId: cause.request.id, settle });
      // A client's extra holds the options of one send, such as its stream, which are not to be shared.
      const deliver = async () =>
        toServer({ jsonrpc: "2.0", id, method, params }, side === "server" ? cause.extra : {});
      deliver().catch(() => settle(internalError(`${method} could not be sent`)));
    });
  }

  /** Whether a message from the server answers one of these requests, or is sent on account of one. */
  concerns(message: Message, extra: Extra | undefined): boolean {
    return (message.method === undefined && this.#isOwn(message.id)) || this.#isOwn(extra?.relatedRequestId);
  }

  take(message: Message, extra: Extra | undefined): Promise<void> | void {
    if (message.method === undefined) return this.#open.get(message.id)?.settle(message);
    // The transport has no stream for our request, so a request that the server makes meanwhile uses the cause's stream.
    const relatedRequestId = this.#open.get(extra?.relatedRequestId)?.causeId;
    if (message.id === undefined || relatedRequestId === undefined) return;
    return this.#endpoint.toCaller(message, { ...extra, relatedRequestId });
  }

  close(): void {
    this.#isClosed = true;
    for (const { settle } of this.#open.values()) settle(internalError("Connection closed"));
  }

  #isOwn(id: unknown): boolean {
    return this.#prefix !== undefined && typeof id === "string" && id.startsWith(this.#prefix);
  }
}
