import { homedir } from "node:os";
import { isFields } from "../../../mcp/wire/messages.js";
import type { Tool } from "../../../mcp/wire/tools.js";
import { parseJson } from "../../lines.js";
import { CALL_TOOLS } from "../../own-tools.js";
import { entriesIn } from "../../settings/file.js";
import { Setting } from "../../settings/setting.js";
import { EntryFault } from "../../settings/types.js";
import { onlyInCopy, switchedOffIn } from "../entry.js";
import { configFolder, filesIn, projectFolders, systemFolder } from "../folders.js";
import type { HostKind, ToolRule } from "../types.js";

const EFFECTS = ["allow", "ask", "deny"] as const;
const FILES = ["opencode.json", "opencode.jsonc"];

/** One rule as it is written, in any of OpenCode's three forms. */
interface Permission {
  setting: Setting;
  /** For the tool's whole name. */
  pattern: string;
  effect: (typeof EFFECTS)[number];
  /** The same rule for another name. */
  write(name: string): string;
}

export const openCode: HostKind = {
  owns: (copy) => entriesIn(copy, "").some(([, entry]) => isOpenCodeEntry(entry)),

  /** From the lowest precedence to the highest. */
  entryFiles({ workspace, copyFolder }) {
    const { OPENCODE_CONFIG, OPENCODE_CONFIG_DIR } = process.env;
    const projects = projectFolders(workspace).reverse();
    const system = systemFolder("/etc/opencode", "/Library/Application Support/opencode", "C:\\ProgramData\\opencode");
    const own = filesIn([...projects, homedir()], ".opencode");
    return [
      ...filesIn([configFolder("opencode")], "config.json", ...FILES),
      ...(OPENCODE_CONFIG ? [OPENCODE_CONFIG] : []),
      ...filesIn([...projects, ...own, copyFolder, OPENCODE_CONFIG_DIR, system], ...FILES),
    ];
  },

  async readRules(context) {
    const { read, copy, copyFolder, entries, proxies } = context;
    const files = [...(await read(openCode.entryFiles(context))), ...inVariables()];
    const general = rulesOf(mergedPermissions(files));
    const own = [...general, ...agentRules(files, proxies)];
    const copies = copyFolder ? [copy] : [];
    // The copy's rules have no place in OpenCode's order of precedence, so each wins unless the host denies the tool.
    const copied = rulesOf(mergedPermissions(copies)).map(
      (rule, _, all): ToolRule => ({
        ...rule,
        priority: Infinity,
        matches: (...tool) => decisiveIn(all, ...tool) === rule && decisiveIn(general, ...tool)?.effect !== "deny",
      }),
    );
    const moved = onlyInCopy([...copied, ...agentRules(copies, proxies)], own, "opencode.json");
    const unnamed: ToolRule = { effect: "allow", priority: -1, side: "new", setting: copy, matches: () => true };
    return { tools: [...own, ...moved, unnamed], servers: switchedOffIn(entries) };
  },
};

/** VS Code's older settings have "mcp.servers" too, with other types and no list as a command. */
export function isOpenCodeEntry(entry: Setting): boolean {
  const isOwn = /^(local|remote)$/.test(String(entry.peek("type").value)) || Array.isArray(entry.peek("command").value);
  return entry.key.startsWith("mcp.") && isOwn;
}

function inVariables(): Setting[] {
  return ["OPENCODE_CONFIG_CONTENT", "OPENCODE_PERMISSION"].flatMap((name) => {
    const text = process.env[name];
    if (!text) return [];
    const value = parseJson(text);
    if (value === undefined) throw new EntryFault(`the variable ${name} is not valid JSON`);
    return new Setting(`the variable ${name}`, name === "OPENCODE_PERMISSION" ? { permission: value } : value);
  });
}

