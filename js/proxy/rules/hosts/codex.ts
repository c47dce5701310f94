import { homedir } from "node:os";
import { join } from "node:path";
import { isToml } from "../../settings/file.js";
import type { Setting } from "../../settings/setting.js";
import type { ServerSettings } from "../../settings/types.js";
import { codexAsks, rulesOfEntry, switchedOffIn } from "../entry.js";
import { filesIn, projectFolders, systemFolder } from "../folders.js";
import { type HookDialect, hookRules } from "../hooks.js";
import type { Folders, HostKind, ServerRule, ToolRule } from "../types.js";
import { fullNameOf } from "./claude-code.js";

const HOOKS: HookDialect = {
  namesOf: (server, tool) => [fullNameOf(server, tool).replaceAll("-", "_"), fullNameOf(server, tool)],
  hasExactLists: true,
};

export const codex: HostKind = {
  owns: ({ file }) => isToml(file),

  entryFiles: (folders) => [...filesIn(layers(folders), "config.toml"), join(system(), "managed_config.toml")],

  async readRules(context) {
    const { read, entries, served, copy } = context;
    const requirements = await read([join(system(), "requirements.toml")]);
    const files = await read([...codex.entryFiles(context), ...filesIn(layers(context), "hooks.json")]);
    // Codex merges an entry's parts from all its files. A whole entry of the same name is another server.
    const parts = entries.filter(
      ([name, entry]) => served.includes(name) && !entry.at("command").isSet && !entry.at("url").isSet,
    );
    const byAnnotations: ToolRule = {
      effect: "allow",
      priority: -1,
      side: "new",
      setting: copy,
      matches: (_, tool) => !codexAsks("auto", tool),
    };
    return {
      tools: [
        byAnnotations,
        ...parts.flatMap(([name, entry]) => rulesOfEntry(name, entry)),
        ...[...files, ...requirements].flatMap((file) => hookRules(file, HOOKS)),
      ],
      servers: [...switchedOffIn(parts), ...requirements.flatMap((file) => requiredIdentities(file.at("mcp_servers")))],
    };
  },
};

function system(): string {
  return systemFolder("/etc/codex", "/etc/codex", "C:\\ProgramData\\OpenAI\\Codex");
}

function layers({ workspace, copyFolder }: Folders): (string | undefined)[] {
  const projects = projectFolders(workspace).map((folder) => join(folder, ".codex"));
  return [copyFolder, process.env.CODEX_HOME || join(homedir(), ".codex"), ...projects, system()];
}

/** An administrator's table of the only servers that may run, each by its name and its command or address. */
function requiredIdentities(setting: Setting): ServerRule[] {
  const tests = new Map(setting.members().map(([name, entry]) => [name, identityOf(entry.at("identity"))]));
  return setting.isSet ? [{ setting, refuses: (server) => !tests.get(server.name)?.(server) }] : [];
}

function identityOf(identity: Setting): (server: ServerSettings) => boolean {
  const [url, command] = [identity.at("url"), identity.at("command")];
  if (url.isSet) {
    const fits = matcherOf(url);
    // An address with no path is written with or without its slash.
    return ({ target }) => "url" in target && (fits(target.url.href) || fits(target.url.href.replace(/\/$/, "")));
  }
  if (typeof command.value === "string") return ({ target }) => "command" in target && target.command === command.value;
  const [isProgram, args] = [matcherOf(command.at("executable")), command.at("args").items().map(matcherOf)];
  return ({ target }) =>
    "command" in target &&
    isProgram(target.command) &&
    target.args.length === args.length &&
    target.args.every((arg, position) => args[position]?.(arg));
}

function matcherOf(setting: Setting): (text: string) => boolean {
  if (typeof setting.value === "string") return (text) => text === setting.value;
  const [match, value, expression] = ["match", "value", "expression"].map((key) => setting.at(key).text());
  if (match === "exact" && value !== undefined) return (text) => text === value;
  if (match === "prefix" && value !== undefined) return (text) => text.startsWith(value);
  if (match !== "regex" || expression === undefined) throw setting.mustBe("text, or an exact, prefix or regex match");
  try {
    const pattern = new RegExp(`^(?:${expression})$`);
    return (text) => pattern.test(text);
  } catch {
    throw setting.at("expression").mustBe("a regular expression");
  }
}
