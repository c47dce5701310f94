import { assertSecureTokenEndpoint } from "@modelcontextprotocol/client";
import { httpFetch } from "../http.js";
import { SignInFault } from "./store.js";

const TIMEOUT_MS = 30_000;

/** Throws unless the address is https, or http on loopback. */
export function requireSecure(url: URL): void {
  try {
    // The SDK lets any scheme pass on loopback.
    if (/^https?:$/.test(assertSecureTokenEndpoint(url).protocol)) return;
  } catch {}
  throw new SignInFault(`a sign-in needs https or loopback, but it would go to ${url.protocol}//${url.host}`);
}

/** For the requests of OAuth itself. No caller may cancel one: its answer may hold the only valid refresh token. */
export async function oauthFetch(url: string | URL, init?: RequestInit): Promise<Response> {
  requireSecure(new URL(url));
  return httpFetch(url, { ...init, redirect: "manual", signal: AbortSignal.timeout(TIMEOUT_MS) });
}
