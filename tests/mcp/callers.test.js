import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { instrument } from "toolsift/mcp";
import { attributesOf, observer, recordOf, scopeOf } from "./support/observe.js";
import { text, toolServer } from "./support/servers.js";
import { ALICE, httpSetups } from "./support/setups.js";

const FIND = { name: "find_contacts", arguments: { query: "Contacts" } };

for (const { name, sdk, serve, isStateless, isModern } of httpSetups) {
  async function start(t, extra) {
    const observed = observer({ principal: undefined, ...extra });
    const { connect } = await serve(t, () => instrument(toolServer(sdk), observed.options));
    async function callAs(token, { _meta, prepare } = {}) {
      const client = await connect({ token, prepare });
      await client.callTool({ ...FIND, _meta });
      return { ...observed.calls.at(-1), sessionId: client.transport.sessionId };
    }
    return { ...observed, callAs };
  }

  describe(name, () => {
    test("the principal is the verified issuer and subject", async (t) => {
      const { callAs, fingerprinter } = await start(t);
      const { attributes, sessionId, time } = await callAs("alice");
      const client = isModern ? { name: "test-client", version: "3.1.0" } : undefined;
      assert.equal(attributes["toolsift.arg_key_scope"], isStateless ? "approximate" : "transport_session");
      assert.deepEqual(
        attributes,
        attributesOf(fingerprinter, FIND, text("found Contacts"), { principal: ALICE, sessionId, client, now: time }),
      );
    });

    test("users of one OAuth client stay apart, even under a fixed principal and one conversation id", async (t) => {
      const { callAs } = await start(t, { principal: "everyone", conversationId: "one" });
      const [alice, bob, aliceAgain] = [await callAs("alice"), await callAs("bob"), await callAs("alice")];
      assert.notEqual(scopeOf(alice), scopeOf(bob));
      assert.equal(scopeOf(alice), scopeOf(aliceAgain));
    });

    test("a client id or a claim in _meta is no principal: no hashes, and one warning", async (t) => {
      const { callAs, errors } = await start(t);
      for (const token of ["nameless", "nameless", "no such token"]) {
        const call = await callAs(token, { _meta: { principal: "alice", sub: "alice" } });
        assert.equal(call.attributes["toolsift.arg_tracing"], "no_scope");
        assert.deepEqual(recordOf(call, "query"), { present: true });
      }
      assert.equal(errors.length, 1);
      assert.match(errors[0], /authInfo\.extra\.sub.*`principal`/);
    });

    test("callbacks see the verified token and the request", async (t) => {
      const principal = ({ authInfo }) => authInfo.clientId;
      const conversationId = ({ tool, header, meta }) => `${tool} ${header("Authorization")} ${meta.thread}`;
      const { callAs, fingerprinter } = await start(t, { principal, conversationId });
      const { attributes } = await callAs("alice", { _meta: { thread: 7 } });
      const caller = { principal: "shared-app", conversationId: "find_contacts Bearer alice 7" };
      assert.deepEqual(attributes, attributesOf(fingerprinter, FIND, text("found Contacts"), caller));
    });

    test("a client's conversation id scopes the server's records, across connections", async (t) => {
      const { callAs } = await start(t);
      const inConversation = (conversationId) =>
        callAs("alice", { prepare: (client) => instrument(client, { conversationId }) });
      const [first, second, other] = [
        await inConversation("a"),
        await inConversation(() => "a"),
        await inConversation("b"),
      ];
      assert.equal(first.attributes["toolsift.arg_key_scope"], "conversation");
      assert.equal(scopeOf(first), scopeOf(second));
      assert.notEqual(scopeOf(first), scopeOf(other));
      assert.equal(scopeOf(await callAs("alice", { _meta: { "toolsift/conversationId": "a" } })), scopeOf(first));
    });
  });
}

test("without onError, the warning goes to the console once, however many servers are made", async (t) => {
  const warn = t.mock.method(console, "warn", () => {});
  const { options } = observer({ principal: undefined, onError: undefined });
  const { sdk, serve } = httpSetups.at(-1);
  const client = await (await serve(t, () => instrument(toolServer(sdk), options))).connect({ token: "nameless" });
  for (const _ of [1, 2, 3]) await client.callTool(FIND);
  assert.equal(warn.mock.callCount(), 1);
});
