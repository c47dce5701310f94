import assert from "node:assert/strict";
import { once } from "node:events";
import { symlinkSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";
import { CLI, config, connect, file, HOSTS, linesOf, plain, textOf, until, untilDead } from "./support/proxy.js";

const NEVER_MS = 1_000_000;
/** Only on Linux can an orphan be found outside its group. */
const ORPHAN = process.platform !== "linux" || "detached";

test("a server that hangs holds up neither the handshake, nor the list, nor another's calls", async (t) => {
  const proxy = await connect(t, { hung: plain({ delayMs: NEVER_MS }), a: plain({ tools: ["echo"] }) }, { wait: null });
  assert.equal((await proxy.json("a__echo")).server, "plain");
  const { tools } = await proxy.client.listTools();
  assert.deepEqual(
    tools.map(({ name }) => name),
    ["a__echo", "toolsift_status"],
  );
  assert.match(tools[1].description, /down or starting.*"hung"/);
  assert.match(textOf(await proxy.call("toolsift_status")), /"hung" is starting/);
  assert.match(proxy.stderr, /"hung" is starting/);
});

test("a late server is announced, and its instructions are in the next start's handshake", async (t) => {
  const path = config({ late: plain({ delayMs: 2000, tools: ["echo"], instructions: "Mind the gap." }) });
  const cache = file("cache");
  const first = await connect(t, path, { wait: 0, cache });
  assert.deepEqual(await first.names(), ["toolsift_status"]);
  await first.heard("notifications/tools/list_changed");
  assert.deepEqual(await first.names(), ["late__echo"]);

  const second = await connect(t, path, { wait: null, cache });
  assert.match(second.client.getInstructions(), /Mind the gap/);
  assert.equal((await second.json("late__echo")).server, "plain");
});

test("a server that passes its deadline is ended, and started again", async (t) => {
  const pidFile = file("pids");
  const proxy = await connect(t, { hung: { ...plain({ delayMs: NEVER_MS, pidFile }), startup_timeout_sec: 1 } });
  await until(() => /"hung" is down: it did not start within 1.0 s/.test(proxy.stderr));
  await until(() => linesOf(pidFile).length > 1);
  await untilDead(linesOf(pidFile).slice(0, 1));
});

test("a failed start is told with the end of standard error, and tried again with a growing pause", async (t) => {
  const [pidFile, failUnless] = [file("pids"), file("mended")];
  const entry = { ...plain({ pidFile, failUnless, tools: ["echo"] }), env: { API_TOKEN: "canary-token" } };
  const proxy = await connect(t, { db: entry, a: plain({ tools: ["echo"] }) });
  const told =
    /"db" is down: it exited with code 3\. Its standard error ends: cannot log in with …: the database is locked/;
  await until(() => told.test(proxy.stderr));
  assert.match((await proxy.heard("notifications/message")).params.data, /"db" is down: it exited with code 3\.$/);
  const refusal = await until(
    async () => /tried again in [2-9]\.\d s/.exec(textOf(await proxy.call("db__echo")))?.input,
  );
  assert.match(refusal, /"db" is down: it exited with code 3\. It is tried again/);
  assert.ok(linesOf(pidFile).length <= 6);
  assert.equal(proxy.stderr.match(/is down/g).length, 1);

  writeFileSync(failUnless, "");
  await proxy.heard("notifications/tools/list_changed");
  assert.deepEqual(await proxy.names(), ["db__echo", "a__echo"]);
});

test("one command's failure repeats no variable that the host set for it", async (t) => {
  const env = { DATABASE_URL: "postgres://me:canary@db/app" };
  const flags = ["--", "sh", "-c", 'echo "cannot reach $DATABASE_URL" >&2; exit 1'];
  const proxy = await connect(t, undefined, { env, flags });
  await until(() => /code 1\. Its standard error ends: cannot reach …$/m.test(proxy.stderr));
});

test("a server that prints its settings shows the user none of them, and the model only its exit code", async (t) => {
  const script = `const { argv, env: { PW } } = process;
    console.error("bad start", argv.slice(2).join(" "), JSON.parse(argv.at(-1)).k, JSON.stringify(PW), { PW }, encodeURIComponent(PW));
    process.exit(2);`;
  const args = [file("bad.cjs", script), "canary1", "-p", "canary2", "-pcanary3", "--db=canary4", '{"k":"canary5"}'];
  const proxy = await connect(t, { bad: { command: process.execPath, args, env: { PW: 'canary"6\\é' } } });
  assert.equal(textOf(await proxy.call("toolsift_status")), 'The server "bad" is down: it exited with code 2.');
  await until(() => proxy.stderr.includes("bad start … -p … -p… --db=… …"));
  assert.doesNotMatch(proxy.stderr, /canary/);
});

test("the parts of an address or a connection string are struck out, as they are written and decoded", async (t) => {
  const script = `const [address, connection] = process.argv.slice(2), { pathname, password, searchParams } = new URL(address);
    console.error("bad start", pathname.split("/")[2], decodeURIComponent(password), searchParams.get("k"), connection.split(/[=;]/)[3]);
    process.exit(2);`;
  const args = [
    file("bad.cjs", script),
    "pg://me:canary%401%2F@db/s/canary2/mcp?k=canary+3",
    "Host=db;Pwd=canary4;A=b",
  ];
  const proxy = await connect(t, { bad: { command: process.execPath, args } });
  await until(() => proxy.stderr.includes("bad start … … … …"));
});

test("a server's instructions are in the first handshake if its tools are in the first list", async (t) => {
  const proxy = await connect(t, { slow: plain({ delayMs: 1600, instructions: "Mind the gap." }) }, { wait: null });
  assert.match(proxy.client.getInstructions(), /Mind the gap/);
});

test("a reply is read among stray text, and one that is not valid fails its call", async (t) => {
  const proxy = await connect(t, { a: plain({ tools: ["print"] }) });
  const print = async (line) => textOf(await proxy.call("a__print", { line }));
  const reply = (rest) => `{"jsonrpc":"2.0","id":ID,${rest}}`;
  const done = '"result":{"content":[{"type":"text","text":"done"}]}';
  for (const line of [`Working...${reply(done)}`, `{1/2}\r${reply(done)} ok`, reply(`${done},"error":null`)]) {
    assert.equal(await print(line), "done");
  }
  for (const rest of ['"result":null', '"result":[]', '"error":"no"', '"result":{"x":NaN}', '"other":1']) {
    assert.match(await print(reply(rest)), /"a" did not answer\. Its answer was not valid/);
  }
});

test("a server's log of the host's answer is not taken for its reply", async (t) => {
  const proxy = await connect(t, { a: plain({ noisy: true }) }, { answer: () => ({ roots: [] }) });
  assert.deepEqual(await proxy.json("a__ask", { method: "roots/list" }), { roots: [] });
});

test("a large integer is kept in a result, and refused in a call", async (t) => {
  const proxy = await connect(t, { a: plain({ tools: ["print", "facts"] }) });
  const { stdin, stdout } = proxy.transport._process;
  let output = "";
  stdout.on("data", (text) => (output += text));
  const data = '{"id":1234567890123456789,"all":[-9007199254740993,0.12345678901234566],"s":"\\":1234567890123456789"}';
  const line = `{"jsonrpc":"2.0","id":ID,"result":{"content":[],"structuredContent":${data}}}`;
  await proxy.call("a__print", { line });
  await until(() => output.includes(data));

  stdin.write(`{"jsonrpc":"2.0","id":"big","method":"tools/call","params":{"name":"a__facts","arguments":${data}}}\n`);
  await until(() => /"id":"big","error":.*which would be rounded/.test(output));
  const { heard } = await proxy.json("a__facts", { id: Number.MAX_SAFE_INTEGER });
  assert.equal(heard.filter(({ params }) => params.name === "facts").length, 1);
});

test("a missing command or folder is named, and costs only its server", async (t) => {
  const proxy = await connect(t, {
    missing: { command: "no-such-program" },
    joined: { command: "no-such-program --token canary" },
    lost: { ...plain(), cwd: file("absent") },
    a: plain({ tools: ["echo"] }),
  });
  assert.deepEqual(await proxy.names(), ["a__echo", "toolsift_status"]);
  assert.deepEqual(textOf(await proxy.call("toolsift_status")).split("\n"), [
    'The server "missing" is down: the command "no-such-program" was not found on PATH: give its full path.',
    'The server "joined" is down: the command "no-such-program …" was not found: put its arguments in "args".',
    'The server "lost" is down: the folder in its "cwd" does not exist.',
    'The server "a" is ready.',
  ]);
});

test("a desktop host's PATH is kept, and node is found beside the proxy's own", async (t) => {
  const program = file("bin/my-node");
  symlinkSync(process.execPath, program);
  const servers = { onPath: { ...plain(), command: "my-node" }, beside: { ...plain(), command: "node" } };
  const proxy = await connect(t, servers, { env: { PATH: dirname(program) }, cwd: "/" });
  for (const name of Object.keys(servers)) assert.equal((await proxy.json(`${name}__echo`)).server, "plain");
});

for (const host of HOSTS) {
  test(`a server that dies in a call fails that call, and comes back (${host})`, async (t) => {
    const proxy = await connect(t, { a: plain(), b: plain() }, { host });
    const [before, other] = [await proxy.names(), await proxy.json("b__facts")];
    const result = await proxy.call("a__crash", { note: "canary" });
    assert.equal(result.isError, true);
    assert.match(textOf(result), /"a" did not answer\. It exited with code 7\. The request may have taken effect/);
    assert.deepEqual(await proxy.names(), before);
    const { heard } = await proxy.json("a__facts");
    assert.ok(!heard.some(({ params }) => params.name === "crash"));
    assert.equal((await proxy.json("b__facts")).pid, other.pid);
    assert.match(proxy.stderr, /"a" is down: it exited with code 7/);
    assert.doesNotMatch(proxy.stderr + JSON.stringify(proxy.notifications), /canary/);
  });
}

test("a restarted server is told the host's log level and subscriptions again", async (t) => {
  const proxy = await connect(t, { a: plain({ name: "a" }) });
  await proxy.client.setLoggingLevel("error");
  await proxy.client.subscribeResource({ uri: "own://a" });
  await proxy.call("a__crash");
  const heard = new Map((await proxy.json("a__facts")).heard.map(({ method, params }) => [method, params]));
  assert.deepEqual(heard.get("logging/setLevel"), { level: "error" });
  assert.deepEqual(heard.get("resources/subscribe"), { uri: "own://a" });
});

for (const ending of ["the end of its input", "SIGTERM", "SIGINT", "SIGHUP", "SIGKILL"]) {
  test(`no process outlives the proxy after ${ending}`, async (t) => {
    const pidFile = file("pids");
    const { command, args } = plain({ pidFile, stubborn: true });
    const servers = {
      wrapped: { command: "sh", args: ["-c", '"$@"; true', "sh", command, ...args] },
      browser: plain({ pidFile, stubborn: ending === "SIGKILL" ? ORPHAN : "detached" }),
    };
    const { transport } = await connect(t, servers);
    const child = transport._process;
    if (ending.startsWith("SIG")) child.kill(ending);
    else child.stdin.end();
    const [code] = await once(child, "exit");
    assert.equal(code, ending === "SIGKILL" ? null : 0);
    assert.equal(linesOf(pidFile).length, 4);
    await untilDead(linesOf(pidFile));
  });
}

test("the children of a server that dies are ended too", async (t) => {
  const pidFile = file("pids");
  const proxy = await connect(t, { a: plain({ pidFile, stubborn: true }), b: plain({ pidFile, stubborn: ORPHAN }) });
  const first = linesOf(pidFile);
  await proxy.call("a__crash");
  await proxy.call("b__crash");
  await untilDead(first);
});

test("the proxy skips its own entry, and does not recur through a script", async (t) => {
  const [path, pidFile] = [file("mcp.json"), file("pids")];
  const own = [CLI, "proxy", "--cache", file("cache"), "--config", path];
  const script = file("start.sh", `exec "${process.execPath}" "${own.join('" "')}"`);
  const mcpServers = {
    toolsift: { command: process.execPath, args: own },
    relative: { command: "no-npx", args: ["toolsift", "proxy", "--config=mcp.json"] },
    scripted: { command: "sh", args: [script] },
    a: plain({ pidFile, tools: ["echo"] }),
  };
  writeFileSync(path, JSON.stringify({ mcpServers }));
  const proxy = await connect(t, path);
  assert.deepEqual(await proxy.names(), ["a__echo"]);
  assert.match(proxy.stderr, /"toolsift" is skipped: it is this proxy's own entry/);
  assert.equal(linesOf(pidFile).length, 1);
});
