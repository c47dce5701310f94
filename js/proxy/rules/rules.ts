// A host matches its rules by name, and the proxy renames tools or hides them behind a call tool. So the rules are
// matched against both names of each tool, and the tool is left out if the host would be less strict with the new one.

import { watchFile } from "node:fs";
import type { Tool } from "../../mcp/wire/tools.js";
import type { Setting } from "../settings/setting.js";
import type { EntryFault, ServerSettings } from "../settings/types.js";
import type { FoundRules } from "./find.js";
import type { RenamedRule, ToolRule } from "./types.js";

const POLL_MS = 1000;
const EDIT_COPY = ". That is the proxy's copy: to lift the rule, edit it there too, and restart the host";
const NO_RULES: FoundRules = { hosts: [], keepsNames: true, paths: [] };

export interface Decision {
  /** A tool that is `direct` stays listed beside search, and no call tool runs it. */
  outcome: "left out" | "direct" | "served";
  /** As a clause, unless it is simply served. */
  reason?: string;
  /** It is left out only until the host has the renamed rules. */
  awaitsRule?: boolean;
  /** The host is to ask about it, and has no rule yet that says so under its new name. */
  needsQuestion?: boolean;
  renamed: RenamedRule[];
}

/** The rules of the hosts and of the servers' entries, and what follows from them. */
export class Rules {
  readonly #find: () => Promise<FoundRules | undefined>;
  readonly #ofEntries: readonly ToolRule[];
  #found = NO_RULES;

  private constructor(find: () => Promise<FoundRules | undefined>, ofEntries: readonly ToolRule[]) {
    this.#find = find;
    this.#ofEntries = ofEntries;
  }

  static async read(find: () => Promise<FoundRules | undefined>, ofEntries: readonly ToolRule[]): Promise<Rules> {
    const rules = new Rules(find, ofEntries);
    rules.#found = (await find()) ?? NO_RULES;
    return rules;
  }

  get fault(): EntryFault | undefined {
    return this.#found.fault;
  }

  /** Hosts take up a changed rule while they run, so the proxy does too. */
  watch(onChange: () => void): void {
    const watched = new Set<string>();
    let reading = Promise.resolve();
    const readAgain = async (): Promise<void> => {
      this.#found = (await this.#find()) ?? NO_RULES;
      watchNewPaths();
      onChange();
    };
    const watchNewPaths = (): void => {
      for (const path of this.#found.paths.filter((path) => !watched.has(path))) {
        watched.add(path);
        watchFile(path, { persistent: false, interval: POLL_MS }, (now, before) => {
          if (now.ctimeMs !== before.ctimeMs) reading = reading.then(readAgain);
        });
      }
    };
    watchNewPaths();
  }

  /** Why the host would not start this server, as a clause. */
  refusalOf(server: ServerSettings): string | undefined {
    const rule = this.#found.hosts.flatMap(({ servers }) => servers).find(({ refuses }) => refuses(server));
    return rule && `the host would not start it, because of ${rule.setting.place}${this.#adviceOn(rule)}`;
  }

