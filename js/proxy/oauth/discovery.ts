import {
  type AuthorizationServerMetadata,
  discoverOAuthServerInfo,
  extractWWWAuthenticateParams,
  type OAuthDiscoveryState,
} from "@modelcontextprotocol/client";
import { fieldsOf } from "../../mcp/wire/messages.js";
import { parseJson } from "../lines.js";
import type { RemoteTarget, SignInSettings } from "../settings/types.js";
import { oauthFetch } from "./fetch.js";
import { SignInFault } from "./store.js";

/** Requests that draw a 401. A Streamable HTTP server may send one only for a POST, and an HTTP+SSE one for a GET. */
const PROBES: RequestInit[] = [
  { method: "POST", body: JSON.stringify({ jsonrpc: "2.0", id: 0, method: "ping" }) },
  { method: "GET" },
];

export interface Discovery extends OAuthDiscoveryState {
  /** What the server asks for by default. */
  scope: string | undefined;
}

/** Finds a server's authorization server, unless its entry names one. */
export async function discover(target: RemoteTarget, signIn: SignInSettings): Promise<Discovery> {
  const challenge = await challengeOf(target);
  const options = { resourceMetadataUrl: challenge?.resourceMetadataUrl, fetchFn: oauthFetch };
  const given = await metadataOf(signIn);
  const found = await discoverOAuthServerInfo(target.url, options).catch((error) => {
    if (!given) throw error;
  });
  if (!challenge && !given && !found?.resourceMetadata && !found?.authorizationServerMetadata) {
    throw new SignInFault("it does not ask for a sign-in, and names no authorization server");
  }
  const named = given && {
    authorizationServerUrl: given.issuer ?? new URL(given.token_endpoint).origin,
    authorizationServerMetadata: given,
  };
  const scope = challenge?.scope ?? found?.resourceMetadata?.scopes_supported?.join(" ");
  return { ...(found as OAuthDiscoveryState), ...named, scope };
}

/** What the server says to a request with no token, if it refuses that. */
async function challengeOf({ url, headers }: RemoteTarget) {
  const all = { ...headers, accept: "application/json, text/event-stream", "content-type": "application/json" };
  for (const probe of PROBES) {
    const response = await oauthFetch(url, { ...probe, headers: all });
    await response.body?.cancel();
    if (response.status === 401) return extractWWWAuthenticateParams(response);
  }
  return undefined;
}

async function metadataOf(signIn: SignInSettings): Promise<AuthorizationServerMetadata | undefined> {
  const { metadataUrl, authorizationUrl, tokenUrl } = signIn;
  const endpoints = { authorization_endpoint: authorizationUrl, token_endpoint: tokenUrl };
  if (!metadataUrl && !(authorizationUrl && tokenUrl)) return undefined;
  const metadata = metadataUrl ? fieldsOf(parseJson(await (await oauthFetch(metadataUrl)).text())) : endpoints;
  if (![metadata.authorization_endpoint, metadata.token_endpoint].every((address) => URL.canParse(String(address)))) {
    throw new SignInFault('its "oauth.authServerMetadataUrl" does not lead to OAuth metadata: check that URL');
  }
  return { response_types_supported: ["code"], ...metadata } as AuthorizationServerMetadata;
}
