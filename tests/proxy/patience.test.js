// How often a server is asked, and when it is given up on.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { connect, file, plain, textOf, until, untilDead } from "./support/proxy.js";
import { serveOdd } from "./support/serve-odd.js";

const FAST_CLOCK = { NODE_OPTIONS: `--import=${new URL("programs/fast-clock.js", import.meta.url)}` };
const patient = (options) => ({ ...plain(options), startup_timeout_sec: 120 });

async function giveUpOn(proxy, tool, id) {
  await assert.rejects(proxy.call(tool, { id }, { timeout: 200 }));
}

test("a server that answers nothing is probed after two cancelled calls, and restarted", async (t) => {
  const proxy = await connect(t, { a: patient() }, { env: FAST_CLOCK });
  const { pid } = await proxy.json("a__facts");
  process.kill(pid, "SIGSTOP");
  for (const id of [1, 2]) await giveUpOn(proxy, "a__echo", id);
  await until(() => /"a" is down: it stopped answering/.test(proxy.stderr));
  await untilDead([pid]);
  assert.notEqual((await proxy.json("a__facts")).pid, pid);
});

test("a server whose calls are only slow is probed, and keeps its session", async (t) => {
  const site = await serveOdd(t, { methods: { "tools/call": () => new Promise(() => {}) } });
  const proxy = await connect(t, { a: { url: site.url } });
  for (const id of [1, 2]) await giveUpOn(proxy, "a__row", id);
  await until(() => site.count("tools/list") === 2);
  await giveUpOn(proxy, "a__row", 3);
  assert.deepEqual([site.count("initialize"), proxy.stderr], [1, ""]);
});

test("a server that is busy with a call which is still wanted is not restarted", async (t) => {
  const proxy = await connect(t, { a: patient() }, { env: FAST_CLOCK });
  const { pid } = await proxy.json("a__facts");
  process.kill(pid, "SIGSTOP");
  const wanted = proxy.json("a__facts", { id: 0 });
  for (const id of [1, 2]) await giveUpOn(proxy, "a__echo", id);
  await sleep(1500);
  process.kill(pid, "SIGCONT");
  assert.equal((await wanted).pid, pid);
});

test("a server that announces a change whenever it lists is asked ever less, and a real change still comes", async (t) => {
  const proxy = await connect(t, { a: plain({ restless: true, tools: ["facts", "grow"] }) });
  await sleep(1000);
  const { heard } = await proxy.json("a__facts");
  assert.ok(heard.filter(({ method, params }) => method === "tools/list" && !params.cursor).length < 15);
  await proxy.call("a__grow");
  assert.ok((await proxy.names()).includes("a__grown"));
});

test("after HTTP 429 the session is kept, and nothing is sent before Retry-After", async (t) => {
  const limited = (seconds) => ({ status: 429, headers: { "retry-after": seconds }, body: "slow down" });
  const site = await serveOdd(t, { http: ({ params }) => params?.arguments?.wait && limited(params.arguments.wait) });
  const proxy = await connect(t, { a: { url: site.url } });
  const call = async (args) => textOf(await proxy.call("a__row", args));
  assert.match(await call({ wait: "1" }), /HTTP 429\. It said "slow down"/);
  assert.equal(await call({}), "done");
  assert.match(await call({ wait: "600" }), /"slow down"\. It takes requests again in 10 min\.$/);
  const sent = site.heard.length;
  assert.match(await call({ id: 1 }), /"slow down"\. It takes requests again in/);
  assert.deepEqual([site.heard.length, site.count("initialize")], [sent, 1]);
});

test("a start that meets HTTP 429 is tried again only after Retry-After", async (t) => {
  const site = await serveOdd(t, { http: () => ({ status: 429, headers: { "retry-after": "600" } }) });
  const proxy = await connect(t, { a: { url: site.url } });
  assert.match(textOf(await proxy.call("a__row")), /HTTP 429\. It is tried again in 10 min/);
  assert.equal(site.heard.length, 1);
});

for (const [status, header] of [
  [401, "Authorization"],
  [403, "X-Api-Key"],
]) {
  test(`a fixed token that is refused with ${status} is sent again only for a call`, async (t) => {
    let isRefused = true;
    const refusal = ({ headers }) => ({ status, body: { message: `${headers[header.toLowerCase()]} is revoked` } });
    const site = await serveOdd(t, { http: (_, { request }) => isRefused && refusal(request) });
    const proxy = await connect(t, { a: { url: site.url, headers: { [header]: "canary-token" } } });
    assert.match(textOf(await proxy.call("toolsift_status")), /It said "… is revoked"/);
    await sleep(1000);
    assert.equal(site.count("initialize"), 1);
    assert.match(
      textOf(await proxy.call("a__row", { id: 1 })),
      status === 401 ? /is revoked"\. Put a valid one in the settings file/ : /is revoked"\.$/,
    );
    isRefused = false;
    assert.equal(textOf(await proxy.call("a__row", { id: 2 })), "done");
    assert.equal(site.count("initialize"), 3);
    assert.doesNotMatch(proxy.stderr, /canary/);
  });
}

test("a code that a server prints while it starts is shown to the user at once, and not to the model", async (t) => {
  const waitFor = file("signed-in");
  const entry = { ...plain({ waitFor, signsIn: true }), env: { API_TOKEN: "canary-token" } };
  const proxy = await connect(t, { a: entry }, { wait: 0 });
  await until(() => /"a" is starting, and writes: Enter WDJB-MJHT for …:/.test(proxy.stderr));
  assert.doesNotMatch(textOf(await proxy.call("toolsift_status")) + JSON.stringify(proxy.notifications), /WDJB/);
  writeFileSync(waitFor, "");
  assert.equal((await proxy.json("a__echo")).server, "plain");
});
