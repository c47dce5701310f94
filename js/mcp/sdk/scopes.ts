// SDK 2.x checks a tool's scopes by its name before it dispatches the request, and so before the call tool is unwrapped.

import type { Request } from "../wire/messages.js";
import { isVersion2, protocolOf } from "./protocol.js";

/** A `McpServer`. 2.x asks it which scopes a request needs. */
interface ScopeChecker {
  resolveScopeChallenge?(context: { request: Request }): unknown;
}

/**
 * Makes the server check the scopes of the tool that a request will really run, and throws if it cannot.
 * The returned function takes a request that was checked this way. It gives a test of whether the same sender has the
 * scopes for another request.
 */
export function checkScopesUnwrapped(
  server: unknown,
  unwrap: (request: Request) => Request | undefined,
): (request: Request) => ((other: Request) => Promise<boolean>) | undefined {
  const checker = server as ScopeChecker;
  const { resolveScopeChallenge } = checker;
  const { protocol } = protocolOf(server);
  const checked = new WeakMap<Request, (other: Request) => Promise<boolean>>();
  if (typeof resolveScopeChallenge === "function") {
    checker.resolveScopeChallenge = (context) => {
      const challengeOf = (request: Request) => resolveScopeChallenge.call(checker, { ...context, request });
      const maySend = async (other: Request) => (await challengeOf(other)) === undefined;
      const request = unwrap(context.request);
      if (request) checked.set(context.request, (other) => maySend(other).catch(() => false));
      return challengeOf(request ?? context.request);
    };
  } else if (isVersion2(protocol)) {
    const advice =
      protocol === server
        ? "Pass a McpServer, not a Server: handlers of your own can go on its `server`"
        : "It came with @modelcontextprotocol/server 2.1.0: upgrade to that or later";
    throw new TypeError(
      `toolsift: search needs the resolveScopeChallenge of an McpServer, or its call tool could pass by scope checks. ${advice}`,
    );
  }
  return (request) => checked.get(request);
}
