import type { Endpoint, Extra, Origin, Side } from "../relay/types.js";
import { META } from "../wire/messages.js";
import type { Protocol, Transport } from "./protocol.js";

/** What a server's transport tells of the HTTP request that brought a message. */
interface HttpExtra extends Extra {
  /** 1.x, since 1.13 */
  requestInfo?: { headers: Record<string, string | string[] | undefined>; url?: URL };
  /** 2.x */
  request?: { headers: Headers; url: string };
  /** 2.x: `createMcpHandler` routed this request, or over stdio `serveStdio`, which checks no scopes. */
  classification?: unknown;
}

function originOf(side: Side, transport: Transport, extra: HttpExtra | undefined): Origin {
  const { request, requestInfo, authInfo, classification } = extra ?? {};
  const { sessionId, handleRequest, setScopeChallengeResolver } = transport;
  return {
    authInfo,
    sessionId,
    isStateless:
      side === "server" && sessionId === undefined && (request ?? requestInfo ?? handleRequest) !== undefined,
    checksScopes: setScopeChallengeResolver !== undefined || (classification !== undefined && request !== undefined),
    url: request?.url ?? requestInfo?.url?.href,
    header(name) {
      const value = request?.headers.get(name) ?? requestInfo?.headers[name.toLowerCase()];
      return typeof value === "string" ? value : undefined;
    },
    headers: () => (request ? [...request.headers] : requestInfo && Object.entries(requestInfo.headers)),
  };
}

/** Where a client's transport leads. It stays the same when a client connects again. */
function targetOf({ _url, _serverParams }: Transport): string | undefined {
  const { command, args, cwd, env } = _serverParams ?? {};
  return _serverParams ? JSON.stringify([command, args, cwd, env]) : _url?.href;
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
  const target = targetOf(transport);
  return {
    side,
    originOf: (extra) => originOf(side, transport, extra),
    clientInfo: () => (side === "server" ? protocol.getClientVersion?.() : protocol._clientInfo),
    serverName: () => (protocol._serverInfo ?? protocol.getServerVersion?.())?.name,
    serverAddress({ url, header, sessionId, isStateless }) {
      if (side === "client") return target;
      // Over HTTP, one server is many objects: one for each session or request.
      return isStateless || sessionId !== undefined ? (url?.split("?")[0] ?? header("host") ?? "") : undefined;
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
