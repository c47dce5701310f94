import assert from "node:assert/strict";
import { test } from "node:test";
import { createToolIndex } from "toolsift";
import { indexOf, nextTurn, OFFICE, ranked, recordingEmbedder, scored, tool, topicVector } from "./support.js";

const numbered = (stem, count) => Array.from({ length: count }, (_, n) => tool(`${stem}_${n}`, `About ${stem}`));

test("an update embeds only what is new or changed, and ranks as a fresh index does", async () => {
  const embed = recordingEmbedder();
  const index = await createToolIndex(OFFICE, { embed });
  const next = [tool("inbox"), ...structuredClone(OFFICE.slice(2)), tool("get_weather", "Rain?")];
  embed.calls.length = 0;
  await index.update(next);
  assert.deepEqual(embed.texts("tool"), ["inbox", "get weather: Rain?", "get weather"]);
  assert.deepEqual(index.tools, next);
  assert.deepEqual(
    await scored(index, "mail a file"),
    await scored(await createToolIndex(next, { embed }), "mail a file"),
  );
  assert.equal((await index.rank("jazz"))[0].tool, next[5]);
});

test("the old catalog answers until an update is complete", async () => {
  const embed = recordingEmbedder();
  const index = await createToolIndex(numbered("old", 3), { embed, model: "topics" });
  const [before, snapshot] = [await ranked(index, "anything"), index.snapshot()];
  const release = embed.hold();
  const updating = index.update(numbered("new", 5));
  assert.deepEqual(await ranked(index, "anything"), before);
  assert.deepEqual(index.snapshot(), snapshot);
  release();
  await updating;
  assert.equal((await ranked(index, "anything")).length, 5);
});

test("a query that outlasts an update sees one catalog", async () => {
  const embed = recordingEmbedder();
  const index = await createToolIndex(OFFICE, { embed });
  const release = embed.hold();
  const selecting = index.select("jazz", { always: ["new_1"] });
  await nextTurn();
  embed.heal();
  await index.update([...numbered("new", 2), tool("jukebox", "Music")]);
  release();
  assert.deepEqual((await selecting).names, ["new_1", "jukebox", "new_0"]);
});

test("of overlapping updates, the last to start wins", async () => {
  const embed = recordingEmbedder();
  const index = await createToolIndex([], { embed, batchSize: 2 });
  const release = embed.hold();
  const slow = index.update(numbered("slow", 50));
  embed.heal();
  await index.update([tool("quick")]);
  release();
  await slow;
  assert.deepEqual(await ranked(index, "anything"), ["quick"]);
  assert.ok(embed.calls.filter(({ kind }) => kind === "tool").length <= 3, "the overtaken update stops embedding");
});

test("tools are embedded in batches of a set size, with progress", async () => {
  const embed = recordingEmbedder();
  const progress = [];
  await createToolIndex(numbered("job", 10), { embed, batchSize: 4, onProgress: (step) => progress.push(step) });
  assert.ok(embed.calls.every(({ texts }) => texts.length <= 4));
  assert.deepEqual(
    progress,
    [4, 8, 10].map((done) => ({ done, total: 10 })),
  );
});

test("an aborted update rejects, aborts the embedder, and changes nothing", async () => {
  const embed = recordingEmbedder();
  const { index, errors } = await indexOf(OFFICE, { embed });
  const controller = new AbortController();
  let signal;
  embed.answer = (_, info) => new Promise(() => ({ signal } = info));
  const updating = index.update(numbered("new", 3), { signal: controller.signal });
  controller.abort(new Error("shutting down"));
  await assert.rejects(updating, /shutting down/);
  assert.equal(signal.aborted, true);

  embed.heal();
  const { names, degraded } = await index.select("jazz");
  assert.deepEqual([names[0], degraded, errors], ["play_song", undefined, []]);
  await assert.rejects(createToolIndex(OFFICE, { signal: controller.signal }), /shutting down/);
});

test("an abort between batches stops a synchronous embedder", async () => {
  const [embed, controller] = [recordingEmbedder(), new AbortController()];
  const options = { embed, batchSize: 2, signal: controller.signal, onProgress: () => controller.abort() };
  await assert.rejects(createToolIndex(OFFICE, options), { name: "AbortError" });
  assert.equal(embed.calls.length, 2);
});

test("an embedder may query and update the index that calls it", async () => {
  const embed = recordingEmbedder();
  const { index, errors } = await indexOf(OFFICE, { embed });
  let seen;
  embed.answer = async (texts) => {
    embed.heal();
    seen = await ranked(index, "jazz", { limit: 1 });
    await index.update([tool("inner")]);
    return texts.map(topicVector);
  };
  await index.update([tool("outer")]);
  assert.deepEqual([seen, await ranked(index, "anything"), errors], [["play_song"], ["inner"], []]);
});

test("a token counter and a test of tools may use the index that calls them", async () => {
  const inner = [];
  let index;
  const countTokens = () => {
    if (index) inner.push(index.snapshot(), index.rank("music"));
    return 1;
  };
  index = await createToolIndex(OFFICE, { countTokens });
  await index.update(OFFICE.slice(3));
  assert.equal((await inner[1])[0].name, "play_song");

  const never = () => !inner.push(index.update([tool("other")]));
  assert.deepEqual((await index.select("music", { never })).names, ["play_song"]);
  await Promise.all(inner);
  assert.deepEqual(await ranked(index, "other"), ["other"]);
});

test("an index that was disposed of says so, even in the middle of an update", async () => {
  const embed = recordingEmbedder();
  const index = await createToolIndex(OFFICE, { embed });
  const release = embed.hold();
  const updating = index.update([tool("late")]);
  index[Symbol.dispose]();
  index[Symbol.dispose]();
  release();
  await assert.rejects(updating, /disposed/);
  await assert.rejects(index.select("jazz"), /disposed/);
});
