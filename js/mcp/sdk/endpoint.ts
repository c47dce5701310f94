import type { Address, Endpoint, Extra, Origin, Side } from "../relay/types.js";
import { META } from "../wire/messages.js";
import type { NodeRequest, Protocol, Transport } from "./protocol.js";

/** What a server's transport tells of the HTTP request that brought a message. */
interface HttpExtra extends Extra {
  /** 1.x, since 1.13 */
  requestInfo?: { headers: NodeRequest["headers"]; url?: URL };
  /** 2.x */
  request?: { headers: Headers; url: string };
  /** 2.x: `createMcpHandler` routed this request, or over stdio `serveStdio`, which checks no scopes. */
  classification?: unknown;
}

/**
 * Older 1.x transports pass on no URL, and before 1.13 no headers. A stateless one mostly serves a single request,
 * and then that is the one that brought each message.
 */
function watchOnlyRequest(transport: Transport): () => NodeRequest | undefined {
  const { handleRequest } = transport;
  let only: NodeRequest | undefined;
  let count = 0;
  if (handleRequest) {
    transport.handleRequest = (request, ...rest) => {
      only = ++count === 1 ? request : undefined;
      return handleRequest.call(transport, request, ...rest);
    };
  }
  return () => only;
}

function originOf(
  side: Side,
  transport: Transport,
  extra: HttpExtra | undefined,
  only: NodeRequest | undefined,
): Origin {
  const { request, requestInfo = only && { headers: only.headers }, authInfo, classification } = extra ?? {};
  const { sessionId, handleRequest, setScopeChallengeResolver } = transport;
  return {
    authInfo,
    sessionId,
    isStateless:
      side === "server" && sessionId === undefined && (request ?? requestInfo ?? handleRequest) !== undefined,
    checksScopes: setScopeChallengeResolver !== undefined || (classification !== undefined && request !== undefined),
    url: request?.url ?? requestInfo?.url?.href ?? only?.originalUrl ?? only?.url,
    header(name) {
      const value = request?.headers.get(name) ?? requestInfo?.headers[name.toLowerCase()];
      return typeof value === "string" ? value : undefined;
    },
    headers: () => (request ? [...request.headers] : requestInfo && Object.entries(requestInfo.headers)),
  };
}

/** Where a client's transport leads. It stays the same when a client connects again. */
function targetOf({ _url, _requestInit, _serverParams }: Transport): Address | undefined {
  const { command, args, cwd, env } = _serverParams ?? {};
  if (_serverParams) return { place: JSON.stringify([command, args, cwd, env]) };
  const headers = _requestInit?.headers;
  return _url && { place: _url.href, login: JSON.stringify(headers instanceof Headers ? [...headers] : headers) };
}

function watchSpan<Result>(protocol: Protocol, inSpan: () => void, dispatch: () => Result): Result {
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

/** All that the relay knows of an SDK's server or client, and of the transport that it is on. */
export function describeEndpoint(
  protocol: Protocol,
  side: Side,
  transport: Transport,
): Omit<Endpoint, "toServer" | "toCaller"> {
  const onlyRequest = watchOnlyRequest(transport);
  const target = targetOf(transport);
  return {
    side,
    originOf: (extra) => originOf(side, transport, extra, onlyRequest()),
    clientInfo: () => (side === "server" ? protocol.getClientVersion?.() : protocol._clientInfo),
    serverName: () => (protocol._serverInfo ?? protocol.getServerVersion?.())?.name,
    serverAddress({ url, header, sessionId, isStateless }) {
      if (side === "client") return target;
      // Over HTTP, one server is many objects: one for each session or request.
      if (!isStateless && sessionId === undefined) return undefined;
      // HTTP+SSE has its session's id in the URL.
      return { place: `${header("host")} ${url?.replace(sessionId ?? "", "")}` };
    },
    protocolVersion: () => protocol.getNegotiatedProtocolVersion?.(),
    isOverHttp: transport._url !== undefined && /^https?:/.test(transport._url.href),
    // Such a transport answers a 401 or 403 by sending its user to authorize, and no request can opt out.
    mayAsk: side === "server" || !transport._authProvider,
    makesSpans: () => typeof protocol._instrumentation?.receive === "function",
    watchSpan: (inSpan, dispatch) => watchSpan(protocol, inSpan, dispatch),
    // 1.x puts the response to such a call in the task's queue.
    respondsElsewhere: ({ params }) => Boolean(params?._meta?.[META.relatedTask] && protocol._taskMessageQueue),
  };
}
