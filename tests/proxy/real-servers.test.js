// The packed package, installed alone, in front of servers that others wrote.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium, python } from "../support/outside.js";
import { listen } from "./support/http.js";
import { launchBrowser, serveOAuth, userOf } from "./support/oauth.js";
import { config, connect, file, HOSTS, here, textOf, until, untilDead } from "./support/proxy.js";

const [browser, fastmcp] = [chromium(), python("fastmcp")];
const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });

const project = dirname(file("package.json", '{ "private": true }'));
const [{ filename }] = JSON.parse(
  run(here("../.."), "npm", "pack", "--ignore-scripts", "--json", "--pack-destination", project),
);
run(project, "npm", "install", "--offline", "--no-audit", "--no-fund", `./${filename}`);
const dist = join(project, "node_modules", "toolsift", "dist");

test("the package brings no other, its entries hold none of the proxy's libraries, and those have their licences", () => {
  assert.deepEqual(
    readdirSync(join(project, "node_modules")).filter((name) => !name.startsWith(".")),
    ["toolsift"],
  );
  for (const entry of ["index.js", "cjs/library.js", "cli.js"]) {
    assert.doesNotMatch(
      readFileSync(join(dist, entry), "utf8"),
      /^\/\/ (js\/proxy|node_modules\/(?!pako|jsonc-parser))|from "\.\/proxy/m,
    );
  }
  const licences = readFileSync(join(dist, "proxy", "third-party-licenses.txt"), "utf8");
  for (const name of [
    "@modelcontextprotocol/client",
    "jsonc-parser",
    "smol-toml",
    "cross-spawn",
    "@opentelemetry/api",
  ]) {
    assert.match(licences, new RegExp(`^${name} \\d`, "m"));
  }
});

/** Every process under this one, as `[pid, command line]`. */
function descendantsOf(root) {
  const rows = Array.from(run("/", "ps", "-Awwo", "pid=,ppid=,args=").matchAll(/^ *(\d+) +(\d+) (.*)$/gm));
  const under = (parent) =>
    rows.filter((row) => row[2] === parent).flatMap(([, pid, , line]) => [[pid, line], ...under(pid)]);
  return under(String(root));
}

