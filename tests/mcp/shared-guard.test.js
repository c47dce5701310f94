import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { toNodeHandler } from "@modelcontextprotocol/node";
import Redis from "ioredis";
import { createClient } from "redis";
import { createSharedLoopGuard, generateKey, redisStore } from "toolsift";
import { wrapTool } from "toolsift/agent";
import { instrument } from "toolsift/mcp";
import { z } from "zod";
import { guarded, START, times } from "../node/analysis/calls.js";
import { cases } from "../node/analysis/cases.js";
import { until } from "./support/observe.js";
import { balancer, needsRedis, startRedis } from "./support/replicas.js";
import { join, MODERN, newClient, sdks, v2 } from "./support/sdks.js";

const DEPLOY = { tool: "deploy", arguments: { branch: "CANARY" }, caller: "CANARY chat" };
const FAILED = { failed: true, result: "CANARY: out of quota" };

/** Three guards on one Redis, each with its own connection. `sent` has every command. */
async function replicas(t, options = {}) {
  const [redis, key, errors, sent] = [await startRedis(t), generateKey(), [], []];
  async function replica(own) {
    const client = createClient({ url: redis.url, disableOfflineQueue: true, socket: { reconnectStrategy: 20 } });
    await client.on("error", () => {}).connect();
    t.after(() => client.destroy());
    const store = redisStore((words) => sent.push(words) && client.sendCommand(words));
    const onError = ({ message }) => errors.push(message);
    return { client, guard: createSharedLoopGuard({ key, store, timeoutMs: 30_000, onError, ...options, ...own }) };
  }
  const all = await Promise.all(times(3, () => replica()));
  const reconnected = () => until(() => all.every(({ client }) => client.isReady));
  return {
    guards: all.map(({ guard }) => guard),
    client: all[0].client,
    redis,
    key,
    errors,
    sent,
    replica,
    reconnected,
  };
}

/** A store in this process, which answers after a timer. */
function memoryStore(now = Date.now) {
  const lists = new Map();
  const read = (name) => setTimeout(1, lists.get(name) ?? []);
  function append(name, entry) {
    lists.set(name, [...(lists.get(name) ?? []), { entry, time: now() }]);
    return read(name);
  }
  return { read, append };
}

const loneGuard = (options) =>
  createSharedLoopGuard({ key: generateKey(), store: memoryStore(), timeoutMs: 30_000, ...options });

/** As a host would. The action is that before the call if it was blocked, and else that after. */
async function play(guard, given = DEPLOY, outcome = FAILED) {
  const call = { ...given };
  const before = await guard.check(call);
  return before.action === "block" ? "block" : (await guard.observe(call, outcome)).action;
}

async function inTurn(guards, count, next = () => []) {
  const actions = [];
  for (let turn = 0; turn < count; turn++) actions.push(await play(guards[turn % guards.length], ...next(turn)));
  return actions.join(" ");
}

test("three replicas give every written sequence the verdicts of one guard", needsRedis, async (t) => {
  const { guards, errors } = await replicas(t, { block: true });
  for (const { name, steps } of cases) {
    const verdicts = [];
    for (const [
      position,
      { server, tool, args, failed, result, unanswered, caller, approximate, turn, time },
    ] of steps.entries()) {
      const call = {
        server,
        tool,
        arguments: args,
        caller: `${name} ${caller}`,
        approximate,
        turn,
        now: time ?? START + position * 1000,
      };
      const guard = guards[position % 3];
      const before = await guard.check(call);
      verdicts.push({
        before,
        after: before.action === "block" ? undefined : await guard.observe(call, { failed, result, unanswered }),
      });
    }
    assert.deepEqual(verdicts, guarded(steps), name);
  }
  assert.deepEqual(errors, []);
});

test("a call takes one command, or two if it may be blocked, with ioredis too", needsRedis, async (t) => {
  const { guards, sent, redis, key } = await replicas(t);
  assert.deepEqual([await inTurn(guards, 4), sent.length], ["allow allow warn warn", 4]);
  const io = new Redis(redis.url);
  t.after(() => io.disconnect());
  const store = redisStore((words) => sent.push(words) && io.call(...words));
  const blocking = createSharedLoopGuard({ key, store, block: true, timeoutMs: 30_000 });
  assert.deepEqual(
    [await play(blocking), await play(blocking, { ...DEPLOY, caller: "other" }), sent.length],
    ["block", "allow", 7],
  );
});

