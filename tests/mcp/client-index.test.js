import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { indexClient, instrument } from "toolsift/mcp";
import { observer, until } from "./support/observe.js";
import { join, newClient, sdks } from "./support/sdks.js";
import { namesOf } from "./support/search.js";
import { handlerServer, paged, text, tool } from "./support/servers.js";
import { modernSetups, setups } from "./support/setups.js";

for (const { name, sdk, serve, isStateless, isModern } of setups) {
  test(`${name}: the index covers every page and follows changes, and listTools stays whole`, async (t) => {
    const tools = [tool("list_tags"), tool("create_issue"), tool("rename_branch")];
    let server;
    const factory = () =>
      (server = handlerServer(sdk, { list: paged(tools), cacheHints: { "tools/list": { ttlMs: 60_000 } } }));
    const { connect, notify } = await serve(t, factory);
    const client = await connect({ prepare: (client) => instrument(client, observer().options) });
    const before = await client.listTools();
    const index = await indexClient(client);
    assert.deepEqual((await index.select("rename a branch")).tools, [tools[2]]);
    assert.deepEqual(await client.listTools(), before);

    tools.splice(1, 2, tool("delete_branch"));
    // A stateless server of 2025 has no way to tell its clients.
    const announce = !isStateless
      ? () => server.server.sendToolListChanged()
      : isModern
        ? notify.toolsChanged
        : index.refresh;
    // Announced again and again, since a client opens its stream for notifications in the background.
    await until(async () => (await announce()) ?? index.tools.length === 2);
    assert.deepEqual(namesOf(await index.rank("branch")), ["delete_branch"]);
  });
}

for (const sdk of sdks) {
  describe(sdk.name, () => {
    async function start(t, list, options, client) {
      const server = handlerServer(sdk, { list });
      const index = await indexClient(await join(t, sdk, server, client), options);
      return { index, announce: () => server.server.sendToolListChanged() };
    }

    test("a selection waits for an announced change, and the user's own handler still hears of it", async (t) => {
      let tools = [tool("old_tool")];
      const onChanged = t.mock.fn();
      const client = newClient(sdk, { listChanged: { tools: { onChanged, autoRefresh: false, debounceMs: 0 } } });
      const { index, announce } = await start(t, () => ({ tools }), {}, client);
      const keep = index.toolFilter();
      tools = [tool("new_tool"), tool("other")];
      await announce();
      assert.deepEqual((await index.select("new")).names, ["new_tool"]);
      assert.deepEqual(await Promise.all(tools.map((tool) => keep({ runContext: { query: "new" } }, tool))), [
        true,
        false,
      ]);
      assert.equal(onChanged.mock.callCount(), 1);
    });

    test("a burst of changes makes at most two lists, and only new tools are embedded", async (t) => {
      const [tools, embedded] = [[tool("a")], []];
      const list = t.mock.fn(() => ({ tools }));
      const embed = (texts) => texts.map((text) => [embedded.push(text), 1]);
      const { index, announce } = await start(t, list, { embed });
      const perTool = embedded.length;
      tools.push(tool("b"));
      await Promise.all(Array.from({ length: 20 }, announce));
      await until(() => index.tools.length === 2);
      assert.ok(list.mock.callCount() <= 3);
      assert.equal(embedded.length, 2 * perTool);
    });

    test("a failed refresh keeps the tools, is reported, and is tried again", async (t) => {
      let list = () => ({ tools: [tool("old_tool")] });
      const errors = [];
      const { index, announce } = await start(t, () => list(), { onError: ({ message }) => errors.push(message) });
      list = () => Promise.reject(new Error("down"));
      await announce();
      assert.deepEqual(namesOf(await index.rank("tool")), ["old_tool"]);
      assert.match(errors[0], /^toolsift: refreshing the tool index failed\. It keeps its tools/);
      list = () => ({ tools: [tool("new_tool")] });
      assert.deepEqual(namesOf(await index.rank("tool")), ["new_tool"]);
    });

    test("it follows a new connection, until it is closed", async (t) => {
      const client = newClient(sdk);
      const { index } = await start(t, () => ({ tools: [tool("first_tool")] }), {}, client);
      async function reconnect(name) {
        await client.close();
        await join(t, sdk, handlerServer(sdk, { list: () => ({ tools: [tool(name)] }) }), client);
        return namesOf(await index.rank("tool"));
      }
      assert.deepEqual(await reconnect("second_tool"), ["second_tool"]);
      await index.close();
      assert.deepEqual(await reconnect("third_tool"), ["second_tool"]);
    });

    test("the client still checks the output of a tool on the first page", async (t) => {
      const typed = tool("typed", [], { outputSchema: { type: "object", required: ["count"] } });
      const server = handlerServer(sdk, {
        list: paged([typed, tool("other")]),
        call: () => text("", { structuredContent: {} }),
      });
      const client = await join(t, sdk, server, instrument(newClient(sdk), observer().options));
      await indexClient(client);
      await assert.rejects(client.callTool({ name: "typed" }), /output schema/);
    });

    test("a server with no tools gives an empty index", async (t) => {
      const client = await join(t, sdk, new sdk.McpServer({ name: "empty", version: "1" }));
      assert.deepEqual((await indexClient(client)).tools, []);
    });

    test("it refuses a client that is not connected, a misspelt option and endless pages", async (t) => {
      await assert.rejects(indexClient(newClient(sdk)), /needs a connected client/);
      await assert.rejects(indexClient(handlerServer(sdk, {})), /For a server, use instrument/);
      await assert.rejects(
        start(t, () => ({ tools: [] }), { embedd: 1 }),
        /embedd/,
      );
      await assert.rejects(
        start(t, ({ cursor }) => ({ tools: [], nextCursor: `${cursor}+` })),
        /pages|pagination/,
      );
    });
  });
}

