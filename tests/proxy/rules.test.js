// biome-ignore-all lint/suspicious/noTemplateCurlyInString: hosts' variables look like that.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { connect, file, linesOf, plain, textOf, toolsift, until, untilDead } from "./support/proxy.js";

const SEARCH_TOOLS = ["search_tools", "call_tool", "call_read_only_tool"];
/** Of these, only `echo` is read-only. */
const server = (more, tools = ["echo", "push", "drop"]) => ({ ...plain({ tools }), ...more });
const proxyFor = (copy) => ({ command: "toolsift", args: ["proxy", "--config", copy, "--search"] });
const hook = (matcher, more) => ({ matcher, hooks: [{ type: "command", command: "check.sh", ...more }] });
const toml = (name, { command, args }, rest = "") =>
  `[mcp_servers.${name}]\ncommand = ${JSON.stringify(command)}\nargs = ${JSON.stringify(args)}\n${rest}\n`;

/** A made-up machine, whose user has the folder `home` and works in `app`. */
function machine(files, variables = {}) {
  const root = dirname(file("root"));
  const at = (path) => join(root, path);
  function write(files) {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(at(path)), { recursive: true });
      const text = typeof content === "string" ? content : JSON.stringify(content);
      writeFileSync(at(path), text.replaceAll("ROOT", root));
    }
  }
  write({ "app/.git/HEAD": "", ...files });
  const places = Object.entries({ HOME: "home", TOOLSIFT_SYSTEM_ROOT: "", ...variables });
  const options = { env: Object.fromEntries(places.map(([name, path]) => [name, at(path)])), cwd: at("app") };
  async function survey(...source) {
    const args = source[0] === "--" ? source : [at(source[0])];
    const { stdout, stderr } = await toolsift(["tools", "--json", ...args], options);
    const { servers, rules, tools } = JSON.parse(stdout.replaceAll(root, ""));
    return {
      stderr: stderr.replaceAll(root, ""),
      served: tools.map(({ name }) => name),
      direct: rules.filter(({ outcome }) => outcome === "direct").map(({ tool }) => tool),
      renamed: [...new Set(rules.flatMap(({ renamed }) => renamed.map(({ text }) => text)))],
      reasons: Object.fromEntries(servers.flatMap(({ name, reason }) => (reason ? [[name, reason]] : []))),
    };
  }
  return { at, root, write, options, survey };
}

function assertWarnsOfRules(proxy) {
  return until(() => /leaving out 1 tool of "git".*run "toolsift tools"/.test(proxy.stderr));
}

const COPY = "app/mcp.servers.json";
const claudeProject = (mcpServers, name = "toolsift") => ({
  [COPY]: { mcpServers },
  "app/.mcp.json": { mcpServers: { [name]: proxyFor("mcp.servers.json") } },
});

test("what Claude Code refuses is out of reach, and what it asks about runs only directly", async (t) => {
  const permissions = { deny: ["mcp__git__drop", "Bash(rm *)"], ask: ["mcp__git__push"], allow: ["mcp__git"] };
  const { at, root, options } = machine({
    ...claudeProject({ git: server() }),
    "app/.claude/settings.json": { permissions },
  });
  const before = readFileSync(at("app/.claude/settings.json"), "utf8");
  const proxy = await connect(t, at(COPY), { ...options, flags: ["--search", "--pin", "drop"] });
  const through = async (name) => textOf(await proxy.call("call_tool", { name }));

  const { tools } = await proxy.client.listTools();
  assert.deepEqual(
    tools.map(({ name }) => name),
    ["git__push", ...SEARCH_TOOLS],
  );
  assert.equal(tools[0]._meta["anthropic/requiresUserInteraction"], true);
  assert.doesNotMatch(textOf(await proxy.call("search_tools", { query: "drop" })), /git__drop/);
  assert.match(await through("git__drop"), /no such tool/);
  await assert.rejects(proxy.call("git__drop"), { code: -32602 });
  assert.match(await through("git__push"), /Call this tool directly/);
  assert.equal((await proxy.json("git__push")).tool, "push");
  assert.match(await through("git__echo"), /"server":"plain"/);

  const shown = (await toolsift(["tools", at(COPY)], options)).stdout.replaceAll(root, "");
  for (const lines of [
    'Left out: denied by mcp__git__drop under "permissions.deny" in /app/.claude/settings.json\n  git__drop',
    '--search: approval is required by mcp__git__push under "permissions.ask" in /app/.claude/settings.json\n  git__push',
    'add to permissions.deny in /app/.claude/settings.json:\n  "mcp__toolsift__git__drop"',
    'add to permissions.ask in /app/.claude/settings.json:\n  "mcp__toolsift__git__push"',
    'add to permissions.allow in /app/.claude/settings.json:\n  "mcp__toolsift__git__*"',
  ]) {
    assert.ok(shown.includes(lines), `${lines}\n\n${shown}`);
  }
  assert.equal(readFileSync(at("app/.claude/settings.json"), "utf8"), before);
});

