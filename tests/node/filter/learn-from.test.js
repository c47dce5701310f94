import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createFingerprinter, createToolIndex, generateKey, readTraces } from "toolsift";
import { indexOf, recordingEmbedder, tool } from "./support.js";
import { OTHERS } from "./workspace.js";

const times = (count, run) => Array.from({ length: count }, () => run);
const learned = async (index, query) =>
  (await index.select(query)).companions.filter(({ reason }) => reason === "learned").map(({ name }) => name);

const fingerprinter = createFingerprinter({ key: generateKey() });

/** One conversation's calls. `!` after a name marks a failure, and every call of a tool has the same arguments. */
const calls = (conversationId, steps) =>
  steps.split(" ").map((step, place) => {
    const name = step.replace("!", "");
    const attributes = fingerprinter.record(name, { text: "same" }, { principal: "ana", conversationId });
    return { tool: name, failed: step.endsWith("!"), attributes, time: 1000 * place };
  });

/** What an index learns from something, as bytes. */
async function lesson(runs, tools = OTHERS) {
  const index = await createToolIndex(tools);
  await index.learnFrom(runs);
  return index.snapshot({ learned: true });
}

test("tools that were used together come together, with no query to learn from", async () => {
  const index = await createToolIndex(OTHERS);
  assert.deepEqual((await index.select("music")).names, ["play_song"]);
  await index.learnFrom([["unlock_vault", "play_song", "no_such_tool"], ["unlock_vault", "play_song"], []]);
  const { names, companions } = await index.select("music");
  assert.deepEqual(names, ["play_song", "unlock_vault"]);
  assert.deepEqual([companions[0].broughtBy, companions[0].reason], ["play_song", "learned"]);
  assert.deepEqual((await index.select("music", { never: ["unlock_vault"] })).names, ["play_song"]);
});

test("of two equal matches, the one that is used comes first", async () => {
  for (const used of ["export_a", "export_b"]) {
    const index = await createToolIndex([tool("export_a"), tool("export_b")]);
    await index.learnFrom([[used]]);
    assert.equal((await index.select("export")).names[0], used);
  }
});

test("calls from readTraces teach what the lists of their tools do, however they interleave", async () => {
  const [first, second] = [calls("a", "unlock_vault play_song"), calls("b", "get_weather translate_text")];
  const lines = [first[1], second[0], first[0], second[1]].map((call) => JSON.stringify(call)).join("\n");
  const lists = [
    ["get_weather", "translate_text"],
    ["unlock_vault", "play_song"],
  ];
  const taught = await lesson(readTraces(lines).calls);
  // Which of two simultaneous runs counts as the earlier is not defined.
  assert.ok(
    [await lesson(lists), await lesson(lists.toReversed())].some((expected) => Buffer.compare(taught, expected) === 0),
  );
});

test("a failed call, a loop and a repeat teach nothing", async () => {
  const plain = await lesson([["unlock_vault", "play_song"]]);
  for (const steps of [
    "unlock_vault audit_trail! play_song",
    "unlock_vault play_song play_song",
    `unlock_vault ${"audit_trail get_weather ".repeat(8)}play_song`,
  ]) {
    assert.deepEqual(await lesson(calls("a", steps)), plain, steps);
  }
  assert.deepEqual(await lesson([["unlock_vault", ...times(99, "play_song")]]), plain);
});

test("calls with no records are grouped by trace, and a long pause ends a run", async () => {
  const call = (name, traceId, time) => ({ tool: name, failed: false, attributes: {}, traceId, time });
  const [one, two] = ["1".repeat(32), "2".repeat(32)];
  const given = [
    call("play_song", one, 5),
    call("get_weather", two, 3),
    call("unlock_vault", one, 1),
    call("audit_trail", two, 4e6),
  ];
  assert.deepEqual(
    await lesson(given),
    await lesson([["unlock_vault", "play_song"], ["get_weather"], ["audit_trail"]]),
  );

  const { index, errors } = await indexOf(OTHERS);
  await index.learnFrom([call("play_song")]);
  assert.match(errors[0], /ignored 1 of the calls: they have no scope or trace id/);
});

test("a call's server tells apart the tools of one name", async () => {
  const tools = ["wiki__search", "shop__search", "shop__buy"].map((name) => tool(name));
  const given = calls("a", "search buy").map((call) => ({ ...call, server: "shop" }));
  assert.deepEqual(await lesson(given, tools), await lesson([["shop__search", "shop__buy"]], tools));
});

test("old runs fade, whether their tools go on being used or not", async () => {
  const index = await createToolIndex(OTHERS);
  await index.learnFrom([...times(200, ["play_song", "unlock_vault"]), ["translate_text", "convert_currency"]]);
  await index.learnFrom(times(400, ["play_song", "audit_trail"]));
  assert.deepEqual(await learned(index, "music"), ["audit_trail"]);
  await index.learnFrom(times(4000, ["get_weather"]));
  assert.ok(!(await learned(index, "translate")).includes("convert_currency"));
});

test("memory is bounded by the catalog, however many runs there are", async () => {
  const tools = Array.from({ length: 100 }, (_, n) => tool(`t${n}`));
  const runs = Array.from({ length: 2000 }, (_, run) => times(30).map((_, step) => `t${(run + step * run) % 100}`));
  assert.ok((await lesson(runs, tools)).length < 300 * tools.length);
});

test("what was learned outlives an update, and travels in a snapshot that asks for it", async () => {
  const index = await createToolIndex(OTHERS);
  const before = index.snapshot();
  await index.learnFrom(times(3, ["unlock_vault", "play_song"]));
  assert.deepEqual(index.snapshot(), before);
  const snapshot = index.snapshot({ learned: true });
  await index.update(OTHERS.toReversed());
  assert.deepEqual(index.snapshot({ learned: true }), snapshot);
  assert.deepEqual(
    await (await createToolIndex(OTHERS.toReversed(), { snapshot })).select("music"),
    await index.select("music"),
  );
});

// Never regenerate this file: snapshots that users have stored must go on opening.
test("a snapshot of format 2 opens", async () => {
  const [embed, snapshot] = [recordingEmbedder(), readFileSync(new URL("fixtures/format-2.snapshot", import.meta.url))];
  const { index, errors } = await indexOf(OTHERS, { embed, model: "topics", snapshot });
  assert.deepEqual([snapshot[4], embed.calls, errors], [2, [], []]);
  assert.deepEqual((await index.rank("zanzibar")).find(({ name }) => name === "get_weather").terms, ["zanzibar"]);
  assert.ok((await learned(index, "jazz")).includes("unlock_vault"));
});

test("a mistake in the runs throws, and nothing is learned", async () => {
  const index = await createToolIndex(OTHERS);
  const before = index.snapshot({ learned: true });
  for (const runs of [
    undefined,
    { calls: [] },
    ["play_song"],
    [["play_song"], [1]],
    [["play_song"], { tool: "a" }],
    [null],
  ]) {
    await assert.rejects(index.learnFrom(runs), /runs? must be/);
  }
  assert.deepEqual(index.snapshot({ learned: true }), before);
});