for (const { name, sdk, serve } of setups) {
  test(`${name}: a list that expires is read again, and not before`, async (t) => {
    t.mock.timers.enable({ apis: ["Date"], now: Date.now() });
    let tools = [tool("old_tool")];
    const list = t.mock.fn(() => ({ tools, ttlMs: 5000 }));
    function factory() {
      const server = new sdk.McpServer({ name: "silent", version: "1" });
      server.server.registerCapabilities({ tools: {} });
      server.server.setRequestHandler(sdk.methods.list, list);
      return server;
    }
    const index = await indexClient(await (await serve(t, factory)).connect());
    tools = [tool("new_tool")];
    assert.deepEqual(namesOf(await index.rank("tool")), ["old_tool"]);
    t.mock.timers.tick(5000);
    const answers = await Promise.all([index.rank("tool"), index.rank("tool")]);
    assert.deepEqual([namesOf(answers.flat()), list.mock.callCount()], [["new_tool", "new_tool"], 2]);
  });
}

for (const { name, sdk, serve } of modernSetups) {
  for (const listChanged of [true, false]) {
    test(`${name}, listChanged ${listChanged}: a ttlMs of 0 is a minute to the index and to instrument`, async (t) => {
      t.mock.timers.enable({ apis: ["Date"], now: Date.now() });
      const list = t.mock.fn(() => ({ tools: [tool("a")], ttlMs: 0 }));
      function factory() {
        const server = new sdk.McpServer({ name: "uncached", version: "1" });
        server.server.registerCapabilities({ tools: { listChanged } });
        server.server.setRequestHandler(sdk.methods.list, list);
        server.server.setRequestHandler(sdk.methods.call, () => text("ok"));
        return server;
      }
      const { connect } = await serve(t, factory);
      const { options, calls } = observer();
      const client = await connect({ prepare: (client) => instrument(client, options) });
      const index = await indexClient(client);
      async function call() {
        const count = calls.length;
        await client.callTool({ name: "a" });
        await until(() => calls[count]);
      }
      for (const use of [() => index.rank("a"), call]) {
        list.mock.resetCalls();
        t.mock.timers.tick(59_000);
        await use();
        assert.equal(list.mock.callCount(), 0);
        t.mock.timers.tick(1000);
        await use();
        assert.equal(list.mock.callCount(), 1);
      }
    });
  }
}

for (const sdk of sdks) {
  test(`${sdk.name}: while a list hangs the old one answers, and the new one counts when it comes`, async (t) => {
    let [list, release] = [() => ({ tools: [tool("old_tool")] })];
    const errors = [];
    const server = handlerServer(sdk, { list: () => list() });
    const index = await indexClient(await join(t, sdk, server), { onError: ({ message }) => errors.push(message) });
    list = () => new Promise((resolve) => (release = resolve));
    await server.server.sendToolListChanged();
    assert.deepEqual(namesOf(await index.rank("tool")), ["old_tool"]);
    assert.match(errors.join("\n"), /^toolsift: the server is slow to answer tools\/list\..*$/);

    const nextTurn = new Promise((resolve) => setImmediate(resolve, []));
    assert.deepEqual(namesOf(await Promise.race([index.rank("tool"), nextTurn])), ["old_tool"]);
    release({ tools: [tool("new_tool")] });
    await until(async () => (await index.rank("new")).length === 1);
  });
}
