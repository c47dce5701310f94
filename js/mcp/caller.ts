import type { Caller } from "toolsift";
import { type Extra, headerOf, type Implementation } from "./sdk/protocol.js";
import type { Settings } from "./settings.js";
import type { CallContext, PerCall, VerifiedAuth } from "./types.js";
import { fieldsOf, META, type Request } from "./wire/messages.js";

/** Where token verifiers put the user. `clientId` is not among them: many users share one. */
const SUBJECT_CLAIMS = ["sub", "subject", "userId", "user_id"];

const MOST_ID_CHARACTERS = 256;

/** What the connection knows of its client. */
export interface Peer {
  sessionId: string | undefined;
  client: Implementation | undefined;
}

export type TimedCaller = Caller & { now: number };

function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

function boundedText(value: unknown): string | undefined {
  const text = textOf(value);
  return text && text.length <= MOST_ID_CHARACTERS ? text : undefined;
}

function subjectOf(authInfo: VerifiedAuth | undefined): string | undefined {
  const claims = authInfo?.extra;
  for (const name of claims ? SUBJECT_CLAIMS : []) {
    const claim = claims?.[name];
    const subject = typeof claim === "number" ? String(claim) : textOf(claim);
    if (subject) return `${textOf(claims?.iss ?? claims?.issuer) ?? ""}\0${subject}`;
  }
  return undefined;
}

/** Whom a stateless server is taken to give one list: the same principal, with the same grant. */
export function audienceOf(principal: string | undefined, extra: Extra | undefined): string {
  const authInfo = extra?.authInfo;
  return authInfo ? JSON.stringify([principal, authInfo.clientId, authInfo.scopes]) : (principal ?? "");
}

/** The audience of a request that is no call. Unknown if a callback names principals, since that is for calls only. */
export function listAudienceOf({ principal }: Settings, extra: Extra | undefined): string | undefined {
  return typeof principal === "function" ? undefined : audienceOf(subjectOf(extra?.authInfo) ?? principal, extra);
}

/** Who makes a call, and in which conversation. Nothing that the client sends can name the principal. */
export function callerOf(settings: Settings, request: Request, extra: Extra | undefined, peer: Peer): TimedCaller {
  const meta = fieldsOf(request.params?._meta);
  const { sessionId } = peer;
  const authInfo = extra?.authInfo;

  const resolve = (name: string, option: PerCall | undefined): string | undefined => {
    if (typeof option !== "function") return option;
    const header = (field: string): string | undefined => headerOf(extra, field);
    const context: CallContext = { tool: String(request.params?.name), authInfo, sessionId, meta, header };
    const value: unknown = settings.attempt(`the ${name} callback`, () => option(context));
    if (value && typeof value !== "string") settings.warnOnce(`the ${name} callback must return text, synchronously`);
    return textOf(value);
  };

  // Fixed text must not merge users whom their tokens tell apart.
  const verified = typeof settings.principal === "function" ? undefined : subjectOf(authInfo);
  const { name, version } = fieldsOf(meta[META.clientInfo] ?? peer.client);
  return {
    principal: verified ?? resolve("principal", settings.principal),
    conversationId: resolve("conversationId", settings.conversationId) ?? boundedText(meta[META.conversationId]),
    sessionId,
    client: { name: boundedText(name) ?? "", version: boundedText(version) ?? "" },
    now: Date.now(),
  };
}
