// The hosts that keep few rules in files.

import { homedir } from "node:os";
import { basename, join } from "node:path";
import { fitsPattern } from "../../../host/patterns.js";
import { serverList } from "../entry.js";
import { filesIn, isInFolder, systemFolder } from "../folders.js";
import { type HookDialect, hookRules } from "../hooks.js";
import type { Folders, HostKind, ToolRule } from "../types.js";

export const claudeDesktop: HostKind = {
  owns: ({ file }) => basename(file).startsWith("claude_desktop_config"),
  entryFiles: ({ copyFolder }) => filesIn([copyFolder], "claude_desktop_config.json"),
  readRules: async () => ({ tools: [], servers: [] }),
};

function copilotFolders({ copyFolder }: Folders): (string | undefined)[] {
  return [copyFolder, process.env.COPILOT_HOME || join(homedir(), ".copilot")];
}

export const copilot: HostKind = {
  owns: (copy) => isInFolder(copy, ".copilot") || basename(copy.file).startsWith("mcp-config"),
  entryFiles: (folders) => filesIn(copilotFolders(folders), "mcp-config.json"),
  async readRules(context) {
    const files = await context.read(filesIn(copilotFolders(context), "settings.json", "config.json"));
    return { tools: [], servers: files.flatMap((file) => serverList(file.at("disabledMcpServers"), "not these")) };
  },
};

const CURSOR_HOOKS: HookDialect = { namesOf: (_, tool) => [`MCP:${tool}`], hasExactLists: false };

function cursorFolders({ copyFolder, workspace }: Folders): (string | undefined)[] {
  return [copyFolder, join(workspace, ".cursor"), join(homedir(), ".cursor")];
}

export const cursor: HostKind = {
  owns: (copy) => isInFolder(copy, ".cursor"),
  entryFiles: (folders) => filesIn(cursorFolders(folders), "mcp.json"),
  async readRules(context) {
    const files = await context.read(filesIn(cursorFolders(context), "cli.json", "cli-config.json"));
    const tools = files.flatMap((file) => {
      const setting = file.at("permissions", "deny");
      return setting.texts().flatMap((text): ToolRule[] => {
        const [, server, pattern = "*"] = /^Mcp\(\s*([^:]*?)\s*(?::\s*(.*?)\s*)?\)$/i.exec(text) ?? [];
        if (server === undefined) return [];
        const rename = (proxy: string, tool: string) => ({
          file: file.file,
          key: setting.key,
          text: JSON.stringify(`Mcp(${proxy}:${tool})`),
        });
        const matches: ToolRule["matches"] = (name, tool) =>
          fitsPattern(name, server) && fitsPattern(tool.name, pattern);
        return [{ effect: "deny", setting, text, server, matches, rename }];
      });
    });
    const system = systemFolder("/etc/cursor", "/Library/Application Support/Cursor", "C:\\ProgramData\\Cursor");
    const hooks = await context.read(filesIn([...cursorFolders(context), system], "hooks.json"));
    return { tools: [...tools, ...hooks.flatMap((file) => hookRules(file, CURSOR_HOOKS))], servers: [] };
  },
};

function vsCodeFolders({ copyFolder, workspace }: Folders): (string | undefined)[] {
  const { APPDATA, XDG_CONFIG_HOME } = process.env;
  const own = { darwin: join(homedir(), "Library/Application Support"), win32: APPDATA }[process.platform as string];
  return [
    copyFolder,
    join(workspace, ".vscode"),
    join(own ?? XDG_CONFIG_HOME ?? join(homedir(), ".config"), "Code/User"),
  ];
}

export const vsCode: HostKind = {
  owns: (copy) => isInFolder(copy, ".vscode") || /[\\/]Code[^\\/]*[\\/]User[\\/]/.test(copy.file),
  entryFiles: (folders) => filesIn(vsCodeFolders(folders), "mcp.json"),
  async readRules(context) {
    const files = await context.read(filesIn(vsCodeFolders(context), "settings.json"));
    const nameOf = (server: string, tool: string) => `${server.toLowerCase().replace(/\s+/g, "-")}/${tool}`;
    const tools = files.flatMap((file) => {
      const setting = file.at("chat.tools.eligibleForAutoApproval");
      const neverApproved = setting.members().filter(([, isEligible]) => isEligible.flag() === false);
      return neverApproved.map(
        ([text]): ToolRule => ({
          effect: "ask",
          setting,
          text,
          matches: (server, { name }) =>
            [nameOf(server, name), `${server}/${name}`, name].some((spelling) => fitsPattern(spelling, text)),
          rename: (proxy, tool) => ({
            file: file.file,
            key: setting.key,
            text: `${JSON.stringify(nameOf(proxy, tool))}: false`,
          }),
        }),
      );
    });
    // VS Code keeps "always allow" in a database, so any tool may have it.
    return {
      tools: [...tools, { effect: "allow", side: "new", setting: context.copy, matches: () => true }],
      servers: [],
    };
  },
};
