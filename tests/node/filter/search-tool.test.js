import assert from "node:assert/strict";
import { test } from "node:test";
import { createToolIndex } from "toolsift";
import { OFFICE, tool } from "./support.js";

const WIKI = ["create", "get", "move", "lock", "purge", "watch", "diff", "export", "rate"].map((verb) =>
  tool(`wiki_${verb}`, `${verb} a wiki page. More words follow.`),
);
const namesOf = (tools) => tools.map(({ name }) => name);
const index = await createToolIndex([...OFFICE, ...WIKI]);

test("what a search finds is on offer at the next step", async () => {
  const search = index.searchTool();
  assert.ok(!(await index.select("the forecast")).names.includes("play_song"));
  const { tools, text } = await search.run({ query: "music" });
  assert.deepEqual([tools, search.found], [[OFFICE[6]], ["play_song"]]);
  assert.deepEqual(JSON.parse(text).tools, [{ name: "play_song", description: "Play music on the speakers" }]);
  const { names } = await index.select("the forecast", { always: search.found });
  assert.deepEqual(names.slice(0, 2), ["play_song", "get_weather"]);
  assert.deepEqual(index.searchTool().found, []);
});

test("pages give every match once, and say when there are more", async () => {
  const search = index.searchTool();
  const pages = await Promise.all([1, "2", 3].map((page) => search.run({ query: "wiki", page })));
  assert.deepEqual(pages.flatMap(({ names }) => names).sort(), namesOf(WIKI).sort());
  assert.deepEqual([pages[0].nextPage, pages[1].nextPage], [2, undefined]);
  assert.match(JSON.parse(pages[0].text).note, /"page": 2/);
  assert.match(pages[2].text, /no more/);
});

test("the model can list everything or one group, keep to a group, and ask by name", async () => {
  const search = index.searchTool();
  const answer = async (args) => JSON.parse((await search.run(args)).text);
  assert.deepEqual(namesOf((await answer({ query: "*" })).tools), namesOf(index.tools));
  const { tools } = await answer({ group: "Wiki", query: null, names: null, page: null });
  assert.deepEqual([tools.length, tools[0].description, search.found], [9, "create a wiki page.", []]);
  assert.deepEqual(namesOf((await answer({ group: "wiki", query: "create" })).tools), ["wiki_create"]);
  assert.deepEqual(namesOf((await answer({ group: "files", query: "write" })).tools), ["write_file"]);
  assert.match((await answer({ group: "mail" })).note, /no such group.*wiki \(9\), file \(3\)/);

  const named = await answer('{"names": ["wiki_rate", "wiki_eat"]}');
  assert.deepEqual([namesOf(named.tools), named.note], [["wiki_rate"], 'No tool is called wiki_eat. Try a "query".']);
  assert.deepEqual(search.found, ["wiki_rate", "write_file", "wiki_create"]);
});

test("`never` and `only` hold for every way of asking, and for the description", async () => {
  const search = index.searchTool({ never: ["delete_*"], only: [/file/] });
  for (const args of [{ query: "file" }, { query: "" }, { group: "file" }, { names: namesOf(OFFICE) }]) {
    assert.deepEqual((await search.run(args)).names.sort(), ["read_file", "write_file"]);
  }
  assert.doesNotMatch(JSON.stringify([search.definition, search.anthropic.tools]), /delete|wiki/);
});

test("the description names as much as fits in 2 kB, and follows updates", async () => {
  const many = (servers, each, word = "ticket") =>
    Array.from({ length: servers * each }, (_, n) => tool(`${word}s${n % servers}__get_${word}_${n}`));
  const index = await createToolIndex(WIKI);
  const search = index.searchTool({ name: "find" });
  assert.match(search.definition.description, /9 tools.*\nwiki \(9\): wiki_create, wiki_get/);
  for (const [tools, expected] of [
    [many(3, 100), /\ntickets2 \(100\): ticket$/],
    [many(2000, 1, "工单\n"), /\(\d+\)/],
    [many(2000, 1), /tickets0 \(1\), .* and \d+ more$/],
    [{ docs: WIKI, desk: OFFICE }, /\ndocs \(9\): .*\ndesk \(8\): /],
  ]) {
    await index.update(tools);
    assert.match(search.definition.description, expected);
    assert.ok(Buffer.byteLength(search.definition.description) <= 2000);
  }
});

