import type { Extra, Side, Transport } from "../sdk/protocol.js";
import { type Answer, INTERNAL_ERROR, type Message, type Params, type RequestId } from "../wire/messages.js";

const ANSWER_TIMEOUT_MS = 10_000;

/** A message's way onward. Only a transport's `send` returns a promise. */
export type Pass = (message: Message, extra?: Extra) => Promise<void> | void;

/** Hears all that passes between the caller of tools and the server that has them, and passes it on. */
export interface Listener {
  fromCaller: Pass;
  fromServer: Pass;
  closed(): void;
}

/** A place between the caller and the server, which looks the same in a client and in a server. */
export interface Link {
  toServer: Pass;
  toCaller: Pass;
  isClosed(): boolean;
  /** Sends the server a request that the caller never hears of, with the rights of the one that caused it. */
  ask(method: string, params: Params, cause: { id: RequestId; extra: Extra | undefined }): Promise<Answer>;
}

function failure(message: string): Answer {
  return { error: { code: INTERNAL_ERROR, message } };
}

/** Puts a listener between a connected transport and the SDK. */
export function tap(transport: Transport, side: Side, listen: (link: Link) => Listener): void {
  const { onmessage, onclose, send } = transport;
  const receive: Pass = (message, extra) => onmessage?.call(transport, message, extra);
  const transmit: Pass = (message, extra) => send.call(transport, message, extra);
  const [toServer, toCaller] = side === "server" ? [receive, transmit] : [transmit, receive];

  const asked = new Map<unknown, { causeId: RequestId; settle(answer: Answer): void }>();
  let ownPrefix: string | undefined;
  let askedCount = 0;
  let isClosed = false;
  const isOwn = (id: unknown): boolean => ownPrefix !== undefined && typeof id === "string" && id.startsWith(ownPrefix);

  const ask: Link["ask"] = (method, params, cause) =>
    new Promise((resolve) => {
      if (isClosed) return resolve(failure("Connection closed"));
      // Unguessable, or a caller could have the answer to its own request taken for this one.
      ownPrefix ??= `toolsift-${crypto.getRandomValues(new Uint32Array(3)).join("-")}-`;
      const id = ownPrefix + askedCount++;
      const settle = (answer: Answer): void => {
        clearTimeout(timer);
        asked.delete(id);
        resolve(answer);
      };
      const timer = setTimeout(settle, ANSWER_TIMEOUT_MS, failure(`${method} timed out`));
      asked.set(id, { causeId: cause.id, settle });
      // A client's extra holds the options of one send, such as its stream, which are not to be shared.
      const deliver = async () =>
        toServer({ jsonrpc: "2.0", id, method, params }, side === "server" ? cause.extra : {});
      deliver().catch(() => settle(failure(`${method} could not be sent`)));
    });

  const listener = listen({ toServer, toCaller, ask, isClosed: () => isClosed });

  const fromServer: Pass = (message, extra) => {
    if (message.method === undefined && isOwn(message.id)) return asked.get(message.id)?.settle(message);
    if (!isOwn(extra?.relatedRequestId)) return listener.fromServer(message, extra);
    // The transport knows no stream for our request, so what the server asks meanwhile takes that of its cause.
    const relatedRequestId = asked.get(extra?.relatedRequestId)?.causeId;
    if (message.id !== undefined && relatedRequestId !== undefined) {
      return toCaller(message, { ...extra, relatedRequestId });
    }
  };

  // A closed transport may be connected again, and then has a new listener around this one.
  const fromCaller: Pass = (message, extra) => (isClosed ? toServer : listener.fromCaller)(message, extra);

  const [inbound, outbound] = side === "server" ? [fromCaller, fromServer] : [fromServer, fromCaller];
  transport.onmessage = (message, extra) => void inbound(message, extra);
  transport.send = (message, extra) => outbound(message, extra) ?? Promise.resolve();
  transport.onclose = () => {
    isClosed = true;
    listener.closed();
    for (const { settle } of asked.values()) settle(failure("Connection closed"));
    onclose?.call(transport);
  };
}
