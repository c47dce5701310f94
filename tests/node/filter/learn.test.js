import assert from "node:assert/strict";
import { test } from "node:test";
import { createToolIndex } from "toolsift";
import { OFFICE, ranked, recordingEmbedder, scored, tool } from "./support.js";

test("with no embedder, a tool is found by the words that led to it", async () => {
  const index = await createToolIndex(OFFICE);
  await index.learn("do I need an umbrella", ["get_weather", "no_such_tool"]);
  assert.deepEqual((await scored(index, "umbrellas?"))[0].terms, ["umbrellas"]);
  assert.deepEqual(await ranked(index, "umbrellas?"), ["get_weather"]);
  assert.deepEqual(await ranked(index, "music"), ["play_song"]);
});

test("with an embedder, a tool moves toward queries like those that led to it", async () => {
  const index = await createToolIndex([...OFFICE, tool("gadget")], { embed: recordingEmbedder() });
  const find = async () => (await index.rank("jazz")).find(({ name }) => name === "gadget");
  const before = await find();
  await index.learn("a song", ["gadget"]);
  const after = await find();
  assert.ok(after.score > before.score + 0.3);
  assert.equal(after.cosine, before.cosine);
});

test("what was learned follows a tool's id through updates, and leaves with the tool", async () => {
  const index = await createToolIndex(OFFICE);
  await index.learn("umbrella", ["get_weather"]);
  await index.update([OFFICE[1], tool("get_weather", "A new description")]);
  assert.deepEqual(await ranked(index, "umbrella"), ["get_weather"]);
  await index.update([OFFICE[1]]);
  await index.update(OFFICE);
  assert.deepEqual(await ranked(index, "umbrella"), []);
});

test("what is learned during an update is kept", async () => {
  const embed = recordingEmbedder();
  const index = await createToolIndex(OFFICE, { embed });
  const release = embed.hold();
  const updating = index.update([...OFFICE, tool("gadget")]);
  embed.heal();
  await index.learn("zebra", ["read_file"]);
  release();
  await updating;
  assert.deepEqual((await index.rank("zebra")).find(({ name }) => name === "read_file").terms, ["zebra"]);
});

test("history stays small, holds no text, and keeps what recurs", async () => {
  const index = await createToolIndex(OFFICE, { embed: recordingEmbedder(), model: "topics" });
  for (let count = 0; count < 2000; count++) await index.learn(`zanzibar canary${count}`, ["get_weather"]);
  const learned = Buffer.from(index.snapshot({ learned: true }));
  assert.ok(learned.length - index.snapshot().length < 700);
  assert.ok(!learned.includes("zanzibar") && !learned.includes("canary"));
  assert.equal((await ranked(index, "zanzibar"))[0], "get_weather");
});
