// What a server said, wherever the SDK has put it: in a JSON-RPC error, or in the body of an HTTP error.

import { ProtocolError, SdkHttpError } from "@modelcontextprotocol/client";
import { type Fields, fieldsOf } from "../../mcp/wire/messages.js";
import { parseJson } from "../lines.js";
import { redact } from "../settings/secrets.js";

const MAX_QUOTED_CHARACTERS = 1000;

/** A failure that the proxy itself has found. The message is a clause. */
export class ServerFault extends Error {}

/** The server's error, with whichever of `code` and `message` it has. */
export function errorIn(error: unknown): Fields {
  if (error instanceof ProtocolError) return { code: error.code, message: error.message };
  const body = bodyOf(error).trim();
  const json = fieldsOf(parseJson(body));
  const { code, message = json.message } = fieldsOf(json.error);
  // A gateway's HTML page adds nothing to the status code.
  return { code, message: typeof message === "string" ? message : body.startsWith("<") ? "" : body };
}

/** The server's own words between quotes, without these secrets. */
export function quotationOf(error: unknown, secrets: readonly string[]): string | undefined {
  const words = redact(String(errorIn(error).message), secrets).replace(/\s+/g, " ");
  return words ? `"${words.slice(0, MAX_QUOTED_CHARACTERS)}"` : undefined;
}

function bodyOf(error: unknown): string {
  if (error instanceof SdkHttpError) return String(error.data.text ?? "");
  return (
    (error instanceof Error && /^Error POSTing to endpoint \(HTTP [45]\d+\): (.*)/s.exec(error.message)?.[1]) || ""
  );
}
