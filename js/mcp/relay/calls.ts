import { hasProvider, inject, within } from "../../otel/api.js";
import { audienceOf, callerOf } from "../caller.js";
import { dispatchWatchingSpan, type Extra, isStateless, makesSpans, serverIdOf } from "../sdk/protocol.js";
import { type Guarded, guardCall, nameConnection, scopeOf } from "../steps/guard.js";
import { hasIntent } from "../steps/intent.js";
import { type CallTrace, traceCall } from "../steps/trace.js";
import { type Answer, META, type Message, type Request, textAnswer, withMeta, withNote } from "../wire/messages.js";
import { type Ending, endingOf } from "../wire/outcome.js";
import type { Connection } from "./connection.js";
import type { Pass } from "./link.js";
import { type Recorder, snapshot } from "./recording.js";
import type { Schema } from "./schema-store.js";

const NO_PRINCIPAL =
  "calls have no principal, so their arguments get no hashes. " +
  "Put the user in the verified token's authInfo.extra.sub, or give instrument a `principal`";

/** A call as search mode has read it. */
export interface Routed {
  request: Request;
  /** Must settle before the call goes on. With an answer, the server never gets the call. */
  admission?: Promise<Answer | undefined>;
  /** Whether toolsift is sure to answer. */
  isOwn?: boolean;
}

interface OpenCall {
  tool: string;
  trace: CallTrace;
  guarded?: Guarded | undefined;
  /** On a stateless server, for as long as the call's records wait for its schema. */
  recording?: Promise<unknown> | undefined;
  hasEnded: boolean;
}

/** The calls of one connection that are still under way. */
export interface Calls {
  start(routed: Routed, extra: Extra | undefined): Promise<void> | void;
  /** Passes a response on to the caller, and ends the call that it is for, if any. */
  respond: Pass;
  end(id: unknown, ending: Ending): void;
  endAll(ending: Ending): void;
}

