// Adds credentials to the requests to a remote server. The proxy never starts a sign-in: that is for `toolsift login`.

import { extractWWWAuthenticateParams, type FetchLike } from "@modelcontextprotocol/client";
import { SECRET_NAME } from "../settings/secrets.js";
import type { RemoteTarget } from "../settings/types.js";
import { echoOf } from "./echoes.js";
import { runHeadersHelper } from "./headers-helper.js";
import { isDue, refresh } from "./refresh.js";
import { type Grant, GrantFile, SignInFault } from "./store.js";

/** The server chooses a scope's name, and the user pastes the command into a shell. */
const PLAIN_SCOPE = /^\w[\w:./-]*$/;
/** A connection may last for weeks of renewals, and its oldest tokens have long expired. */
const MAX_REMEMBERED = 32;

/** The headers for one request, and the sign-in from which its token came. */
interface RequestAuth {
  headers: Record<string, string>;
  grant?: Grant | undefined;
}

/** Serves one connection. */
export class Credentials {
  readonly #target: RemoteTarget;
  readonly #file: GrantFile;
  /** The values that it has added to requests, each with the pattern of its echo if it is a token. */
  readonly #sent = new Map<string, RegExp | undefined>();
  #onClose = (): void => {};
  readonly #closed = new Promise<void>((resolve) => (this.#onClose = resolve));
  #helperHeaders: Promise<Record<string, string>> | undefined;
  #refreshing: Promise<void> | undefined;
  /** Whether the entry or its helper gives the token, so that a sign-in would not be used. */
  #hasOwnToken = false;
  /** Why the latest request lacked a good token, if a sign-in may not be the cure. */
  #fault: string | undefined;
  #helperFault: string | undefined;
  #lackingScope: string | undefined;

  constructor(target: RemoteTarget) {
    this.#target = target;
    this.#file = new GrantFile(target.url);
  }