test("Claude Code's rules come from every scope, and in every form", async () => {
  const deny = (...rules) => ({ permissions: { deny: rules } });
  const names = [
    "user",
    "project",
    "local",
    "managed",
    "dropped_in",
    "delete_x",
    "files.rm",
    "some",
    "renamed",
    "kept",
  ];
  const files = {
    ...claudeProject({ "my.git": server({}, names), whole: server(), star: server(), whole2: server({}, ["kept"]) }),
    "home/.claude/settings.json": deny("mcp__my_git__user", "mcp__whole", "mcp__star__*"),
    "config/settings.json": deny("mcp__my_git__kept"),
    "app/.claude/settings.json": `\ufeff// ours\r\n${JSON.stringify(deny("mcp__my_git__project", "mcp__*__delete_*"))}`,
    "app/.claude/settings.local.json": deny(
      "mcp__my_git__local",
      "mcp__my_git__files_rm",
      "mcp__my_git__some(force:true)",
    ),
    "etc/claude-code/managed-settings.json": deny("mcp__my_git__managed", "mcp__toolsift__my_git__renamed"),
    "etc/claude-code/managed-settings.d/10.json": deny("mcp__my_git__dropped_in"),
    "etc/claude-code/managed-settings.d/20.json": "",
  };
  assert.deepEqual((await machine(files).survey(COPY)).served, ["my_git__kept", "whole2__kept"]);
  const { served } = await machine(files, { CLAUDE_CONFIG_DIR: "config" }).survey(COPY);
  assert.deepEqual(
    served.filter((name) => name.startsWith("my_git")),
    ["my_git__user"],
  );
});

