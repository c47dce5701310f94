// biome-ignore-all lint/suspicious/noTemplateCurlyInString: hosts' variables look like that.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { listen, serveByHand, serveSessions } from "./support/http.js";
import { config, connect, file, here, linesOf, plain, textOf, toolsift, until, untilDead } from "./support/proxy.js";

/** Serves a fixture from its place in a project, and gives what its servers got. */
async function serveFixture(t, fixture, place, { cwd } = {}) {
  const web = await serveSessions(t, "http");
  const project = dirname(file("app/.env", '# secrets\r\nexport FROM_FILE="a b"\r\n'));
  const path = join(project, place);
  const text = readFileSync(here(`fixtures/${fixture}`), "utf8").replace("http://127.0.0.1:1/mcp", web.url);
  for (const folder of [dirname(path), join(project, "work")]) mkdirSync(folder, { recursive: true });
  symlinkSync(here("programs/plain.js"), join(project, "plain.js"));
  writeFileSync(path, text);
  const env = { HOME: "/home/me", REGION: "north", NOTES_TOKEN: "n-token", WEB_TOKEN: "w-token", WEB_URL: web.url };
  const proxy = await connect(t, path, { env, cwd: cwd ?? project });
  const facts = await proxy.json("notes__facts");
  assert.equal(readFileSync(path, "utf8"), text);
  return { proxy, project, facts, headers: web.requests[0], status: textOf(await proxy.call("toolsift_status")) };
}

test("Claude Desktop's file has no variables", async (t) => {
  const { facts } = await serveFixture(t, "claude_desktop_config.json", "claude_desktop_config.json");
  assert.deepEqual(facts.args, ["${HOME}", "Zoë's notes"]);
  assert.deepEqual([facts.env.PORT, facts.env.GREETING], ["8080", "${NOT_A_VARIABLE}"]);
});

test("Claude Code's file has variables with defaults, and an unset one fails its server alone", async (t) => {
  const { facts, headers, status } = await serveFixture(t, "claude-code.json", ".mcp.json");
  assert.deepEqual(facts.args, ["north", "info", "Authorization:${AUTH}"]);
  assert.equal(facts.env.TOKEN, "n-token");
  assert.equal(headers.authorization, "Bearer w-token");
  assert.match(status, /"web" is ready\.\n.*"unset" is down: the variable NEVER_SET is not set/);
});

test("Claude Code's servers of the nearest project join the user's", async (t) => {
  const project = dirname(file("app/src/x"));
  const named = (name) => plain({ name, tools: ["echo"] });
  const projects = {
    [dirname(project)]: { mcpServers: { a: named("project"), b: named("b") }, disabledMcpServers: ["off"] },
    [dirname(dirname(project))]: { mcpServers: { outer: named("outer") } },
    [`${dirname(project)}-2`]: { mcpServers: { other: named("other") } },
  };
  const path = file(".claude.json", JSON.stringify({ mcpServers: { a: named("user"), off: named("off") }, projects }));
  const proxy = await connect(t, path, { cwd: project });
  assert.deepEqual(await proxy.names(), ["a__echo", "b__echo"]);
  assert.equal((await proxy.json("a__echo")).server, "project");
});

test("Cursor's file knows its workspace, wherever the proxy starts", async (t) => {
  const { facts, headers, proxy } = await serveFixture(t, "cursor.json", ".cursor/mcp.json", { cwd: "/" });
  assert.deepEqual(facts.args, ["/home/me", "app"]);
  assert.deepEqual([facts.env.TOKEN, facts.env.FROM_FILE], ["n-token", "a b"]);
  assert.equal(headers.authorization, "Bearer w-token");
  assert.match(proxy.stderr, /"old" is skipped: it is disabled/);
});