test("the store holds no text and nothing equal, is bounded, and expires", needsRedis, async (t) => {
  const { guards, client, sent } = await replicas(t);
  await Promise.all(times(120, (turn) => play(guards[turn % 3], { ...DEPLOY, now: START })));
  const [name, ...others] = await client.keys("*");
  assert.match(name, /^toolsift:guard:1:[\da-f]{32}$/);
  assert.deepEqual([others, await client.lLen(name)], [[], 120], "writes at once lose nothing");
  await inTurn(guards, 20);
  const entries = (await client.lRange(name, 0, -1)).map((item) => Buffer.from(item.split(" ")[1], "base64url"));
  assert.equal(entries.length, 128);
  // Equal calls share no bytes, so not even their fingerprints show.
  const parts = entries.flatMap((entry) => times(entry.length - 8, (at) => entry.toString("hex", at, at + 8)));
  assert.equal(new Set(parts).size, parts.length);
  assert.doesNotMatch(JSON.stringify(sent), /CANARY|deploy/);
  assert.ok((await client.ttl(name)) > 600 && (await client.ttl(name)) <= 1200);
});

test("a replica with another key does no harm", needsRedis, async (t) => {
  const { guards, errors, replica } = await replicas(t);
  const stranger = (await replica({ key: generateKey() })).guard;
  assert.equal(await inTurn([guards[0], stranger, guards[1], guards[2]], 4), "allow allow allow warn");
  assert.deepEqual(errors, []);
});

test("clocks that are seconds apart neither hide a loop nor make one of a batch", needsRedis, async (t) => {
  const { guards } = await replicas(t, { block: true });
  for (const skews of [
    [0, -4000, 3000],
    [5000, 0, -5000],
    [-3000, 0, 3000],
  ]) {
    const call = (caller, turn) => ({ ...DEPLOY, caller: `${caller} ${skews}`, now: Date.now() + skews[turn % 3] });
    assert.equal(await inTurn(guards, 4, (turn) => [call("loop", turn)]), "allow allow warn block", `${skews}`);

    const batch = times(6, (turn) => call("batch", turn));
    await Promise.all(batch.map((each, turn) => guards[turn % 3].check(each)));
    await setTimeout(500);
    const verdicts = await Promise.all(batch.map((each, turn) => guards[turn % 3].observe(each, FAILED)));
    assert.deepEqual(
      verdicts,
      times(6, () => ({ action: "allow" })),
      `${skews}`,
    );
  }
});

test("a clock that is ahead does not hide that an agent is backing off", async (t) => {
  t.mock.timers.enable({ apis: ["Date"] });
  let now = START;
  const [key, store] = [generateKey(), memoryStore(() => now)];
  const guards = times(2, () => createSharedLoopGuard({ key, store, block: true }));
  function playAfter(pause, replica, call) {
    now += pause;
    t.mock.timers.setTime(now + replica * 5000);
    return play(guards[replica], call);
  }
  for (const replica of [0, 1]) await playAfter(0, replica, { ...DEPLOY, caller: "another" });
  const actions = [];
  for (const [turn, pause] of [0, 2000, 4000, 8000].entries()) actions.push(await playAfter(pause, turn % 2));
  assert.deepEqual(actions, ["allow", "allow", "warn", "warn"]);
});

