import { askPerCall } from "../calls/settings.js";
import type { TimedCaller } from "../calls/types.js";
import type { Reporter } from "../host/report.js";
import type { Connection, Origin, VerifiedAuth } from "./relay/types.js";
import type { InstrumentOptions } from "./types.js";
import { type Fields, fieldsOf, META, type Request } from "./wire/messages.js";

/** Where token verifiers put the user. `clientId` is not among them: many users share one. */
const SUBJECT_CLAIMS = ["sub", "subject", "userId", "user_id"];

const MAX_ID_CHARACTERS = 256;

function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

function boundedText(value: unknown): string | undefined {
  const text = textOf(value);
  return text && text.length <= MAX_ID_CHARACTERS ? text : undefined;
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

/** Without a session id, the connection stands for the session. Not over HTTP, where it may last for only one call. */
function sessionOf({ sessionId, isStateless }: Origin, connection: Connection, meta: Fields): string | undefined {
  if (sessionId !== undefined || isStateless || connection.endpoint.isOverHttp) return sessionId;
  return boundedText(meta[META.connectionId]) ?? connection.id();
}

/** An option's text for this request. A callback is run only for `tools/call`. */
export function resolve(
  settings: InstrumentOptions & Reporter,
  name: "server" | "principal" | "conversationId",
  request: Request,
  { authInfo, sessionId, header }: Origin,
): string | undefined {
  const option = settings[name];
  if (typeof option !== "function") return option;
  if (request.method !== "tools/call") return undefined;
  const context = {
    tool: String(request.params?.name),
    authInfo,
    sessionId,
    meta: fieldsOf(request.params?._meta),
    header,
  };
  return askPerCall(settings, name, () => option(context));
}

/** Who sends a request, and in which conversation. Nothing that the client sends can name the principal. */
export function callerOf(
  settings: InstrumentOptions & Reporter,
  request: Request,
  origin: Origin,
  connection: Connection,
): TimedCaller {
  const meta = fieldsOf(request.params?._meta);
  // A verified subject overrides a fixed `principal`, which would otherwise merge different users.
  const verified = typeof settings.principal === "function" ? undefined : subjectOf(origin.authInfo);
  const { name, version } = fieldsOf(meta[META.clientInfo] ?? connection.endpoint.clientInfo());
  return {
    principal: verified ?? resolve(settings, "principal", request, origin),
    conversationId: resolve(settings, "conversationId", request, origin) ?? boundedText(meta[META.conversationId]),
    sessionId: sessionOf(origin, connection, meta),
    client: { name: boundedText(name) ?? "", version: boundedText(version) ?? "" },
    now: Date.now(),
  };
}
