// One index behind many callers.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { createToolIndex } from "toolsift";
import { instrument } from "toolsift/mcp";
import { join, sdks } from "./support/sdks.js";
import { found, namesOf } from "./support/search.js";
import { handlerServer, tool } from "./support/servers.js";
import { statelessSetups } from "./support/setups.js";

const toolsNamed = (prefix, length) => Array.from({ length }, (_, number) => tool(`${prefix}_n${number}`));

/** An embedder that takes a moment, and keeps the texts of tools. */
function slowEmbedder() {
  const texts = [];
  async function embed(batch, { kind }) {
    if (kind === "tool") texts.push(...batch);
    await sleep(2);
    return batch.map((text) => [1, text.length % 7]);
  }
  return { embed, texts };
}

for (const { name, sdk, serve } of statelessSetups) {
  test(`${name}: 50 first searches at once embed each text once`, async (t) => {
    const { embed, texts } = slowEmbedder();
    const search = { index: await createToolIndex([], { embed }) };
    const list = () => ({ tools: toolsNamed("shared", 300) });
    const client = await (await serve(t, () => instrument(handlerServer(sdk, { list }), { search }))).connect();
    const names = namesOf(toolsNamed("shared", 50));
    const answers = await Promise.all(names.map((name) => found(client, name)));
    assert.deepEqual([answers.map(([first]) => first.name), texts.length], [names, 600]);
  });
}

for (const sdk of sdks) {
  describe(sdk.name, () => {
    const userOf = (t, index, tools) =>
      join(t, sdk, instrument(handlerServer(sdk, { list: () => ({ tools }) }), { search: { index } }));

    test("users who come at once with nearly equal lists embed what they share once", async (t) => {
      const { embed, texts } = slowEmbedder();
      const index = await createToolIndex([], { embed });
      const own = toolsNamed("own", 20);
      const clients = await Promise.all(own.map((one) => userOf(t, index, [one, ...toolsNamed("shared", 150)])));
      const answers = await Promise.all(clients.map((client, user) => found(client, own[user].name)));
      assert.deepEqual([answers.map(([first]) => first), texts.length], [own, 2 * 170]);
    });

    test("users who bring new tools and leave are forgotten, and the tools that they share are not", async (t) => {
      const { embed, texts } = slowEmbedder();
      const index = await createToolIndex([tool("given")], { embed });
      const stays = await userOf(t, index, [tool("resident")]);
      const sizes = [];
      for (let user = 1; user <= 400; user++) {
        const own = toolsNamed(`user${user}`, 3);
        const client = await userOf(t, index, [tool("shared"), ...own]);
        assert.deepEqual((await found(client, own[2].name))[0], own[2]);
        await client.close();
        if (user % 100 !== 0) continue;
        assert.deepEqual(namesOf(await found(stays, "resident")), ["resident"]);
        sizes.push(index.tools.length);
      }
      assert.equal(sizes[3], sizes[2]);
      assert.equal(texts.length, 2 * (3 + 400 * 3));
      assert.deepEqual(namesOf(index.tools.slice(0, 3)), ["given", "resident", "shared"]);
    });

    test("more users at once than the index keeps all get their answers", async (t) => {
      const index = await createToolIndex([], { embed: slowEmbedder().embed });
      const own = toolsNamed("own", 300);
      const clients = await Promise.all(own.map((one) => userOf(t, index, [one])));
      assert.deepEqual((await Promise.all(clients.map((client) => found(client, "own")))).flat(), own);
    });

    test("listed tools can be learned about, ranked directly and kept in a snapshot", async (t) => {
      const { embed, texts } = slowEmbedder();
      const tools = [tool("open_ticket"), tool("send_invoice")];
      const [plain, embedding] = [await createToolIndex([]), await createToolIndex([], { embed, model: "m" })];
      const client = await userOf(t, plain, tools);
      assert.deepEqual(await found(client, "grumble"), []);
      await plain.learn("grumble", ["open_ticket"]);
      assert.deepEqual(await found(client, "grumble"), [tools[0]]);
      assert.deepEqual(namesOf(await plain.rank("invoice")), ["send_invoice"]);

      await found(await userOf(t, embedding, tools), "ticket");
      await createToolIndex(tools, { embed, model: "m", snapshot: embedding.snapshot() });
      await embedding.update(tools);
      assert.equal(texts.length, 4);
    });

    test("an index of the user's own making ranks each caller by their own definitions", async (t) => {
      const index = {
        tools: [],
        async update(tools) {
          await sleep(2);
          this.tools = tools;
        },
        async rank(query, { only }) {
          return this.tools.filter((tool) => only(tool) && tool.description.includes(query)).map((tool) => ({ tool }));
        },
      };
      const own = ["merger", "stock"].map((description) => tool("custom", [], { description }));
      const clients = await Promise.all(own.map((one) => userOf(t, index, [one])));
      const answers = (query) => Promise.all(clients.map((client) => found(client, query)));
      assert.deepEqual(await answers("merger"), [[own[0]], []]);
      assert.deepEqual(await answers("stock"), [[], [own[1]]]);

      index.update = () => Promise.reject(new Error("full"));
      t.mock.method(console, "warn", () => {});
      await assert.rejects(found(await userOf(t, index, [tool("new")]), "new"), { code: -32603 });
    });
  });
}
