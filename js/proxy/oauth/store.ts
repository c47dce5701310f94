// One file for each server's address holds its sign-in. Proxies and `login` share it, so every change is made under a lock.

import { createHash } from "node:crypto";
import { readFileSync, watchFile } from "node:fs";
import { mkdir, open, rename, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import type {
  AuthorizationServerMetadata,
  OAuthClientInformationMixed,
  OAuthTokens,
} from "@modelcontextprotocol/client";
import { fieldsOf, isFields } from "../../mcp/wire/messages.js";
import { parseJson } from "../lines.js";

/** Of the stored format. Later releases must still read this one. */
const VERSION = 1;
const POLL_MS = 500;
/** A live holder renews its lock. One that was killed holds it for `stale`, and the others wait for about a minute. */
const LOCKING = {
  realpath: false,
  stale: 10_000,
  update: 2000,
  retries: { retries: 300, minTimeout: 20, maxTimeout: 200, randomize: true },
  // By default this would end the process, as after a laptop's sleep.
  onCompromised() {},
};

/** What one sign-in gave. */
export interface Grant {
  /** The authorization server, which alone is sent the refresh token and the client's secret. */
  issuer: string;
  metadata?: AuthorizationServerMetadata | undefined;
  /** What the tokens were asked for (RFC 8707). */
  resource?: string | undefined;
  scope?: string | undefined;
  client: OAuthClientInformationMixed;
  /** There are none once the issuer has refused to renew them. */
  tokens?: OAuthTokens | undefined;
  /** When the tokens came, and when the user signed in, in milliseconds since 1970. */
  receivedAt: number;
  signedInAt: number;
}

/** Why a sign-in cannot be used or kept, as a clause that quotes no secret. */
export class SignInFault extends Error {}

export class GrantFile {
  readonly path: string;
  readonly #draft: string;

  constructor({ origin, pathname, search }: URL) {
    const name = createHash("sha256").update(`${origin}${pathname}${search}`).digest("hex").slice(0, 32);
    // Not under XDG_DATA_HOME: a host may start the proxy without the variables of the terminal that signed in.
    this.path = join(homedir(), ".toolsift", "tokens", `${name}.json`);
    this.#draft = `${this.path}.draft`;
  }

  /** A file that is missing or damaged holds no sign-in, and the next one replaces it. */
  read(): Grant | undefined {
    const { version, ...grant } = fieldsOf(parseJson(this.#text()));
    if (Number(version) > VERSION)
      throw new SignInFault(`${this.path} is from a later release of toolsift: upgrade this one`);
    const hasToken = grant.tokens === undefined || /^[!-~]+$/.test(String(fieldsOf(grant.tokens).access_token ?? ""));
    const isWhole = version === VERSION && typeof grant.issuer === "string" && isFields(grant.client) && hasToken;
    return isWhole ? (grant as unknown as Grant) : undefined;
  }

  /** Tells one sign-in from another. Not set if there is none that can be read. */
  get signedInAt(): number | undefined {
    try {
      return this.read()?.signedInAt;
    } catch {
      return undefined;
    }
  }

  /** Runs `work` while no other process does. What it saves is written whole or not at all. */
  async change<Result>(work: (save: (grant: Grant) => Promise<void>) => Promise<Result>): Promise<Result> {
    // Loaded here, since it hooks the process's exit.
    const { lock } = (await import("proper-lockfile")).default;
    const release = await mkdir(dirname(this.path), { recursive: true, mode: 0o700 })
      .then(() => lock(this.path, LOCKING))
      .catch(this.#unwritable);
    try {
      return await work((grant) => this.#write(grant).catch(this.#unwritable));
    } finally {
      await release().catch(() => {});
    }
  }

  /** Says whether there was a file. */
  remove(): Promise<boolean> {
    return this.change(async () => {
      const existed = this.#text() !== "";
      await Promise.all([this.path, this.#draft].map((path) => rm(path, { force: true }))).catch(this.#unwritable);
      return existed;
    });
  }

  /** Reports a new sign-in. It ignores a refresh, or proxies with refused tokens would wake each other forever. */
  watch(onSignIn: () => void): void {
    let last = this.signedInAt;
    watchFile(this.path, { persistent: false, interval: POLL_MS }, () => {
      const before = last;
      last = this.signedInAt;
      if (last !== undefined && last !== before) onSignIn();
    });
  }

  #text(): string {
    try {
      return readFileSync(this.path, "utf8");
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "ENOENT" || code === "ENOTDIR") return "";
      throw new SignInFault(`${this.path} cannot be read (${code})`);
    }
  }

  async #write(grant: Grant): Promise<void> {
    await rm(this.#draft, { force: true });
    const draft = await open(this.#draft, "wx", 0o600);
    try {
      await draft.writeFile(JSON.stringify({ version: VERSION, ...grant }));
      await draft.sync();
    } finally {
      await draft.close();
    }
    await rename(this.#draft, this.path);
  }

  readonly #unwritable = ({ code }: NodeJS.ErrnoException): never => {
    throw new SignInFault(`${this.path} cannot be written (${code})`);
  };
}
