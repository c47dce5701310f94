// Finds a tool's arguments among a function's parameters.

import { property } from "../host/tools.js";

/** Members that tell a framework's context, which differs for each call, from an argument. */
const CONTEXT_MARKS = [
  ...["toolCallId"], // ai
  ...["toolCall", "configurable", "recursionLimit"], // LangChain
  ...["isToolApproved"], // OpenAI Agents, whose third parameter has `toolCall`
  ...["sendNotification", "mcpReq", "reportProgress"], // the MCP SDKs and fastmcp
];

/**
 * Drops signals and known contexts. If several objects remain, all are kept, since any of them may be the arguments.
 */
export function argumentsIn(parameters: unknown[]): { given: unknown; isAmbiguous: boolean } {
  const kept = parameters.map((each, at) => (isSignal(each) || (at > 0 && isContext(each)) ? undefined : each));
  const given = kept.slice(0, kept.findLastIndex((each) => each !== undefined) + 1);
  if (given.length === 1 && isPlainObject(given[0])) return { given: given[0], isAmbiguous: false };
  // Positional arguments have no names to tell a secret by, so the fingerprinter records them as undeclared.
  return { given: { ...given }, isAmbiguous: given.length > 1 && given.every(isPlainObject) };
}

/** Whether a value's JSON holds all of its state. A class instance may have hidden state, so its JSON may not. */
export function isComparable(root: unknown): boolean {
  const seen = new Set<unknown>();
  function isData(value: unknown): boolean {
    if (typeof value === "function" || typeof value === "symbol") return false;
    if (typeof value === "number") return Number.isFinite(value);
    if (typeof value !== "object" || value === null || seen.has(value)) return true;
    if (ArrayBuffer.isView(value)) return "length" in value;
    seen.add(value);
    const { toJSON } = value as { toJSON?: unknown };
    if (typeof toJSON === "function") return isData(toJSON.call(value));
    return (Array.isArray(value) || isPlainObject(value)) && Object.values(value).every(isData);
  }
  try {
    return isData(root);
  } catch {
    return false;
  }
}

export function signalIn(parameters: unknown[]): AbortSignal | undefined {
  return parameters.flatMap((each) => [each, property(each, "signal"), property(each, "abortSignal")]).find(isSignal);
}

function isContext(value: unknown): boolean {
  if (CONTEXT_MARKS.some((mark) => property(value, mark) !== undefined)) return true;
  try {
    return signalIn([value]) !== undefined && Object.keys(value as object).length === 1;
  } catch {
    return false;
  }
}

function isSignal(value: unknown): value is AbortSignal {
  return typeof property(value, "throwIfAborted") === "function";
}

/** Also one from another realm. */
function isPlainObject(value: unknown): boolean {
  try {
    const prototype = typeof value === "object" && Object.getPrototypeOf(value);
    return prototype === null || (prototype !== false && Object.getPrototypeOf(prototype) === null);
  } catch {
    return false;
  }
}
