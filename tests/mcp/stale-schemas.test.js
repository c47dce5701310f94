// No call is recorded by a schema that is old, another server's or another caller's.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { instrument } from "toolsift/mcp";
import { observer, recordOf, until } from "./support/observe.js";
import { join, newClient, sdks } from "./support/sdks.js";
import { handlerServer, text, tool } from "./support/servers.js";
import { statelessSetups } from "./support/setups.js";

const OPEN = tool("unlock", ["code"]);
const SECRET = {
  name: "unlock",
  inputSchema: {
    type: "object",
    properties: { code: { type: "string", writeOnly: true }, intent: { type: "string" } },
  },
};
const UNLOCK = { name: "unlock", arguments: { code: "4711" } };
const WITH_INTENT = { name: "unlock", arguments: { code: "4711", intent: "CANARY" } };

async function traced(client, calls, params = UNLOCK) {
  const count = calls.length;
  await client.callTool(params);
  return until(() => calls[count]);
}

function assertUnknown(call) {
  assert.deepEqual(
    [call.tool, recordOf(call, "code"), call.attributes["toolsift.arg_undeclared"]],
    ["unlock", undefined, 1],
  );
}

for (const sdk of sdks) {
  for (const side of ["server", "client"]) {
    async function start(t, handlers, { options, ...observed } = observer()) {
      const peers = { server: handlerServer(sdk, handlers), client: newClient(sdk) };
      instrument(peers[side], options);
      await join(t, sdk, peers.server, peers.client);
      const change = () => peers.server.server.sendToolListChanged();
      return { ...observed, ...peers, change, call: (params) => traced(peers.client, observed.calls, params) };
    }

    describe(`${sdk.name} ${side}`, () => {
      test("an expired schema is not used when the next list fails", async (t) => {
        const list = t.mock.fn(() => ({ tools: [OPEN] }));
        const { call, change } = await start(t, { list });
        assert.ok(recordOf(await call(), "code").eq);
        list.mock.mockImplementation(() => Promise.reject(new Error("busy")));
        await change();
        assertUnknown(await call());
      });

      test("a tool that only another server lists is unknown", async (t) => {
        const observed = observer();
        await (await start(t, { list: () => ({ tools: [OPEN, { ...OPEN, name: "" }] }) }, observed)).call();
        assertUnknown(await (await start(t, { list: () => ({ tools: [] }) }, observed)).call());
      });

      for (const asker of ["toolsift", "the caller"]) {
        test(`a list that ${asker} began before a change is discarded`, async (t) => {
          let answer;
          const list = t.mock.fn(() => ({ tools: [SECRET] }));
          list.mock.mockImplementationOnce(() => new Promise((resolve) => (answer = resolve)));
          const { client, calls, call, change } = await start(t, { list });
          const asking = asker === "toolsift" ? call() : client.listTools();
          await until(() => answer);
          await change();
          answer({ tools: [OPEN] });
          await asking;
          await call();
          for (const each of calls) assert.deepEqual(recordOf(each, "code"), { present: true });
        });
      }

      test("one failed list does not make a tool absent", async (t) => {
        const list = t.mock.fn(() => ({ tools: [OPEN] }));
        list.mock.mockImplementationOnce(() => Promise.reject(new Error("busy")));
        const { call } = await start(t, { list }, observer({ captureIntent: true }));
        assert.equal((await call(WITH_INTENT)).intent, undefined);
        assert.equal((await call(WITH_INTENT)).intent, "CANARY");
      });

      test("a list that keeps failing is asked for again after a pause", async (t) => {
        let now = Date.now();
        t.mock.method(Date, "now", () => now);
        const list = t.mock.fn(() => Promise.reject(new Error("busy")));
        const { call } = await start(t, { list });
        for (const _ of [1, 2, 3, 4]) await call();
        assert.equal(list.mock.callCount(), 2);
        list.mock.mockImplementation(() => ({ tools: [OPEN] }));
        now += 1000;
        assert.ok(recordOf(await call(), "code").eq);
      });

      test("the listed schema holds after the user changes the fingerprinter's tools", async (t) => {
        const { call, fingerprinter } = await start(t, { list: () => ({ tools: [SECRET] }) });
        await call();
        fingerprinter.setTools([tool("local")]);
        assert.deepEqual(recordOf(await call(), "code"), { present: true });
        fingerprinter.addTools([OPEN]);
        assert.deepEqual(recordOf(await call(), "code"), { present: true });
      });
    });
  }
}

for (const { name, sdk, serve } of statelessSetups) {
  async function start(t, extra) {
    const { options, calls } = observer({ captureIntent: true, ...extra });
    const list = t.mock.fn((_params, { authInfo }) => ({ tools: [authInfo.token === "bob" ? SECRET : OPEN] }));
    const call = t.mock.fn(() => text("ok"));
    const { connect } = await serve(t, () => instrument(handlerServer(sdk, { list, call }), options));
    const [alice, bob] = [await connect(), await connect({ token: "bob" })];
    async function assertBobHasHisOwn() {
      const bobs = await traced(bob, calls, WITH_INTENT);
      assert.deepEqual([bobs.intent, recordOf(bobs, "code")], [undefined, { present: true }]);
      assert.deepEqual(call.mock.calls.at(-1).arguments[0].arguments, WITH_INTENT.arguments);
    }
    return { alice, bob, list, assertBobHasHisOwn };
  }

  test(`${name}: a caller who has not listed does not get another's schema, and lists once`, async (t) => {
    const { alice, list, assertBobHasHisOwn } = await start(t);
    await alice.listTools();
    await alice.callTool(UNLOCK);
    for (const _ of [1, 2]) await assertBobHasHisOwn();
    assert.equal(list.mock.callCount(), 2);
  });

  test(`${name}: once one principal has had two schemas of a name, each call lists`, async (t) => {
    const { alice, bob, assertBobHasHisOwn } = await start(t, { principal: () => "everyone" });
    const later = Date.now() + 61_000;
    await bob.callTool(UNLOCK);
    t.mock.method(Date, "now", () => later);
    await alice.callTool(UNLOCK);
    await assertBobHasHisOwn();
  });
}
