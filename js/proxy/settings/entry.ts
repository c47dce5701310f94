// Reads one server's entry, in the spelling of any host.

import { resolve } from "node:path";
import { parse as parseEnvFile } from "dotenv";
import { type Fields, fieldsOf, isFields } from "../../mcp/wire/messages.js";
import { messageOf } from "../../shared/wording.js";
import { readText } from "./file.js";
import { withPlainCommand } from "./own-entry.js";
import { secretsOf } from "./secrets.js";
import type { Setting } from "./setting.js";
import { loginCommand, signInOf } from "./sign-in.js";
import {
  EntryFault,
  type HeadersHelper,
  type LocalTarget,
  needsHost,
  type RemoteTarget,
  type ServerSettings,
} from "./types.js";
import { type Variables, withHome } from "./variables.js";

export interface EntryContext {
  variables: Variables;
  /** What relative paths start from. */
  workspace: string;
  /** Where a server runs if its entry does not say. */
  cwd: string | undefined;
}

/** The `env` of a local server, or of a helper, holds only the entry's own variables so far. */
export async function readEntry(name: string, setting: Setting, context: EntryContext): Promise<ServerSettings> {
  const entry = setting.value;
  try {
    if (!isFields(entry)) throw new EntryFault("its entry must be an object");
    const target = await targetOf(plainEntryOf(setting, entry, context.variables), context);
    if (target.transport !== "stdio") {
      const project = setting.key.startsWith("projects.") ? context.workspace : undefined;
      target.signIn = signInOf(setting, context.variables, loginCommand(name, setting.file, project));
      target.headersHelper = headersHelperOf(name, entry, target.url, context.cwd);
    }
    const seconds = entry.startup_timeout_sec;
    return {
      name,
      target,
      secrets: secretsOf(target, context.variables.used),
      startTimeoutMs: typeof seconds === "number" && seconds > 0 ? seconds * 1000 : undefined,
    };
  } catch (error) {
    return faultyServer(name, error);
  }
}

/** Rethrows any error but an `EntryFault`. */
export function faultyServer(name: string, error: unknown): ServerSettings {
  if (!(error instanceof EntryFault)) throw error;
  return { name, target: { fault: error.message }, secrets: [] };
}

/** Rewrites an entry of OpenCode or Zed into the form that other hosts use. */
function plainEntryOf({ key }: Setting, entry: Fields, { dialect }: Variables): Fields {
  if (dialect === "opencode") return withPlainCommand(entry);
  if (!key.startsWith("context_servers.")) return entry;
  if (entry.remote === true) throw onAnotherMachine("remote");
  if (entry.command || entry.url) return withPlainCommand(entry);
  throw needsHost('it has no "command", so an extension of Zed starts it');
}

function onAnotherMachine(key: string): EntryFault {
  return needsHost(`its "${key}" makes it run on another machine`);
}

async function targetOf(entry: Fields, context: EntryContext): Promise<LocalTarget | RemoteTarget> {
  if (entry.sandboxEnabled) {
    throw needsHost(`it must run in its host's sandbox ("sandboxEnabled")`);
  }
  for (const key of ["environment_id", "experimental_environment"]) {
    if ((textAt(entry, key) ?? "local") !== "local") throw onAnotherMachine(key);
  }
  const command = textAt(entry, "command");
  const url = textAt(entry, "url") ?? textAt(entry, "httpUrl") ?? textAt(entry, "serverUrl");
  const given = textAt(entry, "type")?.toLowerCase() ?? (command === undefined ? "http" : "stdio");
  const type = given.replace(/^local$/, "stdio").replace(/^remote$/, "http");
  if (!/^(stdio|sse|(streamable[-_]?)?http)$/.test(type)) throw new EntryFault('"type" must be stdio, http or sse');
  if (type === "stdio" && command) return localTarget(command, entry, context);
  if (type !== "stdio" && url) return remoteTarget(type === "sse" ? "sse" : "http", url, entry, context.variables);
  throw new EntryFault('it needs a "command" for stdio, or a "url" for http and sse');
}

