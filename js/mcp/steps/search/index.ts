import { checkOptions, mustBe } from "../../../host/options.js";
import type { Routed } from "../../relay/calls.js";
import type { Recorder } from "../../relay/recording.js";
import { type Extra, protocolOf, type Transport } from "../../sdk/protocol.js";
import { checkScopesUnwrapped } from "../../sdk/scopes.js";
import { checkMethod, type Settings } from "../../settings.js";
import type { SearchOptions } from "../../types.js";
import { type Answer, fieldsOf, INTERNAL_ERROR, isFields, type Request, textAnswer } from "../../wire/messages.js";
import type { Tool } from "../../wire/pager.js";
import { advertiseIntent } from "../intent.js";
import { answerSearch } from "./answer.js";
import { callToolOf, needsDirectCall, searchToolOf } from "./tools.js";

/**
 * Every answer starts from a fresh `tools/list` made as the caller, so that the server's own rules decide what is
 * shown and what may run. The index only puts those tools in order.
 */
export interface SearchMode {
  list(request: Request, extra: Extra | undefined, recorder: Recorder): Promise<Answer>;
  /** Nothing for a direct call. */
  route(request: Request, extra: Extra | undefined, transport: Transport, recorder: Recorder): Routed | undefined;
}

function readOptions(options: SearchOptions) {
  if (!isFields(options)) throw mustBe("search", "an object", options);
  checkOptions(options, ["index", "pinned", "limit", "minCosine", "searchTool", "callTool"]);
  const { index, pinned = [], limit = 5, minCosine, searchTool = "search_tools", callTool = "call_tool" } = options;
  checkMethod("search.index", index, "rank", "the index that createToolIndex resolves to");
  if (!Array.isArray(pinned) || pinned.some((name) => typeof name !== "string")) {
    throw mustBe("search.pinned", "an array of names", pinned);
  }
  if (!Number.isInteger(limit) || limit < 1)
    throw new RangeError("toolsift: search.limit must be a whole number from 1");
  if (minCosine !== undefined && !(typeof minCosine === "number" && Math.abs(minCosine) <= 1)) {
    throw new RangeError("toolsift: search.minCosine must be a number from -1 to 1");
  }
  for (const [option, name] of Object.entries({ searchTool, callTool })) {
    if (typeof name !== "string" || name === "") throw mustBe(`search.${option}`, "a tool name", name);
  }
  if (searchTool === callTool) throw new TypeError("toolsift: search.searchTool and search.callTool must differ");
  return { index, pinned, limit, minCosine, searchTool, callTool };
}

export function createSearchMode(server: unknown, options: SearchOptions, settings: Settings): SearchMode {
  if (protocolOf(server).side === "client") throw new TypeError("toolsift: search is for servers: use indexClient");
  const { index, pinned, limit, minCosine, ...names } = readOptions(options);
  const { searchTool, callTool } = names;
  const shown = (tool: Tool): Tool => (settings.captureIntent ? advertiseIntent(tool) : tool);
  const refusal = (request: Request, text: string): Answer => textAnswer(request, text, { isError: true });

  /** The direct call that a well-formed request to the call tool stands for. */
  function unwrap(request: Request): Request | undefined {
    if (request.method !== "tools/call" || request.params?.name !== callTool) return undefined;
    const { name, arguments: args } = fieldsOf(request.params.arguments);
    if (typeof name !== "string" || !(isFields(args) || args === undefined || args === null)) return undefined;
    return { ...request, params: { ...request.params, name, arguments: args ?? {} } };
  }
  const wasChecked = checkScopesUnwrapped(server, unwrap);

  /** Nothing that goes wrong here may leave a request unanswered, or let it through. */
  function orInternalError(cause: unknown): Answer {
    settings.report("search failed", cause);
    return { error: { code: INTERNAL_ERROR, message: "Internal error" } };
  }

  async function list(request: Request, extra: Extra | undefined, recorder: Recorder): Promise<Answer> {
    const { tools, result, error } = await recorder.list(request, extra);
    if (error) return { error };
    const isTaken = ({ name }: Tool): boolean => name === searchTool || name === callTool;
    if (tools.some(isTaken)) settings.warnOnce("a tool has the name of search.searchTool or search.callTool");
    const direct = tools.filter((tool) => !isTaken(tool) && (pinned.includes(tool.name) || needsDirectCall(tool)));
    const { nextCursor: _nextCursor, ...rest } = result ?? {};
    return {
      result: { ...rest, tools: [...[...direct, searchToolOf(names, tools)].map(shown), callToolOf(names, tools)] },
    };
  }

  async function search(request: Request, extra: Extra | undefined, recorder: Recorder): Promise<Answer> {
    const { tools, error } = await recorder.list(request, extra);
    if (error) return { error };
    const args = request.params?.arguments;
    const { text, ...rest } = await answerSearch(index, tools, args, { ...names, limit, minCosine, shown });
    return textAnswer(request, text, rest);
  }

  /** Refuses what the caller could not list, too: the call tool's annotations speak for the listed tools only. */
  async function admit(request: Request, extra: Extra | undefined, recorder: Recorder): Promise<Answer | undefined> {
    const { tools, error } = await recorder.list(request, extra);
    if (error) return { error };
    const tool = tools.find(({ name }) => name === request.params?.name);
    if (!tool) return refusal(request, `There is no such tool. Find one with ${searchTool}.`);
    return needsDirectCall(tool) ? refusal(request, `Call this tool directly, not through ${callTool}.`) : undefined;
  }

  return {
    list: (request, extra, recorder) => list(request, extra, recorder).catch(orInternalError),
    route(request, extra, transport, recorder) {
      const name = request.params?.name;
      if (name === searchTool) {
        recorder.expectList()([searchToolOf(names)]);
        return { request, isOwn: true, admission: search(request, extra, recorder).catch(orInternalError) };
      }
      if (name !== callTool) return undefined;

      const direct = unwrap(request);
      if (direct && wasChecked(request, extra, transport)) {
        return { request: direct, admission: admit(direct, extra, recorder).catch(orInternalError) };
      }
      if (direct)
        settings.warnOnce(`${callTool} refuses all calls: scopes are not checked by the McpServer's resolver`);
      const reason = direct ? "This server cannot authorize" : `Give a "name" as text and "arguments" as an object in`;
      const admission = Promise.resolve(refusal(request, `${reason} a call through ${callTool}.`));
      return { request: direct ?? request, isOwn: true, admission };
    },
  };
}
