// What other instrumentation leaves on tool spans. Conventions differ and multiply, so names are matched by their words.

export type Attributes = Record<string, unknown>;

/**
 * A part of a dotted name that holds content. The tool chose whatever follows it, so even `arguments.id` is content.
 */
const CONTENT_PART =
  /(^|[._])(arguments?|args|kwargs|param(eter)?s?|inputs?|outputs?|results?|content|body|payload)(\.|$)/;
/** Words that also mean content, unless the name ends in a `FACT` about it, as `response.id` does. */
const CONTENT_WORD = wordsIn(
  "arguments? args kwargs param(eter)?s? inputs? outputs? results? contents? body payload responses? " +
    "prompts? completions? messages? msg text query statement stack(trace)? traceback stdout stderr headers? " +
    "retval sql command_line cmdline",
);
const FACT = /[._](id|model|status_code|finish_reasons?|(mime|content)_type)$/;
const ERROR_TEXT = /^exception\.|(^|[._])(err|error|exception|status)[._](details?|description|reason|cause)$/;
/** These are content only at the end of a name: `llm_request`, but not `request.method`. */
const LAST_WORD =
  /(^|[._])(request|err|error|exception|values?|returns?|returned|answer|observation|data|command|cmd)$/;
/**
 * A tool puts its arguments into the URLs that it requests. A URL's scheme, host and template hold none, and are kept.
 */
const ADDRESS =
  /(^|[._])(urls?|uri|href|referr?er)$|(^|[._])url[._](full|original|path|fragment)$|^http\.(target|path)$/;
/** An event name that a program chose. Loggers use the whole message as the name, which does not match this. */
const EVENT_NAME = /^[A-Za-z][A-Za-z_.:-]{0,63}$/;
const MEASURE = /[._](size|count|length|bytes|tokens)$|(^|\.)(usage|token_count)\./;
const SESSION = /(session|conversation)[._-]?id$/i;

/** What the conventions define for a tool call, and whose values no caller or tool chooses freely. */
const KNOWN_SAFE = new Set([
  ...["mcp.method.name", "mcp.protocol.version", "mcp.tool.name", "jsonrpc.request.id", "jsonrpc.protocol.version"],
  ...["gen_ai.operation.name", "gen_ai.tool.name", "gen_ai.tool.type", "gen_ai.tool.call.id", "gen_ai.provider.name"],
  ...["tool.name", "ai.toolCall.name", "ai.toolCall.id", "openinference.span.kind", "traceloop.span.kind"],
  ...[
    "error.type",
    "rpc.status_code",
    "rpc.response.status_code",
    "rpc.system",
    "http.request.method",
    "http.response.status_code",
  ],
  ...["network.transport", "network.protocol.name", "network.protocol.version"],
]);

function wordsIn(words: string): RegExp {
  return new RegExp(`(^|[._])(${words.replaceAll(" ", "|")})([._]|$)`);
}

export function isSessionId(name: string): boolean {
  return SESSION.test(name);
}

/** Whether an attribute may hold an argument, a result, an error's text or a session id. */
export function isRaw(spelling: string, value: unknown): boolean {
  const name = spelling.replace(/(?<=[a-z\d])(?=[A-Z])|[-\s/:]/g, "_").toLowerCase();
  if (typeof value === "number" && MEASURE.test(name)) return false;
  if (CONTENT_PART.test(name) || ERROR_TEXT.test(name) || ADDRESS.test(name) || isSessionId(name)) return true;
  // Jaeger and Datadog mark a failure with `error: true` or `error: 1`.
  if (LAST_WORD.test(name)) return typeof value === "object" || (typeof value === "string" && value !== "true");
  return CONTENT_WORD.test(name) && !FACT.test(name);
}

/** Whether an event is an exception, or its name may be a message. */
export function isRawEvent(name: string): boolean {
  return name === "exception" || !EVENT_NAME.test(name);
}

export function isKnownSafe(name: string): boolean {
  return KNOWN_SAFE.has(name);
}

export function without(attributes: Attributes, isDropped: (name: string, value: unknown) => boolean): Attributes {
  return Object.fromEntries(Object.entries(attributes).filter(([name, value]) => !isDropped(name, value)));
}