test("malformed arguments get an answer that says what to send, and mistaken options throw", async () => {
  for (const [args, message] of [
    [undefined, /needs a "query"/],
    [{ query: 7 }, /needs a "query"/],
    [{ group: ["a"] }, /"group" as text/],
    [{ names: [1] }, /"names" as a list/],
    [{ query: "a", page: -1 }, /"page" as a whole number/],
  ]) {
    const { text, isError } = await index.searchTool().run(args);
    assert.deepEqual([message.test(text), isError], [true, true]);
  }
  assert.deepEqual((await index.searchTool().run({ query: "wiki", page: 2 ** 50 })).tools, []);
  for (const options of [{ limit: 0 }, { name: "" }, { never: "a" }, { unavailable: [] }, { limt: 1 }]) {
    assert.throws(() => index.searchTool(options), new RegExp(Object.keys(options)[0]));
  }
});

test("a find comes with what it requires, in every shape, unless that is ruled out", async () => {
  const requires = { play_song: ["wiki_lock"], wiki_lock: ["wiki_get"] };
  const index = await createToolIndex([...OFFICE, ...WIKI], { requires });
  const [search, expected] = [index.searchTool(), ["play_song", "wiki_lock", "wiki_get"]];
  for (const input of [{ query: "music" }, { names: ["play_song"] }]) {
    const { names, text } = await search.run(input);
    assert.deepEqual([names, search.found], [expected, expected]);
    assert.match(JSON.parse(text).note, /require wiki_lock, wiki_get/);
    const { content } = await search.anthropic.answer({ id: "1", input });
    assert.deepEqual(
      content.map(({ tool_name }) => tool_name),
      expected,
    );
    assert.deepEqual(namesOf((await search.openai.answer({ arguments: input })).tools), expected);
  }
  assert.deepEqual((await index.searchTool({ never: ["wiki_*"] }).run({ query: "music" })).names, ["play_song"]);
});

const NAMESAKES = { docs: [tool("search", "Search the docs")], code: [tool("search", "Search code"), tool("blame")] };

test("namesakes are shown with their ids, and can be asked for by them", async () => {
  const index = await createToolIndex(NAMESAKES);
  for (const search of [index.searchTool(), index.searchTool({ limit: 1 })]) {
    const { tools } = JSON.parse((await search.run({ query: "*" })).text);
    assert.deepEqual(
      tools.map(({ id }) => id),
      ["docs.search", "code.search", undefined],
    );
    assert.deepEqual((await search.run({ names: ["docs.search"] })).tools, NAMESAKES.docs);
    assert.deepEqual((await search.run({ names: ["search"] })).ids, ["docs.search", "code.search"]);
  }
});

test("a provider that could not tell namesakes apart is refused them", async () => {
  const index = await createToolIndex(NAMESAKES);
  const { anthropic, openai } = index.searchTool();
  const [refusal, input] = [/needs distinct tool names, and docs.search and code.search/, { query: "search" }];
  assert.throws(() => anthropic.tools, refusal);
  assert.throws(() => openai.definition, refusal);
  await assert.rejects(anthropic.answer({ id: "1", input }), refusal);
  await assert.rejects(openai.answer({ arguments: input }), refusal);
  assert.equal(index.searchTool({ never: ["code.search"] }).anthropic.tools.length, 3);

  await index.update(Object.entries(NAMESAKES).map(([name, tools]) => ({ type: "namespace", name, tools })));
  assert.deepEqual(namesOf((await openai.answer({ arguments: input })).tools).sort(), ["code", "docs"]);
});