/** The proxy cannot tell which agent calls, so what any agent is refused or asked about holds for all. */
function agentRules(files: Setting[], proxies: string[]): ToolRule[] {
  const agents = files.flatMap((file) => ["mode", "agent", "agents"].flatMap((key) => file.at(key).members()));
  return [...new Set(agents.map(([name]) => name))].flatMap((name) => {
    const parts = agents.flatMap(([other, part]) => (other === name ? part : []));
    return checksOf(name, rulesOf(mergedPermissions(parts)), proxies);
  });
}

/** In the order in which OpenCode reads them. A later file's value for a pattern takes the earlier one's place. */
function mergedPermissions(owners: Setting[]): Permission[] {
  const named = [...owners.flatMap(switchesIn), ...owners.flatMap(tableIn)];
  return [...new Map(named.map((rule) => [rule.pattern, rule])).values(), ...owners.flatMap(listIn)];
}

function switchesIn(owner: Setting): Permission[] {
  const setting = owner.at("tools");
  return setting.members().map(([pattern, value]) => {
    const isOn = value.flag() !== false;
    return { setting, pattern, effect: isOn ? "allow" : "deny", write: (name) => `"${name}": ${isOn}` };
  });
}

function tableIn(owner: Setting): Permission[] {
  const setting = owner.at("permission");
  const rows = typeof setting.value === "string" ? [["*", setting] as const] : setting.members();
  return rows.flatMap(([pattern, value]) => {
    // A nested table matches a call's input, which for an MCP tool is always "*".
    const given = isFields(value.value) ? value.members().findLast(([input]) => fits("*", input))?.[1] : value;
    const effect = given && effectOf(given);
    return effect ? { setting, pattern, effect, write: (name: string) => `"${name}": "${effect}"` } : [];
  });
}

/** The form of OpenCode 2. */
function listIn(owner: Setting): Permission[] {
  const setting = owner.at("permissions");
  return setting.items().flatMap((item) => {
    const [pattern = "*", resource = "*"] = [item.at("action").text(), item.at("resource").text()];
    const effect = effectOf(item.at("effect"));
    const write = (action: string) => JSON.stringify({ action, resource, effect });
    return fits("*", resource) ? { setting, pattern, effect, write } : [];
  });
}

function effectOf(setting: Setting): Permission["effect"] {
  const effect = EFFECTS.find((name) => name === setting.value);
  if (!effect) throw setting.mustBe("allow, ask or deny");
  return effect;
}

/** The last rule that matches decides. */
function rulesOf(permissions: Permission[]): ToolRule[] {
  const nameOf = (server: string, tool: string) => `${server}_${tool}`.replace(/[^\w-]/g, "_");
  return permissions.map(({ setting, pattern, effect, write }, priority) => ({
    effect,
    priority,
    setting,
    text: pattern,
    matches: (server, tool) => fits(nameOf(server, tool.name), pattern),
    rename: (proxy, tool) => ({ file: setting.file, key: setting.key, text: write(nameOf(proxy, tool)) }),
  }));
}

function decisiveIn(rules: ToolRule[], server: string, tool: Tool): ToolRule | undefined {
  return rules.findLast(({ matches }) => matches(server, tool));
}

/** An agent's restrictions act as a hook does: a tool is served, and listed, once they match its new name too. */
function checksOf(agent: string, rules: ToolRule[], proxies: string[]): ToolRule[] {
  // A rule for every tool still applies behind the proxy if it also covers the call tools.
  const isKept = (rule: ToolRule) =>
    rule.text === "*" &&
    proxies.every((proxy) => CALL_TOOLS.every((name) => decisiveIn(rules, proxy, { name }) === rule));
  return rules
    .filter((rule) => rule.effect !== "allow" && !isKept(rule))
    .map((rule) => ({
      ...rule,
      effect: "check",
      action: `${agent} ${rule.effect}`,
      matches: (server, tool) => decisiveIn(rules, server, tool) === rule,
    }));
}

/** `*` stands for any text, and `?` for one character. */
function fits(text: string, pattern: string): boolean {
  const source = pattern.replace(/\*+|\W/g, (sign) => ({ "*": ".*", "?": "." })[sign[0] as "*"] ?? `\\${sign}`);
  return new RegExp(`^${source}$`, "s").test(text);
}
