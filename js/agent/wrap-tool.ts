import type { SharedLoopGuard } from "toolsift";
import { sharedCore } from "../core/record.js";
import { checkCallbacks, checkOptions, mustBe } from "../host/options.js";
import { property } from "../host/tools.js";
import {
  AGENT_OPTIONS,
  type AgentSettings,
  agentSettings,
  FunctionCall,
  type FunctionCallFacts,
  isMcpResult,
  type KnownTool,
  knowTool,
  loopError,
  resolve,
} from "./calls.js";
import { type Following, follow, followIfAllowed, isAsyncGeneratorFunction } from "./follow.js";
import { argumentsIn, isComparable, signalIn } from "./parameters.js";
import type { Passed, WrapToolOptions } from "./types.js";

const OPTIONS = [...AGENT_OPTIONS, "inputSchema", "description", "input", "onWarning"];

const GIVE_INPUT = "Give wrapTool an `input` callback that returns the tool's arguments as plain data";
const AMBIGUOUS = `a wrapped function got several objects, and all of them were taken for arguments. ${GIVE_INPUT}`;
const OPAQUE =
  "a call is not guarded and gets no hashes, because its arguments hold something that is not JSON, " +
  `such as a Map or a function. ${GIVE_INPUT}`;

const UNSEEN_WARNING =
  "the model did not get a loop warning, because the tool threw or returned an object that cannot hold one. " +
  "Give wrapTool an `onWarning` callback that passes warnings to the model";

const UNKNOWN_CALLER =
  "the guard skips calls when it cannot tell whose they are. Have `principal` or `conversationId` return an id";

/** Traces and guards a function. With a shared guard, the wrapper returns a promise, unless `run` is an async generator. */
export function wrapTool<Args extends unknown[], Result>(
  name: string,
  run: (...args: Args) => Result,
  options: NoInfer<WrapToolOptions<Args, Awaited<Result>>> & { guard: SharedLoopGuard },
): (...args: Args) => Result extends AsyncGenerator ? Result : Promise<Awaited<Result>>;
/**
 * Traces and guards a function, as `instrument` does an MCP call. A call that the guard blocks fails with an error
 * named `LoopError`, whose message is for the model.
 *
 * @example
 * const track = wrapTool("track", async ({ id }: { id: string }) => parcels.get(id), { fingerprinter, guard, principal });
 */
export function wrapTool<Args extends unknown[], Result>(
  name: string,
  run: (...args: Args) => Result,
  options?: NoInfer<WrapToolOptions<Args, Awaited<Result>>>,
): (...args: Args) => Result;
export function wrapTool<Args extends unknown[], Result>(
  name: string,
  run: (...args: Args) => Result,
  options: NoInfer<WrapToolOptions<Args, Awaited<Result>>> = {},
): (...args: Args) => Result {
  if (typeof name !== "string" || name === "") throw mustBe("name", "a tool name", name);
  if (typeof run !== "function") throw mustBe("run", "a function", run);
  checkOptions(options, OPTIONS);
  const { inputSchema, description, input, onWarning } = options;
  checkCallbacks({ input, onWarning });
  const settings = agentSettings(options, sharedCore);
  const known: KnownTool =
    inputSchema === undefined
      ? { view: settings.fingerprinter, definition: undefined, isReal: true }
      : knowTool(settings, name, { description, inputSchema });
  let isAsync = property(run, Symbol.toStringTag) === "AsyncFunction";

  function deliver(warning: string, result: unknown, args: Passed<Args>): unknown {
    if (onWarning) settings.attempt("onWarning", () => onWarning(warning, ...args));
    else if (typeof result === "string") return `${result}\n\n${warning}`;
    else if (isMcpResult(result)) return { ...result, content: [...result.content, { type: "text", text: warning }] };
    else settings.warnOnce(UNSEEN_WARNING);
    return result;
  }

  /** The tool's arguments, or nothing if they cannot be compared with another call's. */
  function argumentsOf(args: Passed<Args>): unknown {
    const { given, isAmbiguous } = input
      ? { given: settings.attempt("the input callback", () => input(...args) ?? {}), isAmbiguous: false }
      : argumentsIn(args);
    if (!settings.guard && !settings.fingerprinter) return given;
    const isOpaque = !isComparable(given);
    if (isOpaque || isAmbiguous) settings.warnOnce(isOpaque ? OPAQUE : AMBIGUOUS);
    return isOpaque ? undefined : given;
  }

  function wrapped(this: unknown, ...declared: Args): unknown {
    const args: Passed<Args> = [...declared];
    const given = argumentsOf(args);
    const facts = {
      tool: name,
      known,
      args: given,
      signal: signalIn(args),
      isFromFramework: false,
      ...originOf(settings, args),
    };
    // Calls whose arguments are unknown would all look equal.
    const unknown = given === undefined && { history: undefined, known: { ...known, view: undefined } };
    const call = new FunctionCall(settings, { ...facts, ...unknown });
    const work = () => Reflect.apply(run, this, args);
    const following: Following = { onWarning: (warning, answer) => deliver(warning, answer, args) };
    if (call.isShared) return followIfAllowed(call, work, following, isAsyncGeneratorFunction(run));
    if (typeof call.block === "string") {
      if (isAsync) return Promise.reject(loopError(call.block));
      throw loopError(call.block);
    }
    const result = follow(call, work, following);
    isAsync = result instanceof Promise;
    return result;
  }
  // Some libraries count a handler's parameters.
  Object.defineProperties(wrapped, { name: { value: run.name }, length: { value: run.length } });
  return wrapped as (...args: Args) => Result;
}

function originOf<Args extends unknown[]>(
  settings: AgentSettings<Args>,
  args: Args,
): Pick<FunctionCallFacts, "server" | "caller" | "history" | "approximate"> {
  const [principal, conversationId] = [resolve(settings, "principal", args), resolve(settings, "conversationId", args)];
  const hasCallback = typeof settings.principal === "function" || typeof settings.conversationId === "function";
  // A fixed principal means that the program has one user. Otherwise, calls with no conversation id may be from several
  // chats.
  const approximate = conversationId === undefined && (hasCallback || principal === undefined);
  const isUnknownCaller = hasCallback && approximate && principal === undefined;
  if (isUnknownCaller && settings.guard) settings.warnOnce(UNKNOWN_CALLER);
  return {
    server: resolve(settings, "server", args),
    caller: { principal, conversationId, now: Date.now() },
    history: isUnknownCaller ? undefined : JSON.stringify([principal, conversationId]),
    approximate,
  };
}
