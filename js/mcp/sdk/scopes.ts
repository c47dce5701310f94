// SDK 2.x checks a tool's scopes by its name before it dispatches the request, and so before the call tool is unwrapped.

import type { Request } from "../wire/messages.js";
import { type Extra, isVersion2, protocolOf, type ScopeChecker, type Transport } from "./protocol.js";

/** Whether a request to the call tool has met every scope check that a direct call would have met. */
export type WasChecked = (request: Request, extra: Extra | undefined, transport: Transport) => boolean;

/** Has the server check the scopes of the tool that a request will really run. Throws if it cannot. */
export function checkScopesUnwrapped(server: unknown, unwrap: (request: Request) => Request | undefined): WasChecked {
  const checker = server as ScopeChecker;
  const { resolveScopeChallenge } = checker;
  const checked = new WeakSet<Request>();
  if (typeof resolveScopeChallenge === "function") {
    checker.resolveScopeChallenge = (context) => {
      const request = unwrap(context.request);
      if (request) checked.add(context.request);
      return resolveScopeChallenge.call(checker, request ? { ...context, request } : context);
    };
  } else if (isVersion2(protocolOf(server).protocol)) {
    throw new TypeError(
      "toolsift: search needs the resolveScopeChallenge of an McpServer, or its call tool could pass by scope checks. " +
        "Pass a McpServer, not a Server: handlers of your own can go on its `server`",
    );
  }
  return (request, extra, transport) => {
    const checksScopes = transport.setScopeChallengeResolver !== undefined || extra?.classification !== undefined;
    return !checksScopes || checked.has(request);
  };
}
