import { randomId } from "../../host/random-id.js";
import { property, readHeading } from "../../host/tools.js";
import type { FunctionCall } from "../calls.js";
import { type Run, Sifting } from "../sifting.js";
import type { Toolbox } from "../toolbox.js";
import type { SiftOptions } from "../types.js";
import { answerIn, appendNote, setContent, type ToolCall, type ToolMessage, toolMessage } from "./messages.js";
import { nameTool, Toolboxes } from "./toolboxes.js";

interface AgentRequest {
  state: { messages: readonly object[] };
  runtime: { context?: unknown; configurable?: Readonly<Record<string, unknown>>; signal?: AbortSignal };
}

interface ModelRequest extends AgentRequest {
  messages: readonly object[];
  tools: readonly object[];
  toolChoice?: unknown;
}

interface ToolRequest extends AgentRequest {
  toolCall: ToolCall;
  tool: object | undefined;
}

type Handler<Request, Result> = (request: Request) => Result | Promise<Result>;

/** One of `createAgent`'s `middleware`. It serves any number of runs at once. */
export interface SiftMiddleware {
  name: string;
  wrapModelCall<Request extends ModelRequest, Result>(
    request: Request,
    handler: Handler<Request, Result>,
  ): Promise<Result>;
  wrapToolCall<Request extends ToolRequest, Result>(
    request: Request,
    handler: Handler<Request, Result>,
  ): Promise<Result>;
}

/** The run and the offer that led to one reply of the model. */
interface Origin {
  runId: string;
  toolbox: Toolbox | undefined;
  offered?: string[];
}

/**
 * Offers a LangChain agent only the tools that each step needs, plus a search tool that finds the others. It also
 * traces and guards the agent's calls. Put it before any middleware that retries tools.
 *
 * @example
 * const agent = createAgent({ model, tools, middleware: [siftMiddleware({ guard: createLoopGuard() })] });
 */
export function siftMiddleware(options: SiftOptions<{ name?: unknown }> = {}): SiftMiddleware {
  const hooks = new Hooks(new Sifting(options));
  return {
    name: "toolsift",
    wrapModelCall: (request, handler) => hooks.callModel(request, handler),
    wrapToolCall: (request, handler) => hooks.callTool(request, handler),
  };
}

class Hooks {
  readonly #sifting: Sifting;
  readonly #toolboxes: Toolboxes;
  /** By a reply's `tool_calls`, which stays one array when LangGraph copies the message. */
  readonly #origins = new WeakMap<object, Origin>();

  constructor(sifting: Sifting) {
    this.#sifting = sifting;
    this.#toolboxes = new Toolboxes(sifting);
  }

  async callModel<Request extends ModelRequest, Result>(request: Request, handler: Handler<Request, Result>) {
    const named = request.tools.map(nameTool);
    const toolbox = await this.#toolboxes.of(named);
    const search = searchToolOf(toolbox);
    // Two hosted tools may both go by their type, such as `mcp`.
    const byName = new Map<string, object[]>(search ? [[search.name, [search]]] : []);
    for (const { name, tool } of named) byName.set(name, [...(byName.get(name) ?? []), tool]);
    const { runId } = this.#originOf(request);
    const run = runOf(runId, request, true);
    const offer = await toolbox.offer(request.messages, await this.#sifting.profileOf(run));
    const names = new Set(offer.names);
    const { toolChoice } = request;
    const forced = String(readHeading(toolChoice).name ?? toolChoice);
    if (byName.has(forced) && !toolbox.ruledOut.has(forced)) names.add(forced);
    const offered = [...names];
    this.#sifting.announce(run, { ...offer, names: offered });

    const reply = await handler({ ...request, tools: offered.flatMap((name) => byName.get(name) ?? []) });
    const calls = property(reply, "tool_calls");
    if (Array.isArray(calls)) this.#origins.set(calls, { runId, toolbox, offered });
    // Arguments that are no JSON never get as far as a tool call.
    const invalidCalls = (property(reply, "invalid_tool_calls") ?? []) as Record<string, string>[];
    for (const { id, name = "", args, error } of invalidCalls) {
      const call = this.#sifting.open(run, { id, name, tool: byName.get(name)?.[0], args });
      await call.block;
      await call.threw(error);
    }
    return reply;
  }

  async callTool<Request extends ToolRequest, Result>(request: Request, handler: Handler<Request, Result>) {
    const { toolCall, state, runtime } = request;
    const { name, args } = toolCall;
    const { runId, toolbox, offered } = this.#originOf(request);
    const isSearch = name === this.#sifting.search?.name;
    const tool = isSearch ? toolbox && searchToolOf(toolbox) : request.tool;
    const call = this.#sifting.open(runOf(runId, request), {
      id: toolCall.id,
      name,
      tool,
      args,
      signal: runtime.signal,
    });
    const answer = (content: string, status: "success" | "error") =>
      toolMessage(state.messages, toolCall, { content, status }) as Result;
    const block = await call.block;
    if (block !== undefined) return answer(block, "error");