export function trackCalls(connection: Connection, recorder: Recorder): Calls {
  const { settings, protocol, side, transport, link, queue } = connection;
  // A list for each id, because a faulty client may reuse the id of a call that is under way.
  const open = new Map<unknown, OpenCall[]>();
  const connectionName = settings.guard && nameConnection();
  let server: string | undefined;

  function take(id: unknown): OpenCall | undefined {
    const calls = open.get(id);
    const call = calls?.shift();
    if (calls?.length === 0) open.delete(id);
    if (call) call.hasEnded = true;
    return call;
  }

  function end(id: unknown, ending: Ending): void {
    const call = take(id);
    call?.guarded?.observe(ending, {});
    call?.trace.end(ending);
  }

  function answered(response: Message): Message {
    const call = take(response.id);
    if (!call) return response;
    const { tool, trace, guarded } = call;
    const ending: Ending = guarded?.block ? { outcome: "blocked" } : endingOf(response, tool, settings);
    trace.end(ending);
    if (!guarded || ending.outcome === "input_required") return response;
    const warning = guarded.observe(ending, response);
    return warning && ending.outcome !== "task" ? withNote(response, warning) : response;
  }

  function respond(response: Message, extra?: Extra): Promise<void> | void {
    const recording = open.get(response.id)?.[0]?.recording;
    const outgoing = answered(response);
    // A stateless server closes as it responds, and would never get to the end of a list that is slower than the tool.
    const waiting = recording && recorder.waitBriefly(recording);
    return waiting ? waiting.then(() => link.toCaller(outgoing, extra)) : link.toCaller(outgoing, extra);
  }

  function sendFromClient(request: Request, extra: Extra | undefined, trace: CallTrace, conversationId?: string) {
    const context = trace.context();
    const meta = (context && settings.attempt("the propagator", () => inject(context))) ?? {};
    if (conversationId !== undefined) meta[META.conversationId] = conversationId;
    const outgoing = Object.keys(meta).length > 0 ? withMeta(request, meta) : request;
    const send = async (): Promise<void> => within(context, () => link.toServer(outgoing, extra));
    return send().catch((error) => {
      end(request.id, { outcome: "transport_error" });
      throw error;
    });
  }

  function dispatchInServer(request: Request, extra: Extra | undefined, trace: CallTrace, isSdkTraced: boolean): void {
    const dispatch = () => link.toServer(request, extra);
    if (isSdkTraced) dispatchWatchingSpan(protocol, trace.adoptSpan, dispatch);
    else within(trace.context(), dispatch);
    // 1.x puts the response to such a call in the task's queue, and the transport never sees it.
    if (request.params?._meta?.[META.relatedTask] && protocol._taskMessageQueue) end(request.id, { outcome: "task" });
  }

  function start({ request, admission, isOwn }: Routed, extra: Extra | undefined): Promise<void> | void {
    const { id, params } = request;
    const tool = typeof params?.name === "string" ? params.name : "";
    const { sessionId } = transport;
    const isOneRequest = isStateless(side, transport, extra);
    const client = side === "server" ? protocol.getClientVersion?.() : protocol._clientInfo;
    const caller = callerOf(settings, request, extra, { sessionId, client });
    if (settings.fingerprinter && caller.principal === undefined) settings.warnOnce(NO_PRINCIPAL);

    const protocolVersion = connection.protocolVersion(request, extra);
    const trace = traceCall(settings, { side, request, tool, caller, protocolVersion });
    const call: OpenCall = { tool, trace, hasEnded: false };
    open.set(id, open.get(id)?.concat(call) ?? [call]);
    extra?.requestSignal?.addEventListener("abort", () => end(id, { outcome: "cancelled" }));

    const isSdkTraced = !isOwn && makesSpans(protocol) && hasProvider();
    if (!isSdkTraced) trace.startSpan();
    else if (side === "client") trace.adoptSpan();

    function passOn(args: { compared: unknown; sent: unknown }, admitted?: Answer): Promise<void> | void {
      if (call.hasEnded) return;
      if (settings.guard) {
        const scope = scopeOf(caller, side, isOneRequest ? undefined : connectionName);
        server ??= serverIdOf(protocol, transport);
        call.guarded = guardCall(settings, { server, tool, args: snapshot(args.compared) }, scope);
      }
      const answer = call.guarded?.block ? textAnswer(request, call.guarded.block, { isError: true }) : admitted;
      if (answer) return connection.reply(answered({ jsonrpc: "2.0", id, ...answer }));
      const sent =
        args.sent === params?.arguments ? request : { ...request, params: { ...params, arguments: args.sent } };
      if (side === "client") return sendFromClient(sent, extra, trace, caller.conversationId);
      dispatchInServer(sent, extra, trace, isSdkTraced);
    }

    const args = params?.arguments;
    if (admission && isOwn) {
      // Recorded first: on Workers, a search dies with a request that ends early.
      const recorded = recorder.record(trace, recorder.schemaOf(tool), args);
      return admission.then((answer) => passOn(recorded, answer));
    }
    let schema: Schema | undefined;
    if (admission) {
      let admitted: Answer | undefined;
      const admitting = admission.then((answer) => {
        admitted = answer;
        schema = recorder.schemaOf(tool);
      });
      return queue.hold(() => passOn(recorder.record(trace, schema, args), admitted), admitting);
    }
    const audience = isOneRequest ? audienceOf(caller.principal, extra) : undefined;
    schema = recorder.schemaOf(tool, audience);
    const fetching = schema
      ? undefined
      : recorder.fetchSchema(tool, request, extra, audience)?.then((fetched) => (schema = fetched));
    // Only the schema tells whether `intent` is the tool's own argument. Nothing else makes a call wait.
    if (!queue.isEmpty() || (fetching && settings.captureIntent && hasIntent(args))) {
      return queue.hold(() => passOn(recorder.record(trace, schema, args)), fetching);
    }
    if (!fetching) return passOn(recorder.record(trace, schema, args));
    const kept = snapshot(args);
    const recording = fetching.then(() => {
      call.recording = undefined;
      recorder.record(trace, schema, kept);
    });
    const sending = passOn({ compared: args, sent: args });
    // Not earlier: 2.x gives an error its own HTTP status only if it is sent during the dispatch.
    if (isOneRequest) call.recording = recording;
    return sending;
  }

  return {
    start,
    respond,
    end,
    endAll(ending) {
      for (const [id] of open) while (open.has(id)) end(id, ending);
    },
  };
}
