// Every HTTP request of the proxy goes out here: to servers, to authorization servers and to the embedder.

import type { Dispatcher, RequestInit as UndiciInit } from "undici";

type Undici = typeof import("undici");

/** Node's own fetch gives up on a call, or on a quiet stream, after five minutes. */
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };
/**
 * A server may close an idle connection just as a call is sent on it. That call cannot be sent again, since it may have
 * run. So a connection is reused only for a second, which is sooner than servers and load balancers close one.
 */
const BRIEF_REUSE = { keepAliveTimeout: 1000, keepAliveMaxTimeout: 1000 };
const CONNECTIONS = { ...NO_TIMEOUTS, ...BRIEF_REUSE };
/** These bypass an HTTP proxy, which would take them for its own machine. */
const LOOPBACK = /^(127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|(.+\.)?localhost)$/;

export class UnusableProxy extends Error {}

let direct: Dispatcher | undefined;
let byEnvironment: Dispatcher | undefined;

/** A fetch with no time limit of its own, which honours `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY`. */
export async function httpFetch(url: string | URL, init?: RequestInit): Promise<Response> {
  // Loaded here, since local servers need none of it.
  const undici = (await import("undici")).default as unknown as Undici;
  const dispatcher = dispatcherFor(new URL(url), undici);
  const { body, status, statusText, headers } = await undici.fetch(url, { ...(init as UndiciInit), dispatcher });
  // The SDK checks `instanceof Response`, which undici's own class would fail.
  return new Response(body as ReadableStream | null, { status, statusText, headers: [...headers] });
}

function dispatcherFor({ hostname }: URL, undici: Undici): Dispatcher {
  if (LOOPBACK.test(hostname)) {
    direct ??= new undici.Agent(CONNECTIONS);
    return direct;
  }
  byEnvironment ??= environmentAgent(undici);
  return byEnvironment;
}

/** It reads the variables as curl does: a proxy's scheme may be left out, and a domain covers those under it. */
function environmentAgent({ EnvHttpProxyAgent, Pool }: Undici): Dispatcher {
  const variable = (name: string) => process.env[name] || process.env[name.toUpperCase()] || "";
  const address = (name: string) => variable(name).replace(/^(?!$|\w+:\/\/)/, "http://");
  const { emitWarning } = process;
  // The agent calls itself experimental on standard error, which is the host's log.
  process.emitWarning = () => {};
  try {
    return new EnvHttpProxyAgent({
      httpProxy: address("http_proxy"),
      httpsProxy: address("https_proxy"),
      noProxy: variable("no_proxy").replace(/(?:\*?\.)?(\w[^,\s]*)/g, "$1,.$1"),
      // Many proxies allow a tunnel only for HTTPS.
      proxyTunnel: false,
      factory: (origin, options) => new Pool(origin, { ...options, ...CONNECTIONS }),
    });
  } catch {
    // The cause may quote the proxy's password.
    throw new UnusableProxy("HTTP_PROXY or HTTPS_PROXY is not an http or https address");
  } finally {
    process.emitWarning = emitWarning;
  }
}
