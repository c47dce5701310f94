// What a server said of itself is kept between starts: its instructions and, with `--lazy`, its lists.
//
// A file is a signature and then JSON. The signature is keyed by the server's entry and sign-in, so it fails alike when
// either has changed and when the file is damaged. A server may repeat a secret, such as a token, in what it says. Each
// is stored as a digest between NULs, which JSON never has, and is put back from the settings. If the settings do not
// have it, as with a cookie, the file is not used.

import { createHmac } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Cache } from "./cache.js";
import { maskNumbers, unmaskNumbers } from "./numbers.js";
import { GrantFile } from "./oauth/store.js";
import type { ServerSettings } from "./settings/types.js";

const FORMAT = 1;

/** The kind of a value, and then whatever else it depends on. */
type Key = readonly [kind: string, ...rest: unknown[]];

/** The part of the cache that belongs to one server. */
export class ServerCache {
  readonly #cache: Cache;
  /** Those of the settings, and any other that the server has repeated: it may be in a list after it was replaced. */
  readonly #secrets: string[];
  readonly #place: unknown[];
  readonly #entry: string;
  readonly #grant: GrantFile | undefined;

  /** `file` is the settings file, unless the server is a lone command. */
  constructor(cache: Cache, file: string | undefined, { name, target, secrets }: ServerSettings) {
    const address = target.transport === "stdio" ? [target.command, target.args] : "url" in target && target.url;
    this.#cache = cache;
    this.#secrets = [...secrets];
    this.#place = [file, name, address];
    this.#entry = JSON.stringify([FORMAT, target], (key, value) =>
      key === "env" ? variablesOfEntry(value, file) : value,
    );
    this.#grant = "url" in target ? new GrantFile(target.url) : undefined;
  }

  read<Value>(key: Key): Value | undefined {
    const [signature, text = ""] = String(this.#cache.read(this.#wholeKeyOf(key))).split("\n");
    if (signature !== this.#signatureOf(text)) return undefined;
    const secrets = new Map(text.includes("\0") ? this.#secrets.map((secret) => [this.#digestOf(secret), secret]) : []);
    const pieces = text.split("\0").map((piece, position) => (position % 2 ? secrets.get(piece) : piece));
    return pieces.includes(undefined) ? undefined : JSON.parse(maskNumbers(pieces.join("")));
  }

  /** `sentSecrets` are those that the server has been sent besides its settings. */
  write(key: Key, value: object, sentSecrets: readonly string[]): void {
    const json = unmaskNumbers(JSON.stringify(value));
    const isRepeated = (secret: string) => json.includes(secret);
    this.#secrets.push(...sentSecrets.filter((secret) => isRepeated(secret) && !this.#secrets.includes(secret)));
    let pieces = [json];
    for (const secret of this.#secrets.filter(isRepeated).sort((a, b) => b.length - a.length)) {
      const mark = `\0${this.#digestOf(secret)}\0`;
      pieces = pieces.map((piece, position) => (position % 2 ? piece : piece.replaceAll(secret, mark)));
      pieces = pieces.join("\0").split("\0");
    }
    const text = pieces.join("\0");
    const [wholeKey, signed] = [this.#wholeKeyOf(key), `${this.#signatureOf(text)}\n${text}`];
    if (signed !== String(this.#cache.read(wholeKey))) this.#cache.write(wholeKey, signed);
  }

  #wholeKeyOf([kind, ...rest]: Key): unknown[] {
    return [kind, ...this.#place, ...rest];
  }

  /** Another account, or a wider scope, may have other tools. */
  #signatureOf(text: string): string {
    return this.#digestOf(`${this.#grant?.signedInAt}\n${text}`);
  }

  #digestOf(text: string): string {
    return createHmac("sha256", this.#entry).update(text).digest("base64url");
  }
}

/**
 * The variables that a file sets or names. Those that are only inherited change with each terminal and login. But a
 * lone command inherits those of its entry, so for it all count.
 */
function variablesOfEntry(env: NodeJS.ProcessEnv, file: string | undefined): unknown[] {
  const named = file === undefined ? undefined : new Set(readFileSync(file, "utf8").replaceAll("\0", "").match(/\w+/g));
  const isOwn = (name: string) => !named || named.has(name) || (name !== "PATH" && env[name] !== process.env[name]);
  return Object.entries(env)
    .filter(([name]) => isOwn(name))
    .sort();
}
