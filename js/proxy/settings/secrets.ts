// A server that fails to start often prints its own settings, and its last words go into a message.

import { isAbsolute } from "node:path";
import type { LocalTarget, RemoteTarget } from "./types.js";

/** Shorter values, such as `1` and `on`, would strike out half of any text. */
const MIN_SECRET_LENGTH = 4;
/** The proxy's whole environment has more values that are ordinary words. */
const MIN_INHERITED_LENGTH = 10;
const SECRET_NAME = /key|token|secret|pass|auth|credential|header/i;

/** The values of a server's variables and headers, and the arguments that look secret. */
export function secretsOf(target: LocalTarget | RemoteTarget, used: ReadonlyMap<string, string>): string[] {
  const inherited = Object.entries(process.env).flatMap(([name, value]) => (mayBeSecret(name, value) ? [value] : []));
  const own =
    target.transport === "stdio"
      ? [...Object.values(target.env), ...secretArguments(target.args)]
      : [...Object.values(target.headers), target.url.href, ...target.url.searchParams.values()];
  // The last word is the token of "Bearer token", and the last line that of a key.
  const secrets = [...own, ...used.values(), ...inherited].flatMap((value = "") => [value, /\S*$/.exec(value)?.[0]]);
  return [...new Set(secrets)]
    .filter((secret): secret is string => secret !== undefined && secret.length >= MIN_SECRET_LENGTH)
    .sort((a, b) => b.length - a.length);
}

function mayBeSecret(name: string, value = ""): boolean {
  return SECRET_NAME.test(name) || (value.length >= MIN_INHERITED_LENGTH && !isAbsolute(value));
}

function secretArguments(args: readonly string[]): (string | undefined)[] {
  return args.flatMap((arg, position) => {
    const flag = args[position - 1] ?? "";
    if (arg.includes("://")) return [arg, /:([^:@/]+)@/.exec(arg)?.[1]];
    if (flag.startsWith("-") && SECRET_NAME.test(flag)) return [arg];
    const [name = "", ...value] = arg.split("=");
    return SECRET_NAME.test(name) ? [value.join("=")] : [];
  });
}

export function conceal(text: string, secrets: readonly string[]): string {
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, "…"), text);
}
