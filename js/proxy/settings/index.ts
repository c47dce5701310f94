import { homedir } from "node:os";
import { basename, dirname, resolve } from "node:path";
import { fieldsOf } from "../../mcp/wire/messages.js";
import { FileFault } from "../../shared/files.js";
import { isDisabled, rulesOfEntry } from "../rules/entry.js";
import { findRules, type Served } from "../rules/find.js";
import { Rules } from "../rules/rules.js";
import type { ToolRule } from "../rules/types.js";
import { dialectOf } from "./dialect.js";
import { faultyServer, readEntry } from "./entry.js";
import { environmentOf, isPrivate, SERVED_FILES } from "./environment.js";
import { describeFault, entriesIn, entriesOfProjects, readSetting } from "./file.js";
import { configOf, realPathOf, servesFile } from "./own-entry.js";
import { SECRET_NAME, secretsOf } from "./secrets.js";
import type { Setting } from "./setting.js";
import type { LocalTarget, ServerSettings, Source } from "./types.js";
import { Variables, variablesNamedBy, withHome } from "./variables.js";

export interface Settings {
  /** The file's real path. It is not set for a server that is given after `--`, whose tools keep their names. */
  file: string | undefined;
  servers: ServerSettings[];
  /** Entries that are left alone on purpose. */
  skipped: { name: string; reason: string }[];
  rules: Rules;
}

/** `hidesTools` says that the host will not see each tool's name, as with search. */
export async function readSettings(source: Source, hidesTools: boolean): Promise<Settings> {
  if (!("config" in source)) return settingsOfCommand(source.command, source.args, hidesTools);
  return settingsOfFile(await openFile(source.config));
}

/** One entry as it is written, even if it is disabled or the host's rules refuse it. It is not for starting. */
export async function readServer(config: string, name: string): Promise<ServerSettings> {
  const { entries, read } = await openFile(config);
  const entry = entries.get(name);
  if (entry) return read(name, entry);
  throw new Error(`toolsift: ${config} has no server "${name}". Choose from ${[...entries.keys()].join(", ")}.`);
}

interface SettingsFile {
  root: Setting;
  workspace: string;
  entries: Map<string, Setting>;
  read(name: string, entry: Setting): Promise<ServerSettings>;
}

async function openFile(config: string): Promise<SettingsFile> {
  const path = resolve(withHome(config));
  const folder = dirname(path);
  const cwd =
    /^\.(vscode|cursor|zed)$/.test(basename(folder)) && dirname(folder) !== homedir() ? dirname(folder) : undefined;
  const workspace = cwd ?? projectFolder();
  try {
    const root = await readSetting(path);
    const read = (name: string, entry: Setting) =>
      readEntry(name, entry, { variables: new Variables(workspace, dialectOf(root, entry), folder), workspace, cwd });
    return { root, workspace, entries: entriesToServe(root, workspace), read };
  } catch (error) {
    if (!(error instanceof FileFault)) throw error;
    throw new Error(`toolsift: ${describeFault(config, error)}`);
  }
}

function projectFolder(): string {
  return process.env.CLAUDE_PROJECT_DIR ?? process.cwd();
}

async function settingsOfCommand(command: string, args: string[], hidesTools: boolean): Promise<Settings> {
  const target: LocalTarget = { transport: "stdio", command, args, env: {}, cwd: undefined };
  const secrets = secretsOf(target, new Map());
  target.env = environmentOf({}, []);
  // Without search, the host sees each tool under its usual name and applies its rules itself.
  const find = async () => (hidesTools ? findRules({ command: [command, ...args] }, projectFolder()) : undefined);
  const rules = await Rules.read(find, []);
  return { file: undefined, servers: [{ name: basename(command), target, secrets }], skipped: [], rules };
}

async function settingsOfFile({ root, workspace, entries, read }: SettingsFile): Promise<Settings> {
  const file = realPathOf(root.file) ?? root.file;
  const servedAbove = process.env[SERVED_FILES]?.split("\n") ?? [];

  const served: Served = { root, file, names: [...entries.keys()] };
  const entryRules: ToolRule[] = [];
  const rules = await Rules.read(() => findRules(served, workspace), entryRules);
  const settings: Settings = { file, servers: [], skipped: [], rules };

  /** The server, or why it is skipped. */
  async function serverOf(name: string, entry: Setting): Promise<ServerSettings | string> {
    if (isDisabled(entry)) return "it is disabled";
    // If an entry starts the proxy through a script, the first proxy cannot tell. The second must stop the recursion.
    if (servedAbove.includes(file)) return "another proxy serves it";
    if (servesFile(entry, file, workspace)) {
      if (!realPathOf(configOf(entry, workspace) ?? ""))
        return "it starts the proxy, but the file after its --config was not found: give the copy's full path";
      const advice = entries.size === 1 ? ", and the only one here. Give --config the copy that has your servers" : "";
      return `it is this proxy's own entry${advice}`;
    }
    if (rules.fault) throw rules.fault;
    const server = await read(name, entry);
    entryRules.push(...rulesOfEntry(name, entry));
    return rules.refusalOf(server) ?? server;
  }
  for (const [name, entry] of entries) {
    const server = await serverOf(name, entry).catch((error) => faultyServer(name, error));
    if (typeof server === "string") settings.skipped.push({ name, reason: server });
    else settings.servers.push(server);
  }

  const namedBy = ({ name }: ServerSettings) => {
    const entry = entries.get(name);
    return entry ? variablesNamedBy(entry.value, dialectOf(root, entry)) : [];
  };
  const named = new Set([...settings.servers.flatMap(namedBy), ...tokensOfOtherEntries(root, workspace, entries)]);
  const privateNames = [...named].filter(isPrivate);
  for (const server of settings.servers) {
    const { target } = server;
    const child = target.transport === "stdio" ? target : target.transport && target.headersHelper;
    if (!child) continue;
    server.withheld = privateNames.filter((name) => !namedBy(server).includes(name) && !(name in child.env));
    child.env = environmentOf({ ...child.env, [SERVED_FILES]: [...servedAbove, file].join("\n") }, server.withheld);
  }
  return settings;
}

function entriesToServe(root: Setting, workspace: string): Map<string, Setting> {
  if (!root.isSet) throw new FileFault("the file is empty");
  const entries = new Map(entriesIn(root, workspace));
  if (entries.size > 0) return entries;
  const where = root.peek("projects").isSet ? `, nor under "projects" for ${workspace}` : "";
  throw new FileFault(
    `no servers were found under "mcpServers", "servers", "mcp", "context_servers" or [mcp_servers]${where}`,
  );
}

/** The variables that hold the tokens of entries which are overridden, or another project's. */
function tokensOfOtherEntries(root: Setting, workspace: string, entries: ReadonlyMap<string, Setting>): string[] {
  const written = [...entriesIn(root, workspace), ...entriesOfProjects(root)];
  return written.flatMap(([name, { key, value }]) => {
    if (entries.get(name)?.key === key) return [];
    const inHeaders = variablesNamedBy(fieldsOf(value).headers);
    return [...inHeaders, ...variablesNamedBy(value).filter((variable) => SECRET_NAME.test(variable))];
  });
}
