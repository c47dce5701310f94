import type { Step } from "../relay/types.js";
import { type Fields, META, withMeta } from "../wire/messages.js";

/** Has a client tell the server how it groups its calls, so that the records of both sides share a scope. */
export function scopeStep(makesRecords: boolean): Step {
  return {
    open: (call) => ({
      before() {
        const { conversationId, sessionId } = call.caller;
        const meta: Fields = {};
        if (conversationId !== undefined) meta[META.conversationId] = conversationId;
        else if (makesRecords && sessionId !== call.origin.sessionId) meta[META.connectionId] = sessionId;
        call.request = withMeta(call.request, meta);
      },
    }),
  };
}
