import assert from "node:assert/strict";
import { test } from "node:test";
import { createToolIndex } from "toolsift";
import { indexOf, OFFICE, ranked, recordingEmbedder, scored, tool } from "./support.js";

const ALL = OFFICE.map(({ name }) => name);

test("a match explains itself", async () => {
  const index = await createToolIndex(OFFICE, { embed: recordingEmbedder() });
  const [best, ...rest] = await index.rank("Please schedule meetings");
  const { cosine, ...exact } = best;
  const terms = ["schedule", "meetings"];
  assert.deepEqual(exact, { id: "create_event", name: "create_event", tool: OFFICE[2], score: 1, terms });
  assert.ok(cosine > 0.98 && cosine <= 1);
  assert.ok(rest.every(({ score, terms }) => score >= 0 && score < 0.2 && terms.length === 0));
});

test("vectors find what shares no word with the query", async () => {
  assert.deepEqual(await ranked(await createToolIndex(OFFICE), "take an umbrella?"), []);
  const index = await createToolIndex(OFFICE, { embed: recordingEmbedder() });
  const { names, degraded } = await index.select("take an umbrella?");
  assert.deepEqual([names[0], degraded], ["get_weather", undefined]);
  assert.ok(names.length < OFFICE.length);
});

test("minCosine drops distant tools, and can leave no match", async () => {
  const index = await createToolIndex(OFFICE, { embed: recordingEmbedder() });
  assert.deepEqual(await ranked(index, "umbrella", { minCosine: 0.5 }), ["get_weather"]);
  const { names, degraded } = await index.select("gibberish", { minCosine: 0.5 });
  assert.deepEqual([names, degraded], [ALL, "no_match"]);
});

test("with no query or no match, every tool is returned, with the reason", async () => {
  const index = await createToolIndex(OFFICE);
  const reasons = [
    ["", "no_query"],
    [" \n", "no_query"],
    [undefined, "no_query"],
    [[], "no_query"],
    [{ agent: {}, runContext: {} }, "no_query"],
    ["quantum", "no_match"],
    ["could you please", "no_match"],
  ];
  for (const [query, reason] of reasons) {
    const { names, matches, degraded } = await index.select(query);
    assert.deepEqual([names, matches, degraded], [ALL, [], reason]);
    assert.deepEqual(await index.rank(query), []);
    assert.deepEqual((await index.select(query, { fallback: "always", always: ["ask_user"] })).names, ["ask_user"]);
  }
});

test("never, limit and maxTokens hold however a selection is degraded", async () => {
  const embed = recordingEmbedder();
  const { index: failing } = await indexOf(OFFICE, { embed, countTokens: () => 10 });
  embed.fail();
  for (const index of [failing, await createToolIndex(OFFICE, { countTokens: () => 10 })]) {
    for (const query of ["", "quantum", "read, write or delete a file"]) {
      const select = async (options) => (await index.select(query, { always: ["ask_user"], ...options })).names;
      assert.ok((await select({ never: ["*_file", "ask_user"] })).every((name) => !/file|ask/.test(name)));
      for (const bound of [{ limit: 2 }, { maxTokens: 29 }]) {
        const names = await select(bound);
        assert.deepEqual([names.length, names[0]], [2, "ask_user"]);
      }
    }
  }
});

test("pins that do not fit are reported", async () => {
  const { index, errors } = await indexOf(OFFICE);
  assert.deepEqual((await index.select("music", { limit: 1, always: ["ask_user", "read_file"] })).names, ["ask_user"]);
  assert.match(errors[0], /some tools in always were left out/);
});

test("tools are picked out by name, pattern, RegExp or test", async () => {
  const index = await createToolIndex([...OFFICE, tool("a.b"), tool("a*")]);
  const pinned = async (always) => (await index.select("", { always, fallback: "always" })).names;
  const files = ["read_file", "write_file", "delete_file"];
  assert.deepEqual(await pinned(["play_song", "absent", "ask_user", "play_song"]), ["play_song", "ask_user"]);
  assert.deepEqual(await pinned(["*_file"]), files);
  assert.deepEqual(await pinned(["*e_*e*t"]), ["create_event"]);
  assert.deepEqual(await pinned([/_FILE$/gi]), files);
  assert.deepEqual(await pinned(({ description }) => description?.includes("disk")), files);
  assert.deepEqual(await pinned(["a.*"]), ["a.b"]);
  assert.deepEqual(await pinned(["a*"]), ["a*"]);
  await assert.rejects(index.select("", { only: async () => false }), /must be a boolean/);
});

