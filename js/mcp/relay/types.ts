// What the relay asks of an SDK, and what it offers a step. docs/architecture.md follows a call through both.

import type { Caller } from "toolsift";
import type { Ending, FoundLoop, SearchOutcome } from "../../host/ending.js";
import type { MaybePromise } from "../../host/maybe-promise.js";
import type { Answer, Message, Request } from "../wire/messages.js";
import type { Tool } from "../wire/tools.js";

export type Side = "client" | "server";

/** A token that the server has verified: the SDK's `AuthInfo`. */
export interface VerifiedAuth {
  token: string;
  clientId: string;
  scopes: string[];
  extra?: Record<string, unknown>;
}

/** What travels beside a message: a transport's facts on the way in, the sender's options on the way out. */
export interface Extra {
  authInfo?: VerifiedAuth;
  /** Aborted in place of a cancellation message. */
  requestSignal?: AbortSignal;
  relatedRequestId?: string | number;
}

/** Passes a message on. Only a transport's `send` returns a promise. */
export type Pass = (message: Message, extra?: Extra) => Promise<void> | void;

/** Where a request came from. */
export interface Origin {
  authInfo: VerifiedAuth | undefined;
  sessionId: string | undefined;
  /** Whether each request may be another caller's, on a server that is rebuilt for it. */
  isStateless: boolean;
  /** Whether the SDK checks the scopes of such a request before it is dispatched. */
  checksScopes: boolean;
  /** Of the HTTP request that brought it to a server. */
  url: string | undefined;
  header(name: string): string | undefined;
  headers(): [name: string, value: unknown][] | undefined;
}

/** Tells apart servers that have the same name. It must never be exported. */
export interface Address {
  /** A URL or a command line. */
  place: string;
  /** The headers that a client signs in with. */
  login?: string | undefined;
}

/** A place between a caller and its server, which looks the same in a client and in a server, and in each SDK. */
export interface Endpoint {
  side: Side;
  toServer: Pass;
  toCaller: Pass;
  originOf(extra: Extra | undefined): Origin;
  clientInfo(): unknown;
  serverName(): unknown;
  serverAddress(origin: Origin): Address | undefined;
  protocolVersion(): string | undefined;
  isOverHttp: boolean;
  /** False where a request of toolsift's own could send the user to authorize. */
  mayAsk: boolean;
  /** Whether the SDK itself makes a span for each call, and measures it. */
  makesSpans(): boolean;
  /** Runs a server's dispatch of one request, and calls back inside the span that the SDK starts for it. */
  watchSpan<Result>(inSpan: () => void, dispatch: () => Result): Result;
  /** Whether the response to this request will never pass the transport. */
  respondsElsewhere(request: Request): boolean;
}

/** As much of an endpoint as a step may know. */
export type Place = Pick<
  Endpoint,
  | "side"
  | "clientInfo"
  | "serverName"
  | "serverAddress"
  | "protocolVersion"
  | "isOverHttp"
  | "mayAsk"
  | "makesSpans"
  | "watchSpan"
>;

/** Receives every message at an endpoint, and passes it on. */
export interface Listener {
  fromCaller: Pass;
  fromServer: Pass;
  /** The caller has given up on a request without a message. */
  abandoned(id: unknown): void;
  /** A client is about to close, and waits for this first. It must not reject. */
  closing(): Promise<unknown> | undefined;
  closed(): void;
}

/** A list of tools, or one page of it. It never changes, and equal lists are mostly one object. */
export interface ServerTools {
  readonly tools: readonly Tool[];
  find(name: string): Tool | undefined;
}

/** Every tool that a caller may list, or why not. `result` is the first page, for its cache hints and the like. */
export interface ListAnswer extends Answer {
  list: ServerTools;
}

/** A request as it arrived, and who sent it. */
export interface Incoming {
  readonly request: Request;
  readonly extra: Extra | undefined;
  readonly origin: Origin;
  readonly caller: Caller & { now: number };
  /** Only a call has its server named as it arrives. */
  readonly server?: string;
}

export interface Connection {
  readonly endpoint: Place;
  /** Shared with no other connection, and not to be guessed. */
  id(): string;
  /** A separate object, so that keeping it does not keep the connection in memory. */
  readonly state: { isOpen: boolean };
  /** Asks the server now, as the sender of this request, so that the server's own rules apply. */
  listAs(incoming: Incoming): Promise<ListAnswer>;
  /** The list that this sender was given a short while ago, if it is still trusted. */
  trustedList(incoming: Incoming): ServerTools | undefined;
  listOf(tools: readonly Tool[]): ServerTools;
  /** Changes the tool of a call that is still waiting for its `admission`. */
  redirect(call: Call, tool: string): void;
  /** A tool as the steps would have the caller see it. */
  advertise(tool: Tool): Tool;
  /** False while the caller may hold a list from before `instrument` was called. */
  readonly isListAdvertised: boolean;
}

/** One `tools/call` under way. The steps speak to each other only through it. */
export interface Call extends Incoming {
  readonly connection: Connection;
  /** These two change only by `redirect`. */
  tool: string;
  server: string;
  /** What the caller sent, which differs from `request` after a step's `route`. */
  readonly received: Request;
  /** What the server is to get. */
  request: Request;
  /** The arguments that make up the call, for records and comparisons. */
  args: unknown;
  /** The list that holds the tool's schema, if any does. It is settled by the time of `described`. */
  list?: ServerTools | undefined;
  /** Answers in the server's place. It must not throw or reject. */
  reply?: (() => Answer | Promise<Answer>) | undefined;
  /** Why the call may not run. The model is told, and the outcome is `blocked`. */
  block?: string | undefined;
  intent?: string | undefined;
  loop?: FoundLoop | undefined;
  /** For a call of the search tool. */
  search?: SearchOutcome | undefined;
  /** For the model to read after the result. */
  readonly notes: string[];
}

/** What a step does for one call, in this order. A hook that gives a promise, which must not reject, holds up the rest. */
export interface Hooks {
  /** The call, and the connection's later requests, wait for this. It must not reject. */
  admission?: Promise<unknown>;
  /** Has the relay ask for a list if the tool's schema is not known: before the call goes on, or while it runs. */
  needsSchema?: "before" | "meanwhile" | undefined;
  /** `call.list` is settled. With a slow list that nothing waits for, this comes late, even after `after`. */
  described?(): void;
  /** May change `call.request`, or set `call.reply` or `call.block`. */
  before?(): MaybePromise<void>;
  /** Wraps the sending of the call to the server. */
  around?<Result>(send: () => Result): Result;
  /** May change the ending that later steps see, or add to `call.notes`. It comes once, however the call ends. */
  after?(ending: Ending): MaybePromise<void>;
}

/**
 * One thing that `instrument` does. Steps run in the order of its list. A stateless server makes new steps for each
 * request, so lasting state must be kept with an object of the user's, as the history is kept with the guard.
 *
 * The relay reports a throw from `open`, `described`, `before`, `after` or `advertise`. No other member may throw.
 */
export interface Step {
  /** The call that a `tools/call` stands for, if it is another. */
  route?(request: Request): Request | undefined;
  open?(call: Call): Hooks | undefined;
  /** Answers `tools/list` in the server's place. It must not reject. */
  list?(incoming: Incoming, connection: Connection): Promise<Answer>;
  /** Called with each list that the server gives. */
  listed?(list: ServerTools): void;
  advertise?(tool: Tool): Tool;
  /** Called when a connection that was used for tools ends, unless it was stateless. */
  sessionEnded?(connection: Connection, seconds: number): void;
}
