import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { stringify as toToml } from "smol-toml";
import { fitsPattern } from "../../../host/patterns.js";
import { fieldsOf } from "../../../mcp/wire/messages.js";
import type { Tool } from "../../../mcp/wire/tools.js";
import type { Setting } from "../../settings/setting.js";
import { withHome } from "../../settings/variables.js";
import { serverList } from "../entry.js";
import { filesIn, isInFolder, systemFolder } from "../folders.js";
import { hookRules } from "../hooks.js";
import type { Folders, HostKind, RuleContext, ServerRule, ToolRule } from "../types.js";

/** A policy's priority, from 0 to 999, is added to its tier in thousandths. Settings rank among the user's policies. */
const TIERS = { workspace: 3, user: 4, admin: 5 };
const PRIORITIES = { deny: Infinity, ask: 4.35, allow: 4.3 };
const EFFECTS = new Map<unknown, "deny" | "ask" | "allow">([
  ["deny", "deny"],
  ["ask_user", "ask"],
  ["allow", "allow"],
]);
/** Any other key of a policy makes it depend on the call or the session, as `argsPattern` and `modes` do. */
const UNCONDITIONAL = ["toolName", "mcpName", "toolAnnotations", "decision", "priority", "deny_message", "denyMessage"];

export const gemini: HostKind = {
  owns: (copy) =>
    isInFolder(copy, ".gemini") ||
    ["allowed", "excluded"].some((key) => copy.peek("mcp").peek(key).isSet) ||
    [copy.peek("tools").peek("exclude"), copy.peek("excludeMCPServers"), copy.peek("allowMCPServers")].some(
      ({ isSet }) => isSet,
    ),

  entryFiles: (folders) => [
    ...filesIn([folders.copyFolder, ...Object.values(foldersOf(folders))], "settings.json"),
    ...[process.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH ?? []].flat(),
    process.env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(foldersOf(folders).admin, "system-defaults.json"),
  ],

  async readRules(context) {
    const { read, copy, copyFolder, entries, proxies } = context;
    const files = await read(gemini.entryFiles(context));
    const policies = await readPolicies(files, context);
    const isTrusted =
      entries.some(([name, entry]) => proxies.includes(name) && entry.at("trust").flag()) ||
      files.some((file) => file.at("mcp", "allowed").isSet);
    // Even if the proxy is not trusted, `--yolo` may approve what no rule names.
    const priority = isTrusted ? PRIORITIES.allow : -1;
    const switches = await read(filesIn([foldersOf(context).user, copyFolder], "mcp-server-enablement.json"));
    return {
      tools: [
        ...policies,
        ...[...files, copy].flatMap(toolLists),
        ...files.flatMap((file) => hookRules(file, { namesOf, hasExactLists: false })),
        { effect: "allow", priority, side: "new", setting: copy, matches: () => true },
      ],
      servers: [...[copy, ...files].flatMap((file) => serverLists(file, context)), ...switches.flatMap(switchedOff)],
    };
  },
};

function foldersOf({ workspace }: Folders): Record<keyof typeof TIERS, string> {
  return {
    workspace: join(workspace, ".gemini"),
    user: join(process.env.GEMINI_CLI_HOME || homedir(), ".gemini"),
    admin: systemFolder("/etc/gemini-cli", "/Library/Application Support/GeminiCli", "C:\\ProgramData\\gemini-cli"),
  };
}

/** Those in each tier's folder, and in the files and folders that the settings name. */
async function readPolicies(settings: Setting[], context: RuleContext): Promise<ToolRule[]> {
  const { read, readFolder, copyFolder, workspace } = context;
  const folders = foldersOf(context);
  const named = (key: string) =>
    settings.flatMap((file) => file.at(key).texts()).map((path) => resolve(workspace, withHome(path)));
  const places = [
    [TIERS.workspace, filesIn([copyFolder, folders.workspace], "policies")],
    [TIERS.user, [join(folders.user, "policies"), ...named("policyPaths")]],
    [TIERS.admin, [join(folders.admin, "policies"), ...named("adminPolicyPaths")]],
  ] as const;
  const rules: ToolRule[] = [];
  // A path in two tiers, as when the workspace is the home folder, has the higher.
  for (const [path, tier] of new Map(places.flatMap(([tier, paths]) => paths.map((path) => [path, tier] as const)))) {
    const files = await (path.endsWith(".toml") ? read([path]) : readFolder(path, ".toml"));
    rules.push(...files.flatMap((file) => file.at("rule").items()).flatMap((rule) => policyRules(rule, tier)));
  }
  return rules;
}

