import { OAuthError, OAuthErrorCode, requireBearerAuth } from "@modelcontextprotocol/server";

/** @param {string} text */
async function digest(text) {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text))).join();
}

/**
 * Accepts one bearer token, where a real server would ask its OAuth verifier.
 * @param {string | undefined} expected
 */
export function requireToken(expected) {
  /** @param {string} token */
  async function verifyAccessToken(token) {
    if (!expected || (await digest(token)) !== (await digest(expected))) {
      throw new OAuthError(OAuthErrorCode.InvalidToken, "Unknown token");
    }
    // toolsift takes the principal from `extra.sub`.
    return { token, clientId: "example", scopes: [], expiresAt: Date.now() / 1000 + 60, extra: { sub: "user-1" } };
  }
  return requireBearerAuth({ verifier: { verifyAccessToken } });
}
