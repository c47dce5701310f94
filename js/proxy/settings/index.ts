import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, resolve } from "node:path";
import { fieldsOf } from "../../mcp/wire/messages.js";
import { FileFault } from "../../shared/files.js";
import { readEntry } from "./entry.js";
import { environmentOf, SERVED_FILES } from "./environment.js";
import { isToml, readEntries } from "./file.js";
import { secretsOf } from "./secrets.js";
import type { LocalTarget, ServerSettings, Settings } from "./types.js";
import { Variables, variablesNamedBy } from "./variables.js";

/** A settings file, or one server's command line. */
export type Source = { config: string } | { command: string; args: string[] };

/** A host starts the proxy with no shell, which would have done this. */
export function withHome(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, homedir);
}

export async function readSettings(source: Source): Promise<Settings> {
  if (!("config" in source)) return settingsOfCommand(source.command, source.args);
  try {
    return await settingsOfFile(resolve(withHome(source.config)));
  } catch (error) {
    if (!(error instanceof FileFault)) throw error;
    throw new Error(`toolsift: ${source.config}${error.line ? `:${error.line}` : ""}: ${error.message}`);
  }
}

function settingsOfCommand(command: string, args: string[]): Settings {
  const target: LocalTarget = { transport: "stdio", command, args, env: {}, cwd: undefined };
  const secrets = secretsOf(target, new Map());
  target.env = environmentOf({}, []);
  return { file: undefined, servers: [{ name: basename(command), target, secrets }], skipped: [] };
}

async function settingsOfFile(path: string): Promise<Settings> {
  const folder = dirname(path);
  const cwd =
    /^\.(vscode|cursor)$/.test(basename(folder)) && dirname(folder) !== homedir() ? dirname(folder) : undefined;
  const workspace = cwd ?? process.env.CLAUDE_PROJECT_DIR ?? process.cwd();
  const isLiteral = isToml(path) || basename(path).startsWith("claude_desktop_config");
  const { entries, written } = await readEntries(path, workspace);
  const file = realPathOf(path) ?? path;
  const servedAbove = process.env[SERVED_FILES]?.split("\n") ?? [];

  const settings: Settings = { file, servers: [], skipped: [] };
  for (const [name, entry] of Object.entries(entries)) {
    const variables = new Variables(workspace, isLiteral);
    const server = await readEntry(name, entry, { variables, workspace, cwd });
    const { disabled, enabled } = fieldsOf(entry);
    if (disabled === true || enabled === false) settings.skipped.push({ name, reason: "it is disabled" });
    // An entry may start the proxy through a script, which only the second proxy can tell.
    else if (servedAbove.includes(file)) settings.skipped.push({ name, reason: "another proxy serves it" });
    else if (isProxyOf(file, server)) settings.skipped.push({ name, reason: "it is this proxy's own entry" });
    else settings.servers.push(server);
  }

  const collector = Object.keys(process.env).filter((name) => /^OTEL_EXPORTER_OTLP_\w*HEADERS$/.test(name));
  const named = [...collector, ...written.flatMap(variablesNamedBy)];
  for (const server of settings.servers) {
    if (server.target.transport !== "stdio") continue;
    const ownNames = variablesNamedBy(entries[server.name]);
    const withheld = named.filter((name) => !ownNames.includes(name));
    const own = { ...server.target.env, [SERVED_FILES]: [...servedAbove, file].join("\n") };
    server.target.env = environmentOf(own, withheld);
  }
  return settings;
}

/** A relative path may lead nowhere from here, since the host starts the proxy elsewhere. */
function isProxyOf(file: string, { target }: ServerSettings): boolean {
  if (target.transport !== "stdio" || !target.args.includes("proxy")) return false;
  const words = target.args.flatMap((arg) => arg.split(/(?<=^--config)=/));
  const config = words.includes("--config") && words[words.indexOf("--config") + 1];
  if (!config) return false;
  const path = realPathOf(resolve(target.cwd ?? ".", withHome(config)));
  return path ? path === file : [target.command, ...words].some((word) => word.includes("toolsift"));
}

function realPathOf(path: string): string | undefined {
  try {
    return realpathSync(path);
  } catch {
    return undefined;
  }
}
