import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createToolIndex } from "toolsift";
import { indexOf, OFFICE, ranked, recordingEmbedder, scored, tool, topicVector } from "./support.js";

const model = "topics";
const original = () => createToolIndex(OFFICE, { embed: recordingEmbedder(), model });

async function restored(snapshot, { tools = OFFICE, embed = recordingEmbedder(), ...options } = {}) {
  return { embed, ...(await indexOf(tools, { embed, model, snapshot, ...options })) };
}

test("a full snapshot needs no embedding, timer, clock or random number", async (t) => {
  const first = await original();
  const snapshot = first.snapshot();
  const forbidden = [
    [globalThis, "setTimeout"],
    [globalThis, "setInterval"],
    [AbortSignal, "timeout"],
    [Math, "random"],
    [Date, "now"],
    [Object.getPrototypeOf(crypto), "getRandomValues"],
  ].map(([holder, name]) => t.mock.method(holder, name));
  const { index, embed, errors } = await restored(snapshot.buffer);
  assert.deepEqual([embed.calls, errors, forbidden.flatMap(({ mock }) => mock.calls)], [[], [], []]);
  assert.deepEqual(await scored(index, "mail a document"), await scored(first, "mail a document"));
  assert.deepEqual(index.snapshot(), snapshot);
});

// Never regenerate this file: snapshots that users have stored must go on opening.
test("a snapshot of format 1 opens", async () => {
  const { index, embed, errors } = await restored(readFileSync(new URL("fixtures/format-1.snapshot", import.meta.url)));
  assert.deepEqual([embed.calls, errors], [[], []]);
  assert.equal((await ranked(index, "jazz"))[0], "play_song");
  const [learned] = await index.rank("zanzibar");
  assert.deepEqual([learned.name, learned.terms], ["get_weather", ["zanzibar"]]);
});

test("vectors need a model's name, and keywords do not", async () => {
  const unnamed = await createToolIndex(OFFICE, { embed: recordingEmbedder() });
  assert.throws(() => unnamed.snapshot(), /model is required/);
  const byKeywords = await createToolIndex(OFFICE);
  await byKeywords.learn("zanzibar", ["get_weather"]);
  const { index, errors } = await indexOf(OFFICE, { snapshot: byKeywords.snapshot({ learned: true }) });
  assert.deepEqual([await ranked(index, "zanzibar"), errors], [["get_weather"], []]);
});

test("what was learned is left out unless asked for", async () => {
  const index = await original();
  const before = index.snapshot();
  await index.learn("jazz in zanzibar", ["get_weather"]);
  assert.deepEqual(index.snapshot(), before);
  const again = await restored(index.snapshot({ learned: true }));
  assert.deepEqual(await scored(again.index, "zanzibar song"), await scored(index, "zanzibar song"));
});

test("a stale snapshot is reported, and only what it lacks is embedded", async () => {
  const tools = [tool("get_weather", "Jazz"), ...OFFICE.slice(2)];
  const { index, embed, errors } = await restored((await original()).snapshot(), { tools });
  assert.deepEqual(embed.texts("tool"), ["get weather: Jazz", "get weather"]);
  assert.match(errors[0], /stale: it lacks 1 of 7 tools/);
  assert.ok((await ranked(index, "song", { minCosine: 0.5 })).includes("get_weather"));
});

test("a damaged or foreign snapshot is reported, and the index is built without it", async () => {
  const first = await original();
  const good = first.snapshot();
  const refusals = [
    [good.subarray(0, -1), {}, /truncated or damaged/],
    [good.with(60, good[60] ^ 1), {}, /truncated or damaged/],
    [good.with(4, 9), {}, /has format 9/],
    [new Uint8Array(), {}, /not toolsift's/],
    [Buffer.from('{"vectors": []}'), {}, /not toolsift's/],
    [good, { model: "other" }, /another model: topics/],
    [good, { model: undefined }, /another model: topics/],
  ];
  for (const [snapshot, options, reason] of refusals) {
    const { index, embed, errors } = await restored(snapshot, options);
    assert.equal(errors.length, 1);
    assert.match(errors[0], reason);
    assert.equal(embed.texts("tool").length, 2 * OFFICE.length);
    assert.deepEqual(await scored(index, "rain"), await scored(first, "rain"));
  }
});

test("a snapshot whose size the embedder contradicts is dropped", async () => {
  const embed = recordingEmbedder((text) => [0, ...topicVector(text)]);
  const { index, errors } = await restored((await original()).snapshot(), { embed });
  const { names, degraded } = await index.select("umbrella");
  assert.deepEqual([names[0], degraded], ["get_weather", undefined]);
  assert.match(errors[0], /gave 8 dimensions, and the snapshot's, which are dropped, have 7/);

  const stale = await restored((await original()).snapshot(), { embed, tools: [...OFFICE, tool("gadget")] });
  assert.equal((await ranked(stale.index, "umbrella"))[0], "get_weather");
});
