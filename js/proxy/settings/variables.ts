import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, resolve, sep } from "node:path";
import { fieldsOf } from "../../mcp/wire/messages.js";
import { EntryFault, needsHost } from "./types.js";

/** `${NAME}`, `${NAME:-default}` and `${kind:NAME}`. Other shapes, such as a shell's `${1}`, are left as they are. */
const REFERENCE = /\$\{(?:([a-zA-Z]+):(?!-))?([A-Za-z_][\w.-]*|\/)(?::-([^}]*))?\}/g;

const BRACED_OR_BARE = new RegExp(`${REFERENCE.source}|\\$([A-Za-z_]\\w*)`, "g");
/** A text that is only a bare variable, perhaps after a flag or "Bearer". Elsewhere a `$` may be a password's. */
const BARE_VALUE = /^(\S+[ =])?\$[A-Z_][A-Z\d_]*$/;
const OPENCODE_REFERENCE = /\{(env|file):([^}]+)\}/g;

/**
 * How a host fills in an entry: not at all; `${NAME}` and its like; those and `~` in arguments; those and a bare `$NAME`;
 * or `{env:NAME}` and `{file:path}`.
 */
export type Dialect = "literal" | "braces" | "vscode" | "shell" | "opencode";

/** Expands a leading `~`. A host starts the proxy with no shell that would do so. */
export function withHome(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, homedir);
}

/** The variables that an entry names as it is written, whether or not it can be started. */
export function variablesNamedBy(entry: unknown, dialect?: Dialect): string[] {
  const { env_vars, env_http_headers, bearer_token_env_var, headersHelper, http_headers_helper } = fieldsOf(entry);
  const namesIn = (value: unknown, pattern: RegExp) =>
    textsIn(value).flatMap((text) => Array.from(text.matchAll(pattern), ([, name]) => name));
  const braced = namesIn(entry, /(?:\$\{(?:env:(?!-))?|\{env:)([A-Za-z_][\w.-]*)/g);
  const bare = namesIn(dialect === "shell" ? entry : [headersHelper, http_headers_helper], /\$([A-Za-z_]\w*)/g);
  const passed = [env_vars].flat().map((item) => fieldsOf(item).name ?? item);
  return textsIn([braced, bare, passed, env_http_headers, bearer_token_env_var]);
}

/** Every string in a parsed value. */
export function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** Fills in the variables of one entry, and remembers which it took from the environment. */
export class Variables {
  readonly used = new Map<string, string>();
  readonly dialect: Dialect;
  readonly #places: Map<string, string>;
  readonly #folder: string;

  /** `folder` is that of the settings file. */
  constructor(workspace: string, dialect: Dialect = "braces", folder = workspace) {
    this.dialect = dialect;
    this.#folder = folder;
    this.#places = new Map([
      ["userHome", homedir()],
      ["workspaceFolder", workspace],
      ["workspaceRoot", workspace],
      ["workspaceFolderBasename", basename(workspace)],
      ["pathSeparator", sep],
      ["/", sep],
    ]);
  }

  /** `ownNames` are set for the server, which fills them in itself, as `sh -c` and mcp-remote do. */
  expand(text: string, ownNames: readonly string[] = []): string {
    if (this.dialect === "literal") return text;
    if (this.dialect === "opencode") {
      return text.replace(OPENCODE_REFERENCE, (_, kind, name) =>
        kind === "env" ? (this.optional(name) ?? "") : this.#contentOf(name),
      );
    }
    return text.replace(BRACED_OR_BARE, (whole, kind?: string, name = "", fallback?: string, bare?: string) => {
      if (bare !== undefined) {
        if (this.dialect !== "shell") return whole;
        return BARE_VALUE.test(text) && !ownNames.includes(bare) ? this.required(bare) : (this.optional(bare) ?? whole);
      }
      if (kind !== undefined && kind !== "env") {
        throw needsHost(`only its host can fill in \${${kind}:${name}}`);
      }
      const place = kind ? undefined : this.#places.get(name);
      if (place !== undefined) return place;
      if (fallback !== undefined) return this.optional(name) || fallback;
      return !kind && ownNames.includes(name) ? (this.optional(name) ?? whole) : this.required(name);
    });
  }

  /** Leaves the text as it is if a variable is missing. */
  expandIfSet(text: string): string {
    try {
      return this.expand(text);
    } catch {
      return text;
    }
  }

  optional(name: string): string | undefined {
    const value = Object.hasOwn(process.env, name) ? process.env[name] : undefined;
    if (value !== undefined) this.used.set(name, value);
    return value;
  }

  required(name: string): string {
    const value = this.optional(name);
    if (value === undefined) throw new EntryFault(`the variable ${name} is not set: set it where toolsift is started`);
    return value;
  }

  #contentOf(path: string): string {
    try {
      const content = readFileSync(resolve(this.#folder, withHome(path)), "utf8").trim();
      this.used.set(path, content);
      return content;
    } catch (error) {
      throw new EntryFault(`its {file:${path}} cannot be read (${(error as NodeJS.ErrnoException).code})`);
    }
  }
}
