// The rules that stand in a server's entry, in the spelling of any host.

import { dirname, join } from "node:path";
import { stringify as toToml } from "smol-toml";
import { fitsPattern } from "../../host/patterns.js";
import { fieldsOf, isFields } from "../../mcp/wire/messages.js";
import type { Tool } from "../../mcp/wire/tools.js";
import { OWN_TOOLS } from "../own-tools.js";
import type { Entry } from "../settings/file.js";
import type { Setting } from "../settings/setting.js";
import { EntryFault } from "../settings/types.js";
import type { ServerRule, ToolRule } from "./types.js";

const ALLOW_LISTS = ["enabled_tools", "includeTools", "tools"];
const DENY_LISTS = ["disabled_tools", "disabledTools", "excludeTools"];
const DEFAULT_MODE = "default_tools_approval_mode";

/** A key that is not known and sounds like this may be some host's restriction, or a misspelt one. */
const RESTRICTING =
  /tool|allow|den(y|ied)|(dis|en)abl|(ex|in)clu|block|forbid|permi|approv|confirm|sandbox|restrict|polic|read.?only|active|(white|black).?list/i;
const KNOWN = [
  ...[...ALLOW_LISTS, ...DENY_LISTS, DEFAULT_MODE, "disabled", "enabled", "sandboxEnabled"],
  ...["autoApprove", "alwaysAllow", "tool_timeout_sec", "supports_parallel_tool_calls", "deferTools"],
];

/** Whether Codex asks about a tool with these annotations, in each of its approval modes. */
const CODEX_ASKS = new Map<unknown, (hints: Record<string, unknown>) => boolean>([
  ["prompt", () => true],
  ["approve", () => false],
  ["writes", ({ readOnlyHint }) => readOnlyHint !== true],
  [
    "auto",
    ({ readOnlyHint, destructiveHint, openWorldHint }) =>
      destructiveHint === true || (readOnlyHint !== true && (destructiveHint !== false || openWorldHint !== false)),
  ],
]);

export function codexAsks(mode: unknown, { annotations }: Tool): boolean | undefined {
  return CODEX_ASKS.get(mode)?.(fieldsOf(annotations));
}

export function isDisabled(entry: Setting): boolean {
  return entry.peek("disabled").flag() === true || entry.peek("enabled").flag() === false;
}

/** An entry with no command or address switches off the server that another of the host's files defines. */
export function switchedOffIn(entries: Entry[]): ServerRule[] {
  return entries
    .filter(([, entry]) => !entry.peek("command").isSet && !entry.peek("url").isSet && isDisabled(entry))
    .map(([name, setting]) => ({ setting, refuses: (server) => server.name === name }));
}

/**
 * The restrictions that are in the copy and no longer in the host's own files. The host never reads the copy, so a rule
 * for a new name must go in the host's file, whose name is `original`.
 */
export function onlyInCopy(ofCopy: ToolRule[], ofHost: ToolRule[], original: string): ToolRule[] {
  const isKnown = (rule: ToolRule) => ofHost.some(({ text, action }) => text === rule.text && action === rule.action);
  return ofCopy
    .filter((rule) => rule.effect !== "allow" && !isKnown(rule))
    .map(({ rename, setting, ...rule }) => ({
      ...rule,
      setting,
      side: "old",
      ...(rename && { rename: (...names) => ({ ...rename(...names), file: join(dirname(setting.file), original) }) }),
    }));
}

/** The rules of a server that the proxy serves. It throws if the entry restricts it in a way that is not known. */
export function rulesOfEntry(server: string, entry: Setting): ToolRule[] {
  if (!isFields(entry.value)) return [];
  for (const [key, setting] of entry.members()) {
    const isComment = /^[^a-z]/i.test(key);
    if (isComment || !setting.isSet || KNOWN.includes(key) || !RESTRICTING.test(key)) continue;
    throw new EntryFault(
      `${setting.place} is unknown to toolsift, and may be a restriction: remove that key, or leave this server in the host's file`,
    );
  }
  return [...listRules(server, entry), ...approvalRules(server, entry)].map((rule) => ({ ...rule, side: "old" }));
}

