// Every answer starts from a `tools/list` made as the caller, so that the server's own rules decide what is shown and
// what may run. The index only puts those tools in order.

import { type KnowsNames, UNMATCHED_AMONG } from "../../../filter/search/among.js";
import { readArguments, withSchema } from "../../../filter/search/call.js";
import { quoted } from "../../../filter/search/wording.js";
import { finderOf } from "../../../host/finder.js";
import type { Reporter } from "../../../host/report.js";
import type { Call, Connection, Hooks, Incoming, ListAnswer, ServerTools, Step } from "../../relay/types.js";
import { type Answer, fieldsOf, internalError, type Request, refusal, textAnswer } from "../../wire/messages.js";
import type { Tool } from "../../wire/tools.js";
import { answerSearch } from "./answer.js";
import { readOptions, type SearchOptions } from "./options.js";
import { callToolsOf, isForModel, isReadOnly, needsDirectCall, searchToolOf } from "./tools.js";

/** A list this short costs little more than a call, so it is read each time, and no change is ever missed. */
const MAX_TOOLS_ALWAYS_LISTED = 20;

/** Whether the sender of a request has the scopes for this other one too. */
type MaySend = (other: Request) => Promise<boolean>;

/**
 * Makes the SDK check the OAuth scopes of the call that `unwrap` finds inside a request. The function that it returns
 * gives `undefined` for a request whose scopes were not checked that way.
 */
export type CheckScopes = (
  unwrap: (request: Request) => Request | undefined,
) => (request: Request) => MaySend | undefined;

/** Lists a search tool and a call tool in place of a server's whole catalog. */
export class SearchStep implements Step {
  readonly #options: ReturnType<typeof readOptions>;
  readonly #reporter: Reporter;
  readonly #scopesOf: ReturnType<CheckScopes>;

  constructor(options: SearchOptions, reporter: Reporter, checkScopes: CheckScopes = () => () => undefined) {
    this.#options = readOptions(options);
    this.#reporter = reporter;
    this.#scopesOf = checkScopes((request) => this.route(request));
  }