  /** The tokens and the helper's headers that have been sent. */
  get sent(): string[] {
    return [...this.#sent.keys()];
  }

  /** A server's message with the tokens redacted. A helper's other headers stay: they may be ids that results need. */
  redactTokens(message: string): string {
    return [...this.#sent.values()].reduce((rest, echo) => (echo ? rest.replace(echo, "[token]") : rest), message);
  }

  /** Ends the helper, and waits for a refresh: a process that exits during one may lose the sign-in. */
  async close(): Promise<void> {
    this.#onClose();
    await Promise.allSettled([this.#helperHeaders, this.#refreshing]);
  }

  /** Adds the token and the helper's headers. A 401 was not acted on, so it is sent once more if there are newer ones. */
  authorize(send: FetchLike): FetchLike {
    const sendWith = async ({ headers }: RequestAuth, url: string | URL, init?: RequestInit): Promise<Response> => {
      this.#noteSent(headers);
      const all = { ...Object.fromEntries(new Headers(init?.headers)), ...headers };
      const response = await send(url, { ...init, headers: all, redirect: "manual" });
      if (response.ok) this.#fault = undefined;
      if (response.status === 403) this.#lackingScope = extractWWWAuthenticateParams(response).scope;
      return response;
    };
    return async (url, init) => {
      if (new URL(url).origin !== this.#target.url.origin) return send(url, init);
      const helperHeaders = this.#runHelper();
      const first = await this.#authOf(await helperHeaders, isDue);
      const response = await sendWith(first, url, init);
      if (response.status !== 401) return response;
      const isRefused = ({ receivedAt }: Grant) => receivedAt === first.grant?.receivedAt;
      const second = await this.#authOf(await this.#runHelper(helperHeaders), isRefused);
      if (JSON.stringify(second.headers) === JSON.stringify(first.headers)) return response;
      await response.body?.cancel();
      return sendWith(second, url, init);
    };
  }

  /** Why a request failed and what to do, as a clause, if the cause lies here. `status` is HTTP's, if an answer came. */
  explain(status: number | undefined): string | undefined {
    if (status !== 401) return status === undefined ? this.#helperFault : undefined;
    const { signIn, headers, headersHelper } = this.#target;
    const edit = (how: string) => `${how}, and restart the proxy`;
    if (this.#hasOwnToken && headersHelper)
      return `it refused the token of its entry (HTTP 401). Check what its "${headersHelper.key}" prints`;
    if (this.#hasOwnToken)
      return `it refused the token of its entry (HTTP 401). ${edit("Put a valid one in the settings file")}`;
    if (!signIn)
      return `it wants a token (HTTP 401), and its entry turns OAuth off. ${edit("Give it one in the settings file")}`;
    if (this.#fault) return `it wants a token (HTTP 401), but ${this.#fault}. If this lasts, run \`${signIn.command}\``;
    const key = Object.keys(headers).find((name) => SECRET_NAME.test(name));
    if (key && !this.#file.signedInAt) {
      const otherwise = `If it wants a sign-in instead, run \`${signIn.command}\``;
      return `it refused the "${key}" of its entry (HTTP 401). ${edit("Put a valid one in the settings file")}. ${otherwise}`;
    }
    return `it needs a sign-in (HTTP 401). In a terminal, run \`${signIn.command}\``;
  }

  /** How to get the scope that the server last asked for, as a sentence to append. It is empty if no sign-in would. */
  get scopeAdvice(): string {
    const { signIn } = this.#target;
    if (!signIn || this.#hasOwnToken) return "";
    if (signIn.scope) return `. Add it to the scopes in its entry, and in a terminal run \`${signIn.command}\``;
    const scopes = this.#lackingScope?.split(" ").filter((scope) => PLAIN_SCOPE.test(scope)) ?? [];
    return `. In a terminal, run \`${[signIn.command, ...scopes].join(" --scope ")}\``;
  }

  #noteSent(headers: RequestAuth["headers"]): void {
    for (const [name, value] of Object.entries(headers)) {
      const echo = this.#sent.get(value) ?? (SECRET_NAME.test(name) ? echoOf(value.replace(/^\w+ /, "")) : undefined);
      this.#sent.delete(value);
      this.#sent.set(value, echo);
    }
    for (const value of this.sent.slice(0, -MAX_REMEMBERED)) this.#sent.delete(value);
  }

  /** The helper's headers. It runs again only if its latest run is the one whose headers were `refused`. */
  #runHelper(refused?: Promise<unknown>): Promise<Record<string, string>> {
    const { headersHelper } = this.#target;
    if (this.#helperHeaders && this.#helperHeaders !== refused) return this.#helperHeaders;
    this.#helperFault = undefined;
    this.#helperHeaders = (headersHelper ? runHeadersHelper(headersHelper, this.#closed) : Promise.resolve({})).catch(
      (error) => {
        this.#helperHeaders = undefined;
        this.#helperFault = error.message;
        throw error;
      },
    );
    return this.#helperHeaders;
  }

  /** The file is read for each request, so that another process's refresh, sign-in or sign-out holds at once. */
  async #authOf(helperHeaders: Record<string, string>, needsRefresh: (grant: Grant) => boolean): Promise<RequestAuth> {
    const { headers, signIn } = this.#target;
    this.#hasOwnToken = "authorization" in headers || "authorization" in helperHeaders;
    if (this.#hasOwnToken || !signIn) return { headers: helperHeaders };
    const read = (): Grant | undefined => {
      try {
        return this.#file.read();
      } catch (error) {
        return this.#note(error);
      }
    };
    let grant = read();
    if (grant?.tokens?.refresh_token && needsRefresh(grant)) {
      this.#refreshing ??= refresh(this.#file, grant, signIn).finally(() => (this.#refreshing = undefined));
      await this.#refreshing.then(
        () => (this.#fault = undefined),
        (error) => this.#note(error),
      );
      grant = read();
    }
    const token = grant?.tokens?.access_token;
    return { headers: { ...helperHeaders, ...(token && { authorization: `Bearer ${token}` }) }, grant };
  }

  /** The request is still sent: the old token may hold, or the server may need none. */
  #note(error: unknown): undefined {
    if (!(error instanceof SignInFault)) throw error;
    this.#fault = error.message;
  }
}
