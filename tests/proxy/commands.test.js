import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { CLI, config, file, linesOf, plain, toolsift, untilDead } from "./support/proxy.js";

const many = Array.from({ length: 40 }, (_, number) => `report_${number}`);
const pidFile = file("pids");
const path = config({
  a: plain({ tools: ["echo", "get_weather"], pidFile, stubborn: true }),
  b: plain({ tools: ["echo", ...many] }),
  "evil\u001b[2J": { command: "no-such-program" },
  off: { ...plain(), disabled: true },
});

test("tools shows states, costs, clashes and the saving, and leaves no process", async () => {
  const { code, stdout, stderr } = await toolsift(["tools", path]);
  assert.deepEqual([code, stderr], [0, ""]);
  for (const line of [
    /^ +\d+ {2}a__get_weather$/m,
    /^ {2}echo +a, b$/m,
    /^ {2}b +ready +41 +[\d,]+$/m,
    /^ {2}evil\\u001b\[2J +down +0 +0$/m,
    /The command "no-such-program" was not found/,
    /off: It is disabled/,
    /^43 tools: about [\d,]+ tokens in every request\. --search would save \d\d%: its tools take \d+ tokens/m,
  ]) {
    assert.match(stdout, line);
  }
  await untilDead(linesOf(pidFile));
});

test("tools --json feeds rank and plan", async () => {
  const { stdout } = await toolsift(["tools", path, "--json", "--exclude", "report_*"]);
  const { servers, clashes, tokens } = JSON.parse(stdout);
  assert.deepEqual(clashes, [{ name: "echo", servers: ["a", "b"] }]);
  assert.equal(tokens, servers[0].tokens + servers[1].tokens);
  const list = file("tools.json", stdout);
  assert.equal(JSON.parse((await toolsift(["rank", list, "weather", "--json"])).stdout)[0].name, "a__get_weather");
  assert.match((await toolsift(["plan", list])).stdout, /b__echo/);
});

test("tools takes one command, and says when search is not worth it", async () => {
  const { command, args } = plain({ tools: ["echo"] });
  assert.match((await toolsift(["tools", "--", command, ...args, "--help"])).stdout, / echo\n.*would save nothing/s);
});

test("tools on the host's own file starts the proxy's entry, and suggests no rule for its tools", async () => {
  const entry = (copy) => ({ toolsift: { command: process.execPath, args: [CLI, "proxy", "--config", copy] } });
  const permissions = { ask: ["mcp__toolsift__a__echo"], deny: ["mcp__toolsift__a__drop"] };
  const env = { CLAUDE_CONFIG_DIR: dirname(file("settings.json", JSON.stringify({ permissions }))) };
  const copy = config({ a: plain({ tools: ["echo", "drop"] }) });
  const { code, stdout, stderr } = await toolsift(["tools", config(entry(copy))], { env });
  assert.deepEqual([code, stderr], [0, ""]);
  assert.match(
    stdout,
    /toolsift +ready +1 .*\n\nBehind toolsift\n.*\n +a +ready\n\nThe entry "toolsift" starts the proxy/,
  );
  const mistyped = await toolsift(["tools", config(entry(`${copy}x`))], { env });
  assert.equal(mistyped.code, 2);
  assert.match(mistyped.stdout, /the file after its --config was not found/);
});

const proxyOf = (copy, ...flags) => ({
  command: process.execPath,
  args: [CLI, "proxy", "--config", copy, "--cache", file("cache"), ...flags],
});
const unwrapped = (text) => text.replace(/\s+/g, " ");

test("tools on the host's own file shows each server behind the proxy that is down, and each warning", async () => {
  const mcpServers = {
    slow: plain({ tools: ["echo", "drop"], delayMs: 2500 }),
    unset: { ...plain(), env: { A: "$NEVER_SET" } },
    typo: { command: "no-such-program" },
    off: plain(),
  };
  const copy = file(".gemini/settings.servers.json", JSON.stringify({ mcpServers, mcp: { excluded: ["off"] } }));
  const hints = file("hints.json", '{"ecko": "say it back"}');
  const flags = ["--wait", "0", "--exclude", "drop,write_fle", "--search", "--hints", hints];
  const { code, stdout, stderr } = await toolsift(["tools", config({ toolsift: proxyOf(copy, ...flags) })]);
  assert.deepEqual([code, stderr], [2, ""]);
  const text = unwrapped(stdout);
  assert.match(text, /Behind toolsift server state slow ready unset down typo down off skipped/);
  assert.match(text, /unset: .*NEVER_SET.* typo: The command "no-such-program" was not found/);
  assert.ok(
    text.includes(`"mcp.excluded" in ${copy}. That is the proxy's copy: to lift the rule, edit it there`),
    text,
  );
  assert.match(text, /Warnings of toolsift .*--exclude write_fle matches no tool/);
  assert.match(text, /Warnings of toolsift .*ecko/);
  assert.doesNotMatch(text, /--exclude drop|…/);
});

test("tools finds a proxy that a script starts, and starts the servers that --lazy would not", async () => {
  const program = file("server.mjs", `import ${JSON.stringify(pathToFileURL(plain().args[0]))};`);
  const { args } = proxyOf(config({ a: { command: process.execPath, args: [program, "{}"] } }), "--lazy");
  const script = `require("node:child_process").spawn(process.execPath, ${JSON.stringify(args)}, { stdio: "inherit" });`;
  const own = config({ all: { command: process.execPath, args: [file("start.cjs", script)] } });
  const check = async () => JSON.parse((await toolsift(["tools", own, "--json"])).stdout).servers[0].behind;
  assert.deepEqual(await check(), { servers: [{ name: "a", state: "ready" }], warnings: [] });
  rmSync(program);
  assert.equal((await check()).servers[0].state, "down");
});

test("tools quotes a proxy's refusal of its command line whole", async () => {
  const { code, stdout } = await toolsift(["tools", config({ toolsift: proxyOf(path, "--serch") })]);
  assert.equal(code, 2);
  assert.match(unwrapped(stdout), /Unknown option '--serch' Usage: toolsift proxy \[options\]/);
});

test("tools gives up on a server after --wait", async () => {
  const { code, stdout } = await toolsift(["tools", config({ hung: plain({ delayMs: 1e6 }) }), "--wait", "0.1"]);
  assert.equal(code, 2);
  assert.match(stdout, /hung +starting/);
});

test("a bad command line is refused before any server starts", async () => {
  const cases = [
    [["proxy"], /either a settings file, or a server's command/],
    [["proxy", "--config", path, "--", "node"], /either a settings file/],
    [["proxy", "--config", path, "--config", path], /one settings file/],
    [["proxy", path], /after --config/],
    [["proxy", "--config", path, "--pin", "a"], /need --search/],
    [["proxy", "--config", path, "--hints", "hints.json"], /need --search/],
    [["proxy", "--config", path, "--search", "--hints", "-"], /--hints needs a file/],
    [["proxy", "--config", path, "--search", "--hints", "~/none.json"], /[^~].none\.json: no such file/],
    [["proxy", "--config", path, "--search", "--hints", path], /"mcpServers" must have a string or a list of strings/],
    [["proxy", "--config", path, "--search", "--embed-model", "m"], /go together/],
    [["proxy", "--config", path, "--search", "--embed-model", "m", "--embed-url", "localhost:1"], /http or https/],
    [["tools", path, "--wait", "soon"], /number of seconds/],
  ];
  for (const [args, message] of cases) {
    const { code, stdout, stderr } = await toolsift(args);
    assert.deepEqual([code, stdout], [2, ""]);
    assert.match(stderr, message);
  }
});
