import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { createFingerprinter } from "toolsift";
import { instrument } from "toolsift/mcp";
import { KEY, observer, recordOf, textOf, until } from "./support/observe.js";
import { join, newClient, sdks } from "./support/sdks.js";
import { handlerServer, paged, text, tool } from "./support/servers.js";
import { statelessSetups } from "./support/setups.js";

const argumentsOf = ({ attributes }) =>
  Object.keys(attributes).flatMap((name) => name.match(/^toolsift\.arg\.(.*)/)?.[1] ?? []);

for (const sdk of sdks) {
  for (const side of ["server", "client"]) {
    async function start(t, list, options) {
      const observed = observer(options);
      const peers = { server: handlerServer(sdk, { list }), client: newClient(sdk) };
      instrument(peers[side], observed.options);
      await join(t, sdk, peers.server, peers.client);
      async function call(name, args) {
        const count = observed.calls.length;
        assert.equal(textOf(await peers.client.callTool({ name, arguments: args })), "ok");
        return until(() => observed.calls[count]);
      }
      return { ...observed, ...peers, call };
    }

    describe(`${sdk.name} ${side}`, () => {
      test("checks the rules against the whole list, and protects what one nearly names", async (t) => {
        const heard = [];
        const rules = { "*": { City: "presence", note: "omit" }, transfer: { to: "omit" } };
        const fingerprinter = createFingerprinter({ key: KEY, rules, onError: ({ message }) => heard.push(message) });
        const { call } = await start(t, paged([tool("a", ["city", "node"]), tool("b", ["note"])]), { fingerprinter });
        const traced = await call("a", { city: "Oslo", node: "n" });
        assert.deepEqual(recordOf(traced, "city"), { present: true });
        assert.ok(recordOf(traced, "node").fp);
        assert.match(heard.join("\n"), /^.*did you mean city\?.*\n.*rules\.transfer names none.*$/);
      });

      test("finds a schema on the last page", async (t) => {
        const { call } = await start(t, paged([tool("a"), tool("b"), tool("c", ["city"])]));
        assert.deepEqual(argumentsOf(await call("c", { city: "Oslo", other: 1 })), ["city"]);
      });

      test("learns from the caller's own list, and then asks for none", async (t) => {
        const list = t.mock.fn(() => ({ tools: [tool("a")] }));
        const { call, client, fingerprinter } = await start(t, list);
        await client.listTools();
        assert.deepEqual(
          fingerprinter.plan().map(({ argument }) => argument),
          ["query"],
        );
        assert.deepEqual(argumentsOf(await call("a", { query: "x" })), ["query"]);
        assert.equal(list.mock.callCount(), 1);
      });

      test("follows a list change that makes an argument secret", async (t) => {
        let tools = [tool("a")];
        const { call, server } = await start(t, () => ({ tools }));
        assert.ok(recordOf(await call("a", { query: "x" }), "query").eq);
        tools = [
          { name: "a", inputSchema: { type: "object", properties: { query: { type: "string", format: "password" } } } },
        ];
        await server.server.sendToolListChanged();
        assert.deepEqual(recordOf(await call("a", { query: "x" }), "query"), { present: true });
      });

      test("never takes attribute names from a call to an unlisted tool, and asks about it once", async (t) => {
        const list = t.mock.fn(() => ({ tools: [] }));
        const { call } = await start(t, list);
        for (const _ of [1, 2, 3]) assert.deepEqual(argumentsOf(await call("hidden", { chosen: "x" })), []);
        assert.equal(list.mock.callCount(), 1);
      });

      test("asks once about an unlisted tool with a long name, too", async (t) => {
        const list = t.mock.fn(() => ({ tools: [] }));
        const { call } = await start(t, list);
        for (const _ of [1, 2, 3]) await call("a".repeat(300), {});
        assert.equal(list.mock.callCount(), 1);
      });

      for (const [whose, metaOf] of [
        ["equal", () => ({})],
        ["different", (turn) => ({ "example/turn": turn })],
      ]) {
        test(`a burst of calls with ${whose} _meta shares one list, and its failure`, async (t) => {
          let fail;
          const list = t.mock.fn(() => Promise.reject(new Error("down")));
          list.mock.mockImplementationOnce(() => new Promise((_, reject) => (fail = reject)));
          const { client, calls, errors } = await start(t, list);
          await Promise.all([1, 2, 3].map((turn) => client.callTool({ name: "a", _meta: metaOf(turn) })));
          fail(new Error("down"));
          await until(() => calls.length === 3);
          assert.deepEqual([list.mock.callCount(), errors.length], [1, 1]);
        });
      }

      for (const [fault, list] of [
        ["fails", () => Promise.reject(new Error("down"))],
        ["never ends", () => ({ tools: [], nextCursor: "again" })],
      ]) {
        test(`runs the call and reports it when the list ${fault}`, async (t) => {
          const { call, errors } = await start(t, list);
          assert.deepEqual(argumentsOf(await call("a", { query: "x" })), []);
          assert.deepEqual(errors, ["toolsift: tools/list failed, so some calls get no records"]);
        });
      }

      test("stops waiting for a list that does not come", async (t) => {
        const { client, calls } = await start(t, () => new Promise(() => {}));
        t.mock.timers.enable({ apis: ["setTimeout"] });
        await client.callTool({ name: "a" });
        t.mock.timers.tick(10_000);
        t.mock.timers.reset();
        assert.equal((await until(() => calls[0])).outcome, "success");
      });

      test("writes no attribute name that is a dotted prefix of another", async (t) => {
        const { call } = await start(t, () => ({ tools: [tool("a", ["filter", "filter.name"])] }));
        const traced = await call("a", { filter: "x", "filter.name": "y" });
        const names = Object.keys(traced.attributes);
        assert.equal(argumentsOf(traced).length, 2);
        assert.deepEqual(
          names.filter((name) => names.some((other) => other.startsWith(`${name}.`))),
          [],
        );
      });
    });
  }

  test(`${sdk.name}: two servers' tools of one name keep their own schemas under one fingerprinter`, async (t) => {
    const { options, calls } = observer();
    const connect = (argument) => {
      const server = handlerServer(sdk, { list: () => ({ tools: [tool("search", [argument])] }) });
      return join(t, sdk, server, instrument(newClient(sdk), options));
    };
    const clients = [await connect("query"), await connect("pattern")];
    for (const client of clients) await client.listTools();
    for (const client of clients) await client.callTool({ name: "search", arguments: { query: "a", pattern: "b" } });
    assert.deepEqual(calls.map(argumentsOf), [["query"], ["pattern"]]);
  });
}