    const run = async (): Promise<Result> => {
      if (isSearch && !toolbox) return answer("The search was interrupted. Search again.", "error");
      if (isSearch && toolbox) return answer(await toolbox.answerSearch(args, offered), "success");
      // With no tool, the name is made up, or is that of a tool which later middleware supplies.
      const isAllowed =
        !toolbox?.ruledOut.has(name) && this.#sifting.allowedAmong([{ name, tool: tool ?? { name } }]).length > 0;
      return isAllowed ? handler(request) : answer(this.#noSuchTool(), "error");
    };
    let result: Result;
    try {
      result = await call.run(run);
    } catch (error) {
      const { content, warning } = await failure(call, error, runtime.signal);
      return answer(warning ? `${content}\n\n${warning}` : content, "error");
    }
    await this.#finish(call, answerIn(result, toolCall), request);
    return result;
  }

  async #finish(call: FunctionCall, message: ToolMessage | undefined, { toolCall }: ToolRequest): Promise<void> {
    if (!message) return void (await call.end({ outcome: "success" }));
    // LangChain's own error lists every tool, including those that are ruled out, so it is replaced.
    const isUnknown = String(message.content).startsWith(`Error: ${toolCall.name} is not a valid tool`);
    if (isUnknown) setContent(message, this.#noSuchTool());
    const { content, status } = message;
    const warning = await (status === "error"
      ? call.end({ outcome: "tool_error", answer: content })
      : call.returned(content));
    if (warning !== undefined) appendNote(message, warning);
  }

  #noSuchTool(): string {
    const { search } = this.#sifting;
    return `Error: there is no such tool.${search ? ` Look for one with ${search.name}.` : ""}`;
  }

  /**
   * The origin of the model's latest reply in this turn. A reply that was restored from a checkpoint starts a new run.
   */
  #originOf({ state: { messages } }: AgentRequest): Origin {
    const latest = messages.findLast((message) => ["ai", "human"].includes(String(property(message, "type"))));
    return this.#origins.get(property(latest, "tool_calls") as object) ?? { runId: randomId(), toolbox: undefined };
  }
}

/** A step's number is the position of the model's reply among the messages. A new reply will be the last. */
function runOf(id: string, { state, runtime: { context, configurable } }: AgentRequest, isNewReply = false): Run {
  const step = state.messages.findLastIndex((message) => property(message, "type") === "ai");
  return { id, context, configurable, step: isNewReply ? state.messages.length : step };
}

const searchTools = new WeakMap<Toolbox, { name: string }>();

/** A definition that any chat model can bind. It has nothing to invoke, since `callTool` answers it. */
function searchToolOf(toolbox: Toolbox): { name: string } | undefined {
  if (toolbox.search && !searchTools.has(toolbox)) {
    const { inputSchema, ...heading } = toolbox.search.definition;
    const tool = { ...heading, schema: inputSchema };
    searchTools.set(toolbox, tool);
  }
  return searchTools.get(toolbox);
}

/**
 * Ends a call that threw, and returns the text for the model. LangChain normally shows a tool's error to the model, but
 * lets it end the run once any middleware wraps tool calls. So this does the former, and rethrows only interrupts,
 * aborts and other middleware's errors.
 */
async function failure(call: FunctionCall, error: unknown, signal: AbortSignal | undefined) {
  if (property(error, "is_bubble_up")) {
    // An interrupted call runs again when the graph resumes. A command to the parent graph is the tool's result.
    await call.end({ outcome: property(error, "name") === "ParentCommand" ? "success" : "input_required" });
    throw error;
  }
  let cause = error;
  while (property(cause, "~brand") === "MiddlewareError") cause = property(cause, "cause");
  const isInvalid = property(cause, "~brand") === "ToolInvocationError";
  // That error's own message has a stack trace in it.
  const warning = await call.threw(isInvalid ? property(property(cause, "toolError"), "message") : error);
  if (signal?.aborted || (cause !== error && !isInvalid)) throw error;
  return { content: isInvalid ? (cause as Error).message : `${error}\n Please fix your mistakes.`, warning };
}
