// The SDK runs the flow. Nothing is stored until it has given tokens, so a sign-in that fails leaves the last one whole.

import {
  auth,
  computeScopeUnion,
  IssuerMismatchError,
  type OAuthClientProvider,
  OAuthError,
  RegistrationRejectedError,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { waitAtMost } from "../../host/time.js";
import { duration, messageOf } from "../../shared/wording.js";
import { readServer } from "../settings/index.js";
import { redact } from "../settings/secrets.js";
import type { RemoteTarget, ServerSettings, SignInSettings } from "../settings/types.js";
import { Callback } from "./callback.js";
import { discover } from "./discovery.js";
import { oauthFetch, requireSecure } from "./fetch.js";
import { type Grant, GrantFile, SignInFault } from "./store.js";

const ANSWER_TIMEOUT_MS = 600_000;
const MAX_QUOTED_CHARACTERS = 300;
const GIVE_CLIENT =
  "Register an OAuth app with its provider, with the redirect URL http://localhost:8765/callback. " +
  'Then add this to its entry: "oauth": { "clientId": "<the id of the app>", "callbackPort": 8765 }';

/** Where the user is to sign in. */
export interface SignInPrompt {
  address: string;
  /** To which the browser comes back. */
  redirectUrl: string;
  openBrowser(): Promise<unknown>;
  /** Takes the address at which a browser on another machine ended. Says whether it is the answer. */
  accept(address: string): boolean;
}

export interface LoginOptions {
  /** To ask for, besides the usual ones and those of the last sign-in. */
  scopes: string[];
  showPrompt(prompt: SignInPrompt): void;
}

/** Signs in to a server of a settings file. Gives the path of the file that then holds its tokens. */
export async function login(config: string, name: string, options: LoginOptions): Promise<string> {
  const server = await readServer(config, name);
  const secrets = [...server.secrets];
  let callback: Callback | undefined;
  try {
    const target = remoteTargetOf(server);
    const { signIn, headers, url } = target;
    if (!signIn) throw new SignInFault('its entry has "oauth": false: remove that first');
    if ("authorization" in headers)
      throw new SignInFault(
        "its entry gives a token of its own, which is sent in place of a sign-in: remove that first",
      );
    if (signIn.scope && options.scopes.length > 0)
      throw new SignInFault("its entry lists its scopes: add yours there, and leave out --scope");
    const file = new GrantFile(url);
    callback = new Callback(signIn.redirectUrl);
    const grant = await authorize(target, signIn, { ...options, callback, secrets, last: file.read() });
    await file.change((save) => save(grant));
    await callback.close("You are signed in, and can close this page.");
    return file.path;
  } catch (error) {
    await callback?.close("The sign-in failed. The terminal says why.");
    throw new Error(`toolsift: cannot sign in to ${JSON.stringify(name)}: ${explain(error, secrets)}`);
  }
}

/** Forgets a server's sign-in. Says whether there was one. */
export async function logout(config: string, name: string): Promise<boolean> {
  const server = await readServer(config, name);
  try {
    return await new GrantFile(remoteTargetOf(server).url).remove();
  } catch (error) {
    throw new Error(`toolsift: cannot sign out of ${JSON.stringify(name)}: ${explain(error, server.secrets)}`);
  }
}

function remoteTargetOf({ target }: ServerSettings): RemoteTarget {
  if (target.transport === undefined) throw new SignInFault(target.fault);
  if (target.transport === "stdio")
    throw new SignInFault('it is a local program, and only a server with a "url" has a sign-in');
  return target;
}

interface Flow extends LoginOptions {
  callback: Callback;
  last: Grant | undefined;
  /** What to redact from errors. The flow adds the client's secret. */
  secrets: string[];
}

async function authorize(target: RemoteTarget, signIn: SignInSettings, flow: Flow): Promise<Grant> {
  const { callback, last, secrets } = flow;
  const { clientId, clientSecret, resource } = signIn;
  const redirectUrl = await callback.listen();
  const discovery = await discover(target, signIn);
  const metadata = discovery.authorizationServerMetadata;
  const issuer = metadata?.issuer ?? discovery.authorizationServerUrl;
  if (last && last.issuer !== issuer && last.client.client_id === clientId) {
    const advice = 'If the client id in its entry is meant for the new one, run "toolsift logout" first';
    throw new SignInFault(`its authorization server has changed from ${last.issuer} to ${issuer}. ${advice}`);
  }
  if (!clientId && metadata && !metadata.registration_endpoint) {
    throw new SignInFault(`it does not let clients register themselves. ${GIVE_CLIENT}`);
  }
  const lastScope = last?.issuer === issuer ? last.scope : undefined;
  const scope = signIn.scope ?? computeScopeUnion(discovery.scope, lastScope, ...flow.scopes);
  const grant: Partial<Grant> = { issuer, metadata, scope };
  // Without a given client, each sign-in registers anew: an old registration names an old port, and may have lapsed.
  if (clientId) grant.client = { client_id: clientId, client_secret: clientSecret, issuer };
  const allowsPublic = metadata?.token_endpoint_auth_methods_supported?.includes("none") ?? true;
  let verifier = "";

  const provider: OAuthClientProvider = {
    redirectUrl,
    clientMetadata: {
      client_name: "toolsift",
      redirect_uris: [redirectUrl],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      ...(allowsPublic && { token_endpoint_auth_method: "none" }),
    },
    // The SDK's warnings quote the issuer's answers.
    sdkLogger: {},
    state: () => callback.state,
    discoveryState: () => discovery,
    ...(resource && { validateResourceURL: async () => new URL(resource) }),
    saveResourceUrl(url) {
      grant.resource = url;
    },
    clientInformation: () => grant.client,
    saveClientInformation(client) {
      grant.client = client;
      if (client.client_secret) secrets.push(client.client_secret);
    },
    tokens: () => undefined,
    saveTokens(tokens) {
      grant.tokens = tokens;
    },
    codeVerifier: () => verifier,
    saveCodeVerifier(value) {
      verifier = value;
    },
    redirectToAuthorization(address) {
      requireSecure(address);
      const link = callback.linkTo(address);
      const openBrowser = async () => (await import("open")).default(link);
      flow.showPrompt({ address: address.href, redirectUrl, openBrowser, accept: (pasted) => callback.accept(pasted) });
    },
  };
  await auth(provider, { serverUrl: target.url, scope, fetchFn: oauthFetch });
  if (!(await waitAtMost(ANSWER_TIMEOUT_MS, callback.answer))) {
    throw new SignInFault(`the browser did not come back within ${duration(ANSWER_TIMEOUT_MS)}`);
  }
  const transport = new StreamableHTTPClientTransport(target.url, { authProvider: provider, fetch: oauthFetch });
  await transport.finishAuth(await callback.answer);
  return { ...grant, receivedAt: Date.now(), signedInAt: Date.now() } as Grant;
}

/** As a clause. An answer that could not be read is never quoted, since it may hold a token. */
function explain(error: unknown, secrets: readonly string[]): string {
  const quote = (text: string) => redact(text, secrets).slice(0, MAX_QUOTED_CHARACTERS);
  if (error instanceof SignInFault) return error.message;
  if (error instanceof IssuerMismatchError)
    return "an answer came from another authorization server than the one that was asked";
  if (error instanceof RegistrationRejectedError) {
    return `it refused to register toolsift (HTTP ${error.status}). ${GIVE_CLIENT}`;
  }
  if (error instanceof OAuthError) {
    const description = error.message === error.code || error.message.includes("Raw body") ? "" : ` (${error.message})`;
    return `its authorization server answered ${quote(`"${error.code}"${description}`)}`;
  }
  const { name, cause } = error as Error & { cause?: NodeJS.ErrnoException };
  if (name === "SyntaxError" || name === "ZodError") return "its authorization server gave an answer that is not valid";
  if (cause?.code) return `it or its authorization server cannot be reached (${cause.code})`;
  return quote(messageOf(error));
}
