import type { Tape } from "../core/tape.js";
import type { Budget } from "../generated/types.js";

/** Who is calling. Records can be compared only within the scope that this gives. */
export interface Caller {
  /** The verified caller, such as issuer + `"\0"` + subject. Without it there are no hashes. */
  principal?: string | undefined;
  /** Scopes records to one conversation, across sessions. It takes precedence over `sessionId`. */
  conversationId?: string | undefined;
  /** Scopes records to one transport session. */
  sessionId?: string | undefined;
  /** The hex SHA-256 of the session id, for a host that does not keep the id itself. */
  sessionDigest?: string | undefined;
  /** With neither id, the scope is this client's name and major version, for half an hour. */
  client?: { name?: string | undefined; version?: string | undefined } | undefined;
  /** The time of the call in Unix milliseconds. The default is now. */
  now?: number | undefined;
}

/** A caller's fields, in the order that the core takes them. A getter may throw. */
export function callerFields(caller: Caller | undefined): unknown[] {
  const { principal, conversationId, sessionId, sessionDigest, client, now } = caller ?? {};
  return [principal, conversationId, sessionId, sessionDigest, client?.name, client?.version, now ?? Date.now()];
}

/** Writes what `callerFields` gave. */
export function writeCaller(tape: Tape, fields: unknown[], budget: Budget): void {
  tape.array(fields.length);
  for (const field of fields) tape.value(field ?? null, budget);
}
