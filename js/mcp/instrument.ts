import { CALL_OPTIONS, checkCallOptions, checkPerCall, ownerOf } from "../calls/settings.js";
import { checkCallbacks, checkOptions, mustBe } from "../host/options.js";
import { callerOf, resolve } from "./caller.js";
import { type Relay, RelayedConnection } from "./relay/connection.js";
import { ListCache } from "./relay/list-cache.js";
import type { Side } from "./relay/types.js";
import { attach, isAttached } from "./sdk/attach.js";
import { protocolOf } from "./sdk/protocol.js";
import { checkScopesUnwrapped } from "./sdk/scopes.js";
import { serverNamesOf } from "./server-names.js";
import { stepSettingsOf, stepsOf } from "./step-list.js";
import type { InstrumentOptions, McpPeer } from "./types.js";

const OPTIONS = [...CALL_OPTIONS, "server", "search", "principal", "conversationId", "isFailure", "captureIntent"];

const caches = new WeakMap<object, ListCache>();

/**
 * Traces each `tools/call` of an MCP server or client, with keyed hashes in place of its arguments. It can also
 * guard against loops, and put a server's tools behind a search tool. Returns the same server or client.
 *
 * @example
 * const fingerprinter = createFingerprinter({ key: process.env.TOOLSIFT_KEY });
 * instrument(server, { fingerprinter, principal: "local-user", onCall: (call) => calls.push(call) });
 */
export function instrument<Peer extends McpPeer>(serverOrClient: Peer, options: InstrumentOptions = {}): Peer {
  const { protocol, side } = protocolOf(serverOrClient);
  if (isAttached(protocol)) {
    throw new TypeError(`toolsift: this ${side} is already instrumented. Call instrument once, with all the options`);
  }
  check(options, side);
  const index = options.search?.index;
  const owner = ownerOf(options, typeof index === "object" && index !== null ? index : undefined);
  const settings = stepSettingsOf(options, owner);
  const cache = caches.get(owner) ?? new ListCache();
  caches.set(owner, cache);
  const names = serverNamesOf([options.guard ?? owner, owner]);

  const relay: Relay = {
    steps: stepsOf(side, settings, (unwrap) => checkScopesUnwrapped(serverOrClient, unwrap)),
    cache,
    reporter: settings,
    callerOf: (request, origin, connection) => callerOf(settings, request, origin, connection),
    serverOf: (incoming, connection) =>
      resolve(settings, "server", incoming.request, incoming.origin) ?? names.of(incoming, connection),
  };
  attach(protocol, side, (endpoint) => new RelayedConnection(relay, endpoint));
  return serverOrClient;
}

function check(options: InstrumentOptions, side: Side): void {
  checkOptions(options, OPTIONS);
  checkCallOptions(options);
  const { search, captureIntent, isFailure } = options;
  checkCallbacks({ isFailure });
  if (search !== undefined && side === "client") {
    throw new TypeError("toolsift: the search option is only for servers. To search a client's tools, use indexClient");
  }
  if (captureIntent !== undefined && typeof captureIntent !== "boolean") {
    throw mustBe("captureIntent", "a boolean", captureIntent);
  }
  for (const name of ["server", "principal", "conversationId"] as const) checkPerCall(name, options[name]);
}