for (const { name, sdk, serve } of statelessSetups) {
  test(`${name}: a list that is slower than the tool still gives the call its records`, async (t) => {
    const { options, calls, errors } = observer();
    const call = t.mock.fn(() => text("ok"));
    async function list() {
      await until(() => call.mock.callCount() > 0);
      return { tools: [tool("a")] };
    }
    const client = await (await serve(t, () => instrument(handlerServer(sdk, { list, call }), options))).connect();
    assert.equal(textOf(await client.callTool({ name: "a", arguments: { query: "x" } })), "ok");
    assert.deepEqual([calls.map(argumentsOf), errors], [[["query"]], []]);
  });

  test(`${name}: a list that does not come delays one response, and is reported`, async (t) => {
    const { options, calls, errors } = observer();
    const list = () => new Promise(() => {});
    const client = await (await serve(t, () => instrument(handlerServer(sdk, { list }), options))).connect();
    const timers = t.mock.method(globalThis, "setTimeout");
    for (const _ of [1, 2, 3]) assert.equal(textOf(await client.callTool({ name: "a" })), "ok");
    assert.equal(timers.mock.calls.filter(({ arguments: [, delay] }) => delay === 2000).length, 1);
    await until(() => calls.length === 3);
    assert.deepEqual(errors, [
      "toolsift: tools/list took over 2 s, so some calls get no records. Make the server list faster",
    ]);
  });

  test(`${name}: the server callback is asked once for a call, whether or not that has to list`, async (t) => {
    const server = t.mock.fn(() => "docs");
    const { options, calls } = observer({ server });
    const list = () => ({ tools: [tool("a")] });
    const client = await (await serve(t, () => instrument(handlerServer(sdk, { list }), options))).connect();
    for (const _ of [1, 2]) await client.callTool({ name: "a", arguments: { query: "x" } });
    assert.deepEqual([calls.map(argumentsOf), server.mock.callCount()], [[["query"], ["query"]], 2]);
  });

  test(`${name}: new servers neither list nor classify again, until a minute has passed`, async (t) => {
    // The fingerprinter reports a rule that matches nothing whenever it takes in a new schema.
    const onError = t.mock.fn();
    const fingerprinter = createFingerprinter({ key: KEY, rules: { a: { missing: "omit" } }, onError });
    const { options, calls } = observer({ fingerprinter });
    const list = t.mock.fn(() => ({ tools: [tool("a")] }));
    const { connect } = await serve(t, () => instrument(handlerServer(sdk, { list }), options));
    const client = await connect();
    const call = () => client.callTool({ name: "a", arguments: { query: "x" } });
    for (const _ of [1, 2, 3]) await call();
    assert.equal(list.mock.callCount(), 1);

    const later = Date.now() + 61_000;
    t.mock.method(Date, "now", () => later);
    await call();
    assert.equal(list.mock.callCount(), 2);
    assert.equal(onError.mock.callCount(), 1);
    assert.deepEqual(calls.map(argumentsOf), Array(4).fill(["query"]));
  });
}

for (const sdk of sdks) {
  test(`${sdk.name}: a client that closes right after its only call still has that call recorded`, async (t) => {
    const { options, calls } = observer();
    const list = () => new Promise((resolve) => setTimeout(resolve, 50, { tools: [tool("a")] }));
    const client = instrument(await join(t, sdk, handlerServer(sdk, { list })), options);
    await client.callTool({ name: "a", arguments: { query: "Ada" } });
    await client.close();
    assert.ok(recordOf(calls[0], "query").fp);
  });
}
