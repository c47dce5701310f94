import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { fitsPattern } from "../../../host/patterns.js";
import { isToml, projectIn } from "../../settings/file.js";
import type { Setting } from "../../settings/setting.js";
import type { ServerSettings } from "../../settings/types.js";
import { Variables } from "../../settings/variables.js";
import { serverList } from "../entry.js";
import { filesIn, projectFolders, systemFolder } from "../folders.js";
import { type HookDialect, hookRules } from "../hooks.js";
import type { Folders, HostKind, RuleContext, ServerRule, ToolRule } from "../types.js";

/** In these, a tool with no rule runs unasked. */
const APPROVING_MODES = ["bypassPermissions", "auto"];

const HOOKS: HookDialect = {
  namesOf: (server, tool) => [fullNameOf(server, tool)],
  hasExactLists: true,
  meets: fitsRule,
};

export const claudeCode: HostKind = {
  owns: ({ file }) => !isToml(file) && filesIn([dirname(file)], ".mcp.json", ".claude.json").some(existsSync),

  entryFiles: (folders) => [
    ...stateFiles(folders),
    ...filesIn([folders.copyFolder, ...projectFolders(folders.workspace)], ".mcp.json"),
    join(managedFolder(), "managed-mcp.json"),
  ],

  async readRules(context) {
    const { read, readFolder, workspace, copy } = context;
    const managed = [
      ...(await read([join(managedFolder(), "managed-settings.json")])),
      ...(await readFolder(join(managedFolder(), "managed-settings.d"), ".json")),
    ];
    const files = [...managed, ...(await read(settingsFiles(context)))];
    const projects = [copy, ...(await read(stateFiles(context)))].map((state) => projectIn(state, workspace));
    return {
      tools: [
        ...files.flatMap((file) => [...permissionRules(file), ...hookRules(file, HOOKS)]),
        ...modeRules([...files, ...managed]),
      ],
      servers: [
        ...projects.flatMap((project) => serverList(project.at("disabledMcpServers"), "not these")),
        // Only a copy of .claude.json has projects.
        ...(copy.peek("projects").isSet ? [] : projectServerRules([...files, ...projects], context)),
        ...policyRules(files, managed, new Variables(workspace)),
      ],
    };
  },
};

function managedFolder(): string {
  return systemFolder("/etc/claude-code", "/Library/Application Support/ClaudeCode", "C:\\Program Files\\ClaudeCode");
}

function stateFiles({ copyFolder }: Folders): string[] {
  return filesIn([process.env.CLAUDE_CONFIG_DIR || homedir(), copyFolder], ".claude.json");
}

/** From the widest scope to the narrowest. */
function settingsFiles({ workspace, copyFolder }: Folders): string[] {
  const user = process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");
  const other = copyFolder === homedir() ? undefined : copyFolder;
  const projects = filesIn([other, ...projectFolders(workspace).reverse()], ".claude");
  // The copy may lie in a `.claude`, or in a CLAUDE_CONFIG_DIR that this process has not been told of.
  const isAmongSettings = other && (basename(other) === ".claude" || existsSync(join(other, ".claude.json")));
  return [
    join(user, "settings.json"),
    ...filesIn([isAmongSettings ? other : undefined, ...projects], "settings.json", "settings.local.json"),
  ];
}

export function fullNameOf(server: string, tool: string): string {
  return `mcp__${server}__${tool}`.replace(/[^\w-]/g, "_");
}

