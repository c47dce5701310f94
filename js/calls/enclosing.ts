// One call of the model's may pass two adapters: an agent's tool, and the instrumented MCP client that it runs.
// The outer one sees every call, those that fail their schema too, so it reports the call for both.

import type { Context } from "../otel/api.js";
import type { Round } from "./types.js";

/** An agent's call that is under way. */
export interface EnclosingCall {
  readonly tool: string;
  /** Where it runs, if it has a span. */
  readonly context: Context | undefined;
  /** What the outer adapter handles. The inner one does the rest, by its own options. */
  readonly has: { guard: boolean; meter: boolean; onCall: boolean };
  /** Whether a framework made the call. Inside a `wrapTool` call, a function of the same name is a new call. */
  readonly isFromFramework: boolean;
  isOpen: boolean;
  /** Identifies the inner call, once there is one. */
  joinedBy?: object | undefined;
  /** What the inner call found, for an outer one that has no fingerprinter or no guard. */
  inner?: Round;
}

interface AsyncStorage {
  run<Result>(call: EnclosingCall, work: () => Result): Result;
  getStore(): EnclosingCall | undefined;
}

interface Registry {
  storage: AsyncStorage | undefined;
  /** Where the runtime has no `AsyncLocalStorage`, a call is known by the object that holds its arguments. */
  byArguments: WeakMap<object, EnclosingCall>;
}

interface Host {
  process?: { getBuiltinModule?(name: string): { AsyncLocalStorage: new () => AsyncStorage } | undefined };
}

let registry: Registry | undefined;

/** Does a tool's work so that the adapters within it can find its call. */
export function enclose<Result>(call: EnclosingCall, args: unknown, work: () => Result): Result {
  registry ??= createRegistry();
  const { storage, byArguments } = registry;
  if (storage) return storage.run(call, work);
  if (typeof args === "object" && args !== null) byArguments.set(args, call);
  return work();
}

/** The agent's call that encloses this one. Only the first inner call of its name joins it: a tool may make others. */
export function joinEnclosing(inner: object, tool: string, args: unknown): EnclosingCall | undefined {
  const call = enclosing(args);
  if (!call?.isOpen || !isNamedAfter(call.tool, tool)) return undefined;
  call.joinedBy ??= inner;
  return call.joinedBy === inner ? call : undefined;
}

/** Likewise for a wrapped function, which joins only a framework's call. */
export function joinFrameworkCall(inner: object, tool: string, args: unknown): EnclosingCall | undefined {
  return enclosing(args)?.isFromFramework ? joinEnclosing(inner, tool, args) : undefined;
}

function enclosing(args: unknown): EnclosingCall | undefined {
  return registry?.storage?.getStore() ?? registry?.byArguments.get(args as object);
}

function createRegistry(): Registry {
  const hooks = (globalThis as Host).process?.getBuiltinModule?.("node:async_hooks");
  return { storage: hooks && new hooks.AsyncLocalStorage(), byArguments: new WeakMap() };
}

/** Frameworks put a server's name before a tool's, and replace the punctuation that providers refuse. */
function isNamedAfter(outer: string, inner: string): boolean {
  const normalize = (name: string): string => `_${name}`.replace(/[^\p{L}\p{N}]/gu, "_");
  return normalize(outer).endsWith(normalize(inner));
}