test("VS Code's file has comments, and servers that only VS Code can start", async (t) => {
  const { facts, project, status } = await serveFixture(t, "vscode.jsonc", ".vscode/mcp.json", { cwd: "/" });
  assert.deepEqual(facts.args, ["http://example.com/* not a comment */"]);
  assert.deepEqual([facts.cwd, facts.env.FROM_FILE, facts.env.REGION], [project, "a b", undefined]);
  assert.match(
    status,
    /"asks" is down: only its host can fill in \$\{input:api-key\}: leave this server in the host's/,
  );
  assert.match(status, /"boxed" is down: it must run in its host's sandbox/);
});

test("Codex's file is TOML, and chooses tools", async (t) => {
  const { facts, project, headers, proxy } = await serveFixture(t, "codex.toml", ".codex/config.toml");
  assert.deepEqual(await proxy.names(), ["notes__echo", "notes__facts", "web__hello", "web__hang"]);
  await assert.rejects(proxy.call("notes__fail"), { code: -32602 });
  assert.deepEqual([facts.args, facts.cwd], [["${HOME}"], join(project, "work")]);
  assert.deepEqual([facts.env.MODE, facts.env.NOTES_TOKEN], ["fast", "n-token"]);
  assert.deepEqual(
    [headers.authorization, headers["x-team"], headers["x-region"]],
    ["Bearer w-token", "blue", "north"],
  );
});

test("OpenCode's file has a list for a command, and variables of its own", async (t) => {
  const { facts, headers, status, proxy } = await serveFixture(t, "opencode.jsonc", "opencode.servers.jsonc");
  assert.deepEqual(facts.args, ["north", "${HOME}", "[]"]);
  assert.deepEqual([facts.env.TOKEN, facts.env.WEB_TOKEN], ["n-token", undefined]);
  assert.equal(facts.env.FROM_FILE, '# secrets\r\nexport FROM_FILE="a b"');
  assert.equal(headers.authorization, "Bearer w-token");
  assert.match(status, /"unread" is down: its \{file:none\} cannot be read/);
  assert.match(proxy.stderr, /"old" is skipped: it is disabled/);
});

test("Zed's file has no variables, and servers that only Zed can start", async (t) => {
  const { facts, headers, status, proxy } = await serveFixture(t, "zed.jsonc", ".zed/settings.json", { cwd: "/" });
  assert.deepEqual([facts.args, facts.env.MODE, headers["x-team"]], [["${HOME}"], "fast", "blue"]);
  assert.equal((await proxy.json("older__facts")).env.MODE, "old");
  assert.match(status, /"extension" is down: it has no "command", so an extension of Zed starts it/);
  assert.match(status, /"far" is down: its "remote" makes it run on another machine/);
});

test("~ is the home folder in a command and a path, and in VS Code in an argument too", async (t) => {
  const HOME = dirname(file("home/.env", "FROM_FILE=yes"));
  symlinkSync(process.execPath, join(HOME, "node"));
  const a = { command: "~/node", args: [...plain().args, "~/notes", "~me"], cwd: "~", envFile: "~/.env" };
  for (const [key, notes] of [
    ["servers", join(HOME, "notes")],
    ["mcpServers", "~/notes"],
  ]) {
    const proxy = await connect(t, file("mcp.json", JSON.stringify({ [key]: { a } })), { env: { HOME } });
    const { args, cwd, env } = await proxy.json("a__facts");
    assert.deepEqual([args, cwd, env.FROM_FILE], [[notes, "~me"], HOME, "yes"]);
  }
});

test("$VAR is a variable for Gemini and Copilot, and text for other hosts", async (t) => {
  const mcpServers = {
    a: { ...plain(), env: { KEY: "$A_TOKEN", BOTH: "${REGION}/$REGION", PASSWORD: "pa$$word$1" } },
    b: plain(),
    unset: { ...plain(), env: { KEY: "$NEVER_SET" } },
  };
  const env = { A_TOKEN: "$REGION", REGION: "north" };
  const start = (name) => connect(t, file(name, JSON.stringify({ mcpServers })), { env });
  for (const name of [".gemini/settings.servers.json", "mcp-config.servers.json"]) {
    const proxy = await start(name);
    const { KEY, BOTH, PASSWORD } = (await proxy.json("a__facts")).env;
    assert.deepEqual([KEY, BOTH, PASSWORD], ["$REGION", "north/north", "pa$$word$1"]);
    assert.equal((await proxy.json("b__facts")).env.A_TOKEN, undefined);
    assert.match(textOf(await proxy.call("toolsift_status")), /"unset" is down: the variable NEVER_SET is not set/);
  }
  assert.equal((await (await start(".mcp.json")).json("a__facts")).env.KEY, "$A_TOKEN");
});

test("Codex skips a header whose variable is unset, and takes env_vars as tables", async (t) => {
  const { url, requests } = await serveSessions(t, "http");
  const local = `command = ${JSON.stringify(plain().command)}\nargs = ${JSON.stringify(plain().args)}`;
  const text = `[mcp_servers.web]\nurl = "${url}"\nenv_http_headers = { X-Set = "A_TOKEN", X-Unset = "NEVER_SET" }
[mcp_servers.a]\n${local}\nenv_vars = ["NEVER_SET", { name = "A_TOKEN", source = "local" }, { name = "B_TOKEN" }]
[mcp_servers.b]\n${local}
[mcp_servers.far]\n${local}\nenv_vars = [{ name = "C_TOKEN", source = "remote" }]`;
  const proxy = await connect(t, file("config.toml", text), { env: { A_TOKEN: "a", B_TOKEN: "b" } });
  const tokensOf = async (tool) => Object.keys((await proxy.json(tool)).env).filter((name) => /^._TOKEN/.test(name));
  assert.deepEqual([await tokensOf("a__facts"), await tokensOf("b__facts")], [["A_TOKEN", "B_TOKEN"], []]);
  assert.deepEqual([requests[0]["x-set"], "x-unset" in requests[0]], ["a", false]);
  assert.match(textOf(await proxy.call("toolsift_status")), /"far" is down: its "env_vars" takes a variable from/);
});

for (const key of ["headersHelper", "http_headers_helper"]) {
  test(`${key} gives headers, and runs again when the server refuses them`, async (t) => {
    const runs = file("runs");
    const script = file(
      "helper.cjs",
      `const fs = require("node:fs");
      fs.appendFileSync(${JSON.stringify(runs)}, "x");
      const { CLAUDE_CODE_MCP_SERVER_NAME: name, TOOLSIFT_KEY = "none" } = process.env;
      const run = fs.readFileSync(${JSON.stringify(runs)}).length;
      console.log(JSON.stringify({ Authorization: "Bearer " + run, "X-Team": [name, process.argv[2], TOOLSIFT_KEY].join() }));`,
    );
    const { url, requests } = await serveByHand(t, {
      "tools/call"(id, response, _, { headers }) {
        if (headers.authorization !== "Bearer 2") return response.writeHead(401).end();
        const result = JSON.stringify({ content: [{ type: "text", text: "done" }] });
        response
          .writeHead(200, { "content-type": "application/json" })
          .end(`{"jsonrpc":"2.0","id":${id},"result":${result}}`);
      },
    });
    const web = { url, headers: { "X-Team": "fixed", "X-Kept": "yes" }, [key]: `node ${script} $TEAM` };
    const proxy = await connect(t, { web, other: plain() }, { env: { TEAM: "blue", TOOLSIFT_KEY: "k" } });
    const answers = await Promise.all([1, 2, 3].map((number) => proxy.call("web__row", { number })));
    assert.deepEqual([answers.map(textOf), linesOf(runs)], [["done", "done", "done"], ["xx"]]);
    assert.deepEqual([requests[0]["x-team"], requests[0]["x-kept"]], ["web,blue,none", "yes"]);
    assert.equal((await proxy.json("other__facts")).env.TEAM, undefined);
  });
}

test("a helper that fails is named, and not quoted", async (t) => {
  const { url, requests } = await listen(t, (_, response) => response.end());
  const path = config({
    a: { url, headersHelper: "echo canary; echo canary >&2; exit 3" },
    b: { url, type: "sse", headersHelper: "echo canary" },
    c: { url, headersHelper: `echo '{"bad name": "canary"}'` },
  });
  const { stdout, stderr } = await toolsift(["tools", path, "--json"]);
  const fault = (what) => `its "headersHelper" ${what}. Run that command in a terminal to see why`;
  const misprint = fault("must print a JSON object of headers");
  const reasons = JSON.parse(stdout).servers.map(({ reason }) => reason);
  assert.deepEqual([reasons, requests], [[fault("failed (code 3)"), misprint, misprint], []]);
  assert.doesNotMatch(stderr, /canary/);
});

test("a helper that hangs ends with the proxy, as does what it has started", async (t) => {
  const { url } = await serveByHand(t, {});
  const pids = file("pids");
  const proxy = await connect(t, { a: { url, headersHelper: `sleep 60 & echo $! >> ${pids}; wait` } }, { wait: 0 });
  await until(() => linesOf(pids).length > 0);
  await proxy.client.close();
  await untilDead(linesOf(pids));
});

test("a server gets neither the proxy's keys nor a variable that is meant for another", async (t) => {
  const env = { TOOLSIFT_KEY: "k", TOOLSIFT_EMBED_KEY: "k", B_TOKEN: "b", ORDINARY: "o", HOME: "/home/me" };
  const proxy = await connect(t, { a: plain(), b: { ...plain(), env: { T: "${B_TOKEN}", H: "${HOME}" } } }, { env });
  const got = (await proxy.json("a__facts")).env;
  assert.deepEqual(
    Object.keys(env).filter((name) => name in got),
    ["ORDINARY", "HOME"],
  );
});

test("a variable is withheld even if the entry that names it is faulty or overridden", async (t) => {
  const url = "http://127.0.0.1:1/mcp";
  const bearer = (name) => ({ Authorization: `Bearer \${env:${name}}` });
  const mcpServers = {
    a: plain(),
    asks: { url, headers: { "X-Org": "${input:org}", ...bearer("T1") } },
    unset: { url: "${NEVER_SET}", headers: bearer("T2"), bearer_token_env_var: "T3", env_http_headers: { k: "T4" } },
    boxed: { ...plain(), sandboxEnabled: true, env_vars: ["T5"] },
    off: { url, headers: bearer("T6") },
  };
  const cwd = dirname(file("app/x"));
  const projects = { [cwd]: { disabledMcpServers: ["off"] } };
  const text = JSON.stringify({ mcpServers, projects, servers: { a: { url, headers: bearer("T7") } } });
  const env = Object.fromEntries([1, 2, 3, 4, 5, 6, 7, 8].map((number) => [`T${number}`, "token"]));
  const proxy = await connect(t, file("mcp.json", text), { env, cwd });
  const got = (await proxy.json("a__facts")).env;
  assert.deepEqual(
    Object.keys(env).filter((name) => name in got),
    ["T6", "T8"],
  );
});

test("a disabled entry changes no other server's variables, and a path is never withheld", async (t) => {
  const env = { KUBECONFIG: "prod.yaml", GH_TOKEN: "t", DATA: dirname(file("x")), PROFILE: "prod" };
  const path = config({
    a: plain(),
    off: { ...plain(), disabled: true, env: { K: "${KUBECONFIG}", T: "${GH_TOKEN}" } },
    b: { ...plain(), env: { D: "${DATA}", P: "${PROFILE}" } },
  });
  const got = (await (await connect(t, path, { env })).json("a__facts")).env;
  assert.deepEqual(
    Object.keys(env).filter((name) => name in got),
    ["KUBECONFIG", "GH_TOKEN", "DATA"],
  );
  assert.match(
    (await toolsift(["tools", path], { env })).stdout,
    /passes PROFILE only to the servers whose entries name it/,
  );
});

test("the collector's address and token stay with the proxy, unless an entry asks for them", async (t) => {
  const env = {
    OTEL_SDK_DISABLED: "true",
    OTEL_EXPORTER_OTLP_ENDPOINT: "http://127.0.0.1:1",
    OTEL_EXPORTER_OTLP_HEADERS: "key=canary",
    OTEL_EXPORTER_OTLP_TRACES_HEADERS: "key=canary",
  };
  const { command, args } = plain();
  const one = await connect(t, undefined, { env, flags: ["--", command, ...args] });
  const many = await connect(t, { a: plain(), b: { ...plain(), env_vars: ["OTEL_EXPORTER_OTLP_HEADERS"] } }, { env });
  const otlpOf = async (proxy, tool) => Object.keys((await proxy.json(tool)).env).filter((name) => /OTLP/.test(name));
  assert.deepEqual(await otlpOf(one, "facts"), []);
  assert.deepEqual(await otlpOf(many, "a__facts"), []);
  assert.deepEqual(await otlpOf(many, "b__facts"), ["OTEL_EXPORTER_OTLP_HEADERS"]);
});

test("a file that Windows saved reads the same", async () => {
  const text = `\ufeff${JSON.stringify({ mcpServers: { é: plain({ tools: ["echo"] }) } }, null, 2).replaceAll("\n", "\r\n")}`;
  for (const encoding of ["utf8", "utf16le"]) {
    const { stdout } = await toolsift(["tools", file("mcp.json", Buffer.from(text, encoding)), "--json"]);
    const [{ name, state }] = JSON.parse(stdout).servers;
    assert.deepEqual([name, state], ["é", "ready"]);
  }
});

test("a faulty entry is told by its member, and not by its value", async () => {
  const cases = [
    ["canary", /must be an object/],
    [{}, /needs a "command"/],
    [{ command: ["canary"] }, /"command" must be a string/],
    [{ command: "node", args: "canary" }, /"args" must be a list/],
    [{ command: "node", args: ["canary\0"] }, /cannot be run/],
    [{ command: "node", env: ["canary"] }, /"env" must be an object/],
    [{ command: "node", envFile: "canary" }, /envFile cannot be read: no such file/],
    [{ type: "ws", url: "ws://canary" }, /"type" must be/],
    [{ url: "canary" }, /"url" must be an http/],
    [{ url: "http://me:canary@127.0.0.1:1" }, /no user or password/],
    [{ url: "http://127.0.0.1:1", headers: { key: "canary\nx" } }, /headers has a character/],
  ];
  const { code, stdout, stderr } = await toolsift(["tools", config({ ...cases.map(([entry]) => entry) }), "--json"]);
  const { servers } = JSON.parse(stdout);
  for (const [position, [, reason]] of cases.entries()) assert.match(servers[position].reason, reason);
  assert.doesNotMatch(stdout + stderr, /canary/);
  assert.equal(code, 2);
});

test("a faulty file is told by its line, and is not quoted", async () => {
  const cases = [
    [file("mcp.json"), /mcp\.json: no such file/],
    [file("mcp.json", " \n"), /the file is empty/],
    [
      file("mcp.json", '{\n"mcpServers": {\n"a": {"key": "canary" "b": 1}}}'),
      /mcp\.json:3: not valid JSON \(comma expected\)/,
    ],
    [file("config.toml", "[mcp_servers.a]\nkey = canary"), /config\.toml:2: not valid TOML/],
    [file("mcp.json", '{"tools": ["canary"]}'), /no servers were found under "mcpServers"/],
  ];
  for (const [path, message] of cases) {
    const { code, stdout, stderr } = await toolsift(["proxy", "--config", path]);
    assert.deepEqual([code, stdout], [2, ""]);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /canary|\n +at /);
  }
});
