// What toolsift assumes of the SDK's objects. It imports neither SDK, so either may be absent.

import { mustBe } from "../../host/options.js";
import type { VerifiedAuth } from "../types.js";
import { type Fields, isFields, type Message, type Request } from "../wire/messages.js";

/** What travels beside a message: a transport's facts on the way in, the sender's options on the way out. */
export interface Extra {
  authInfo?: VerifiedAuth;
  /** 1.x */
  requestInfo?: { headers: Record<string, string | string[] | undefined> };
  /** 2.x */
  request?: { headers: Headers };
  /** 2.x: `createMcpHandler` routed this request. */
  classification?: unknown;
  /** 2.x: aborted in place of a cancellation message. */
  requestSignal?: AbortSignal;
  relatedRequestId?: string | number;
}

export interface Transport {
  start(): Promise<void>;
  send(message: Message, extra?: Extra): Promise<void>;
  onmessage?: (message: Message, extra?: Extra) => void;
  onclose?: () => void;
  sessionId?: string;
  setScopeChallengeResolver?: unknown;
  /** A client's, over HTTP. */
  _authProvider?: unknown;
  _url?: URL;
  /** A client's, over stdio. */
  _serverParams?: { command?: string; args?: string[] };
}

export interface Implementation {
  name: string;
  version: string;
}

/** 2.x with `openTelemetry: true`: a span that the SDK has started. */
interface Scope {
  run(work: () => void): void;
}

/** A `Server` or a `Client`. The SDK calls the members with an underscore private: none is relied on to exist. */
export interface Protocol {
  connect(transport: Transport, ...rest: unknown[]): Promise<void>;
  request(...args: unknown[]): Promise<unknown>;
  transport?: Transport;
  callTool?: unknown;
  getClientVersion?(): Implementation | undefined;
  getServerVersion?(): Implementation | undefined;
  /** 2.x */
  getNegotiatedProtocolVersion?(): string | undefined;
  _serverInfo?: Implementation;
  _clientInfo?: Implementation;
  _taskMessageQueue?: unknown;
  _instrumentation?: { receive?(operation: unknown): Scope | undefined };
}

/** A `McpServer`. 2.x asks it which scopes a request needs, before the request is dispatched. */
export interface ScopeChecker {
  resolveScopeChallenge?(context: { request: Request }): unknown;
}

export type Side = "client" | "server";

/** Finds the `Server` or `Client` in what the user passed. */
export function protocolOf(peer: unknown): { protocol: Protocol; side: Side } {
  const candidate: Fields | undefined = isFields(peer) ? (isFields(peer.server) ? peer.server : peer) : undefined;
  if (typeof candidate?.connect !== "function" || typeof candidate.request !== "function") {
    throw mustBe("the first argument", "an MCP server or client", peer);
  }
  const protocol = candidate as unknown as Protocol;
  return { protocol, side: typeof protocol.callTool === "function" ? "client" : "server" };
}

export function isVersion2(protocol: Protocol): boolean {
  return typeof protocol.getNegotiatedProtocolVersion === "function";
}

function cameOverHttp(extra: Extra | undefined): boolean {
  return (extra?.request ?? extra?.requestInfo) !== undefined;
}

/** Whether each request may be another caller's, on a server that is rebuilt for it. */
export function isStateless(side: Side, transport: Transport, extra: Extra | undefined): boolean {
  return side === "server" && transport.sessionId === undefined && cameOverHttp(extra);
}

/** Such a transport answers a 401 or 403 by sending its user to authorize, and no request can opt out. */
export function mayStartAuthorization(transport: Transport): boolean {
  return Boolean(transport._authProvider);
}

/** Tells the server at one end of a connection from others, and stays the same when that connects again. */
export function serverIdOf(protocol: Protocol, transport: Transport): string {
  const { name } = protocol._serverInfo ?? protocol.getServerVersion?.() ?? {};
  const { command, args } = transport._serverParams ?? {};
  return JSON.stringify([name, transport._url, command, args]);
}

export function headerOf(extra: Extra | undefined, name: string): string | undefined {
  const value = extra?.request?.headers.get(name) ?? extra?.requestInfo?.headers[name.toLowerCase()];
  return typeof value === "string" ? value : undefined;
}

/**
 * Calls back with the present transport and each later one, once the SDK has put its handlers on it.
 * The SDK gets the transport itself and no wrapper, which would hide the members that check scopes.
 */
export function onTransport(protocol: Protocol, callback: (transport: Transport) => void): void {
  const { connect } = protocol;
  protocol.connect = async (transport, ...rest) => {
    let isDone = protocol.transport === transport;
    const callBackIfReady = (): void => {
      if (isDone || protocol.transport !== transport) return;
      isDone = true;
      callback(transport);
    };
    // A server's first message can arrive while its transport starts.
    const { start } = transport;
    const startAfterCallback = (): Promise<void> => {
      callBackIfReady();
      return start.call(transport);
    };
    transport.start = startAfterCallback;
    try {
      await connect.call(protocol, transport, ...rest);
    } finally {
      if (transport.start === startAfterCallback) transport.start = start;
    }
    // A 2.x client that probes the version starts the transport first, and replaces its handlers afterwards.
    callBackIfReady();
  };
  if (protocol.transport) callback(protocol.transport);
}

/** Whether the SDK itself makes a span for each call. */
export function makesSpans(protocol: Protocol): boolean {
  return typeof protocol._instrumentation?.receive === "function";
}

/** Runs a server's dispatch of one request, and calls back inside the span that the SDK starts for it. */
export function dispatchWatchingSpan<Result>(protocol: Protocol, inSpan: () => void, dispatch: () => Result): Result {
  const instrumentation = protocol._instrumentation;
  protocol._instrumentation = {
    ...instrumentation,
    receive(operation) {
      const scope = instrumentation?.receive?.(operation);
      scope?.run(inSpan);
      return scope;
    },
  };
  try {
    return dispatch();
  } finally {
    protocol._instrumentation = instrumentation;
  }
}
