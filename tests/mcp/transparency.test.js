// Tracing changes no result, order, authorization or cancellation, whatever breaks.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { requireScopes } from "@modelcontextprotocol/server";
import { instrument } from "toolsift/mcp";
import { attributesOf, observer, recordOf, textOf, until } from "./support/observe.js";
import { join, newClient, sdks, v2 } from "./support/sdks.js";
import { handlerServer, text, tool, toolServer } from "./support/servers.js";
import { httpSetups } from "./support/setups.js";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

function fail() {
  throw new Error("broken");
}

const brokenSpan = { spanContext: fail, isRecording: fail, setAttributes: fail, setStatus: fail, end: fail };

const BROKEN = {
  "the tracer": { tracer: { startSpan: fail } },
  "a span": { tracer: { startSpan: () => brokenSpan } },
  onCall: { onCall: fail },
  "an async onCall": { onCall: async () => fail() },
  principal: { principal: fail },
  "an async principal": { principal: async () => fail() },
  conversationId: { conversationId: fail },
  isFailure: { isFailure: fail },
  "the guard": { guard: { check: fail, observe: fail } },
  "the fingerprinter": { fingerprinter: { prefix: "toolsift", record: fail, addTools: (tools) => tools.map(fail) } },
};

const CALLS = [
  { name: "find_contacts", arguments: { query: "a" } },
  { name: "find_contacts", arguments: { query: 7 } },
  { name: "crash", arguments: { reason: "b" } },
  { name: "missing" },
  { arguments: {} },
];

async function resultsOf(client) {
  const settled = await Promise.allSettled([...CALLS.map((call) => client.callTool(call)), client.listTools()]);
  return settled.map(({ value, reason }) => value ?? reason.message);
}

