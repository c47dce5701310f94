import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { createLoopGuard } from "toolsift";
import { instrument } from "toolsift/mcp";
import { observer, textOf } from "./support/observe.js";
import { join, newClient, sdks } from "./support/sdks.js";
import { handlerServer, text, toolServer } from "./support/servers.js";
import { setups, statelessSetups } from "./support/setups.js";

const SEND = { name: "send_invoice", arguments: { to: "nobody" } };

async function repeat(count, call) {
  const results = [];
  while (results.length < count) results.push(await call());
  return results;
}

for (const { name, sdk, serve } of setups) {
  for (const side of ["server", "client"]) {
    test(`${name}, on the ${side}: a warning reaches the model, then a block answers in the tool's place`, async (t) => {
      const onRun = t.mock.fn();
      const { options, calls, errors } = observer({ guard: createLoopGuard({ block: true }), conversationId: "chat" });
      const on = (wanted) => (peer) => (side === wanted ? instrument(peer, options) : peer);
      const { connect } = await serve(t, () => on("server")(toolServer(sdk, { onRun })));
      const client = await connect({ prepare: on("client") });
      await client.listTools();
      const [first, , third, fourth] = await repeat(4, () => client.callTool(SEND));

      assert.equal(textOf(first), "no nobody");
      assert.match(textOf(third), /^no nobody\n.*failed 3 times/);
      assert.deepEqual([fourth.isError, fourth.content.length], [true, 1]);
      assert.doesNotMatch(textOf(fourth), /nobody/);
      assert.equal(onRun.mock.callCount(), 3);
      assert.deepEqual(
        calls.map(({ outcome }) => outcome),
        ["tool_error", "tool_error", "tool_error", "blocked"],
      );
      assert.equal(
        textOf(await client.callTool({ ...SEND, arguments: { to: "someone else" } })).split("\n")[0],
        "no someone else",
      );
      assert.deepEqual(errors, []);
    });
  }
}

for (const { name, sdk, serve } of statelessSetups) {
  test(`${name}: one caller's loop blocks no other, and unknown callers are never pooled`, async (t) => {
    const errors = [];
    const options = { guard: createLoopGuard({ block: true }), onError: ({ message }) => errors.push(message) };
    const { connect } = await serve(t, () => instrument(toolServer(sdk), options));
    const [alice, bob, nameless] = await Promise.all(["alice", "bob", "nameless"].map((token) => connect({ token })));
    await repeat(4, () => alice.callTool(SEND));
    assert.equal(textOf(await bob.callTool(SEND)), "no nobody");
    assert.deepEqual((await repeat(5, () => nameless.callTool(SEND))).map(textOf), Array(5).fill("no nobody"));
    assert.match(errors.join("\n"), /^toolsift: the guard skips calls to a stateless server .*`conversationId`$/);
  });
}

for (const sdk of sdks) {
  describe(sdk.name, () => {
    const start = (t, call, extra) =>
      join(t, sdk, instrument(handlerServer(sdk, { call }), { guard: createLoopGuard(), ...extra }));

    test("a guard that was not asked to block only warns, and needs no key or principal", async (t) => {
      const client = await start(t, () => text("no", { isError: true }));
      assert.match(textOf((await repeat(6, () => client.callTool(SEND))).at(-1)), /^no\n.+/);
    });

    test("polling with changing results gets no warning, whatever _meta holds", async (t) => {
      let count = 0;
      const polling = await start(t, () => text(`${count++}`));
      assert.ok((await repeat(8, () => polling.callTool(SEND))).every(({ content }) => content.length === 1));
      const stuck = await start(t, () => text("same", { _meta: { time: count++ } }));
      assert.equal((await repeat(8, () => stuck.callTool(SEND))).at(-1).content.length, 2);
    });

    test("a warning on a protocol error goes into its message", async (t) => {
      const client = await start(t, () => Promise.reject(Object.assign(new Error("down"), { code: -32050 })));
      const { code, message } = (await repeat(3, () => client.callTool(SEND).catch((error) => error))).at(-1);
      assert.equal(code, -32050);
      assert.match(message, /down\n\n.*failed 3 times/);
    });

    test("isFailure counts a failure in text, and leaves the result as it is", async (t) => {
      const isFailure = ({ content }, tool) => tool === SEND.name && content[0].text.startsWith("Error");
      const { options, calls } = observer({
        fingerprinter: undefined,
        isFailure,
        guard: createLoopGuard({ block: true }),
      });
      const client = await start(t, () => text("Error: no"), options);
      const results = await repeat(4, () => client.callTool(SEND));
      assert.deepEqual(results[0], text("Error: no"));
      assert.deepEqual(
        calls.map(({ outcome }) => outcome),
        ["tool_error", "tool_error", "tool_error", "blocked"],
      );
    });
  });
}

for (const sdk of sdks) {
  for (const side of ["server", "client"]) {
    /** Clients of three servers in one conversation, on which every tool but `edit` fails. */
    function connectAll(t, settings) {
      const guard = createLoopGuard({ block: true, ...settings });
      const options = { guard, principal: "user", conversationId: "chat" };
      const connect = (name) => {
        const peers = { server: new sdk.McpServer({ name, version: "1" }), client: newClient(sdk) };
        peers.server.registerTool(SEND.name, {}, () => text("ran", { isError: true }));
        peers.server.registerTool("edit", {}, () => text("edited"));
        instrument(peers[side], options);
        return join(t, sdk, peers.server, peers.client);
      };
      return Promise.all(["drive", "wiki", "mail"].map(connect));
    }

    test(`${sdk.name} ${side}: a loop on one server blocks no other, and progress on any lifts it`, async (t) => {
      for (const call of [SEND, { name: SEND.name }]) {
        const clients = await connectAll(t);
        for (const client of clients) {
          const ran = (await repeat(4, () => client.callTool(call))).map((result) => textOf(result).startsWith("ran"));
          assert.deepEqual(ran, [true, true, true, false]);
        }
        await clients[0].callTool({ name: "edit" });
        assert.match(textOf(await clients[2].callTool(call)), /^ran/);
      }
    });

    test(`${sdk.name} ${side}: exempt holds on every server`, async (t) => {
      for (const client of await connectAll(t, { exempt: [SEND.name] })) {
        assert.deepEqual((await repeat(5, () => client.callTool(SEND))).map(textOf), Array(5).fill("ran"));
      }
    });
  }

  test(`${sdk.name}: a client with only a guard sees through a reworded intent`, async (t) => {
    const client = instrument(newClient(sdk), { guard: createLoopGuard({ block: true }) });
    await join(t, sdk, instrument(toolServer(sdk), { captureIntent: true }), client);
    await client.listTools();
    const intents = ["bill Ana", "try again", "third go", "please work"];
    const send = () => client.callTool({ ...SEND, arguments: { ...SEND.arguments, intent: intents.pop() } });
    assert.match(textOf((await repeat(4, send)).at(-1)), /was not run/);
  });
}

for (const { name, sdk, serve } of setups.filter(({ isStateless }) => !isStateless)) {
  test(`${name}: strangers who send the same conversation id are not pooled`, async (t) => {
    const guard = createLoopGuard({ block: true });
    const { connect } = await serve(t, () => instrument(toolServer(sdk), { guard }));
    const [first, second] = [await connect({ token: "nameless" }), await connect({ token: "nameless" })];
    const call = { ...SEND, _meta: { "toolsift/conversationId": "1" } };
    assert.match(textOf((await repeat(4, () => first.callTool(call))).at(-1)), /was not run/);
    assert.equal(textOf(await second.callTool(call)), "no nobody");
  });
}
