import { memoize } from "../../host/memoize.js";
import { fieldsOf } from "../wire/messages.js";
import type { Incoming } from "./types.js";

/**
 * The headers and `_meta` keys that differ from one request to the next, and say nothing of who asks. A name that is
 * missing here costs only speed: its requests share no list.
 */
const PER_REQUEST = new RegExp(
  [
    "trace(parent|state|-?id|-context)|^(x-)?b3|^x-datadog-|^sentry-trace$",
    "(request|correlation|invocation|call|tool_?use)[-_]?id$|^x-request-start$|^(cf-ray|x-vercel-id|x-amz-cf-id)$",
    "^(content-length|date|dpop|mcp-name|mcp-method|x-forwarded-port)$|^mcp-param-",
    "^progressToken$|/related-task$|^toolsift/",
  ].join("|"),
  "i",
);

const MAX_NAMES = 256;
const isLasting = memoize(MAX_NAMES, (name) => !PER_REQUEST.test(name));

function lasting(entries: [string, unknown][]): [string, unknown][] {
  return entries.filter((entry) => isLasting(entry[0])).sort((a, b) => (a[0] < b[0] ? -1 : 1));
}

/**
 * A key made of all that a server can know about a request's sender. Requests with the same key share a list of tools.
 * There is no key if an old SDK hides the URL from a stateless server's request, since its tools may depend on the URL.
 */
export function audienceOf({ request, origin, caller }: Incoming): string | undefined {
  if (origin.isStateless && origin.url === undefined) return undefined;
  const meta = Object.entries(fieldsOf(request.params?._meta));
  try {
    return JSON.stringify([
      caller.principal,
      origin.authInfo,
      origin.url,
      lasting(origin.headers() ?? []),
      lasting(meta),
    ]);
  } catch {
    return undefined;
  }
}
