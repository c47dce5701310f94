// A server that fails to start often prints its own settings, and the proxy quotes that output. So it is redacted.

import { isAbsolute } from "node:path";
import { unescape as percentDecoded } from "node:querystring";
import { parseJson } from "../lines.js";
import type { LocalTarget, RemoteTarget } from "./types.js";
import { textsIn } from "./variables.js";

/** Shorter values, such as `1` and `on`, would match all over any text. */
const MIN_SECRET_LENGTH = 4;
/** The proxy's whole environment has more values that are ordinary words. */
const MIN_INHERITED_LENGTH = 10;
export const SECRET_NAME = /key|token|secret|pass|auth|credential|header/i;

/** The values of a server's variables and headers, and its arguments but for flags, in each spelling. */
export function secretsOf(target: LocalTarget | RemoteTarget, used: ReadonlyMap<string, string>): string[] {
  const inherited = Object.entries(process.env).flatMap(([name, value]) => (mayBeSecret(name, value) ? [value] : []));
  const own =
    target.transport === "stdio"
      ? [...Object.values(target.env), ...target.args.flatMap(valuesIn)]
      : [...Object.values(target.headers), target.url.href, target.signIn?.clientSecret];
  return secretsIn([...own, ...used.values(), ...inherited]);
}

/** These values and their parts in each spelling, the longest first. */
export function secretsIn(values: readonly (string | undefined)[]): string[] {
  const parts = values.flatMap((value = "") => partsOf(value));
  const secrets = parts.filter(({ length }) => length >= MIN_SECRET_LENGTH).flatMap(spellingsOf);
  return [...new Set(secrets)].sort((a, b) => b.length - a.length);
}

function mayBeSecret(name: string, value = ""): boolean {
  return SECRET_NAME.test(name) || (value.length >= MIN_INHERITED_LENGTH && !isAbsolute(value));
}

/** No flag's name tells whether its value is secret. That may be attached, as in `--key=value` and `-pvalue`. */
function valuesIn(arg: string): string[] {
  const assigned = /=(.*)/s.exec(arg)?.[1] ?? "";
  if (/^--[\w.-]*(=|$)/.test(arg)) return [assigned];
  return [arg.replace(/^-\w/, ""), assigned];
}

/** What may be printed alone: the token of "Bearer token", a key's lines, the strings of JSON and their fields. */
function partsOf(value: string): string[] {
  const lastWord = value.split(/\s/).at(-1) ?? "";
  const login = /^basic /i.test(value) ? Buffer.from(lastWord, "base64").toString().split(/:(.*)/s) : [];
  const texts = [value, lastWord, ...value.split(/\r?\n/), ...textsIn(parseJson(value))];
  const parts = [...texts, ...texts.flatMap(fieldsIn)];
  return [
    ...parts,
    ...parts.flatMap((part) => [percentDecoded(part), percentDecoded(part.replaceAll("+", " "))]),
    ...login,
  ];
}

/** All of a URL but its host, in pieces, and the values of a query or a connection string. */
function fieldsIn(text: string): string[] {
  const [, user = "", password = "", path = ""] = /:\/\/(?:([^:/]*)(?::(.*))?@)?[^/?#]*([^?#]*)/.exec(text) ?? [];
  const values = Array.from(text.matchAll(/=([^&;#]+)/g), ([, value = ""]) => value);
  return [user, password, ...path.split("/"), ...values];
}

/** As it is, in JSON (once, twice, and in Python's ASCII), between single quotes, and in a URL. */
function spellingsOf(value: string): string[] {
  const escaped = (text: string) => JSON.stringify(text).slice(1, -1);
  const json = escaped(value);
  const ascii = json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const quoted = json.replaceAll('\\"', '"');
  const form = new URLSearchParams({ "": value }).toString().slice(1);
  // A lone surrogate, which the round trip replaces, would throw.
  const component = encodeURIComponent(Buffer.from(value).toString());
  return [value, json, escaped(json), ascii, quoted, quoted.replaceAll("'", "\\'"), form, component];
}

export function redact(text: string, secrets: readonly string[]): string {
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, "…"), text);
}