test("a store that hangs is reported once and left alone, and the process warns by itself", needsRedis, async (t) => {
  const { guards, redis, errors, sent } = await replicas(t, { block: true, timeoutMs: 50 });
  redis.signal("SIGSTOP");
  assert.equal(await inTurn([guards[0]], 6), "allow allow warn warn warn warn");
  assert.match(errors.join("\n"), /^toolsift: the loop guard's store did not answer within 50 ms.*$/);
  assert.ok(sent.length < 6);
});

test("a remedy that the store missed never leads to a block", needsRedis, async (t) => {
  const { guards, client, errors } = await replicas(t, { block: true });
  await inTurn(guards, 3);
  await client.configSet("maxmemory", "1");
  await play(guards[0], { ...DEPLOY, tool: "raise_quota" }, { failed: false, result: "done" });
  await play(guards[1], { ...DEPLOY, tool: "status", caller: "another" });
  await client.configSet("maxmemory", "0");
  await setTimeout(1100);
  assert.doesNotMatch(await inTurn([guards[1]], 2), /block/);
  assert.equal(errors.length, 2);
  // Calls in the very millisecond in which the store came back do not count.
  await setTimeout(5);
  assert.match(await inTurn([guards[1]], 4), /block$/);
});

test("failures that a client's offline queue delivers after their remedy lead to no block", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: START });
  const [key, store, queued] = [generateKey(), memoryStore(), []];
  const offline = { ...store, append: (...args) => new Promise(() => queued.push(args)) };
  for (const _ of [1, 2, 3]) {
    await play(createSharedLoopGuard({ key, store: offline, timeoutMs: 1, onError() {} }));
    t.mock.timers.setTime(Date.now() + 1000);
  }
  const guard = createSharedLoopGuard({ key, store, block: true, timeoutMs: 30_000 });
  await play(guard, { ...DEPLOY, tool: "raise_quota" }, { failed: false, result: "done" });
  for (const args of queued) {
    t.mock.timers.setTime(Date.now() + 1000);
    await store.append(...args);
  }
  assert.notEqual((await guard.check({ ...DEPLOY })).action, "block");
});

test("rubbish in the store is reported once, and blocks nothing", needsRedis, async (t) => {
  for (const spoil of [
    (client, name) => client.set(name, "text"),
    (client, name) => client.rPush(name, ["", "x", "1 AAAA", `9 ${"A".repeat(300)}`, "\n"]),
    // Another caller's entries, which would make a loop.
    async (client, name, other) => client.rPush(name, await client.lRange(other, 0, -1)),
  ]) {
    const { guards, client, errors } = await replicas(t, { block: true });
    await inTurn(guards, 3, () => [{ ...DEPLOY, caller: "other" }]);
    const [other] = await client.keys("*");
    await play(guards[0]);
    await spoil(
      client,
      (await client.keys("*")).find((name) => name !== other),
      other,
    );
    assert.equal(await inTurn([guards[0]], 3), "allow warn warn");
    assert.equal(errors.length, 1);
  }
  for (const send of [async () => "OK", async () => [], async () => [null, 7, {}], () => assert.fail("closed")]) {
    const errors = [];
    const guard = createSharedLoopGuard({
      key: generateKey(),
      store: redisStore(send),
      block: true,
      onError: (it) => errors.push(it),
    });
    assert.deepEqual([await inTurn([guard], 5), errors.length], ["allow allow warn warn warn", 1]);
  }
});

test("a command that a client sends again is one call, and hides no remedy", needsRedis, async (t) => {
  const { guards, client, sent, errors } = await replicas(t, { block: true });
  const [first, second, third] = guards;
  const sendAgain = (words) => Promise.all(times(3, () => client.sendCommand(words)));

  await play(first);
  await sendAgain(sent.at(-1));
  assert.equal(await inTurn([second], 2), "allow warn");

  const lastFailure = sent.at(-1);
  await play(third, { ...DEPLOY, tool: "raise_quota" }, { failed: false, result: "raised" });
  await sendAgain(lastFailure);
  assert.notEqual((await second.check({ ...DEPLOY })).action, "block");
  assert.deepEqual(errors, []);
});

test("a misspelt name in ignoreArguments is reported", async () => {
  const errors = [];
  await play(loneGuard({ ignoreArguments: ["brnach"], onError: ({ message }) => errors.push(message) }));
  assert.match(errors.join(), /has brnach, .* did you mean branch\?$/);
});

test("a mistaken option throws at once, and a mistaken call is allowed", async () => {
  const options = { key: generateKey(), store: redisStore(async () => []), onError() {} };
  for (const [wrong, name] of [
    [{ key: undefined }, /key/],
    [{ store: {} }, /store/],
    [{ timeoutMs: 0 }, /timeoutMs/],
    [{ blocks: true }, /blocks/],
  ]) {
    assert.throws(() => createSharedLoopGuard({ ...options, ...wrong }), name);
  }
  for (const call of [null, { tool: 7 }, { tool: "a", caller: 7 }]) {
    const guard = createSharedLoopGuard({ ...options, block: true });
    assert.deepEqual(
      [await guard.check(call), await guard.observe(call, FAILED)],
      times(2, () => ({ action: "allow" })),
    );
  }
});

