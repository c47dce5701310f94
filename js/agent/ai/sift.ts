import { andThen } from "../../host/maybe-promise.js";
import { property } from "../../host/tools.js";
import { loopError } from "../calls.js";
import { follow, followIfAllowed, isAsyncGeneratorFunction, isAsyncIterator } from "../follow.js";
import { Sifting } from "../sifting.js";
import { Toolbox } from "../toolbox.js";
import type { SiftOptions } from "../types.js";
import { Notes } from "./notes.js";
import { Offers } from "./offers.js";
import { type ExecuteOptions, type Run, Runs, type StepOptions } from "./runs.js";
import { copyWith, isGateway, isToolSearch, refusing, searchToolOf, type Tool, toolsIn } from "./tools.js";

const NOW_ON_OFFER = "That tool exists, and is on offer now. Call it again.";

/** Pass both to `generateText`, `streamText` or an agent. They serve any number of runs at once. */
export interface Sifted<Tools> {
  /** Your tools, traced and guarded, plus the search tool. `ai` reports calls of the search tool as `dynamic`. */
  tools: Tools;
  /** Chooses each step's tools, and adds the guard's warnings to the messages. */
  prepareStep<Message extends object>(
    step: StepOptions<Message>,
  ): Promise<{ activeTools: (keyof Tools & string)[]; toolOrder: (keyof Tools & string)[]; messages: Message[] }>;
}

/** A call that `ai` did not run, since it failed its schema or named a tool that was not on offer. */
interface InvalidCall {
  toolCallId: string;
  toolName: string;
  input: unknown;
  error: unknown;
}

/**
 * Offers an agent of the `ai` package only the tools that each step needs, plus a search tool that finds the others.
 * It also traces and guards the agent's calls.
 *
 * @example
 * const { tools, prepareStep } = await sift(allTools, { guard: createLoopGuard() });
 * await generateText({ model, prompt, tools, prepareStep, stopWhen: stepCountIs(10) });
 */
export async function sift<Tools extends Readonly<Record<string, object>>>(
  tools: Tools,
  options: SiftOptions<NoInfer<Tools[keyof Tools]>> = {},
): Promise<Sifted<Tools>> {
  const given = toolsIn(tools);
  const sifting = new Sifting(options, [...given].find(([, tool]) => isToolSearch(tool))?.[0]);
  // The model needs one search: this one, which finds every tool, takes the place of `ai`'s.
  for (const [name, tool] of given) if (sifting.search && isToolSearch(tool)) given.delete(name);
  // If `ai`'s search is kept, it finds the deferred tools. Otherwise they are selected like any other tool.
  const leavesDeferred = [...given.values()].some(isToolSearch);
  const named = Array.from(given, ([name, tool]) => ({
    name,
    tool,
    isBuiltIn: tool.type === "provider" || isGateway(tool) || (leavesDeferred && tool.deferLoading === true),
  }));
  const toolbox = await Toolbox.of(sifting, named);
  const search = searchToolOf(toolbox, (input, options) => offers.answerSearch(runs.ofCall(options ?? {}), input));
  const allowed = new Map([...search, ...[...given].filter(([name]) => !toolbox.ruledOut.has(name))]);
  const offers: Offers = new Offers(sifting, toolbox, allowed);
  const notes = new Notes(sifting);
  const runs = new Runs((run, step) => {
    sifting.settings.attempt("reading a step", () => {
      for (const call of invalidCallsIn(step)) recordInvalid(run, call);
    });
  });

  function recordInvalid(run: Run, { toolCallId, toolName: name, input, error }: InvalidCall): void {
    const call = sifting.open(run, { name, tool: allowed.get(name) ?? given.get(name), args: input, id: toolCallId });
    const isActive = allowed.has(name) && run.offer?.toolbox?.ruledOut.has(name) === false;
    const wasNotOffered = isActive && property(error, "name") === "AI_NoSuchToolError";
    // The error itself lists the tools on offer or repeats the input, so only its cause or name is recorded.
    const answer = property(error, "cause") ?? property(error, "name");
    const warning = andThen(call.block, (block) => block ?? call.end({ outcome: "tool_error", answer }));
    const noting = andThen(warning, (text) => {
      const note = [wasNotOffered && NOW_ON_OFFER, text].filter(Boolean).join("\n\n");
      if (note) notes.add(run, name, toolCallId, note);
    });
    if (noting) run.noting = Promise.all([run.noting, noting]);
  }

  function traced(name: string, own: Tool): Tool {
    const tool = own.deferLoading && !leavesDeferred ? copyWith(own, { deferLoading: false }) : own;
    if (typeof tool.execute !== "function") return tool;
    const execute = (input: unknown, options?: ExecuteOptions): unknown => {
      const run = runs.ofCall(options ?? {});
      const call = sifting.open(run, {
        name,
        tool: given.get(name) ?? own,
        args: input,
        signal: options?.abortSignal,
        id: options?.toolCallId,
      });
      if (typeof call.block === "string") return Promise.reject(loopError(call.block));
      const onWarning = (warning: string, result: unknown): unknown => {
        notes.add(run, name, options?.toolCallId, warning);
        return result;
      };
      // The model has not seen its definition, so the arguments are a guess.
      const isGuess = run.offer?.hidesActiveTools && allowed.has(name) && !run.offer.names.includes(name);
      const work = () => (isGuess ? Promise.reject(new Error(NOW_ON_OFFER)) : tool.execute?.(input, options));
      const following = { onWarning, isLastChunkAnswer: true };
      if (call.block === undefined) return follow(call, () => asIterator(work()), following);
      // `ai` must be given a stream at once, and only a generator function is known to give one before it has run.
      const isGenerator = !isGuess && isAsyncGeneratorFunction(tool.execute);
      return followIfAllowed(call, isGenerator ? work : () => lastChunkOf(work()), following, isGenerator);
    };
    return copyWith(tool, { execute });
  }

  const all = Object.fromEntries(Array.from(allowed, ([name, tool]) => [name, traced(name, tool)]));
  for (const [name, tool] of given) {
    // Not enumerable, so that `ai` neither offers it nor names it in an error.
    if (!allowed.has(name)) Object.defineProperty(all, name, { value: traced(name, refusing(tool)) });
  }
  return {
    tools: all as Tools,
    async prepareStep(step) {
      const run = runs.ofStep(step);
      if (run.noting) await run.noting;
      return offers.prepare(run, step, runs.mark(run, step, notes.applyTo(run, step.messages)));
    },
  };
}

function invalidCallsIn(step: object): InvalidCall[] {
  const parts = property(step, "content") as (InvalidCall & { invalid?: boolean; providerExecuted?: boolean })[];
  return parts.filter(({ invalid, providerExecuted }) => invalid && !providerExecuted);
}

async function lastChunkOf(result: unknown): Promise<unknown> {
  if (!property(result, Symbol.asyncIterator)) return result;
  let last: unknown;
  for await (last of result as AsyncIterable<unknown>);
  return last;
}

/** `follow` watches iterators, so any other async iterable is wrapped in a generator. `ai` only iterates it. */
function asIterator(result: unknown): unknown {
  if (!property(result, Symbol.asyncIterator) || isAsyncIterator(result)) return result;
  return (async function* () {
    yield* result as AsyncIterable<unknown>;
  })();
}
