import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import envPaths from "env-paths";
import { withHome } from "./settings/variables.js";

/** What the proxy keeps between starts. All of it can be made again, so a failure here costs only time. */
export class Cache {
  readonly #folder: string;
  readonly #warn: (message: string) => void;

  constructor(folder: string | undefined, warn: (message: string) => void) {
    this.#folder = folder === undefined ? envPaths("toolsift", { suffix: "" }).cache : withHome(folder);
    this.#warn = warn;
  }

  read(key: readonly unknown[]): Buffer | undefined {
    try {
      return readFileSync(this.#pathOf(key));
    } catch {
      return undefined;
    }
  }

  /** Writes atomically, since several proxies may share the folder. */
  write(key: readonly unknown[], data: string | Uint8Array): void {
    const path = this.#pathOf(key);
    const draft = `${path}.${process.pid}`;
    try {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      try {
        writeFileSync(draft, data, { mode: 0o600 });
        renameSync(draft, path);
      } finally {
        rmSync(draft, { force: true });
      }
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      this.#warn(`the cache in ${this.#folder} cannot be written (${code}): name another folder with --cache`);
    }
  }

  /** The first part of a key says what kind of file it is. */
  #pathOf(key: readonly unknown[]): string {
    return join(
      this.#folder,
      `${key[0]}-${createHash("sha256").update(JSON.stringify(key)).digest("hex").slice(0, 32)}`,
    );
  }
}
