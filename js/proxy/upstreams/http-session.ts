// What the SDK's HTTP transports leave out: cookies, Retry-After, and the errors that servers send with no id.

import type { FetchLike } from "@modelcontextprotocol/client";
import { type Cookie, getSetCookies, Headers as UndiciHeaders } from "undici";
import { retryDelayOf } from "../../filter/embedder-error.js";
import { fieldsOf, isFields } from "../../mcp/wire/messages.js";
import { envelopeOf } from "../limits.js";
import { parseJson } from "../lines.js";
import { redact } from "../settings/secrets.js";

const MAX_COOKIES = 50;
/** Shorter cookies are no credentials, and redacting them would hide ordinary words. */
const MIN_CREDENTIAL_LENGTH = 8;
/** A longer answer is taken for a result, and is not parsed to look for an error. */
const MAX_ERROR_CHARACTERS = 1 << 16;

/** The HTTP requests of one connection to one origin. A load balancer may tie the session to a cookie. */
export class HttpSession {
  readonly #origin: string;
  readonly #fetch: FetchLike;
  readonly #cookies = new Map<string, string>();
  #retryAt = 0;
  /** The body of the latest HTTP 429. */
  #refusal = "";

  constructor({ origin }: URL, fetch: FetchLike) {
    this.#origin = origin;
    this.#fetch = fetch;
  }

  /** How much is left of the pause that the server has asked for. */
  get retryAfterMs(): number {
    return Math.max(0, this.#retryAt - Date.now());
  }

  /** The values of the cookies that may be credentials. */
  get cookies(): string[] {
    return [...this.#cookies.values()].filter(({ length }) => length >= MIN_CREDENTIAL_LENGTH);
  }

  readonly fetch: FetchLike = async (url, init = {}) => {
    if (new URL(url).origin !== this.#origin) return this.#fetch(url, init);
    const { id, method } = envelopeOf(String(init.body));
    // During Retry-After the server would refuse again, and might extend the limit.
    if (this.retryAfterMs > 0 && method && id !== undefined) return new Response(this.#refusal, { status: 429 });
    const headers = this.#withCookies(new Headers(init.headers));
    const response = await this.#fetch(url, { ...init, headers });
    const { status, ok } = response;
    this.#keepCookies(response.headers);
    if (init.method !== "POST") return response;
    // The SDK would wait for an answer on a stream that is not open yet.
    if (status === 202 && method === "server/discover") return new Response(null, { status: 404 });
    if (ok && !(response.body && /json/i.test(response.headers.get("content-type") ?? ""))) return response;
    const text = await response.text();
    if (ok) return new Response(withRequestId(text, id), response);
    // An error is quoted, and may repeat a cookie.
    const said = redact(text, this.cookies);
    if (status === 429) [this.#refusal, this.#retryAt] = [said, Date.now() + (retryDelayOf(response, 0) ?? 0)];
    return new Response(said || null, response);
  };

  /** Adds the server's cookies to the entry's, and replaces any of the same name. */
  #withCookies(headers: Headers): Headers {
    if (this.#cookies.size === 0) return headers;
    const given = headers.get("cookie")?.split(/;\s*/) ?? [];
    const kept = given.filter((pair) => !this.#cookies.has(pair.replace(/=.*/, "")));
    headers.set("cookie", [...kept, ...Array.from(this.#cookies, (pair) => pair.join("="))].join("; "));
    return headers;
  }

  #keepCookies(headers: Headers): void {
    if (!headers.has("set-cookie")) return;
    for (const cookie of getSetCookies(new UndiciHeaders([...headers])).filter(Boolean)) {
      this.#cookies.delete(cookie.name);
      if (!hasExpired(cookie) && this.#cookies.size < MAX_COOKIES) this.#cookies.set(cookie.name, cookie.value);
    }
  }
}

function hasExpired({ maxAge, expires }: Cookie): boolean {
  return maxAge === undefined ? Number(expires) <= Date.now() : maxAge <= 0;
}

/** Gives an error the id of the request whose HTTP response holds it. The SDK drops an error with another id. */
function withRequestId(json: string, id: unknown): string {
  const { error } = fieldsOf(json.length <= MAX_ERROR_CHARACTERS && json.includes('"error"') && parseJson(json));
  if (!error) return json;
  const { code, message, data } = isFields(error) ? error : { code: undefined, message: error, data: undefined };
  const valid = { code: Number.isInteger(code) ? code : -32000, message: String(message ?? "Unknown error"), data };
  return JSON.stringify({ jsonrpc: "2.0", id, error: valid });
}