function deployer(sdk) {
  const server = new sdk.McpServer({ name: "ops", version: "1.0.0" });
  const inputSchema = z.object({ branch: z.string() });
  const answer = ({ branch }) => ({ content: [{ type: "text", text: `No ${branch}` }], isError: branch === "stuck" });
  server.registerTool("deploy", { inputSchema: sdk === v2 ? inputSchema : inputSchema.shape }, answer);
  return server;
}

async function deploy(client, conversation, branch = "stuck") {
  const { content } = await client.callTool({
    name: "deploy",
    arguments: { branch },
    _meta: { "toolsift/conversationId": conversation },
  });
  if (!/loop guard/.test(JSON.stringify(content))) return "allow";
  return content[0].text.startsWith("No ") ? "warn" : "block";
}

for (const sdk of sdks) {
  for (const side of ["server", "client"]) {
    test(`${sdk.name}: it guards a ${side}, and marks the calls`, needsRedis, async (t) => {
      const { guards } = await replicas(t, { block: true });
      const [calls, actions] = [[], []];
      for (const guard of [...guards, guards[0]]) {
        const options = {
          guard,
          principal: "ada",
          server: "ops",
          conversationId: "one",
          onCall: (call) => calls.push(call),
        };
        const [server, client] = [deployer(sdk), newClient(sdk)];
        instrument(side === "server" ? server : client, options);
        actions.push(await deploy(await join(t, sdk, server, client), "one"));
      }
      assert.deepEqual(actions, ["allow", "allow", "warn", "block"]);
      await until(() => calls.length === 4);
      assert.deepEqual(
        calls.map(({ loop }) => loop),
        [undefined, undefined, "retry_loop", "retry_loop"],
      );
    });
  }
}

for (const sdk of sdks) {
  test(`${sdk.name}: calls that are sent together ask the store together, and keep their order`, async (t) => {
    const [events, store] = [[], memoryStore()];
    const read = (name) => events.push("read") && store.read(name).finally(() => events.push("answer"));
    const guard = loneGuard({ block: true, store: { ...store, read } });
    const [server, client] = [deployer(sdk), newClient(sdk)];
    instrument(client, { guard, conversationId: "one" });
    await join(t, sdk, server, client);
    const [methods, { onmessage }] = [[], server.server.transport];
    server.server.transport.onmessage = (message, extra) => methods.push(message.method) && onmessage(message, extra);
    const [actions] = await Promise.all([Promise.all(times(6, () => deploy(client, "one"))), client.listTools()]);
    assert.deepEqual(actions, Array(6).fill("allow"));
    assert.deepEqual(events, [...Array(6).fill("read"), ...Array(6).fill("answer")]);
    assert.deepEqual(methods, [...Array(6).fill("tools/call"), "tools/list"]);
  });

  test(`${sdk.name}: a client gets a response that came just before the connection closed`, async (t) => {
    const [server, store, calls] = [deployer(sdk), memoryStore(), []];
    const append = (name, entry) =>
      setTimeout(1)
        .then(() => server.close())
        .then(() => store.append(name, entry));
    const guard = loneGuard({ store: { ...store, append } });
    const client = instrument(newClient(sdk), { guard, onCall: ({ outcome }) => calls.push(outcome) });
    assert.equal(await deploy(await join(t, sdk, server, client), "one"), "allow");
    await until(() => calls.length > 0);
    assert.deepEqual(calls, ["tool_error"]);
  });
}

test("a generator that is closed before it is read ends as cancelled", async () => {
  for (const block of [false, true]) {
    const outcomes = [];
    const options = { guard: loneGuard({ block }), onCall: ({ outcome }) => outcomes.push(outcome) };
    const count = async function* () {
      yield 1;
    };
    await wrapTool("count", count, options)().return();
    await until(() => outcomes.length > 0);
    assert.deepEqual(outcomes, ["cancelled"]);
  }
});

test("a shared guard may be wrapped in an object of the user's", async () => {
  const inner = loneGuard();
  const guard = { check: (call) => inner.check(call), observe: (call, outcome) => inner.observe(call, outcome) };
  // biome-ignore lint/suspicious/noThenProperty: it stands for a query builder
  const query = () => ({ then: (_, reject) => void reject(new Error("out of quota")) });
  for (const dryRun of [false, true]) {
    await assert.rejects(async () => wrapTool("query", query, { guard, dryRun })(), /out of quota/);
  }
});

