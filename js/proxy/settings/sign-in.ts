// Reads what an entry says about OAuth, in the spelling of any host.

import type { Setting } from "./setting.js";
import { needsHost, type SignInSettings } from "./types.js";
import type { Variables } from "./variables.js";

/** In turn: Claude Code, Gemini CLI, OpenCode and VS Code; Codex and Zed; Cursor; Copilot CLI. */
const KEYS = {
  clientId: ["oauth.clientId", "oauth.client_id", "auth.CLIENT_ID", "oauthClientId"],
  clientSecret: ["oauth.clientSecret", "oauth.client_secret", "auth.CLIENT_SECRET"],
  scope: ["oauth.scopes", "oauth.scope", "scopes", "auth.scopes", "oauthScopes"],
  redirectUrl: ["oauth.redirectUri", "oauth.redirect_uri", "oauth.callback_url"],
  port: ["oauth.callbackPort", "oauth.callback_port", "auth.redirectPort"],
  resource: ["oauth_resource"],
  metadataUrl: ["oauth.authServerMetadataUrl"],
  authorizationUrl: ["oauth.authorizationUrl"],
  tokenUrl: ["oauth.tokenUrl"],
};

/** Each of these keys asks for a sign-in that toolsift does not have, unless it has this value. */
const OTHER_SIGN_INS = { authProviderType: "dynamic_discovery", oauthGrantType: "authorization_code" };
const LOOPBACK_HOSTS = ["localhost", "127.0.0.1", "[::1]"];

/** The entry's OAuth settings, unless it turns OAuth off, as OpenCode's `"oauth": false` does. */
export function signInOf(entry: Setting, variables: Variables, command: string): SignInSettings | undefined {
  for (const [key, usual] of Object.entries(OTHER_SIGN_INS)) {
    if ((entry.at(key).text() ?? usual) === usual) continue;
    throw needsHost(`its "${key}" asks for a kind of sign-in that only its host has`);
  }
  if (entry.at("oauth").value === false) return undefined;
  const find = (keys: string[]) =>
    keys.map((key) => key.split(".").reduce((setting, name) => setting.peek(name), entry)).find(({ isSet }) => isSet);
  const textOf = (keys: string[]): string | undefined => {
    const setting = find(keys);
    const text = Array.isArray(setting?.value) ? setting.texts().join(" ") : setting?.scalar();
    return variables.expand(text ?? "").trim() || undefined;
  };
  const addressOf = (keys: string[]): string | undefined => {
    const address = textOf(keys);
    if (address && !URL.canParse(address)) throw find(keys)?.mustBe("a URL");
    return address;
  };
  const [clientId, port] = [textOf(KEYS.clientId), textOf(KEYS.port)];
  if (port && !(/^\d+$/.test(port) && Number(port) < 1 << 16)) throw find(KEYS.port)?.mustBe("a port number");
  const redirect = new URL(addressOf(KEYS.redirectUrl) ?? usualRedirect(entry, clientId !== undefined));
  if (port && !redirect.port) redirect.port = port;
  if (redirect.protocol !== "http:" || !LOOPBACK_HOSTS.includes(redirect.hostname)) {
    throw find(KEYS.redirectUrl)?.mustBe("an http address on localhost or 127.0.0.1");
  }
  return {
    command,
    clientId,
    clientSecret: textOf(KEYS.clientSecret),
    scope: textOf(KEYS.scope),
    redirectUrl: redirect.href,
    resource: addressOf(KEYS.resource),
    metadataUrl: addressOf(KEYS.metadataUrl),
    authorizationUrl: addressOf(KEYS.authorizationUrl),
    tokenUrl: addressOf(KEYS.tokenUrl),
  };
}

/** An existing client was registered with its host's default redirect URL, which the entry does not spell out. */
function usualRedirect(entry: Setting, hasClient: boolean): string {
  const hasPort = entry.at("oauth").peek("callbackPort").isSet;
  // Only OpenCode has this type.
  if (entry.at("type").value === "remote" && hasClient)
    return `http://127.0.0.1${hasPort ? "" : ":19876"}/mcp/oauth/callback`;
  if (entry.at("auth").peek("redirectPort").isSet) return "http://127.0.0.1/";
  return `http://${hasPort ? "localhost" : "127.0.0.1"}/callback`;
}

/** As the user would type it. `project` is the folder to run it in, if the entry is found only from there. */
export function loginCommand(name: string, file: string, project: string | undefined): string {
  const words = name.startsWith("-") ? ["--config", file, "--", name] : [name, "--config", file];
  return `${project ? `cd ${quoted(project)} && ` : ""}toolsift login ${words.map(quoted).join(" ")}`;
}

function quoted(word: string): string {
  if (process.platform === "win32") return /^[\w.:\\/-]+$/.test(word) ? word : `"${word}"`;
  return /^[\w.:/@+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
