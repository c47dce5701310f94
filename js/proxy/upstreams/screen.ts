// A server's message that cannot be passed on is replaced by a small one that says why, so that nobody waits for it.

import type { ProtocolError } from "@modelcontextprotocol/client";
import { fieldsOf } from "../../mcp/wire/messages.js";
import { envelopeOf, exceededLimit, type Received } from "../limits.js";
import { maskFreeForm } from "../numbers.js";
import { ServerFault } from "./errors.js";

/** The method of what stands in for a request or a notification, and the mark on what stands in for a reply. */
export const UNREADABLE = "toolsift/unreadable";

/** A server's reply could not be passed on. */
export class UnreadableReply extends ServerFault {
  /** To the SDK, a stand-in for a reply looks like the server's own error. This tells them apart. */
  static throwIfStandIn({ data }: ProtocolError): void {
    const fault = fieldsOf(data)[UNREADABLE];
    if (typeof fault === "string") throw new UnreadableReply(`its answer ${fault}`);
  }
}

/** Prepares a server's message for the SDK: it masks long numbers, or replaces a message that exceeds a limit. */
export function screen(received: Received): string {
  const exceeded = exceededLimit(received);
  return exceeded ? standInFor(received.text, exceeded) : maskFreeForm(received.text);
}

export function standInFor(json: string, exceeded: string): string {
  const { id, isReply } = envelopeOf(json);
  if (isReply) return failedReply(id, exceeded);
  return JSON.stringify({ jsonrpc: "2.0", id, method: UNREADABLE, params: { reason: `it ${exceeded}` } });
}

/** `fault` follows "its answer". */
export function failedReply(id: unknown, fault: string): string {
  const error = { code: -32000, message: `toolsift: the reply ${fault}`, data: { [UNREADABLE]: fault } };
  return JSON.stringify({ jsonrpc: "2.0", id, error });
}