test("wrapTool warns and blocks across replicas, whatever kind of function it has", needsRedis, async (t) => {
  const { guards } = await replicas(t, { block: true });
  const refuse = () => assert.fail("out of quota");
  // biome-ignore lint/correctness/useYield: it fails before its first part
  const stream = async function* () {
    refuse();
  };
  // biome-ignore lint/suspicious/noThenProperty: it stands for a query builder
  const thenable = () => ({ then: (_, reject) => reject(new Error("out of quota")) });
  for (const [name, run] of Object.entries({ plain: refuse, promise: async () => refuse(), thenable, stream })) {
    const seen = [];
    for (const guard of [...guards, guards[0]]) {
      const result = wrapTool(name, run, { guard, conversationId: name, onWarning: () => seen.push("warned") })({
        id: 1,
      });
      await (result.next?.() ?? result).catch((error) => seen.push(error.name === "LoopError" ? "blocked" : "failed"));
    }
    assert.deepEqual(seen, ["failed", "failed", "warned", "failed", "blocked"], name);
  }
});

test("200 conversations at once, on three servers behind a balancer, outlive Redis", needsRedis, async (t) => {
  const { guards, redis, errors, reconnected } = await replicas(t, { block: true });
  async function serve(guard) {
    const handler = v2.createMcpHandler(() => instrument(deployer(v2), { guard, principal: "ada" }));
    const server = createServer(toNodeHandler(handler)).listen(0, "127.0.0.1");
    t.after(() => server.close().closeAllConnections());
    await once(server, "listening");
    return `http://127.0.0.1:${server.address().port}/mcp`;
  }
  const url = new URL(await balancer(t, await Promise.all(guards.map(serve))));
  const connect = async (number) => {
    const client = newClient(v2, MODERN);
    await client.connect(new v2.HttpClient(url, { requestInit: { headers: { "x-conversation": `${number}` } } }));
    t.after(() => client.close());
    return client;
  };
  const clients = await Promise.all(times(200, connect));
  /** Even conversations are stuck, and odd ones get on. Gives what each kind was told. */
  async function round(name, count, midway) {
    let reachHalfway;
    const halfway = new Promise((resolve) => (reachHalfway = resolve));
    const talk = async (client, number) => {
      const actions = [];
      while (actions.length < count) {
        actions.push(await deploy(client, `${name} ${number}`, number % 2 ? `b${actions.length}` : "stuck"));
        if (number === 100 && actions.length === 1) reachHalfway(midway?.());
        // A conversation that ran ahead would reach its fourth call with Redis up, and be rightly blocked.
        if (midway && actions.length === 3) await halfway;
      }
      return `${number % 2 ? "honest" : "stuck"}: ${actions.join(" ")}`;
    };
    return [...new Set(await Promise.all(clients.map(talk)))].sort();
  }
  const asOneGuard = ["honest: allow allow allow", "stuck: allow allow warn"];
  assert.deepEqual([await round("before", 3), errors], [asOneGuard, []]);

  const during = await round("during", 4, redis.kill);
  assert.deepEqual(
    during.filter((told) => /honest.*warn|block/.test(told)),
    [],
  );
  assert.equal(errors.length, 3);

  await redis.restart();
  await Promise.all([reconnected(), setTimeout(1100)]);
  await inTurn(guards, 3);
  assert.deepEqual([await round("after", 3), errors.length], [asOneGuard, 3]);
});

test("a call that was aborted before the relay got it ends as cancelled, and is not sent", async (t) => {
  const [calls, server] = [[], deployer(v2)];
  instrument(server, { onCall: ({ outcome }) => calls.push(`server: ${outcome}`) });
  const client = instrument(newClient(v2), { onCall: ({ outcome }) => calls.push(outcome) });
  await join(t, v2, server, client);
  const request = {
    jsonrpc: "2.0",
    id: 99,
    method: "tools/call",
    params: { name: "deploy", arguments: { branch: "a" } },
  };
  await client.transport.send(request, { requestSignal: AbortSignal.abort() });
  await client.ping();
  await until(() => calls.length > 0);
  assert.deepEqual(calls, ["cancelled"]);
});