/** A tool's name today, and in earlier releases. */
function namesOf(server: string, tool: string): string[] {
  return [`mcp_${server}_${tool}`, `${server}__${tool}`, tool].map((name) => name.replace(/[^\w.:-]/g, "_"));
}

/** A name with no server may mean a built-in tool. So it can restrict an MCP tool of that name, but not approve one. */
function fitsName(pattern: string, effect: string, server: string, tool: Tool): boolean {
  const names = namesOf(server, tool.name).slice(0, effect === "allow" ? -1 : undefined);
  return names.some((name) => fitsPattern(name, pattern.replace(/\(.*/s, "")));
}

function serverLists(file: Setting, { copy, proxies }: RuleContext): ServerRule[] {
  // In the original, the proxy has taken its servers' place in the list. The copy still has theirs.
  const isOriginal = file.file !== copy.file && dirname(file.file) === dirname(copy.file);
  const allowed = [file.at("mcp", "allowed"), file.at("allowMCPServers")].filter(
    (list) => !(isOriginal && list.texts().some((name) => proxies.includes(name))),
  );
  return [
    ...[file.at("mcp", "excluded"), file.at("excludeMCPServers")].flatMap((list) => serverList(list, "not these")),
    ...allowed.flatMap((list) => serverList(list, "only these")),
  ];
}

/** What `gemini mcp disable` writes. */
function switchedOff(file: Setting): ServerRule[] {
  return file
    .members()
    .filter(([, state]) => state.at("enabled").flag() === false)
    .map(([id, setting]) => ({ setting, refuses: ({ name }) => name.trim().toLowerCase() === id.toLowerCase() }));
}

function toolLists(file: Setting): ToolRule[] {
  const lists = [
    ["deny", file.at("tools", "exclude")],
    ["deny", file.at("excludeTools")],
    ["ask", file.at("tools", "confirmationRequired")],
    ["allow", file.at("tools", "allowed")],
  ] as const;
  return lists.flatMap(([effect, setting]) =>
    setting.texts().map(
      (text): ToolRule => ({
        effect,
        priority: PRIORITIES[effect],
        setting,
        text,
        matches: (server, tool) => fitsName(text, effect, server, tool),
        rename: (proxy, tool) => ({ file: file.file, key: setting.key, text: JSON.stringify(namesOf(proxy, tool)[0]) }),
      }),
    ),
  );
}

function policyRules(setting: Setting, tier: number): ToolRule[] {
  const effect = EFFECTS.get(setting.at("decision").value);
  if (!effect) throw setting.at("decision").mustBe("allow, deny or ask_user");
  if (setting.at("commandPrefix").isSet || setting.at("commandRegex").isSet) return [];
  const priority = tier + Number(setting.at("priority").value ?? 0) / 1000;
  if (Number.isNaN(priority)) throw setting.at("priority").mustBe("a number");
  const [server, toolName] = [setting.at("mcpName").text(), setting.at("toolName")];
  const patterns = Array.isArray(toolName.value) ? toolName.texts() : [toolName.text() ?? "*"];
  const hints = setting.at("toolAnnotations").members();
  const { mcpName: _server, toolName: _tool, ...rest } = fieldsOf(setting.value);
  const isConditional = Object.keys(rest).some((key) => !UNCONDITIONAL.includes(key));
  const fits = (pattern: string, name: string, tool: Tool) =>
    server === undefined
      ? fitsName(pattern, effect, name, tool)
      : fitsPattern(name, server) && (fitsPattern(tool.name, pattern) || fitsName(pattern, effect, name, tool));
  const rule: ToolRule = {
    effect,
    priority,
    setting,
    server,
    matches: (name, tool) =>
      patterns.some((pattern) => fits(pattern, name, tool)) &&
      hints.every(([hint, { value }]) => fieldsOf(tool.annotations)[hint] === value),
    rename: (mcpName, toolName) => ({
      file: setting.file,
      text: toToml({ rule: [{ mcpName, toolName, ...rest }] }).trim(),
    }),
  };
  if (!isConditional) return [rule];
  // A conditional approval overrides no denial, but the host may skip its question because of it.
  return [effect === "allow" ? { ...rule, side: "new" } : { ...rule, effect: "check", action: toToml(rest) }];
}