  /** `name` is what the proxy calls the tool. */
  decide(server: ServerSettings, tool: Tool, name: string): Decision {
    const { hosts, keepsNames, fault } = this.#found;
    // If a tool keeps its name and stays listed, the host applies its rules itself, even those not read here.
    if (fault) return { outcome: keepsNames ? "direct" : "left out", reason: fault.message, renamed: [] };
    const refusal = this.refusalOf(server);
    if (refusal) return { outcome: "left out", reason: refusal, renamed: [] };
    const advise = (rule: ToolRule) => (this.#ofEntries.includes(rule) ? "" : this.#adviceOn(rule));
    const decisions = hosts.flatMap(({ tools, proxies }) => {
      if (proxies.length === 0) return decideForUnknownServer(tools, tool);
      const rules = [...this.#ofEntries, ...tools];
      return proxies.map((proxy) => {
        const before = matching(rules, "old", keepsNames ? proxy : server.name, tool);
        const after = matching(rules, "new", proxy, { ...tool, name });
        return compare(before, after, (rule) => rule.rename?.(proxy, name), advise);
      });
    });
    const [strictest] = ["left out", "direct"].flatMap((kind) => decisions.filter(({ outcome }) => outcome === kind));
    return { outcome: "served", ...strictest, renamed: decisions.flatMap(({ renamed }) => renamed) };
  }

  /** The rules about this server that name none of its tools, each as a clause. */
  unmatchedIn(server: string, tools: readonly Tool[]): string[] {
    const rules = [...this.#ofEntries, ...this.#found.hosts.flatMap((host) => host.tools)];
    const own = rules.filter((rule) => rule.server === server && rule.side !== "new");
    // An approval mode is two rules of one setting, of which one matches.
    const isUsed = ({ setting, text }: ToolRule) =>
      own.some(
        (rule) => rule.setting === setting && rule.text === text && tools.some((tool) => rule.matches(server, tool)),
      );
    // An approval of a tool that is gone does no harm.
    return own
      .filter(({ effect }) => effect !== "allow")
      .flatMap((rule) => {
        const unknown = rule.allowed?.filter((name) => !tools.some((tool) => tool.name === name));
        const texts = unknown?.map((text) => describe({ ...rule, text })) ?? (isUsed(rule) ? [] : [describe(rule)]);
        return texts.map((text) => `the rule ${text} matches no tool: check its spelling`);
      });
  }

  /** Some hosts keep rules beside their servers, so the copy has them too. Editing the original does not lift those. */
  #adviceOn({ setting }: { setting: Setting }): string {
    return setting.file === this.#found.copy ? EDIT_COPY : "";
  }
}

interface Matches {
  /** The one rule that denies, asks or allows. */
  verdict: ToolRule | undefined;
  /** The other matching rules that deny, ask or allow. */
  outranked: ToolRule[];
  hooks: ToolRule[];
}

function matching(rules: readonly ToolRule[], side: "old" | "new", server: string, tool: Tool): Matches {
  const matches = rules.filter((rule) => (rule.side ?? side) === side && rule.matches(server, tool));
  const [verdict, ...outranked] = matches
    .filter((rule) => strictnessOf(rule) >= 0)
    // Two infinite priorities give NaN, which counts as a tie.
    .sort((a, b) => (b.priority ?? 0) - (a.priority ?? 0) || strictnessOf(b) - strictnessOf(a));
  return { verdict, outranked, hooks: matches.filter((rule) => strictnessOf(rule) < 0) };
}

/** It is -1 for a hook, and for no rule. */
function strictnessOf(rule: ToolRule | undefined): number {
  return ["allow", "ask", "deny"].indexOf(rule?.effect ?? "");
}

function compare(
  before: Matches,
  after: Matches,
  rename: (rule: ToolRule) => RenamedRule | undefined,
  advise: (rule: ToolRule) => string,
): Decision {
  const lostHooks = before.hooks.filter(({ action }) => !after.hooks.some((hook) => hook.action === action));
  const lostVerdict = before.verdict?.effect === after.verdict?.effect ? undefined : before.verdict;
  const withEffect = (effect: string) => [before.verdict, after.verdict].find((rule) => rule?.effect === effect);
  const [denial, question] = [withEffect("deny"), withEffect("ask")];
  // The old name was an exception to a general rule, such as "deny all but these", and the new name is not yet.
  const lostException = lostVerdict && before.outranked.some((rule) => rule === after.verdict);
  // Any other stricter rule was written for the new name, and stays as it is.
  const needsVerdict = lostException || strictnessOf(before.verdict) > strictnessOf(after.verdict);
  const lost = [needsVerdict && lostVerdict, ...(denial ? [] : lostHooks)];
  const renamed = lost.flatMap((rule) => (rule && rename(rule)) || []);
  const lostCheck = lostHooks.find(({ effect }) => effect === "check");
  const check = after.hooks.find(({ effect }) => effect === "check");

  if (denial && denial !== before.verdict && lostException) {
    const reason = `the new name is denied by ${describe(denial)}`;
    return { outcome: "left out", reason, awaitsRule: true, renamed };
  }
  if (denial) return { outcome: "left out", reason: `denied by ${describe(denial)}${advise(denial)}`, renamed };
  if (lostCheck) {
    const reason = `calls are checked by ${describe(lostCheck)}, which does not match the new name`;
    return { outcome: "left out", reason, awaitsRule: true, renamed };
  }
  if (question && after.verdict?.effect === "allow") {
    const reason = `approval is required by ${describe(question)}, but the host might not ask under the new name`;
    return { outcome: "left out", reason, awaitsRule: true, renamed };
  }
  if (question) {
    const reason = `approval is required by ${describe(question)}`;
    return { outcome: "direct", reason, needsQuestion: !after.verdict, renamed };
  }
  if (check) return { outcome: "direct", reason: `calls are checked by ${describe(check)}`, renamed };
  return { outcome: "served", renamed };
}

/** For `proxy -- command`, if the host's entry was not found. Any server's rule for a tool of this name may apply. */
function decideForUnknownServer(rules: readonly ToolRule[], tool: Tool): Decision {
  const rule = rules.find(({ effect, server = "", matches }) => {
    const restricts = effect !== "allow" && effect !== "watch";
    return restricts && matches(server, tool) && !matches(server, { name: "call_tool" });
  });
  if (!rule) return { outcome: "served", renamed: [] };
  return { outcome: "direct", reason: `the rule ${describe(rule)} may apply`, renamed: [] };
}

function describe({ text, setting }: ToolRule): string {
  return text === undefined ? setting.place : `${text} under ${setting.place}`;
}