test("tools outside `only` are in no result, and what they say changes no score", async () => {
  const only = ["read_file", "write_file", "play_song"];
  const withSecret = (description) =>
    createToolIndex([...OFFICE, tool("secret", description)], { embed: recordingEmbedder() });
  const [first, second] = [await withSecret("read disk"), await withSecret("jazz rain")];
  assert.deepEqual(
    await scored(first, "read from disk, secret", { only }),
    await scored(second, "read from disk, secret", { only }),
  );
  assert.deepEqual(await ranked(first, "secret", { only, minCosine: 0.5 }), []);
  assert.deepEqual((await first.select("", { only, always: ["secret"], previous: ["secret"] })).names, only);
  assert.deepEqual((await first.select("read", { only: [] })).names, []);
});

test("tokens are estimated from the JSON, or counted by the host", async () => {
  const estimate = (tools) => tools.reduce((sum, tool) => sum + Math.ceil(JSON.stringify(tool).length / 4), 0);
  const { tools, tokens, catalogTokens } = await (await createToolIndex(OFFICE)).select("file");
  assert.deepEqual([tokens, catalogTokens], [estimate(tools), estimate(OFFICE)]);

  const long = tool("long", "word ".repeat(100_000));
  assert.equal((await (await createToolIndex([long])).select("word")).tokens, estimate([long]));

  const counted = await createToolIndex(OFFICE, { countTokens: ({ name }) => (name === "read_file" ? 100 : 1) });
  const selection = await counted.select("read a file", { maxTokens: 50 });
  assert.deepEqual([selection.names.sort(), selection.tokens], [["delete_file", "write_file"], 2]);
});

test("at most twenty tools match by default, and limit raises that", async () => {
  const index = await createToolIndex(Array.from({ length: 50 }, (_, n) => tool(`report_${n}`)));
  assert.equal((await index.select("a report")).tools.length, 20);
  assert.equal((await index.select("a report", { limit: 30 })).tools.length, 30);
  assert.equal((await index.select("a report", { limit: Infinity })).tools.length, 50);
  assert.equal((await index.rank("a report")).length, 50);
});

test("an empty catalog selects nothing, and asks the embedder nothing", async () => {
  const embed = recordingEmbedder();
  const { tools, degraded } = await (await createToolIndex([], { embed })).select("anything");
  assert.deepEqual([tools, degraded, embed.calls], [[], "no_match", []]);
});

test("a programmer's mistake throws, and names the option", async () => {
  const atCreation = { embedd: 1, embed: 1, model: 1, snapshot: "x", id: "x", batchSize: 0, timeoutMs: -1, signal: {} };
  for (const [name, value] of Object.entries(atCreation)) {
    await assert.rejects(createToolIndex(OFFICE, { [name]: value }), new RegExp(`toolsift: ${name} `));
  }
  await assert.rejects(createToolIndex(Promise.resolve(OFFICE)), /tools must be/);

  const index = await createToolIndex(OFFICE);
  const mistakes = [
    { limt: 1 },
    { limit: -1 },
    { limit: 1.5 },
    { limit: "3" },
    { limit: Number.NaN },
    { maxTokens: -1 },
  ];
  mistakes.push({ minCosine: 30 }, { fallback: "none" }, { always: "ask_user" }, { never: [1] }, { previous: [{}] });
  for (const options of mistakes) {
    const named = new RegExp(`${Object.keys(options)[0]} (must|is not)`);
    await assert.rejects(index.select("file", options), named);
    assert.throws(() => index.toolFilter(options), named);
  }
  await assert.rejects(index.rank("file", { always: [] }), /always is not a known option/);
  await assert.rejects(index.rank(42), /query must be/);
  await assert.rejects(index.learn("file", "read_file"), /usedIds must be/);
});

test("never rules out every tool of a name, even when that is one tool's id", async () => {
  const tools = [{ ...tool("search"), id: "search" }, { ...tool("search"), id: "b/search" }, tool("other")];
  const index = await createToolIndex(tools, { id: ({ id }, name) => id ?? name });
  assert.deepEqual((await index.select("search", { never: ["search"] })).ids, ["other"]);
});

test("a per-tool filter lets no tool past never or only on its namesake's verdict", async () => {
  const [a, b] = ["a", "b"].map((server) => ({ name: "search", server }));
  const index = await createToolIndex([a], { id: ({ server }, name) => `${server}/${name}` });
  const { index: withoutIds } = await indexOf([a, b]);
  const filters = [
    index.toolFilter({ only: ["a/*"] }),
    index.toolFilter({ never: ["b/*"] }),
    withoutIds.toolFilter({ never: ({ server }) => server === "b" }),
  ];
  for (const keep of filters) assert.deepEqual([await keep("search", a), await keep("search", b)], [true, false]);
});

test("a schema too large to read does not slip under maxTokens", async () => {
  const huge = tool("huge", "A widget", { kind: { enum: Array.from({ length: 20_000 }, (_, n) => `kind${n}`) } });
  const index = await createToolIndex(new Set([huge, tool("small", "A widget")]));
  assert.deepEqual((await index.select("widget", { maxTokens: 1000 })).names, ["small"]);
});
