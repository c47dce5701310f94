// `instrument` has to stand between an SDK and its transport, and to ask the server for its tools. The proxy is the
// server, so its handlers call the same steps themselves, and give them the list that it has.

import { isDeepStrictEqual } from "node:util";
import {
  type Request as HostRequest,
  ProtocolError,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { CallSettings } from "../calls/settings.js";
import { whenAborted } from "../host/abort.js";
import { randomId } from "../host/random-id.js";
import { callerOf } from "../mcp/caller.js";
import type { InstrumentOptions } from "../mcp/index.js";
import { Calls } from "../mcp/relay/calls.js";
import { serverTools } from "../mcp/relay/list-cache.js";
import { createQueue } from "../mcp/relay/queue.js";
import type { Call, Connection, Incoming, ListAnswer, Origin, Place, ServerTools, Step } from "../mcp/relay/types.js";
import { stepSettingsOf, stepsOf } from "../mcp/step-list.js";
import {
  type Answer,
  type Fields,
  fieldsOf,
  internalError,
  type Message,
  type Request,
  withMeta,
} from "../mcp/wire/messages.js";
import type { Tool } from "../mcp/wire/tools.js";
import { messageOf } from "../shared/wording.js";
import type { Hub } from "./hub.js";

const STDIO: Origin = {
  authInfo: undefined,
  sessionId: undefined,
  isStateless: false,
  checksScopes: false,
  url: undefined,
  header: () => undefined,
  headers: () => undefined,
};

export interface SessionOptions extends InstrumentOptions {
  /** Called for a guard's warning that the model may not see. */
  onUnseenNote?: (() => void) | undefined;
}

/** Takes the host's calls and lists of tools through the steps. */
export class Session implements Connection {
  readonly endpoint: Place;
  readonly state = { isOpen: true };
  readonly isListAdvertised = true;
  readonly #hub: Hub;
  readonly #settings: SessionOptions & CallSettings;
  readonly #steps: readonly Step[];
  readonly #queue = createQueue();
  readonly #id = randomId();
  #list: ServerTools | undefined;

  constructor(hub: Hub, server: Server, options: SessionOptions) {
    this.#hub = hub;
    this.#settings = stepSettingsOf(options);
    this.#steps = stepsOf("server", this.#settings);
    this.endpoint = {
      side: "server",
      serverName: () => undefined,
      serverAddress: () => undefined,
      isOverHttp: false,
      mayAsk: true,
      clientInfo: () => server.getClientVersion(),
      protocolVersion: () => server.getNegotiatedProtocolVersion(),
      makesSpans: () => false,
      watchSpan: (_inSpan, dispatch) => dispatch(),
    };
    server.onclose = () => {
      this.state.isOpen = false;
    };
  }

  async listTools(request: HostRequest, context: ServerContext): Promise<Fields> {
    const incoming = this.#incomingOf(requestOf(request, context), context);
    const answer = await this.#steps.find(({ list }) => list)?.list?.(incoming, this);
    if (answer) return resultOf(answer);
    return { tools: (await this.listAs()).list.tools.map((tool) => this.advertise(tool)) };
  }

  callTool(given: HostRequest, context: ServerContext): Promise<Fields> {
    const received = requestOf(given, context);
    const request = this.#steps.reduce((routed, step) => step.route?.(routed) ?? routed, received);
    const { name, arguments: args } = request.params ?? {};
    const tool = typeof name === "string" ? name : "";
    const incoming = this.#incomingOf(request, context);
    const call: Call = { ...incoming, connection: this, tool, server: this.#serverOf(tool), received, args, notes: [] };
    const answering = new Promise<Answer>((resolve) => {
      const toServer = (sent: Message): void =>
        void answerOf(this.#hub.router.answer(sent as HostRequest, context)).then((answer) =>
          calls.respond({ jsonrpc: "2.0", id: request.id, ...answer }),
        );
      const calls = new Calls({
        endpoint: { ...this.endpoint, toServer, toCaller: resolve, respondsElsewhere: () => false },
        steps: this.#steps,
        queue: this.#queue,
        schemas: { find: (call, isWanted) => this.#findSchema(call, isWanted), waitBriefly: () => undefined },
        reporter: this.#settings,
        onUnseenNote: () => this.#settings.onUnseenNote?.(),
      });
      calls.start(call);
      whenAborted(context.mcpReq.signal, () => {
        calls.end(request.id, { outcome: this.state.isOpen ? "cancelled" : "connection_closed" });
        resolve({});
      });
    });
    return answering.then(resultOf);
  }

  id(): string {
    return this.#id;
  }

  /** An unchanged list stays the same object, because the steps use it as the key of their caches. */
  async listAs(): Promise<ListAnswer> {
    const tools = await this.#hub.router.listTools();
    if (!this.#list || !isDeepStrictEqual(tools, this.#list.tools)) this.#list = serverTools(tools);
    return { list: this.#list };
  }

  trustedList(): ServerTools | undefined {
    return this.#hub.tools.isCaughtUp ? this.#list : undefined;
  }

  listOf(tools: readonly Tool[]): ServerTools {
    return serverTools(tools);
  }

  redirect(call: Call, tool: string): void {
    call.request = { ...call.request, params: { ...call.request.params, name: tool } };
    call.tool = tool;
    call.server = this.#serverOf(tool);
  }

  advertise(tool: Tool): Tool {
    return this.#steps.reduce((shown, step) => step.advertise?.(shown) ?? shown, tool);
  }

  #findSchema(call: Call, isWanted: boolean): Promise<void> | undefined {
    if (call.list) return undefined;
    const list = this.trustedList();
    if (list?.find(call.tool) || !isWanted) {
      call.list = list;
      return undefined;
    }
    return this.listAs().then(({ list }) => {
      call.list = list;
    });
  }

  #serverOf(tool: string): string {
    return this.#hub.names.serverOf(tool) ?? "toolsift";
  }

  /** A modern host names itself in each request's `_meta`. The SDK moves that to the envelope, so it is put back. */
  #incomingOf(request: Request, { mcpReq }: ServerContext): Incoming {
    const caller = callerOf(this.#settings, withMeta(request, fieldsOf(mcpReq.envelope)), STDIO, this);
    return { request, extra: undefined, origin: STDIO, caller };
  }
}

function requestOf({ method, params }: HostRequest, { mcpReq }: ServerContext): Request {
  return { jsonrpc: "2.0", id: mcpReq.id, method, params };
}

async function answerOf(answering: Promise<Fields>): Promise<Answer> {
  try {
    return { result: await answering };
  } catch (thrown) {
    if (!(thrown instanceof ProtocolError)) return internalError(messageOf(thrown));
    const { code, message, data } = thrown;
    return { error: { code, message, ...(data !== undefined && { data }) } };
  }
}

function resultOf({ result = {}, error }: Answer): Fields {
  if (error) throw new ProtocolError(error.code, error.message, fieldsOf(error).data);
  return result;
}