/** The rules in the proxy's own entry, which name tools as the proxy does. */
export function rulesOfProxyEntry(proxy: string, entry: Setting): ToolRule[] {
  // An allow list that names only the proxy's own tools does not restrict the servers' tools.
  const lists = listRules(proxy, entry).filter(({ allowed }) => !allowed?.every((name) => OWN_TOOLS.includes(name)));
  // Several files may each hold a part of the entry, and an approval in any of them may be the one that counts.
  const approvals = approvalRules(proxy, entry).map((rule) => ({ ...rule, priority: rule.effect === "allow" ? 1 : 0 }));
  return [...lists, ...approvals].map((rule) => ({ ...rule, side: "new" }));
}

/** A list of servers' names. Hosts differ on whether case counts, so it does not. */
export function serverList(setting: Setting, kind: "only these" | "not these"): ServerRule[] {
  const names = setting.texts().map((name) => name.toLowerCase());
  const isListed = (name: string) => names.some((pattern) => fitsPattern(name.trim().toLowerCase(), pattern));
  return setting.isSet ? [{ setting, refuses: ({ name }) => isListed(name) === (kind === "not these") }] : [];
}

function listRules(server: string, entry: Setting): ToolRule[] {
  const denial = (setting: Setting, isDenied: (name: string) => boolean): ToolRule => ({
    effect: "deny",
    priority: Infinity,
    setting,
    server,
    matches: (name, tool) => name === server && isDenied(tool.name),
  });
  // Gemini lets a name be followed by arguments in brackets, which it ignores.
  const namesIn = (setting: Setting) => setting.texts().map((name) => name.replace(/\(.*/s, ""));
  const denied = DENY_LISTS.map((key) => entry.at(key)).flatMap((setting) =>
    namesIn(setting).map((text) => ({ ...denial(setting, (name) => fitsPattern(name, text)), text })),
  );
  const notAllowed = ALLOW_LISTS.flatMap((key) => {
    const setting = entry.at(key);
    // Copilot's `tools` is a list or a star, and Codex's a table.
    if (!setting.isSet || (key === "tools" && (setting.value === "*" || isFields(setting.value)))) return [];
    const allowed = namesIn(setting);
    if (key === "tools" && allowed.includes("*")) return [];
    return { ...denial(setting, (name) => !allowed.includes(name)), allowed };
  });
  return [...denied, ...notAllowed];
}

/** Codex's approval modes: a tool's own, or else the entry's. */
function approvalRules(server: string, entry: Setting): ToolRule[] {
  const tables = isFields(entry.at("tools").value) ? entry.at("tools").members() : [];
  const modes = new Map<string | undefined, Setting>([[undefined, entry.at(DEFAULT_MODE)]]);
  for (const [tool, table] of tables) {
    for (const [key, setting] of table.members()) {
      if (key === "approval_mode") modes.set(tool, setting);
      else if (key !== "output_token_limit") throw setting.mustBe("removed: toolsift does not know what it restricts");
    }
  }
  return [...modes].flatMap(([text, setting]) => {
    const mode = setting.text();
    if (mode === undefined) return [];
    if (!CODEX_ASKS.has(mode)) throw setting.mustBe(`one of ${[...CODEX_ASKS.keys()].join(", ")}`);
    const concerns = ({ name }: Tool) => (text === undefined ? !modes.has(name) : name === text);
    const rename = (proxy: string, tool: string) => ({
      file: join(dirname(entry.file), "config.toml"),
      text: toToml({ mcp_servers: { [proxy]: { tools: { [tool]: { approval_mode: mode } } } } }).trim(),
    });
    return (["ask", "allow"] as const).map((effect) => ({
      effect,
      setting,
      ...(text !== undefined && { server }),
      matches: (name: string, tool: Tool) =>
        name === server && concerns(tool) && codexAsks(mode, tool) === (effect === "ask"),
      ...((effect === "ask" || mode === "approve") && { rename }),
    }));
  });
}
