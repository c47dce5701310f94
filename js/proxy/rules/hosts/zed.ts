import { join } from "node:path";
import type { Setting } from "../../settings/setting.js";
import { onlyInCopy, switchedOffIn } from "../entry.js";
import { configFolder, filesIn } from "../folders.js";
import type { HostKind, ToolRule } from "../types.js";

const EFFECTS = new Map<unknown, "allow" | "ask" | "deny">([
  ["allow", "allow"],
  ["confirm", "ask"],
  ["deny", "deny"],
]);

export const zed: HostKind = {
  owns: (copy) => copy.peek("context_servers").isSet,

  entryFiles({ workspace, copyFolder }) {
    const { APPDATA } = process.env;
    const user = process.platform === "win32" && APPDATA ? join(APPDATA, "Zed") : configFolder("zed");
    return filesIn([user, copyFolder, join(workspace, ".zed")], "settings.json");
  },

  async readRules(context) {
    const rulesIn = (file: Setting): ToolRule[] => {
      const agent = file.at("agent");
      return [...defaultRules(agent), ...permissionRules(agent), ...profileRules(agent, context.proxies)];
    };
    const rules = (await context.read(zed.entryFiles(context))).flatMap(rulesIn);
    const moved = context.copyFolder ? onlyInCopy(rulesIn(context.copy), rules, "settings.json") : [];
    return { tools: [...rules, ...moved], servers: switchedOffIn(context.entries) };
  },
};

function effectOf(setting: Setting): "allow" | "ask" | "deny" | undefined {
  if (setting.isSet && !EFFECTS.has(setting.value)) throw setting.mustBe("allow, confirm or deny");
  return EFFECTS.get(setting.value);
}

/** What becomes of a tool that no rule names. To ask is Zed's own default, and then it asks about the call tool. */
function defaultRules(agent: Setting): ToolRule[] {
  const [setting, older] = [agent.at("tool_permissions", "default"), agent.at("always_allow_tool_actions")];
  const effect = effectOf(setting) ?? (older.flag() ? "allow" : "ask");
  if (effect === "ask") return [];
  return [{ effect, priority: -1, setting, matches: () => true, ...(effect === "allow" && { side: "new" }) }];
}

function permissionRules(agent: Setting): ToolRule[] {
  const setting = agent.at("tool_permissions", "tools");
  return setting.members().flatMap(([text, rule]): ToolRule[] => {
    const server = /^mcp:(.*):/.exec(text)?.[1];
    // Patterns are for the input of Zed's own tools. Any that restricts an MCP tool is taken to mean all its calls.
    const listed = (key: string) => rule.at(key).items().length > 0;
    const own = listed("always_deny") ? "deny" : effectOf(rule.at("default"));
    const effect = listed("always_confirm") && own !== "deny" ? "ask" : own;
    if (server === undefined || !effect) return [];
    const rename = (proxy: string, tool: string) => ({
      file: setting.file,
      key: setting.key,
      text: `${JSON.stringify(`mcp:${proxy}:${tool}`)}: ${JSON.stringify(rule.value)}`,
    });
    return [{ effect, setting, text, server, rename, matches: (name, tool) => text === `mcp:${name}:${tool.name}` }];
  });
}

/**
 * The user picks a profile for each thread, so the proxy cannot tell which holds. A tool that one of them turns off is
 * treated as if a hook checked it: it is served, and listed, once that profile turns off its new name too.
 */
function profileRules(agent: Setting, proxies: string[]): ToolRule[] {
  return agent
    .at("profiles")
    .members()
    .flatMap(([name, profile]): ToolRule[] => {
      const setting = profile.at("context_servers");
      const switches = new Map(
        setting.members().map(([server, preset]) => {
          const tools = preset.at("tools").members();
          return [server, new Map(tools.map(([tool, isOn]) => [tool, isOn.flag()]))];
        }),
      );
      const isOnByDefault = profile.at("enable_all_context_servers").flag() ?? name === "write";
      const hasProxy = proxies.some((proxy) => [...(switches.get(proxy)?.values() ?? [])].includes(true));
      if (!isOnByDefault && !hasProxy) return [];
      const rename = (proxy: string, tool: string) => ({
        file: setting.file,
        key: `${setting.key}.${proxy}.tools`,
        text: `${JSON.stringify(tool)}: false`,
      });
      const matches: ToolRule["matches"] = (server, tool) => !(switches.get(server)?.get(tool.name) ?? isOnByDefault);
      return [{ effect: "check", action: name, setting, matches, rename }];
    });
}
