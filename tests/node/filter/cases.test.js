// Faults that users of similar products reported.

import assert from "node:assert/strict";
import { test } from "node:test";
import { createToolIndex } from "toolsift";
import { indexOf, OFFICE, ranked, recordingEmbedder, scored, tool, topicVector } from "./support.js";

test("tools that the query names come first", async () => {
  const decoys = Array.from({ length: 98 }, (_, n) =>
    tool(`rename_branch_and_list_tags_${n}`, "Rename a branch and list tags: rename, branch, list, tags"),
  );
  const tools = [...decoys, tool("rename_branch", "Changes a ref"), tool("list_tags", "Shows the refs")];
  for (const embed of [undefined, (texts) => texts.map((text) => [1, text.length])]) {
    const index = await createToolIndex(tools, { embed });
    for (const query of [
      "rename_branch list_tags",
      "Call `rename_branch`, then LIST_TAGS.",
      "用rename_branch和list_tags",
    ]) {
      assert.deepEqual((await ranked(index, query, { limit: 2 })).sort(), ["list_tags", "rename_branch"]);
      assert.deepEqual((await index.select(query)).names.slice(0, 2).sort(), ["list_tags", "rename_branch"]);
    }
  }
});

test("a name that is an ordinary word is lifted only when it is the whole query", async () => {
  const index = await createToolIndex([
    tool("search"),
    tool("search_flights", "Search flights; search fares"),
    tool("help"),
  ]);
  assert.equal((await ranked(index, "search for flights"))[0], "search_flights");
  assert.equal((await ranked(index, "search"))[0], "search");
  assert.deepEqual(await ranked(index, "help"), ["help"]);
});

for (const [query, name, description] of [
  ["add person", "addPerson"],
  ["create edge", "canvas_create_edge"],
  ["scheduling", "t", "Schedule a meeting"],
  ["issues", "create_issue"],
  ["счёт", "t", "Показать счёт"],
  ["СЧЕТ", "t", "Показать счёт"],
  ["天气", "t", "查询城市天气预报"],
  ["猫", "t", "查询猫图片"],
  ["날씨", "t", "도시의 날씨를 조회합니다"],
  ["cafe", "t", "Find a café"],
  ["café", "t", "Find a cafe"],
  ["ｓｔｒａｓｓｅ", "t", "Straße suchen"],
  ["github", "t", "Search GitHub"],
  ["log out", "logout"],
  ["summarize https://example.com/a", "t", "Fetch a URL"],
]) {
  test(`"${query}" finds ${description ?? name} with no embedder`, async () => {
    const index = await createToolIndex([tool("play_song", "Play music"), tool(name, description)]);
    assert.deepEqual(await ranked(index, query), [name]);
  });
}

test("nothing matches inside a word", async () => {
  const index = await createToolIndex([tool("spreadsheet_open"), tool("thread_list"), tool("read_file")]);
  assert.deepEqual(await ranked(index, "read"), ["read_file"]);
});

test("a prefix that every name has does not decide", async () => {
  const names = ["go", "take_full_page_screenshot", "close_cloud_browser", "click"];
  const index = await createToolIndex(names.map((name) => tool(`acme-cloud-browser-mcp__${name}`)));
  const [best, second] = await index.rank("acme-cloud-browser-mcp screenshot");
  assert.equal(best.name, "acme-cloud-browser-mcp__take_full_page_screenshot");
  assert.ok(second.score < 0.6);
});

test("every provider's shape reads alike, and the caller's own objects come back", async () => {
  const expected = await scored(await createToolIndex(OFFICE), "the path of a file, or a city");
  const shapes = [
    { tools: OFFICE, nextCursor: "2" },
    OFFICE.map(({ inputSchema, ...rest }) => ({ type: "function", function: { ...rest, parameters: inputSchema } })),
    OFFICE.map(({ inputSchema, ...rest }) => ({ type: "function", ...rest, parameters: inputSchema })),
    OFFICE.map(({ inputSchema, ...rest }) => ({ ...rest, input_schema: inputSchema })),
    OFFICE.map(({ inputSchema, ...rest }) => ({ toolSpec: { ...rest, inputSchema: { json: inputSchema } } })),
    Object.fromEntries(OFFICE.map(({ name, ...rest }) => [name, rest])),
  ];
  for (const shape of shapes) {
    const { index, errors } = await indexOf(shape);
    assert.deepEqual(await scored(index, "the path of a file, or a city"), expected);
    assert.equal((await index.select("forecast")).tools[0], Object.values(shape.tools ?? shape)[0]);
    assert.deepEqual(errors, []);
  }
});

