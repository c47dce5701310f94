import assert from "node:assert/strict";
import { test } from "node:test";
import { createToolIndex } from "toolsift";
import { indexOf, OFFICE, ranked, recordingEmbedder, tool } from "./support.js";

const user = (content) => ({ role: "user", content });
const assistant = (content) => ({ role: "assistant", content });

test("an agent's task is the query, and failing that, its profile", async () => {
  const index = await createToolIndex(OFFICE, { runContextKey: "task" });
  const agent = { role: "Disc jockey", goal: "Play music" };
  assert.deepEqual(await ranked(index, { agent, runContext: { task: "the forecast" } }), ["get_weather"]);
  assert.deepEqual(await ranked(index, { agent, runContext: { context: { task: "the forecast" } } }), ["get_weather"]);
  assert.deepEqual(await ranked(index, { agent, runContext: { task: " ", query: "the forecast" } }), ["play_song"]);
  assert.deepEqual(await ranked(index, { agent: { instructions: "You send email" } }), ["send_email"]);
});

test("messages are read in every provider's shape, without system prompts and tool results", async () => {
  const index = await createToolIndex(OFFICE);
  const result = { type: "tool_result", content: "a file" };
  const conversations = [
    [{ role: "system", content: "file" }, user("forecast"), assistant(null), { role: "tool", content: "file" }],
    [user([{ type: "image" }, { type: "text", text: "forecast" }]), assistant([{ type: "tool_use" }]), user([result])],
    [user([{ type: "input_text", text: "forecast" }]), assistant([{ type: "reasoning", text: "file" }])],
    [{ role: "user", parts: [{ text: "forecast" }] }],
    [user({ type: "text", text: "forecast" })],
    [null, { type: "human", content: "forecast" }],
  ];
  for (const messages of conversations) assert.deepEqual(await ranked(index, messages), ["get_weather"]);
});

test("a follow-up keeps its subject, and a new subject wins", async () => {
  for (const embed of [undefined, recordingEmbedder()]) {
    const index = await createToolIndex(OFFICE, { embed });
    const start = [user("Send an email to the recipient I named"), assistant("Shall I send the email now?")];
    assert.equal((await ranked(index, [...start, user("Yes, go ahead")]))[0], "send_email");
    assert.equal((await ranked(index, [...start, user("No, play some music")]))[0], "play_song");
  }
});

test("a long query is read at both ends", async () => {
  const index = await createToolIndex(OFFICE);
  const names = await ranked(index, `forecast ${"😀 lorem ".repeat(200_000)} music`);
  assert.deepEqual(names.sort(), ["get_weather", "play_song"]);
});

test("toolFilter answers as select does, and selects once for a query", async () => {
  const embed = recordingEmbedder();
  const index = await createToolIndex([...OFFICE, tool("unasked")], { embed });
  let selections = 0;
  const never = ({ name }) => {
    if (name === "unasked") selections++;
    return name === "delete_file";
  };
  const keep = index.toolFilter({ never, limit: 2 });
  const context = { agent: {}, runContext: { context: { query: "a document" } } };
  const verdicts = await Promise.all(OFFICE.map((tool) => keep(context, { ...tool })));
  for (const [position, tool] of OFFICE.entries()) assert.equal(await keep(context, tool), verdicts[position]);
  assert.deepEqual(
    OFFICE.filter((_, position) => verdicts[position]),
    [OFFICE[3], OFFICE[4]],
  );
  assert.deepEqual([selections, embed.texts("query")], [1, ["a document"]]);
});

test("toolFilter keeps a tool that the index lacks, unless it is ruled out, and follows updates", async () => {
  const index = await createToolIndex(OFFICE);
  const keep = index.toolFilter({ never: ["drop_*"] });
  assert.equal(await keep("music", tool("fly_kite")), true);
  assert.equal(await keep("music", null), true);
  assert.equal(await keep("music", tool("drop_table")), false);
  assert.equal(await keep("music", OFFICE[0]), false);
  await index.update([...OFFICE, tool("fly_kite"), tool("music_stop")]);
  assert.equal(await keep("music", tool("fly_kite")), false);
  assert.equal(await keep("music", tool("music_stop")), true);
});

test("toolFilter knows a tool by the object, by its id or by its name", async () => {
  const record = { forecast: { description: "Weather" }, jukebox: { description: "Music" } };
  assert.equal(await (await createToolIndex(record)).toolFilter()("music", record.forecast), false);

  const tools = ["wiki", "shop"].map((server) => ({ ...tool("search", server), server }));
  const keep = (await createToolIndex(tools, { id: ({ server, name }) => `${server}/${name}` })).toolFilter();
  assert.deepEqual(await Promise.all(tools.map((tool) => keep("shop", { ...tool }))), [false, true]);
  assert.equal(await keep("shop", { name: "search" }), true);
});

test("toolFilter tries a failed embedder once a round, not once a tool", async () => {
  const embed = recordingEmbedder();
  const { index } = await indexOf(OFFICE, { embed });
  const keep = index.toolFilter({ limit: 1 });
  embed.fail();
  for (const tool of OFFICE) await keep("jazz", tool);
  assert.equal(embed.texts("query").length, 1);
  embed.heal();
  assert.equal(await keep("jazz", OFFICE[6]), true);
});
