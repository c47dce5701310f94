import { ProtocolError, ProtocolErrorCode, type Request, type ServerContext } from "@modelcontextprotocol/server";
import { type Fields, fieldsOf } from "../../mcp/wire/messages.js";
import { isTool, type Tool } from "../../mcp/wire/tools.js";
import { OWN_TOOLS, STATUS_TOOL } from "../own-tools.js";
import { Unanswered, type Upstream } from "../upstreams/upstream.js";
import { hasPage, isPage, meantByPage } from "./apps.js";
import type { Host } from "./host.js";
import type { HostState } from "./host-state.js";
import type { Names } from "./names.js";
import type { Resources } from "./resources.js";
import { statusText } from "./status.js";
import type { Tools } from "./tools.js";
import { validItem } from "./valid.js";

export interface RouterParts {
  upstreams: readonly Upstream[];
  host: Host;
  names: Names;
  tools: Tools;
  resources: Resources;
  hostState: HostState;
  /** Resolves when the wait for the servers' start is over. */
  opened(): Promise<void>;
  listTools(): Promise<Fields[]>;
  warn(message: string): void;
}

/** Answers each request of the host, from the one server that it concerns or from all. */
export class Router {
  readonly #parts: RouterParts;
  /** The servers whose apps the host may be showing. */
  readonly #withOpenPage = new Set<Upstream>();

  constructor(parts: RouterParts) {
    this.#parts = parts;
  }

  /** Whether a call is by a name that only an app's page would use. */
  isFromPage(name: unknown): boolean {
    const { names, tools } = this.#parts;
    return (
      typeof name === "string" && !names.ownerOf(name) && !OWN_TOOLS.includes(name) && tools.forPages(name).length > 0
    );
  }

  /** All that the host may call. It waits for the servers' start, and a little for lists that have changed. */
  async listTools(): Promise<Tool[]> {
    return (await this.#parts.listTools()).filter(isTool);
  }

  async answer({ method, params = {} }: Request, context: ServerContext): Promise<Fields> {
    const { upstreams, host, names, resources, hostState, opened } = this.#parts;
    const request = { method, params };
    if (method === "tools/call") return this.#callTool(request, context);
    if (method === "logging/setLevel") return hostState.setLevel(params.level);
    await opened();
    switch (method) {
      case "prompts/list":
        return { prompts: await this.#listPrompts() };
      case "prompts/get": {
        const { upstream, name } = await this.#findPrompt(params.name);
        return host.relay(upstream, { method, params: { ...params, name } }, context);
      }
      case "resources/list":
        return { resources: await resources.list(method) };
      case "resources/templates/list":
        return { resourceTemplates: await resources.list(method) };
      case "resources/read":
        return this.#readResource(request, context);
      case "resources/subscribe":
        return hostState.subscribe(String(params.uri));
      case "resources/unsubscribe":
        return hostState.unsubscribe(String(params.uri));
      case "completion/complete":
        return this.#complete(request, context);
    }
    const owner = names.hasPrefixes
      ? method.startsWith("tasks/") && names.ownerOf(String(params.taskId))
      : upstreams[0];
    if (owner) return host.relay(owner, request, context);
    if (method.startsWith("tasks/") && params.taskId !== undefined) throw notFound("task");
    throw new ProtocolError(ProtocolErrorCode.MethodNotFound, "Method not found");
  }

  async #callTool({ method, params }: Required<Request>, context: ServerContext): Promise<Fields> {
    const { upstreams, host, names, tools, resources } = this.#parts;
    const given = String(params.name);
    const name = this.isFromPage(given) ? meantByPage(tools.forPages(given), this.#withOpenPage).name : given;
    const upstream = names.ownerOf(name);
    // A server that was given after `--` may be a second proxy, with its own tool of this name.
    if (name === STATUS_TOOL && !(upstream && tools.of(upstream).has(name))) {
      return { content: [{ type: "text", text: statusText(upstreams) }] };
    }
    try {
      const tool = upstream && (await tools.find(upstream, name));
      if (!upstream || !tool) throw notFound("tool");
      if (hasPage(tool)) this.#withOpenPage.add(upstream);
      const result = await host.relay(upstream, { method, params: { ...params, name: tool.name } }, context, tool);
      resources.noteLinks(upstream, result);
      return result;
    } catch (error) {
      // Some hosts hide a protocol error from the model, so it becomes a result. A caller that asked for a task could
      // not parse that result, and gets the error.
      if (!(error instanceof Unanswered) || params.task !== undefined) throw error;
      return { content: [{ type: "text", text: error.message }], isError: true };
    }
  }

  async #listPrompts(): Promise<Fields[]> {
    const lists = this.#parts.upstreams.map(async (upstream) => {
      if (upstream.refusal) return [];
      const list = upstream.lists["prompts/list"];
      const prompts = upstream.state === "ready" ? await list.current(0) : list.items;
      const named = Array.from(this.#parts.names.of(upstream, prompts), ([name, prompt]) => ({ ...prompt, name }));
      return named.flatMap((prompt) => validItem("Prompt", prompt, this.#parts.warn) ?? []);
    });
    return (await Promise.all(lists)).flat();
  }

  async #findPrompt(given: unknown): Promise<{ upstream: Upstream; name: unknown }> {
    const { names } = this.#parts;
    const upstream = names.ownerOf(String(given));
    if (!upstream) throw notFound("prompt");
    if (!names.hasPrefixes) return { upstream, name: given };
    await upstream.whenReady();
    const list = upstream.lists["prompts/list"];
    const find = (prompts: readonly Fields[]) => names.of(upstream, prompts).get(String(given));
    const prompt = find(list.items) ?? find(await list.current(0));
    if (!prompt) throw notFound("prompt");
    return { upstream, name: prompt.name };
  }

  async #readResource({ method, params }: Required<Request>, context: ServerContext): Promise<Fields> {
    let failure: unknown = notFound("resource");
    for (const { upstream, uri } of await this.#parts.resources.routesOf(String(params.uri))) {
      try {
        const result = await this.#parts.host.relay(upstream, { method, params: { ...params, uri } }, context);
        if (isPage(uri)) this.#withOpenPage.add(upstream);
        if (uri === params.uri || !Array.isArray(result.contents)) return result;
        const asAsked = (part: Fields) => (part.uri === uri ? { ...part, uri: params.uri } : part);
        return { ...result, contents: result.contents.map(asAsked) };
      } catch (error) {
        failure = error;
      }
    }
    throw failure;
  }

  async #complete({ method, params }: Required<Request>, context: ServerContext): Promise<Fields> {
    const ref = fieldsOf(params.ref);
    const [route] =
      ref.type === "ref/prompt"
        ? [await this.#findPrompt(ref.name)]
        : await this.#parts.resources.routesOf(String(ref.uri));
    if (!route?.upstream.declares("completions")) return { completion: { values: [] } };
    const { upstream, ...own } = route;
    return this.#parts.host.relay(upstream, { method, params: { ...params, ref: { ...ref, ...own } } }, context);
  }
}

function notFound(what: string): ProtocolError {
  return new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no such ${what}`);
}