test("a built-in tool, or one with a null description, is ranked by its name", async () => {
  const tools = [{ type: "web_search_preview" }, { type: "bash_20250124", name: "bash" }, tool("get_time", null)];
  for (const embed of [undefined, recordingEmbedder()]) {
    const { index, errors } = await indexOf(tools, { embed });
    assert.equal((await index.rank("search the web"))[0].tool, tools[0]);
    assert.equal((await ranked(index, "what time is it"))[0], "get_time");
    assert.deepEqual((await index.select("")).tools, tools);
    assert.deepEqual(errors, []);
  }
});

test("two tools of one name both stay, told apart by id", async () => {
  const tools = ["wiki", "shop"].map((server) => ({ ...tool("search", `Search the ${server}`), server }));
  const { index, errors } = await indexOf(tools, { id: ({ server, name }) => `${server}/${name}` });
  assert.deepEqual((await index.select("search the shop")).ids, ["shop/search", "wiki/search"]);
  assert.deepEqual((await index.select("search", { never: ["shop/search"] })).ids, ["wiki/search"]);
  assert.deepEqual((await index.select("search", { never: ["search"] })).ids, []);
  assert.deepEqual(errors, []);

  const without = await indexOf(tools);
  assert.deepEqual((await without.index.select("search the shop")).tools, tools.toReversed());
  assert.match(without.errors[0], /"search" has the id of another tool/);
});

test("the same tools in another order rank the same, ties included, from a saved cache", async () => {
  const tools = [...OFFICE, ...["a", "b", "c", "d"].map((letter) => tool(`file_${letter}`, "A file"))];
  const first = await createToolIndex(tools, { embed: recordingEmbedder(), model: "topics" });
  const embed = recordingEmbedder();
  const second = await createToolIndex(tools.toReversed(), { embed, model: "topics", snapshot: first.snapshot() });
  assert.deepEqual(await scored(second, "mail a file"), await scored(first, "mail a file"));
  assert.deepEqual(embed.texts("tool"), []);
});

test("when the list changes from A, B to C, D, only C and D are embedded, and A and B are gone", async () => {
  const embed = recordingEmbedder();
  const index = await createToolIndex([tool("alpha"), tool("beta")], { embed });
  embed.calls.length = 0;
  await index.update([tool("gamma"), tool("delta")]);
  assert.deepEqual(embed.texts("tool"), ["gamma", "delta"]);
  assert.deepEqual((await ranked(index, "alpha beta")).sort(), ["delta", "gamma"]);
});

test("earlier tools keep their order, and new ones are appended", async () => {
  const index = await createToolIndex(OFFICE);
  let previous = [];
  for (const query of ["play music", "send an email", "thanks!", "the forecast, and more music"]) {
    const { ids } = await index.select(query, { previous, always: ["ask_user"], fallback: "always" });
    assert.deepEqual(ids.slice(0, previous.length), previous);
    previous = ids;
  }
  assert.deepEqual(previous, ["ask_user", "play_song", "send_email", "get_weather"]);
});

test("a description that is too long for the embedder costs no tool its vector", async () => {
  const embed = (texts) => {
    if (texts.some((text) => text.length > 500)) throw new Error("input too long");
    return texts.map(topicVector);
  };
  const { index, errors } = await indexOf([tool("verbose", "About jazz. ".repeat(9000)), ...OFFICE], { embed });
  const { matches, degraded } = await index.select("a song");
  assert.equal(degraded, undefined);
  assert.ok(matches.find(({ name }) => name === "verbose").cosine > 0.5);
  assert.equal((await index.rank("anything")).filter(({ cosine }) => cosine !== undefined).length, OFFICE.length + 1);
  assert.match(errors[0], /input too long/);
});
