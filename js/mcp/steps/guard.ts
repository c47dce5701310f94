import { joinEnclosing } from "../../calls/enclosing.js";
import { type Guarded, guardCall } from "../../calls/guard.js";
import type { CallSettings } from "../../calls/settings.js";
import { andThen } from "../../host/maybe-promise.js";
import { sharingOf } from "../../host/shared-guard.js";
import type { Call, Hooks, Step } from "../relay/types.js";
import { withPlaceForNote } from "../wire/notes.js";

const UNKNOWN_CALLER =
  "the guard skips calls to a stateless server when it cannot tell whose they are. " +
  "Put the user in the verified token's authInfo.extra.sub, or give instrument a `principal` or a `conversationId`";

/** Asks the loop guard about each call. A block answers in the tool's place, and a warning follows the result. */
export function guardStep(settings: CallSettings & { server?: unknown }): Step {
  function open(call: Call): Hooks | undefined {
    const isClient = call.connection.endpoint.side === "client";
    if (isClient && joinEnclosing(call, call.tool, call.args)?.has.guard) return undefined;
    const history = historyOf(call);
    if (history === undefined) {
      settings.warnOnce(UNKNOWN_CALLER);
      return undefined;
    }
    let guarded: Guarded | undefined;
    return {
      before() {
        if (call.block !== undefined) return;
        const { tool, args, origin, caller } = call;
        const server = sharingOf(settings.guard) && !settings.server ? serverForReplicas(call) : call.server;
        // With nothing to tell them apart, one user's chats share a history.
        const approximate = origin.isStateless && caller.conversationId === undefined;
        guarded = guardCall(settings, { server, tool, arguments: args, caller: history, approximate });
        return andThen(guarded.block, (block) => {
          call.block = block;
        });
      },
      after: (ending) =>
        andThen(guarded?.observe(ending) ?? {}, ({ warning, loop }) => {
          call.loop = loop;
          if (warning !== undefined && ending.outcome !== "task") call.notes.push(warning);
        }),
    };
  }
  return settings.dryRun ? { open } : { open, advertise: withPlaceForNote };
}

/** A name that all replicas agree on. `call.server` is not one: each process numbers servers of one name its own way. */
function serverForReplicas({ connection: { endpoint }, origin }: Call): string {
  const path = origin.url?.replace(/^\w+:\/\/[^/]*|\?.*/g, "");
  return JSON.stringify([
    endpoint.serverName(),
    endpoint.side === "server" ? path : endpoint.serverAddress(origin)?.place,
  ]);
}

/** The key of the history that a call belongs to. `undefined` if its caller cannot be told from other callers. */
function historyOf({ caller, origin, connection }: Call): string | undefined {
  const { principal, conversationId, client } = caller;
  const session = origin.sessionId ?? (origin.isStateless ? undefined : connection.id());
  const thread = conversationId ?? session;
  // Any client may send any conversation id, so without a principal only the session keeps strangers apart.
  const owner = principal ?? (connection.endpoint.side === "server" ? [session] : undefined);
  return (principal ?? thread) && JSON.stringify([owner, thread ?? client?.name]);
}