test("a copy of .claude.json meets the rules of the project in which the host runs", async () => {
  const { survey } = machine(
    {
      "home/mcp.servers.json": { mcpServers: { git: server(), off: server() }, projects: {} },
      "home/.claude.json": { projects: { "ROOT/app": { disabledMcpServers: ["off"] } } },
      "app/.claude/settings.local.json": { permissions: { deny: ["mcp__git__drop"] } },
      "app/src/x": "",
    },
    { CLAUDE_PROJECT_DIR: "app/src" },
  );
  const { served, reasons } = await survey("home/mcp.servers.json");
  assert.deepEqual(served, ["git__echo", "git__push"]);
  assert.match(reasons.off, /disabledMcpServers" in \/home\/.claude.json/);
});

test("a tool that is asked about is left out under a blanket approval, until the printed rule is added", async (t) => {
  for (const blanket of [{ allow: ["mcp__hub"] }, { allow: ["mcp__hub__*"] }, { defaultMode: "bypassPermissions" }]) {
    const settings = (...ask) => ({ "home/.claude/settings.json": { permissions: { ...blanket, ask } } });
    const { survey, write, at, options } = machine({
      ...claudeProject({ git: server() }, "hub"),
      ...settings("mcp__git__push"),
    });
    const { served, renamed } = await survey(COPY);
    assert.deepEqual([served, renamed], [["git__echo", "git__drop"], ['"mcp__hub__git__push"']]);
    await assertWarnsOfRules(await connect(t, at(COPY), options));
    write(settings("mcp__git__push", JSON.parse(renamed[0])));
    const after = await survey(COPY);
    assert.deepEqual([after.direct, after.renamed], [["git__push"], []]);
  }
});

test("in the mode dontAsk, only the tools that a rule approves are served", async () => {
  const allow = ["mcp__git__echo", "mcp__git__push(branch:main)", "mcp__toolsift__call_tool"];
  const { survey, write } = machine({
    ...claudeProject({ git: server() }),
    "home/.claude/settings.json": { permissions: { defaultMode: "dontAsk", allow } },
  });
  const { served, renamed } = await survey(COPY);
  assert.deepEqual([served, renamed], [["git__echo"], ['"mcp__toolsift__git__echo"']]);
  write({ "app/.claude/settings.json": { permissions: { defaultMode: "acceptEdits" } } });
  const overridden = await survey(COPY);
  assert.deepEqual([overridden.served.length, overridden.renamed], [3, renamed]);
  write({ "etc/claude-code/managed-settings.json": { permissions: { defaultMode: "dontAsk" } } });
  assert.deepEqual((await survey(COPY)).served, served);
});

test("Cursor's hooks see each tool that they saw", async () => {
  const copy = "app/.cursor/mcp.servers.json";
  const hooks = (more) => ({ hooks: { preToolUse: [{ matcher: `Shell|MCP:push${more}`, command: "check.sh" }] } });
  const { survey, write } = machine({ [copy]: { mcpServers: { git: server() } }, "app/.cursor/hooks.json": hooks("") });
  const { served, direct, renamed } = await survey(copy);
  assert.deepEqual([served, direct, renamed], [["git__echo", "git__drop"], [], ["|MCP:git__push"]]);
  write({ "app/.cursor/hooks.json": hooks(renamed[0]) });
  assert.deepEqual((await survey(copy)).direct, ["git__push"]);
  write({ "etc/cursor/hooks.json": { hooks: { beforeMCPExecution: [{ command: "all.sh" }] } } });
  assert.deepEqual((await survey(copy)).direct, ["git__echo", "git__push", "git__drop"]);
});

test("a file of rules that has only comments has no rules", async () => {
  const copy = "app/.vscode/mcp.servers.json";
  const files = { [copy]: { servers: { git: server() } }, "app/.vscode/settings.json": "// {\n/* } */\n" };
  assert.equal((await machine(files).survey(copy)).served.length, 3);
});

test("a tool that a hook checks is served only while that hook sees it", async () => {
  const hooks = (more) => ({
    PreToolUse: [
      hook(`Bash|mcp__git__push${more}`),
      hook("mcp__.*__drop", { command: "other.sh" }),
      hook("*", { command: "third.sh", if: "Bash(git *)" }),
      hook("mcp__git", { command: "never.sh" }),
    ],
    PostToolUse: [hook("mcp__git__echo")],
  });
  const { survey, write } = machine({
    ...claudeProject({ git: server() }),
    "app/.claude/settings.json": { hooks: hooks("") },
  });
  const { served, direct, renamed } = await survey(COPY);
  assert.deepEqual([served, direct], [["git__echo", "git__drop"], ["git__drop"]]);
  assert.deepEqual(renamed, ["|mcp__toolsift__git__echo", "|mcp__toolsift__git__push"]);
  write({ "app/.claude/settings.json": { hooks: hooks(renamed[1]) } });
  assert.deepEqual((await survey(COPY)).direct, ["git__push", "git__drop"]);
});

test("a server that Claude Code would not start is never started", async () => {
  const pidFile = file("pids");
  const [refused, byCommand] = [plain({ pidFile }), plain({ pidFile, name: "other" })];
  const servers = { rejected: refused, unseen: refused, named: refused, byCommand, ok: server({}, ["echo"]) };
  const remote = { byUrl: { url: "http://127.0.0.1:1/mcp" }, unlisted: { url: "http://127.0.0.1:2/a.localhost/mcp" } };
  const { survey } = machine({
    ...claudeProject({ ...servers, ...remote }),
    "app/.claude/settings.local.json": {
      disabledMcpjsonServers: ["rejected"],
      enabledMcpjsonServers: ["toolsift", "named", "byCommand", "byUrl", "unlisted", "ok"],
      allowedMcpServers: [{ serverUrl: "*" }],
    },
    "etc/claude-code/managed-settings.json": {
      allowManagedMcpServersOnly: true,
      allowedMcpServers: [{ serverName: "ok" }, { serverName: "unlisted" }, { serverUrl: "http://*.localhost/*" }],
      deniedMcpServers: [
        { serverName: "named" },
        { serverCommand: [byCommand.command, ...byCommand.args] },
        { serverUrl: "*://127.0.0.1:1" },
      ],
    },
  });
  const { served, reasons } = await survey(COPY);
  assert.deepEqual(served, ["ok__echo"]);
  assert.deepEqual(
    Object.values(reasons).map((reason) => /"(\w+)"/.exec(reason)[1]),
    ["disabledMcpjsonServers", "enabledMcpjsonServers", ...Array(3).fill("deniedMcpServers"), "allowedMcpServers"],
  );
  assert.equal(existsSync(pidFile), false);
});

test("rules that cannot be read start no server, and their file and key are named", async () => {
  const pidFile = file("pids");
  for (const [content, fault] of [
    ['{\n"permissions": canary', /settings\.json:2: not valid JSON/],
    [{ permissions: { deny: "canary" } }, /"permissions\.deny" in \/home\/\.claude\/settings\.json must be a list/],
    [{ permissions: { ask: [{ canary: 1 }] } }, /"permissions\.ask\[0\]" in .* must be a string/],
    [{ hooks: { PreToolUse: [hook("mcp__canary(")] } }, /"hooks\.PreToolUse\[0\]\.matcher" in .* regular expression/],
    [["canary"], /settings\.json must be an object/],
  ]) {
    const { survey } = machine({
      ...claudeProject({ git: plain({ pidFile }) }),
      "home/.claude/settings.json": content,
    });
    const { reasons, stderr } = await survey(COPY);
    assert.match(reasons.git, fault);
    assert.doesNotMatch(stderr, /canary/);
  }
  assert.equal(existsSync(pidFile), false);
});

test("a rule that is added or broken while the proxy runs takes effect", async (t) => {
  const { at, options, write } = machine(claudeProject({ git: server() }));
  const proxy = await connect(t, at(COPY), options);
  assert.equal((await proxy.names()).length, 3);
  write({ "app/.claude/settings.local.json": { permissions: { deny: ["mcp__git__drop"] } } });
  await proxy.heard("notifications/tools/list_changed");
  await assert.rejects(proxy.call("git__drop"), { code: -32602 });
  write({ "app/.claude/settings.local.json": "{" });
  await until(async () => (await proxy.names()).length === 0);
  write({ "app/.claude/settings.local.json": {} });
  await until(async () => (await proxy.names()).length === 3);
});

test("a server that is refused while the proxy runs ends, with its prompts and resources, until it is allowed", async (t) => {
  const pidFile = file("pids");
  const { at, options, write } = machine(claudeProject({ git: plain({ pidFile, tools: ["echo"] }) }));
  const proxy = await connect(t, at(COPY), options);
  const counts = async () => [
    (await proxy.request("prompts/list")).prompts.length,
    (await proxy.request("resources/list")).resources.length,
  ];
  assert.deepEqual(await counts(), [1, 2]);
  write({ "app/.claude/settings.json": { deniedMcpServers: [{ serverName: "git" }] } });
  await proxy.heard("notifications/prompts/list_changed");
  await untilDead(linesOf(pidFile));
  assert.deepEqual(await counts(), [0, 0]);
  await assert.rejects(proxy.request("prompts/get", { name: "git__greet" }), /deniedMcpServers/);
  await assert.rejects(proxy.request("resources/read", { uri: "own://plain" }), /deniedMcpServers/);
  write({ "app/.claude/settings.json": {} });
  await until(async () => (await proxy.names()).join() === "git__echo");
  assert.equal((await proxy.json("git__echo")).server, "plain");
  assert.deepEqual([await counts(), linesOf(pidFile).length], [[1, 2], 2]);
});

test("a file meets its own host's rules, and those of a host that runs the proxy for it", async () => {
  const copy = "app/.cursor/mcp.servers.json";
  const { survey, write } = machine({
    [copy]: { mcpServers: { git: server() } },
    "home/.cursor/cli-config.json": { permissions: { deny: ["Shell(rm)", "Mcp(git:dr*)"] } },
    "home/.claude/settings.json": { permissions: { deny: ["mcp__git__push"] } },
    "home/.gemini/settings.json": "{",
  });
  const { served, renamed } = await survey(copy);
  assert.deepEqual([served, renamed], [["git__echo", "git__push"], ['"Mcp(toolsift:git__drop)"']]);
  write({ "home/.claude.json": { mcpServers: { hub: proxyFor("${HOME}/../app/.cursor/mcp.servers.json") } } });
  assert.deepEqual((await survey(copy)).served, ["git__echo"]);
});

test("Codex's approval modes hold, or the tool waits for the printed table", async () => {
  const copy = "home/.codex/config.servers.toml";
  const original = (rest) => ({
    "home/.codex/config.toml": toml("hub", proxyFor("~/.codex/config.servers.toml"), rest),
  });
  const { survey, write } = machine({
    [copy]:
      toml("git", server(), 'default_tools_approval_mode = "prompt"\ntools.drop.approval_mode = "approve"') +
      toml("db", server(), 'default_tools_approval_mode = "writes"'),
    "app/.codex/config.toml": '[mcp_servers.db]\ndisabled_tools = ["drop"]',
    ...original(),
  });
  // By its annotations, Codex would run the read-only `echo` unasked.
  const first = await survey(copy);
  assert.deepEqual(
    [first.served, first.direct],
    [
      ["git__push", "git__drop", "db__echo", "db__push"],
      ["git__push", "db__push"],
    ],
  );

  write(original('default_tools_approval_mode = "approve"'));
  const { served, renamed } = await survey(copy);
  assert.deepEqual(served, ["git__drop", "db__echo"]);
  assert.equal(renamed[0], '[mcp_servers.hub.tools.git__echo]\napproval_mode = "prompt"');
  write(original(`default_tools_approval_mode = "approve"\n${renamed.join("\n")}`));
  assert.deepEqual((await survey(copy)).direct, ["git__echo", "git__push", "db__push"]);
});

test("Codex's requirements, other files and hooks hold", async () => {
  const copy = "home/.codex/config.servers.toml";
  const executable = JSON.stringify(process.execPath);
  const { survey } = machine({
    [copy]: ["git", "unlisted", "changed", "off"].map((name) => toml(name, server())).join(""),
    // The user has kept the server here too, switched off.
    "home/.codex/config.toml": toml("git", server(), "enabled = false"),
    "home/.codex/hooks.json": { hooks: { PreToolUse: [hook("^mcp__git__drop$")] } },
    "app/.codex/config.toml": "mcp_servers.off.enabled = false",
    "etc/codex/requirements.toml": `[mcp_servers]
      git.identity.command = { executable = ${executable}, args = [{ match = "regex", expression = ".*js" }, { match = "prefix", value = "{" }] }
      changed.identity.command = "other"
      off.identity.command = ${executable}`,
  });
  const { served, reasons } = await survey(copy);
  assert.deepEqual(served, ["git__echo", "git__push"]);
  assert.deepEqual(
    Object.values(reasons).map((reason) => reason.split(" ").at(-1)),
    [...Array(2).fill("/etc/codex/requirements.toml"), "/app/.codex/config.toml"],
  );
});

test("Gemini's lists of servers hold, in the copy and in its other files", async () => {
  const copy = "home/.gemini/settings.servers.json";
  const mcpServers = Object.fromEntries(["a", "b", "c", "D", "e"].map((name) => [name, server({}, ["echo"])]));
  const { survey } = machine({
    [copy]: { mcpServers, mcp: { allowed: ["a", "b", "c", "D"], excluded: ["b"] } },
    "home/.gemini/settings.json": {
      mcpServers: { toolsift: proxyFor(`ROOT/${copy}`) },
      mcp: { allowed: ["toolsift"] },
    },
    "app/.gemini/settings.json": { mcp: { excluded: ["c"] } },
    "home/.gemini/mcp-server-enablement.json": { d: { enabled: false } },
    "elsewhere/servers.json": { mcpServers, mcp: { allowed: ["a", "b"], excluded: ["a"] } },
  });
  const { served, reasons } = await survey(copy);
  assert.deepEqual(served, ["a__echo"]);
  assert.match(reasons.b, /"mcp\.excluded" in \/home\/\.gemini\/settings\.servers\.json/);
  assert.match(reasons.b, /That is the proxy's copy: to lift the rule, edit it there too/);
  assert.match(reasons.c, /in \/app\/\.gemini\/settings\.json$/);
  assert.match(reasons.e, /"mcp\.allowed"/);
  const anywhere = machine({ "x/servers.json": { mcpServers, mcp: { allowed: ["a", "b"], excluded: ["a"] } } });
  assert.deepEqual((await anywhere.survey("x/servers.json")).served, ["b__echo"]);
});

test("Gemini's policies hold by their priority, and a tool waits for the printed rule", async () => {
  const copy = "home/.gemini/settings.servers.json";
  const rule = (lines) => `[[rule]]\nmcpName = "git"\n${lines}\n`;
  const { survey, write } = machine({
    [copy]: { mcpServers: { git: server({}, ["echo", "push", "drop", "reset", "gc"]) } },
    "home/.gemini/settings.json": { tools: { exclude: ["mcp_git_gc"] } },
    "home/.gemini/policies/git.toml":
      rule('decision = "deny"\npriority = 10') +
      rule('toolName = ["echo", "reset", "gc"]\ndecision = "allow"\npriority = 20') +
      rule('toolName = "push"\ndecision = "ask_user"\npriority = 20') +
      rule('toolName = "reset"\nargsPattern = "hard"\ndecision = "deny"\npriority = 30'),
  });
  const { served, renamed } = await survey(copy);
  assert.deepEqual(served, ["git__echo"]);
  write({ "home/.gemini/policies/new.toml": renamed.filter((text) => text.startsWith("[[")).join("\n") });
  const after = await survey(copy);
  assert.deepEqual(
    [after.served, after.direct],
    [
      ["git__echo", "git__push", "git__reset"],
      ["git__push", "git__reset"],
    ],
  );
});

test("Gemini's policies are read wherever its settings say, and an exception to a general rule is renamed", async (t) => {
  const copy = "home/.gemini/settings.servers.json";
  const rule = (mcpName, toolName, decision, priority) =>
    `[[rule]]\n${Object.entries({ mcpName, toolName, decision, priority })
      .map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`)
      .join("")}`;
  const { survey, write, at, options } = machine({
    [copy]: { mcpServers: { git: server() } },
    "home/.gemini/settings.json": { policyPaths: ["~/team"], adminPolicyPaths: ["ROOT/corp.toml"] },
    "home/team/a.toml": rule("*", "*", "deny", 1) + rule("git", ["echo", "drop"], "allow", 2),
    "corp.toml": rule("git", "drop", "deny", 0),
  });
  const { served, renamed } = await survey(copy);
  assert.deepEqual(served, []);
  await assertWarnsOfRules(await connect(t, at(copy), options));
  write({ "home/team/b.toml": renamed.join("\n") });
  assert.deepEqual((await survey(copy)).served, ["git__echo"]);
});

test("Copilot's lists and VS Code's questions hold", async () => {
  const local = (tools) => server({ type: "local", tools });
  const { survey, write } = machine({
    "home/.copilot/servers.json": {
      mcpServers: { a: local(["echo"]), b: local(["*"]), c: local([]), d: local(["*"]) },
    },
    "home/.copilot/settings.json": { disabledMcpServers: ["d"] },
    "app/.vscode/mcp.servers.json": { servers: { git: server() } },
    "app/.vscode/settings.json": { "chat.tools.eligibleForAutoApproval": { "git/push": false, "git/echo": true } },
  });
  assert.deepEqual((await survey("home/.copilot/servers.json")).served, ["a__echo", "b__echo", "b__push", "b__drop"]);
  const { served, renamed } = await survey("app/.vscode/mcp.servers.json");
  assert.deepEqual(served, ["git__echo", "git__drop"]);
  write({ "app/.vscode/settings.json": `{ "chat.tools.eligibleForAutoApproval": { ${renamed} } }` });
  assert.deepEqual((await survey("app/.vscode/mcp.servers.json")).direct, ["git__push"]);
});

test("an entry's switches and lists are honoured as people write them, or it is not served and the key is named", async () => {
  const pidFile = file("pids");
  const cases = [
    [{ disabled: "true" }, /it is disabled/],
    [{ enabled: "False" }, /it is disabled/],
    [{ disabled: "yes" }, /"mcpServers\.2\.disabled" in .* must be true or false/],
    [{ disabled_tools: "drop" }, /disabled_tools" in .* must be a list/],
    [{ disable_tools: ["drop"] }, /disable_tools" in .* may be a restriction/],
    [{ allowedTools: [] }, /allowedTools" in .* may be a restriction/],
    [{ default_tools_approval_mode: "ask" }, /approval_mode" in .* must be one of prompt/],
    [{ tools: { drop: { enabled: false } } }, /tools\.drop\.enabled" in /],
    [{ environment_id: "remote" }, /"environment_id" makes it run on another machine/],
  ];
  const mcpServers = {
    ...cases.map(([keys]) => ({ ...plain({ pidFile }), ...keys })),
    a: server({
      disabled: "false",
      autoApprove: [],
      description: "",
      _tools: "a comment",
      excludeTools: ["dr*", "psuh"],
    }),
    b: server({ includeTools: ["echo(text)", "push", "ecco"], enabled_tools: ["echo", "drop"] }),
  };
  const { served, reasons, stderr } = await machine({
    [COPY]: { mcpServers },
    "home/.claude/settings.json": { permissions: { deny: ["mcp__a__dorp", "mcp__elsewhere__drop"] } },
  }).survey(COPY);
  for (const [position, [, reason]] of cases.entries()) assert.match(reasons[position], reason);
  assert.equal(existsSync(pidFile), false);
  assert.deepEqual(served, ["a__echo", "a__push", "b__echo"]);
  assert.deepEqual(stderr.match(/\S+(?= under .* matches no tool)/g), ["psuh", "mcp__a__dorp", "ecco"]);
});

test("with one command, search hides no tool from the host's rules", async (t) => {
  const { command, args } = server();
  const flags = ["--search", "--", command, ...args];
  const permissions = { deny: ["mcp__git__drop", "mcp__other"], ask: ["mcp__git__push"] };
  const { options, write } = machine({ "home/.claude/settings.json": { permissions } });
  const listed = async () => (await connect(t, undefined, { ...options, flags })).names();
  // No entry tells the host's name for the server, though this one's variables would fit any words.
  write({ "app/.mcp.json": { mcpServers: { other: { command: "run", args: ["${A}", "${B}", "${C}"] } } } });
  assert.deepEqual(await listed(), ["push", "drop", ...SEARCH_TOOLS]);

  write({
    "app/.mcp.json": { mcpServers: { git: { command: "toolsift", args: ["proxy", ...flags.with(2, "${NODE}")] } } },
  });
  const proxy = await connect(t, undefined, { ...options, flags });
  assert.deepEqual(await proxy.names(), ["push", ...SEARCH_TOOLS]);
  assert.match(textOf(await proxy.call("call_tool", { name: "drop" })), /no such tool/);
  assert.match(textOf(await proxy.call("call_tool", { name: "push" })), /directly/);
  await assert.rejects(proxy.call("drop"), { code: -32602 });

  write({ "home/.claude/settings.json": "{" });
  assert.deepEqual(await listed(), ["echo", "push", "drop", ...SEARCH_TOOLS]);
});

const OPENCODE_COPY = "app/opencode.servers.json";
function openCodeProject(settings, files) {
  const local = ({ command, args }) => ({ type: "local", command: [command, ...args] });
  return machine({
    [OPENCODE_COPY]: { mcp: { git: local(server()), db: local(server({}, ["echo"])) } },
    "app/opencode.json": { mcp: { sift: local(proxyFor("opencode.servers.json")) }, ...settings },
    ...files,
  });
}

test("OpenCode's last matching rule decides, in each of its forms", async () => {
  const user = "home/.config/opencode/opencode.jsonc";
  const tables = await openCodeProject(
    { permission: { git_echo: "allow", "git_pus?": { "*": "ask" }, bash: { "git *": "deny" } } },
    { [user]: { tools: { "git*": false } } },
  ).survey(OPENCODE_COPY);
  assert.deepEqual(tables.served, ["git__echo", "db__echo"]);
  for (const text of ['"sift_git__push": "ask"', '"sift_git__drop": false']) assert.ok(tables.renamed.includes(text));

  const rule = (action, effect) => ({ action, resource: "*", effect });
  const permissions = [rule("*_drop", "deny"), rule("git_push", "ask"), rule("sift_git__push", "ask")];
  const list = await openCodeProject({ permissions }, { [user]: { mcp: { db: { enabled: false } } } }).survey(
    OPENCODE_COPY,
  );
  assert.deepEqual([list.served, list.direct], [["git__echo", "git__push"], ["git__push"]]);
  assert.match(list.reasons.db, /would not start it, because of "mcp.db" in \/home/);

  const unclear = await openCodeProject({ permission: { git_push: "never" } }).survey(OPENCODE_COPY);
  assert.deepEqual(unclear.served, []);
  assert.match(unclear.reasons.git, /"permission.git_push" in .* must be allow, ask or deny/);
});

test("what one of OpenCode's agents may not do is served only once it may not under the new name", async () => {
  const title = { permission: { "*": "deny" } };
  const survey = (tools) => openCodeProject({ agent: { title, plan: { tools } } }).survey(OPENCODE_COPY);
  const before = await survey({ git_drop: false });
  assert.deepEqual([before.served, before.direct], [["git__echo", "git__push", "db__echo"], []]);
  assert.deepEqual(before.renamed, ['"sift_git__drop": false']);
  assert.deepEqual((await survey({ git_drop: false, sift_git__drop: false })).direct, ["git__drop"]);
});

test("Zed's permissions and profiles hold", async () => {
  const copy = "home/.config/zed/settings.servers.json";
  const survey = (agent) =>
    machine({
      [copy]: { context_servers: { git: server(), db: server({}, ["echo"]) } },
      "home/.config/zed/settings.json": { context_servers: { sift: proxyFor(`ROOT/${copy}`) }, agent },
      "app/.zed/settings.json": { context_servers: { db: { enabled: false } } },
    }).survey(copy);
  const tools = { "mcp:git:drop": { default: "deny" }, "mcp:git:push": { default: "confirm" } };
  const asking = await survey({ tool_permissions: { tools } });
  assert.deepEqual([asking.served, asking.direct], [["git__echo", "git__push"], ["git__push"]]);
  assert.ok(asking.renamed.includes('"mcp:sift:git__push": {"default":"confirm"}'));
  assert.match(asking.reasons.db, /would not start it/);
  assert.deepEqual((await survey({ tool_permissions: { tools, default: "allow" } })).served, ["git__echo"]);

  const profiles = (sift) => ({
    minimal: { enable_all_context_servers: false },
    write: { context_servers: { git: { tools: { drop: false } }, sift: { tools: sift } } },
  });
  const before = await survey({ profiles: profiles({}) });
  assert.deepEqual(
    [before.served, before.direct, before.renamed],
    [["git__echo", "git__push"], [], ['"git__drop": false']],
  );
  assert.deepEqual((await survey({ profiles: profiles({ git__drop: false }) })).direct, ["git__drop"]);
});

test("a rule of OpenCode or Zed that moved to the copy with its server still holds", async () => {
  const { command, args } = server();
  const tools = { "mcp:git:drop": { default: "deny" } };
  const { survey } = machine({
    [OPENCODE_COPY]: {
      mcp: { git: { type: "local", command: [command, ...args] } },
      permission: { git_drop: "deny", git_push: "ask" },
    },
    "app/opencode.json": { permission: { "*": "allow", toolsift_git__push: "ask" } },
    "app/zed.json": { context_servers: { git: server() }, agent: { tool_permissions: { tools } } },
  });
  const { served, direct } = await survey(OPENCODE_COPY);
  assert.deepEqual([served, direct], [["git__echo", "git__push"], ["git__push"]]);
  assert.deepEqual((await survey("app/zed.json")).served, ["git__echo", "git__push"]);
});