for (const sdk of sdks) {
  describe(sdk.name, () => {
    for (const [what, broken] of Object.entries(BROKEN)) {
      test(`results are the same when ${what} throws, and so does onError`, async (t) => {
        const reports = [];
        const onError = (error) => fail(reports.push(error));
        const { options } = observer({ ...broken, onError });
        const client = await join(t, sdk, instrument(toolServer(sdk), options), instrument(newClient(sdk), options));
        assert.deepEqual(await resultsOf(client), await resultsOf(await join(t, sdk, toolServer(sdk))));
        assert.ok(reports.some(({ cause }) => cause?.message === "broken"));
      });
    }

    test("calls run in order and do not wait for a slow tools/list", async (t) => {
      const [listing, ran] = [{}, []];
      listing.promise = new Promise((resolve) => (listing.resolve = resolve));
      const call = ({ arguments: args }) => {
        ran.push(args.query);
        args.options.mode = "changed by the tool";
        return text("ok");
      };
      const { options, calls, fingerprinter } = observer({ conversationId: "c" });
      const client = await join(t, sdk, instrument(handlerServer(sdk, { list: () => listing.promise, call }), options));
      const argsOf = (query) => ({ query, options: { mode: "fast" } });
      await Promise.all(["a", "b", "c"].map((query) => client.callTool({ name: "run", arguments: argsOf(query) })));
      assert.deepEqual([ran, calls], [["a", "b", "c"], []]);

      listing.resolve({ tools: [tool("run", ["query", "options"])] });
      await until(() => calls.length === 3);
      const expected = attributesOf(fingerprinter, { name: "run", arguments: argsOf("a") }, text("ok"), {
        principal: "local-user",
        conversationId: "c",
      });
      assert.deepEqual(calls[0].attributes, expected);
    });

    test("a client that passes maxTotalTimeout ends its call", async (t) => {
      async function call(_params, { meta, notify, signal }) {
        const progress = {
          method: "notifications/progress",
          params: { progressToken: meta.progressToken, progress: 1 },
        };
        await until(() => calls.length > 0 || signal.aborted || void notify(progress));
        return text("late");
      }
      const { options, calls } = observer();
      const server = handlerServer(sdk, { list: () => ({ tools: [] }), call });
      const client = await join(t, sdk, server, instrument(newClient(sdk), options));
      const limits = { onprogress() {}, resetTimeoutOnProgress: true, maxTotalTimeout: 1, timeout: 3000 };
      await assert.rejects(sdk.callTool(client, { name: "run" }, limits), /Maximum total timeout/);
      await until(() => calls.length > 0);
      assert.equal(calls[0].outcome, "cancelled");
    });

    test("two calls with one id are both traced", async (t) => {
      const { options, calls } = observer();
      const { transport } = await join(t, sdk, instrument(toolServer(sdk), options));
      for (const params of CALLS.slice(0, 2))
        transport.send({ jsonrpc: "2.0", id: "same", method: "tools/call", params });
      await until(() => calls.length === 2);
      assert.deepEqual(calls.map(({ failed }) => failed).sort(), [false, true]);
    });

    test("a finished call's state is freed while its connection lasts", async (t) => {
      const spans = [];
      function startSpan() {
        const span = { spanContext: () => ({}), setAttributes() {}, setStatus() {}, updateName() {}, end() {} };
        spans.push(new WeakRef(span));
        return span;
      }
      const { options } = observer({ tracer: { startSpan } });
      const client = await join(t, sdk, instrument(toolServer(sdk), options), instrument(newClient(sdk), options));
      await resultsOf(client);
      await sdk.callTool(client, { name: "wait", arguments: {} }, { timeout: 1 }).catch(() => {});
      assert.equal(spans.length, 12);
      await until(() => collectGarbage() ?? spans.every((span) => span.deref() === undefined));
    });

    test("a list that could not be sent is no longer awaited", async (t) => {
      const { options, fingerprinter } = observer();
      const client = await join(t, sdk, toolServer(sdk));
      const send = t.mock.method(client.transport, "send", async () => fail());
      await assert.rejects(instrument(client, options).listTools(), /broken/);
      // An entry that was left behind would take this for its answer.
      const { id } = send.mock.calls[0].arguments[0];
      client.transport.onmessage({ jsonrpc: "2.0", id, result: { tools: [tool("late")] } });
      assert.deepEqual(fingerprinter.plan(), []);
    });

    test("a server and a client can be instrumented after they connect, and again connect", async (t) => {
      const { options, calls } = observer();
      const server = toolServer(sdk);
      const client = await join(t, sdk, server);
      for (const peer of [server.server, client]) instrument(peer, options);
      await client.callTool(CALLS[0]);
      await client.close();
      await join(t, sdk, server, client);
      await client.callTool(CALLS[0]);
      await until(() => calls.length >= 4);
      assert.deepEqual(
        calls.map((call) => "eq" in recordOf(call, "query")),
        [true, true, true, true],
      );
    });

    test("a call that is queued before the server connects is traced", async () => {
      const { options, calls } = observer();
      const [clientEnd, serverEnd] = sdk.InMemoryTransport.createLinkedPair();
      await clientEnd.send({ jsonrpc: "2.0", id: 1, method: "tools/call", params: CALLS[0] });
      await instrument(toolServer(sdk), options).connect(serverEnd);
      const call = await until(() => calls[0]);
      assert.deepEqual([call.tool, call.outcome, calls.length], ["find_contacts", "success", 1]);
      assert.deepEqual(Object.keys(recordOf(call, "query")), ["eq", "fp"]);
    });
  });
}

for (const { name, serve } of httpSetups.filter(({ sdk }) => sdk === v2)) {
  test(`${name}: a tool's scope check still answers 403`, async (t) => {
    const [onServer, onClient] = [observer(), observer()];
    const { connect } = await serve(t, () => {
      const server = instrument(toolServer(v2), onServer.options);
      server.registerTool("wipe", { scopeChallenge: requireScopes("admin") }, () => text("wiped"));
      return server;
    });
    const client = await connect({ prepare: (client) => instrument(client, onClient.options) });
    await assert.rejects(client.callTool({ name: "wipe" }), /scope/i);
    await until(() => onClient.calls.length > 0);
    assert.deepEqual([onClient.calls[0].outcome, onServer.calls], ["transport_error", []]);
    assert.equal(textOf(await (await connect({ token: "admin" })).callTool({ name: "wipe" })), "wiped");
  });
}
