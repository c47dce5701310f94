// What toolsift assumes of the SDK's objects. It imports neither SDK, so either may be absent.

import { mustBe } from "../../host/options.js";
import { property } from "../../host/tools.js";
import type { Extra, Side } from "../relay/types.js";
import { type Fields, isFields, type Message } from "../wire/messages.js";

/** A request of Node or Express. Express's routers shorten `url`, and keep the whole in `originalUrl`. */
export interface NodeRequest {
  url?: string;
  originalUrl?: string;
  headers: Record<string, string | string[] | undefined>;
}

export interface Transport {
  start(): Promise<void>;
  close(): Promise<void>;
  send(message: Message, extra?: Extra): Promise<void>;
  onmessage?: (message: Message, extra?: Extra) => void;
  onclose?: () => void;
  sessionId?: string;
  /** A server's, over Streamable HTTP. */
  handleRequest?: (request: NodeRequest, ...rest: unknown[]) => unknown;
  setScopeChallengeResolver?: unknown;
  /** A client's, over HTTP. */
  _authProvider?: unknown;
  _url?: URL;
  _requestInit?: { headers?: unknown };
  /** A client's, over stdio. */
  _serverParams?: { command?: string; args?: string[]; cwd?: string; env?: Fields };
}

interface Implementation {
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

/** Finds the `Server` or `Client` in what the user passed. */
export function protocolOf(peer: unknown): { protocol: Protocol; side: Side } {
  const candidate: Fields | undefined = isFields(peer) ? (isFields(peer.server) ? peer.server : peer) : undefined;
  if (typeof candidate?.connect !== "function" || typeof candidate.request !== "function") {
    const { message } = mustBe("the first argument", "an MCP server or client", peer);
    throw new TypeError(`${message}. ${adviceFor(peer)}`);
  }
  const protocol = candidate as unknown as Protocol;
  return { protocol, side: typeof protocol.callTool === "function" ? "client" : "server" };
}

/** What to use for a framework's object, by a member that identifies the framework. */
const ADVICE_BY_MEMBER = {
  addTool: "For fastmcp, use wrapTool from toolsift/agent, or instrument each session.server on connect",
  toolsFromDefinitions: "For @ai-sdk/mcp, give await client.tools() to sift from toolsift/ai",
  getClient:
    "For LangChain, use siftMiddleware from toolsift/langchain, or instrument what getClient(name) resolves to",
  invalidateToolsCache:
    "@openai/agents keeps its client private: instrument the server, or use wrapTool from toolsift/agent",
};

function adviceFor(peer: unknown): string {
  const [, advice] = Object.entries(ADVICE_BY_MEMBER).find(([member]) => property(peer, member)) ?? [];
  return (
    advice ??
    "For the ai package use sift from toolsift/ai, for LangChain siftMiddleware from toolsift/langchain, " +
      "and for any function wrapTool from toolsift/agent"
  );
}

export function isVersion2(protocol: Protocol): boolean {
  return typeof protocol.getNegotiatedProtocolVersion === "function";
}

/**
 * Calls back with the current transport and each later one, once the SDK has put its handlers on it.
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
