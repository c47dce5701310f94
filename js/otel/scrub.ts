// What other instrumentation leaves on tool spans. Conventions differ and multiply, so names are matched by their words.

export type Attributes = Record<string, unknown>;

/** A whole part of a dotted name: `gen_ai.tool.call.arguments`, `input.value`, but not `gen_ai.usage.input_tokens`. */
const CONTENT =
  /(^|\.)(tool_?|function_)?(arguments?|args|param(eter)?s?|inputs?|outputs?|results?|content|body|payload)(\.|_json$|$)/i;
/** `tool.response` and `mcp.response.value`, but not the facts about a response that the conventions define. */
const RESPONSE = /(^|\.)(tool_?|function_)?responses?(\.(?!(status_code|id|model|finish_reasons)$)|_json$|$)/i;
const ERROR_TEXT = /^(exception\.|error\.(message|msg|stack|details)|otel\.status_description)/i;
const SESSION = /(session|conversation)[._-]?id$/i;

export function isSessionId(name: string): boolean {
  return SESSION.test(name);
}

/** Whether an attribute may hold an argument, a result, an error's text or a session id. */
export function isRaw(name: string, value: unknown): boolean {
  const isSize = typeof value === "number" && /[._](size|count|length)$/.test(name);
  return !isSize && (CONTENT.test(name) || RESPONSE.test(name) || ERROR_TEXT.test(name) || isSessionId(name));
}

export function without(attributes: Attributes, isDropped: (name: string, value: unknown) => boolean): Attributes {
  return Object.fromEntries(Object.entries(attributes).filter(([name, value]) => !isDropped(name, value)));
}
