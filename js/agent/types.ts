import type { SearchToolOptions, SelectOptions, ToolIndex, ToolIndexOptions, ToolSelection } from "toolsift";
import type { CallOptions } from "../calls/types.js";

/** Fixed text, or a synchronous callback that returns the text for each call. */
export type PerCall<Args extends unknown[]> = string | ((...args: Args) => string | undefined);

/** The options of `instrument` that apply to a function. `Args` is what their callbacks are given. */
export interface AgentOptions<Args extends unknown[], Result> extends CallOptions {
  /** The name of the tool's server in traces. By default there is none. */
  server?: PerCall<Args> | undefined;
  /** The user who is calling. Without one, arguments get no hashes. */
  principal?: PerCall<Args> | undefined;
  /** Says which calls belong to one chat. Only those calls are compared, in traces and by the guard. */
  conversationId?: PerCall<Args> | undefined;
  /** Return true to count a result as a failure. A result with `isError: true` always counts as one. */
  isFailure?: ((result: Result, tool: string) => unknown) | undefined;
}

/** A function's parameters, and those that a framework passes though the function declares none. */
// biome-ignore lint/suspicious/noExplicitAny: only the framework knows their types
export type Passed<Args extends unknown[]> = [...Args, ...any[]];

/** The callbacks `server`, `principal` and `conversationId` are given the function's own parameters. */
export interface WrapToolOptions<Args extends unknown[] = unknown[], Result = unknown>
  extends AgentOptions<Passed<Args>, Result> {
  /**
   * JSON Schema or zod. It decides what is recorded of each argument. Without it, the fingerprinter uses its own tool
   * of this name or, if it was given no tools, the arguments' names and types.
   */
  inputSchema?: unknown;
  /** The tool's description. It is used only together with `inputSchema`. */
  description?: string | undefined;
  /** Returns the tool's arguments, given the function's parameters. By default, all but a framework's context object. */
  input?: ((...args: Passed<Args>) => unknown) | undefined;
  /** Receives the guard's warnings, for you to show the model. Without it, they are appended to text and MCP results. */
  onWarning?: ((warning: string, ...args: Passed<Args>) => void) | undefined;
}

/** What callbacks know of a run in a framework. */
export interface AgentRun {
  /** The run's context: `runtimeContext` in `ai` 7, `experimental_context` in `ai` 6, and `context` in LangChain. */
  // biome-ignore lint/suspicious/noExplicitAny: its type is the run's, which is not known where the options are written
  context: any;
  /** In LangChain, the run's `configurable`, which has the `thread_id`. */
  configurable?: Readonly<Record<string, unknown>> | undefined;
}

/** What the `server`, `principal` and `conversationId` callbacks know of a call in a framework. */
export interface AgentCall extends AgentRun {
  tool: string;
}

/** Describes an agent. Text is taken as its `role`. `instructions` are read only if the other three are absent. */
export type AgentProfile = string | { role?: string; goal?: string; backstory?: string; instructions?: string };

/**
 * Why a tool is on offer: it is never left out (`always`), it suits the task (`match`), another tool brought it
 * (`companion`), the model found it or tried to call it (`requested`), an earlier step had it (`earlier`), or too little
 * matched to leave it out (`fallback`).
 */
export type OfferReason = "always" | "match" | "companion" | "requested" | "earlier" | "fallback";

/** The selection of one step, and its run. */
export interface StepSelection<Tool = unknown> extends ToolSelection<Tool>, AgentRun {
  /** Every tool that the model is offered: those in `names`, plus the search tool and providers' own tools. */
  offered: string[];
  /** The reason for each tool in `offered`, by its name. */
  why: Record<string, OfferReason>;
}

/** The options of `select`, `createToolIndex` and `instrument`. The search tool is not counted in `limit` or `maxTokens`. */
export interface SiftOptions<Tool = unknown>
  extends AgentOptions<[call: AgentCall], unknown>,
    Omit<SelectOptions<Tool>, "previous" | "agent">,
    Omit<ToolIndexOptions<Tool>, "id" | "runContextKey" | "onError"> {
  /** Describes the agent, or returns a description for each run. Tools that suit it are preferred; none is forbidden. */
  agent?:
    | AgentProfile
    | ((run: AgentRun) => AgentProfile | undefined | PromiseLike<AgentProfile | undefined>)
    | undefined;
  /** Is called at each step with the chosen tools and the reasons. If it throws, `onError` is called and the run goes on. */
  onSelect?: ((selection: StepSelection<Tool>) => unknown) | undefined;
  /** Your own index of the same tools. Give options such as `embed` and `hints` to that index, and not here. */
  index?: Pick<ToolIndex<object> | ToolIndex, "select" | "searchTool"> | undefined;
  /** The options of the search tool, or `false` for none. */
  search?: Pick<SearchToolOptions, "name" | "limit" | "maxDescriptionBytes"> | false | undefined;
}
