import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { indexClients } from "toolsift/mcp";
import { textOf, until } from "./support/observe.js";
import { join, newClient, v1, v2 } from "./support/sdks.js";
import { namesOf } from "./support/search.js";
import { handlerServer, paged, text, tool } from "./support/servers.js";

/** A server whose answers say who was called, and how. */
const serverOf = (sdk, label, list) =>
  handlerServer(sdk, { list, call: ({ name, arguments: args }) => text(JSON.stringify([label, name, args])) });
const clientOf = (t, sdk, label, tools) => join(t, sdk, serverOf(sdk, label, paged(tools)));

test("clients of both SDKs share one index, and a call reaches the right one", async (t) => {
  const docs = await clientOf(t, v1, "docs", [tool("search", ["query"], { description: "Wiki pages" }), tool("read")]);
  const code = await clientOf(t, v2, "code", [tool("search", ["query"], { description: "Source files" })]);
  const index = await indexClients({ docs, code });
  assert.deepEqual([namesOf(index.tools), index.down], [["docs__search", "docs__read", "code__search"], []]);
  assert.equal((await index.select("the wiki")).names[0], "docs__search");
  assert.deepEqual(
    [index.route("code__search"), index.route("search")],
    [{ server: "code", name: "search" }, undefined],
  );

  for (const server of ["docs", "code"]) {
    for (const args of [{ query: "a" }, '{"query":"a"}']) {
      const result = await index.callTool({ name: `${server}__search`, arguments: args });
      assert.deepEqual(JSON.parse(textOf(result)), [server, "search", { query: "a" }]);
    }
    await assert.rejects(index.callTool({ name: `${server}__search` }, { signal: AbortSignal.abort() }));
  }
  assert.match(textOf(await index.callTool({ name: "search" })), /no such tool/);
  assert.match(textOf(await index.callTool({ name: "docs__search", arguments: "{" })), /as an object/);

  const search = index.searchTool();
  assert.match(search.definition.description, /docs \(2\).*\ncode \(1\)/);
  assert.deepEqual((await search.run({ group: "code" })).names, ["code__search"]);
});

test("a call with a member that would be lost is refused with the schema", async (t) => {
  const index = await indexClients({ files: await clientOf(t, v2, "files", [tool("delete", ["folder", "dry_run"])]) });
  const call = { name: "files__delete", arguments: { folder: "a" } };
  for (const lossy of [
    { ...call, dry_run: true },
    { name: call.name, input: call.arguments },
  ]) {
    const result = await index.callTool(lossy);
    assert.equal(result.isError, true);
    assert.match(textOf(result), /Nothing was run.*"folder":\{"type"/);
  }
  const item = { ...call, type: "function_call", id: "1", call_id: "2", status: "completed" };
  assert.deepEqual(JSON.parse(textOf(await index.callTool(item))), ["files", "delete", { folder: "a" }]);
});

test("a tool that was renamed is still known by its own name", async (t) => {
  const clients = { "my files": await clientOf(t, v1, "files", [tool("files.delete"), tool("read")]) };
  const index = await indexClients(clients, { onError: assert.fail });
  for (const name of ["files.delete", "files.*", "my files__files.delete"]) {
    assert.deepEqual((await index.select("", { never: [name] })).names, ["my_files__read"]);
  }
});

test("whatever servers and tools are called, names are safe and distinct, and lead back", async (t) => {
  const piece = fc.constantFrom("a", "b", "_", "__", ".", " ", "é", "工", "1", "-", "long".repeat(9));
  const name = fc.string({ unit: piece, minLength: 1, maxLength: 4 });
  const servers = fc.dictionary(name, fc.uniqueArray(name, { maxLength: 6 }), { maxKeys: 5 });
  const property = fc.asyncProperty(servers, async (given) => {
    const clients = {};
    for (const [server, names] of Object.entries(given)) {
      const tools = names.map((name) => tool(name));
      clients[server] = await clientOf(t, v1, server, tools);
    }
    const index = await indexClients(clients);
    for (const { name } of index.tools) assert.match(name, /^[a-zA-Z][\w-]{0,63}$/);
    assert.deepEqual(
      index.tools.map(({ name }) => index.route(name)),
      Object.entries(given).flatMap(([server, names]) => names.map((name) => ({ server, name }))),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test("a name goes on meaning its tool when a namesake comes, and the other server's stay", async (t) => {
  const tools = [tool("files.read")];
  const server = serverOf(v2, "docs", () => ({ tools }));
  const index = await indexClients({
    "my docs": await join(t, v2, server),
    code: await clientOf(t, v1, "code", [tool("a")]),
  });
  const [before] = namesOf(index.tools);
  tools.unshift(tool("files_read"));
  await server.server.sendToolListChanged();
  assert.deepEqual(namesOf(await index.rank("files")).sort(), ["my_docs__files_read", before]);
  assert.deepEqual([index.route(before).name, index.tools.length], ["files.read", 3]);
});

test("a client that is not connected, fails or hangs spoils no other, is named, and joins later", async (t) => {
  let [list, release] = [() => Promise.reject(new Error("broken"))];
  const clients = {
    docs: await clientOf(t, v1, "docs", [tool("read_page")]),
    off: newClient(v2),
    failing: await join(
      t,
      v1,
      serverOf(v1, "failing", () => list()),
    ),
    hanging: await join(
      t,
      v2,
      serverOf(v2, "hanging", () => new Promise((resolve) => (release = resolve))),
    ),
  };
  const errors = new Set();
  const index = await indexClients(clients, { onError: ({ message }) => errors.add(message.split(": ")[1]) });
  const down = ["off", "failing", "hanging"];
  assert.deepEqual([namesOf(await index.rank("read")), index.down, [...errors]], [["docs__read_page"], down, down]);
  assert.match((await index.searchTool().run({ query: "mail" })).text, /down or starting: off, failing, hanging\./);

  list = () => ({ tools: [tool("read_mail")] });
  release({ tools: [tool("read_log")] });
  await join(t, v2, serverOf(v2, "off", paged([tool("read_row")])), clients.off);
  await until(async () => (await index.rank("read")).length === 4);
  await clients.docs.close();
  await index.refresh();
  assert.deepEqual(index.down, ["docs"]);
  assert.deepEqual(
    await index.callTool({ name: "docs__read_page" }),
    text("The server docs is down.", { isError: true }),
  );
});

test("a snapshot serves the tools of every client", async (t) => {
  const clients = {
    docs: await clientOf(t, v1, "docs", [tool("a")]),
    code: await clientOf(t, v2, "code", [tool("b")]),
  };
  const embed = t.mock.fn((texts) => texts.map(() => [1, 0]));
  const snapshot = (await indexClients(clients, { embed, model: "m" })).snapshot();
  await indexClients(clients, { embed, model: "m", snapshot });
  assert.equal(embed.mock.callCount(), 1);
});

test("a programmer's mistake is named", async () => {
  await assert.rejects(indexClients(newClient(v1)), /clients must be an object of clients/);
  await assert.rejects(indexClients({ docs: undefined }), /clients\.docs must be an MCP client/);
  await assert.rejects(indexClients({}, { embedd: 1 }), /embedd/);
});
