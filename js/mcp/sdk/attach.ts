import type { Endpoint, Listener, Pass, Side } from "../relay/types.js";
import { describeEndpoint } from "./endpoint.js";
import { onTransport, type Protocol, type Transport } from "./protocol.js";

type Listen = (endpoint: Endpoint) => Listener;

const attached = new WeakSet<Protocol>();

export function isAttached(protocol: Protocol): boolean {
  return attached.has(protocol);
}

/** Puts a listener between a server or client and each transport that it has. */
export function attach(protocol: Protocol, side: Side, listen: Listen): void {
  attached.add(protocol);
  const onCallSent = side === "client" ? watchRejections(protocol) : undefined;
  onTransport(protocol, (transport) => intercept(protocol, side, transport, listen, onCallSent));
}

function intercept(
  protocol: Protocol,
  side: Side,
  transport: Transport,
  listen: Listen,
  onCallSent?: OnCallSent,
): void {
  const { onmessage, onclose, send, close } = transport;
  const receive: Pass = (message, extra) => onmessage?.call(transport, message, extra);
  const transmit: Pass = (message, extra) => send.call(transport, message, extra);
  const [toServer, toCaller] = side === "server" ? [receive, transmit] : [transmit, receive];
  const endpoint = Object.assign(describeEndpoint(protocol, side, transport), { toServer, toCaller });
  const listener = listen(endpoint);
  let initializeId: unknown;
  let isClosed = false;

  const fromCaller: Pass = (message, extra) => {
    // A closed transport may be connected again, and then has a new listener around this one.
    if (isClosed) return toServer(message, extra);
    const { id, method } = message;
    if (method === "initialize") initializeId = id;
    if (method === "tools/call") onCallSent?.(() => listener.abandoned(id));
    return listener.fromCaller(message, extra);
  };
  const fromServer: Pass = (message, extra) => {
    // 1.x does not keep the revision that it agreed on.
    const version = message.id === initializeId ? message.result?.protocolVersion : undefined;
    if (typeof version === "string") endpoint.protocolVersion = () => version;
    return listener.fromServer(message, extra);
  };

  const [inbound, outbound] = side === "server" ? [fromCaller, fromServer] : [fromServer, fromCaller];
  transport.onmessage = (message, extra) => void inbound(message, extra);
  transport.send = (message, extra) => outbound(message, extra) ?? Promise.resolve();
  // Without this wait, a client that closes right after its only call would lose that call's records.
  if (side === "client")
    transport.close = () => listener.closing()?.then(() => close.call(transport)) ?? close.call(transport);
  transport.onclose = () => {
    isClosed = true;
    listener.closed();
    onclose?.call(transport);
  };
}

/** Registers a function to run if the caller gives up on the call that is being sent. */
type OnCallSent = (abandon: () => void) => void;

/** A client that passes its `maxTotalTimeout` gives up on a call without telling the transport. */
function watchRejections(protocol: Protocol): OnCallSent {
  const { request } = protocol;
  let sent: (() => void)[] | undefined;
  protocol.request = (...args) => {
    const [outer, own] = [sent, [] as (() => void)[]];
    sent = own;
    try {
      const response = request.apply(protocol, args);
      const [abandon] = own;
      if (!abandon) return response;
      return response.catch((error) => {
        abandon();
        throw error;
      });
    } finally {
      sent = outer;
    }
  };
  return (abandon) => void sent?.push(abandon);
}