for (const host of HOSTS) {
  test(`six real servers under a host of ${host}`, { skip: browser.skip || fastmcp.skip }, async (t) => {
    const folder = dirname(file("files/a.txt", "hello"));
    const bin = (name, ...args) => ({ command: here(`node_modules/.bin/${name}`), args });
    const quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"];
    const launchOptions = { executablePath: browser.program, args: quiet, chromiumSandbox: false };
    const browserConfig = file("browser.json", JSON.stringify({ browser: { browserName: "chromium", launchOptions } }));
    const [cli, site, window] = [join(dist, "cli.js"), await serveOAuth(t), await launchBrowser(browser.program)];
    t.after(() => window.close());
    const servers = {
      files: bin("mcp-server-filesystem"),
      memory: { ...bin("mcp-server-memory"), env: { MEMORY_FILE_PATH: file("memory.jsonl") } },
      everything: { command: "npx", args: ["--no", "mcp-server-everything"], cwd: here(".") },
      browser: { ...bin("playwright-mcp", "--headless", "--isolated", "--config", browserConfig), cwd: folder },
      sums: { command: fastmcp.program, args: [here("programs/python_server.py")] },
      hosted: { url: site.url },
    };
    const [path, user] = [config(servers), userOf(t, window, cli)];
    const signIn = async () => assert.equal((await user.signIn(["hosted", "--config", path])).code, 0);
    await signIn();
    const answer = ({ method }) =>
      method === "roots/list"
        ? { roots: [{ uri: pathToFileURL(folder).href }] }
        : { role: "assistant", model: "m", content: { type: "text", text: "sampled" } };
    const proxy = await connect(t, path, { host, answer, cli, env: user.env });
    const { client } = proxy;
    const call = (name, args = {}) => client.callTool({ name, arguments: args });
    const kill = (pattern) => {
      const found = descendantsOf(proxy.transport.pid).filter(([, line]) => pattern.test(line));
      process.kill(Number(found.at(-1)[0]), "SIGKILL");
    };
    const { url } = await listen(t, (_, response) => response.end("<!doctype html><title>Prices</title>"));

    await t.test("all are listed, with their instructions, prompts and resources", async () => {
      const prefixes = new Set((await proxy.names()).map((name) => name.split("__")[0]));
      assert.deepEqual([...prefixes], Object.keys(servers));
      assert.match(client.getInstructions(), /^# everything .*# sums .*Add with care\.$/s);
      const { prompts } = await client.listPrompts();
      assert.ok((await client.getPrompt({ name: prompts[0].name })).messages.length > 0);
      for (const { uri } of (await client.listResources()).resources) {
        assert.equal((await client.readResource({ uri })).contents[0].uri, uri);
      }
    });

    await t.test("each does its work", async () => {
      await until(async () => textOf(await call("files__list_allowed_directories")).includes(folder));
      assert.equal(textOf(await call("files__read_text_file", { path: join(folder, "a.txt") })), "hello");
      const entities = [{ name: "Ada", entityType: "person", observations: [] }];
      await call("memory__create_entities", { entities });
      assert.deepEqual((await call("memory__read_graph")).structuredContent.entities, entities);
      assert.match(textOf(await call("everything__trigger-sampling-request", { prompt: "hi" })), /sampled/);
      assert.deepEqual((await call("sums__add", { a: 2, b: 3 })).structuredContent, { result: 5 });
      assert.equal(textOf(await call("hosted__who")), "user");
      assert.match(textOf(await call("browser__browser_navigate", { url })), /Prices/);
      assert.ok((await call("browser__browser_take_screenshot")).content.some(({ type }) => type === "image"));
    });

    if (host === "1.x") {
      await t.test("a task runs to its result", async () => {
        const params = { name: "everything__simulate-research-query", arguments: { topic: "tides" }, task: {} };
        const { taskId } = (await proxy.request("tools/call", params)).task;
        assert.equal((await proxy.request("tasks/get", { taskId })).taskId, taskId);
        assert.match(textOf(await proxy.request("tasks/result", { taskId })), /tides/);
      });
    }

    await t.test("a server that is killed in a call fails that call, and is back for the next", async () => {
      const long = ["everything__trigger-long-running-operation", { duration: 100, steps: 100 }];
      const results = [
        await proxy.call(...long, { onprogress: () => kill(/^\S*node .*mcp-server-everything/) }),
        await proxy.call("sums__wait", {}, { onprogress: ({ progress }) => process.kill(progress, "SIGKILL") }),
      ];
      for (const result of results) assert.match(textOf(result), /"(everything|sums)" did not answer/);
      assert.match(textOf(await call("everything__echo", { message: "again" })), /again/);
      assert.equal(textOf(await call("sums__add", { a: 1, b: 1 })), "2");
    });

    await t.test("each is killed or expired in turn, and then all work", async () => {
      const checks = [
        ["files__read_text_file", { path: join(folder, "a.txt") }, /hello/],
        ["memory__read_graph", {}, /Ada/],
        ["browser__browser_navigate", { url }, /Prices/],
        ["sums__add", { a: 2, b: 3 }, /5/],
        ["hosted__who", {}, /user/],
      ];
      const checkAll = async () => {
        for (const [name, args, answer] of checks) assert.match(textOf(await call(name, args)), answer);
      };
      const programs = {
        files: /server-filesystem/,
        memory: /server-memory/,
        browser: /playwright-mcp/,
        sums: /python_server/,
      };
      for (const [name, program] of Object.entries(programs)) {
        const told = proxy.stderr.length;
        kill(program);
        await until(() => proxy.stderr.slice(told).includes(`"${name}" is down`));
        await checkAll();
      }
      await site.expire();
      await checkAll();
      await site.revoke();
      assert.ok(textOf(await call("hosted__who")).includes(`toolsift login hosted --config ${path}`));
      await signIn();
      await until(async () => /user/.test(textOf(await call("hosted__who"))));
      await checkAll();
    });

    await t.test("no process is left, the browser's included", async () => {
      const processes = descendantsOf(proxy.transport.pid);
      assert.ok(processes.some(([, line]) => /chrom/.test(line)));
      await client.close();
      await untilDead(processes.map(([pid]) => pid));
    });
  });
}