/** A rule names a server or a tool, with `*` for any text. Any arguments in brackets are ignored. */
function fitsRule(rule: string, server: string, tool: string): boolean {
  const pattern = rule.replace(/\(.*/s, "").replace(/[^\w*-]/g, "_");
  return `${pattern}__` === fullNameOf(server, "") || fitsPattern(fullNameOf(server, tool), pattern);
}

function permissionRules(file: Setting): ToolRule[] {
  return (["deny", "ask", "allow"] as const).flatMap((effect) => {
    const setting = file.at("permissions", effect);
    return setting.texts().map((text): ToolRule => {
      const [, server, tools = "*"] = /^mcp__([^*]+?)(?:__(.*))?$/.exec(text) ?? [];
      const rename = (proxy: string, tool: string) => {
        const name =
          server && tools === "*" ? `${fullNameOf(proxy, tool.replace(/__.*/, ""))}__*` : fullNameOf(proxy, tool);
        return { file: file.file, key: setting.key, text: JSON.stringify(name) };
      };
      const matches: ToolRule["matches"] = (name, tool) => fitsRule(text, name, tool.name);
      // An approval of some arguments must not be renamed into one of all.
      const isPartial = effect === "allow" && text.includes("(");
      return { effect, setting, text, server, rename, matches, ...(isPartial && { side: "new" }) };
    });
  });
}

/** What becomes of a tool that no rule names. The last of the files that has a mode decides. */
function modeRules(files: Setting[]): ToolRule[] {
  const setting = files.map((file) => file.at("permissions", "defaultMode")).findLast(({ isSet }) => isSet);
  if (!setting) return [];
  const rule = { setting, text: setting.text() ?? "", priority: -1, matches: () => true };
  if (rule.text === "dontAsk") return [{ ...rule, effect: "deny", side: "old" }];
  return APPROVING_MODES.includes(rule.text) ? [{ ...rule, effect: "allow", side: "new" }] : [];
}

/** Claude Code starts a server of .mcp.json only once the user has approved it. */
function projectServerRules(files: Setting[], { served, entries }: RuleContext): ServerRule[] {
  const rejected = files.flatMap((file) => serverList(file.at("disabledMcpjsonServers"), "not these"));
  if (files.some((file) => file.at("enableAllProjectMcpServers").flag())) return rejected;
  const lists = files.map((file) => file.at("enabledMcpjsonServers"));
  const approved = lists.flatMap((list) => list.texts());
  // If the list names none of the moved servers, the user approved them all at once by approving the proxy.
  const hasMoved = (name: string) => served.includes(name) && !entries.some(([other]) => other === name);
  const setting = lists.find((list) => list.texts().some(hasMoved));
  return setting ? [...rejected, { setting, refuses: ({ name }) => !approved.includes(name) }] : rejected;
}

/** `deniedMcpServers` and `allowedMcpServers`, whose items give a name, a command line or an address. */
function policyRules(files: Setting[], managed: Setting[], variables: Variables): ServerRule[] {
  const denied = files.flatMap((file) => {
    const setting = file.at("deniedMcpServers");
    return setting.items().map((item) => ({ setting, refuses: identityOf(item, variables).fits }));
  });
  const isManagedOnly = managed.some((file) => file.at("allowManagedMcpServersOnly").flag());
  const lists = (isManagedOnly ? managed : files).map((file) => file.at("allowedMcpServers"));
  const setting = lists.find(({ isSet }) => isSet);
  if (!setting) return denied;
  const allowed = lists.flatMap((list) => list.items()).map((item) => identityOf(item, variables));
  const refuses = (server: ServerSettings): boolean => {
    // A name counts only if the list has no item of the server's own kind.
    const own = server.target.transport === "stdio" ? "serverCommand" : "serverUrl";
    const kind = allowed.some((item) => item.kind === own) ? own : "serverName";
    return !allowed.some((item) => item.kind === kind && item.fits(server));
  };
  return [...denied, { setting, refuses }];
}

function identityOf(item: Setting, variables: Variables): { kind: string; fits(server: ServerSettings): boolean } {
  const [kind, value] = item.members().find(([key]) => /^server(Name|Command|Url)$/.test(key)) ?? [];
  if (!kind || !value) throw item.mustBe("an object with serverName, serverCommand or serverUrl");
  const texts = kind === "serverCommand" ? value.texts() : [value.text() ?? ""];
  const words = texts.map((text) => variables.expandIfSet(text));
  const fits = ({ name, target }: ServerSettings): boolean => {
    if (kind === "serverName") return name === texts[0];
    if (kind === "serverUrl") return "url" in target && fitsAddress(target.url, words[0] ?? "");
    return "command" in target && isDeepStrictEqual([target.command, ...target.args], words);
  };
  return { kind, fits };
}

/** The origin is matched apart, or a star in it could stand for another site and a part of the path. */
function fitsAddress({ protocol, hostname, port, pathname, search }: URL, pattern: string): boolean {
  const [, origin = "", path = "*"] = /^((?:[^/]*\/\/)?[^/]*)(\/.*)?$/s.exec(pattern) ?? [];
  const site = `${protocol}//${hostname.replace(/\.$/, "")}`;
  const origins = port ? [`${site}:${port}`] : [site, `${site}:${protocol === "https:" ? 443 : 80}`];
  return origins.some((each) => fitsPattern(each, origin.toLowerCase())) && fitsPattern(pathname + search, path);
}