  /** The direct call that a well-formed request to the call tool stands for. */
  route(request: Request): Request | undefined {
    if (request.method !== "tools/call" || !this.#isCallTool(request.params?.name)) return undefined;
    const { name, args } = readCall(request.params?.arguments);
    return name === undefined || typeof args === "string"
      ? undefined
      : { ...request, params: { ...request.params, name, arguments: args } };
  }

  list(incoming: Incoming, connection: Connection): Promise<Answer> {
    return this.#orInternalError(async () => {
      const { list, result, error } = await connection.listAs(incoming);
      return error ? { error } : { result: { ...result, tools: this.#shown(list, incoming, connection) } };
    });
  }

  open(call: Call): Hooks | undefined {
    const { received, request, origin, connection } = call;
    const called = received.params?.name;
    if (called === this.#options.searchTool) {
      call.list = connection.listOf([searchToolOf(this.#options)]);
      call.search = "none";
      call.reply = () => this.#orInternalError(() => this.#search(call));
    }
    if (!this.#isCallTool(called)) return undefined;

    if (received === request) {
      call.reply = () => this.#orInternalError(() => refuseMalformed(call, called));
    } else if (origin.checksScopes && !this.#scopesOf(received)) {
      this.#reporter.warnOnce(
        `${called} refuses all calls, because it cannot check their OAuth scopes. ` +
          "Have the transport check scopes with the McpServer's resolveScopeChallenge, and not with another resolver",
      );
      refuse(call, `This server cannot authorize a call through ${called}.`);
    } else {
      const list = trustedList(call);
      // A tool that a trusted list lacks may be new.
      if (list?.find(call.tool)) this.#admit(call, { list });
      else return { admission: this.#admitByList(call) };
    }
    return undefined;
  }

  async #admitByList(call: Call): Promise<void> {
    const answer = await call.connection.listAs(call);
    const meant = answer.error ? [] : meantBy(call.tool, answer.list);
    const [only] = meant;
    if (only && meant.length === 1 && only.name !== call.tool && (await this.#hasScopesFor(call, only))) {
      call.connection.redirect(call, only.name);
    }
    this.#admit(call, answer);
  }

  /**
   * Whether the caller may be redirected to this tool. The SDK checked scopes only for the name that was sent. If they
   * fall short, the model must call by the whole name, so that the SDK can answer with its 403.
   */
  async #hasScopesFor({ origin, received, request }: Call, { name }: Tool): Promise<boolean> {
    const maySend = this.#scopesOf(received);
    return maySend ? maySend({ ...request, params: { ...request.params, name } }) : !origin.checksScopes;
  }

  #isCallTool(name: unknown): name is string {
    return typeof name === "string" && (name === this.#options.callTool || name === this.#options.readOnlyCallTool);
  }

  #shown(list: ServerTools, incoming: Incoming, connection: Connection): Tool[] {
    const own = [...this.#directIn(list), searchToolOf(this.#options, findableIn(list), incoming)];
    return [...own.map((tool) => connection.advertise(tool)), ...callToolsOf(this.#options, list.tools)];
  }

  /** The server's tools that stay listed. */
  #directIn({ tools }: ServerTools): Tool[] {
    const { searchTool } = this.#options;
    const others = tools.filter(({ name }) => name !== searchTool && !this.#isCallTool(name));
    if (others.length < tools.length) {
      this.#reporter.warnOnce(
        "one of the server's tools is hidden, because a tool that search mode adds has the same name. " +
          "Choose another name with search.searchTool, search.callTool or search.readOnlyCallTool",
      );
    }
    const pinned = this.#pinnedAmong(others);
    return others.filter((tool, slot) => pinned.has(slot) || needsDirectCall(tool));
  }

  #pinnedAmong(tools: readonly Tool[]): Set<number> {
    const { index, pinned } = this.#options;
    const finder = finderOf(tools);
    const unmatched = (index as Partial<KnowsNames>)[UNMATCHED_AMONG]?.(finder, { "search.pinned": pinned });
    for (const message of unmatched ?? []) this.#reporter.report(message);
    return new Set(finder.matching(pinned));
  }

  async #search(call: Call): Promise<Answer> {
    const { connection, request } = call;
    const { list, error } = await listFor(call);
    if (error) return { error };
    const direct = new Set(this.#directIn(list));
    const { text, outcome, ...rest } = await answerSearch(this.#options.index, findableIn(list), call.args, {
      ...this.#options,
      shown: (tool) => connection.advertise(tool),
      isOnOffer: (tool) => direct.has(tool),
    });
    call.search = outcome;
    return textAnswer(request, text, rest);
  }

  /**
   * Refuses a call that the call tool may not run. That includes unlisted tools, which its annotations do not cover.
   */
  #admit(call: Call, { list, error }: ListAnswer): void {
    const { searchTool, callTool } = this.#options;
    const called = call.received.params?.name;
    const tool = list.find(call.tool);
    call.list = list;
    const meant = tool ? [] : meantBy(call.tool, list).map(({ name }) => name);
    if (error) call.reply = () => ({ error });
    else if (meant.length > 0) refuse(call, `Nothing was run. Give the tool's whole name: ${quoted(meant)}.`);
    else if (!tool || !isForModel(tool)) refuse(call, `There is no such tool. Find one with ${searchTool}.`);
    else if (needsDirectCall(tool)) refuse(call, `Call this tool directly, not through ${called}.`);
    else if (called !== callTool && !isReadOnly(tool))
      refuse(call, `This tool is not read-only. Run it with ${callTool}.`);
  }

  /** Nothing that goes wrong here may leave a request unanswered. */
  #orInternalError(answer: () => Promise<Answer>): Promise<Answer> {
    return answer().catch((cause) => {
      this.#reporter.report("search failed, so the client was sent an internal error", cause);
      return internalError();
    });
  }
}

function refuse(call: Call, reason: string): void {
  call.reply = () => refusal(call.request, reason);
}

/** A model that sent the arguments wrongly is shown their schema, which a search would have given it too. */
async function refuseMalformed(call: Call, callTool: string): Promise<Answer> {
  const { name, args } = readCall(call.received.params?.arguments);
  if (name === undefined || typeof args !== "string") {
    return refusal(call.request, `Give a "name" as text and "arguments" as an object in a call through ${callTool}.`);
  }
  const [tool, other] = meantBy(name, (await listFor(call)).list);
  return refusal(call.request, tool && !other ? withSchema(args, call.connection.advertise(tool).inputSchema) : args);
}

/** The tools that a model may mean by a name, which it often writes without the server. */
function meantBy(name: string, list: ServerTools): Tool[] {
  const tools = findableIn(list);
  return finderOf(tools)
    .named(name)
    .map((slot) => tools[slot] as Tool);
}

/** What a call tool was asked to run. `args` is text if something is wrong with them. */
function readCall(given: unknown) {
  const { name, arguments: sent, ...beside } = fieldsOf(given);
  return { name: typeof name === "string" ? name : undefined, args: readArguments(sent, beside) };
}

async function listFor(call: Call): Promise<ListAnswer> {
  const list = trustedList(call);
  return list ? { list } : call.connection.listAs(call);
}

function trustedList(call: Call): ServerTools | undefined {
  const list = call.connection.trustedList(call);
  return list && list.tools.length > MAX_TOOLS_ALWAYS_LISTED ? list : undefined;
}

const findable = new WeakMap<ServerTools, readonly Tool[]>();

/** Returns the same array each time for one list, because the index caches by that array's identity. */
function findableIn(list: ServerTools): readonly Tool[] {
  const tools = findable.get(list) ?? list.tools.filter(isForModel);
  findable.set(list, tools);
  return tools;
}