async function localTarget(command: string, entry: Fields, context: EntryContext): Promise<LocalTarget> {
  const { variables, workspace } = context;
  const pathAt = (key: string): string | undefined => {
    const path = textAt(entry, key);
    return path ? resolve(workspace, withHome(variables.expand(path))) : undefined;
  };
  const envFile = pathAt("envFile");
  const env: NodeJS.ProcessEnv = envFile ? await readEnvFile(envFile) : {};
  for (const name of passedVariablesOf(entry)) env[name] = variables.optional(name);
  for (const [name, value] of pairsAt(entry, "env")) env[name] = value && variables.expand(value);
  const args = (listAt(entry, "args") ?? []).map((arg) => variables.expand(arg, Object.keys(env)));
  return {
    transport: "stdio",
    command: withHome(variables.expand(command)),
    // Under other hosts, a `~` may be meant for ssh or a container.
    args: variables.dialect === "vscode" ? args.map(withHome) : args,
    env,
    cwd: pathAt("cwd") ?? context.cwd,
  };
}

/** Codex's `env_vars` holds names, or tables of a name and a source. */
function passedVariablesOf({ env_vars: items }: Fields): string[] {
  if (Array.isArray(items) && items.some((item) => (fieldsOf(item).source ?? "local") !== "local")) {
    throw needsHost('its "env_vars" takes a variable from another machine');
  }
  const names = Array.isArray(items) ? items.map((item) => fieldsOf(item).name ?? item) : items;
  return listAt({ env_vars: names }, "env_vars") ?? [];
}

async function readEnvFile(path: string): Promise<Record<string, string>> {
  try {
    return parseEnvFile(await readText(path));
  } catch (error) {
    throw new EntryFault(`its envFile cannot be read: ${messageOf(error)}`);
  }
}

function remoteTarget(transport: "http" | "sse", given: string, entry: Fields, variables: Variables): RemoteTarget {
  const address = variables.expand(given);
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw new EntryFault('"url" must be an http or https address');
  if (url.username || url.password) throw new EntryFault('"url" may hold no user or password: use "headers"');
  const headers = new Headers();
  const set = (name: string, value: string | undefined): void => {
    try {
      if (value) headers.set(name, value);
    } catch {
      throw new EntryFault("one of its headers has a character that HTTP does not allow, such as a line break");
    }
  };
  for (const [name, value] of [...pairsAt(entry, "headers"), ...pairsAt(entry, "http_headers")]) {
    set(name, value && variables.expand(value));
  }
  for (const [name, variable] of pairsAt(entry, "env_http_headers"))
    set(name, variable && variables.optional(variable)?.trim());
  const token = textAt(entry, "bearer_token_env_var");
  if (token) set("authorization", `Bearer ${variables.required(token)}`);
  return { transport, url, headers: Object.fromEntries(headers) };
}

/** Variables in the command are left for the shell to expand. */
function headersHelperOf(name: string, entry: Fields, url: URL, cwd: string | undefined): HeadersHelper | undefined {
  const key = ["headersHelper", "http_headers_helper"].find((key) => textAt(entry, key));
  const env = { CLAUDE_CODE_MCP_SERVER_NAME: name, CLAUDE_CODE_MCP_SERVER_URL: url.href };
  return key === undefined ? undefined : { key, command: String(entry[key]), env, cwd };
}

/** People write a port or a switch without quotes. */
function isScalar(value: unknown): boolean {
  return ["string", "number", "bigint", "boolean"].includes(typeof value);
}

function textAt(entry: Fields, key: string): string | undefined {
  const value = entry[key] ?? undefined;
  if (value === undefined || typeof value === "string") return value;
  throw new EntryFault(`"${key}" must be a string`);
}

function listAt(entry: Fields, key: string): string[] | undefined {
  const value = entry[key] ?? undefined;
  if (value === undefined || (Array.isArray(value) && value.every(isScalar))) return value?.map(String);
  throw new EntryFault(`"${key}" must be a list of strings`);
}

/** In VS Code, null unsets a variable. */
function pairsAt(entry: Fields, key: string): [string, string | undefined][] {
  const pairs = entry[key] ?? {};
  if (!isFields(pairs) || !Object.values(pairs).every((value) => value === null || isScalar(value))) {
    throw new EntryFault(`"${key}" must be an object whose values are strings`);
  }
  return Object.entries(pairs).map(([name, value]) => [name, value === null ? undefined : String(value)]);
}
