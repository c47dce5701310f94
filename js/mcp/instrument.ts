import { type Instrumented, listen } from "./relay/connection.js";
import { tap } from "./relay/link.js";
import { onTransport, protocolOf } from "./sdk/protocol.js";
import { readSettings } from "./settings.js";
import { createSearchMode } from "./steps/search/index.js";
import type { InstrumentOptions, McpPeer } from "./types.js";

/** In the global registry, so that the ESM and CommonJS builds know each other's work. */
const INSTRUMENTED = Symbol.for("toolsift.instrumented");

/**
 * Traces each `tools/call` of an MCP server or client, with records in place of its arguments. It can also
 * guard against loops, and put a server's tools behind a search tool. Returns the server or client.
 *
 * @example
 * const fingerprinter = createFingerprinter({ key: process.env.TOOLSIFT_KEY });
 * instrument(server, { fingerprinter });
 */
export function instrument<Peer extends McpPeer>(serverOrClient: Peer, options: InstrumentOptions = {}): Peer {
  const { protocol, side } = protocolOf(serverOrClient);
  if (INSTRUMENTED in protocol) throw new TypeError(`toolsift: this ${side} is already instrumented`);
  const settings = readSettings(options);
  const search = options.search === undefined ? undefined : createSearchMode(serverOrClient, options.search, settings);
  Object.defineProperty(protocol, INSTRUMENTED, {});

  const instrumented: Instrumented = { settings, protocol, side, search };
  if (side === "client") watchRejections(instrumented);
  onTransport(protocol, (transport) => tap(transport, side, (link) => listen(instrumented, transport, link)));
  return serverOrClient;
}

/** A client that passes its `maxTotalTimeout` gives up on a call without a word to the transport. */
function watchRejections(instrumented: Instrumented): void {
  const { protocol } = instrumented;
  const { request } = protocol;
  const takeAbandon = (): (() => void) | undefined => {
    const abandon = instrumented.abandonLastCall;
    instrumented.abandonLastCall = undefined;
    return abandon;
  };
  protocol.request = (...args) => {
    takeAbandon();
    const response = request.apply(protocol, args);
    const abandon = takeAbandon();
    if (!abandon) return response;
    return response.catch((error) => {
      abandon();
      throw error;
    });
  };
}
