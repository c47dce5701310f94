import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { createToolIndex } from "toolsift";
import { indexOf, nextTurn, OFFICE, ranked, recordingEmbedder, scored, tool, topicVector } from "./support.js";

const FAILURES = {
  throws: () => {
    throw Object.create(null);
  },
  rejects: () => Promise.reject(new Error("503")),
  "returns nothing": () => undefined,
  "returns too many": (texts) => [...texts, ""].map(topicVector),
  "returns zeros": (texts) => texts.map(() => new Float32Array(7)),
  "returns NaN": (texts) => texts.map(() => [Number.NaN, 1, 1, 1, 1, 1, 1]),
  "returns text": (texts) => texts,
  "returns empty vectors": (texts) => texts.map(() => []),
};

for (const [failure, answer] of Object.entries(FAILURES)) {
  test(`when the embedder ${failure}, keywords rank until it recovers`, async () => {
    const embed = recordingEmbedder();
    embed.answer = answer;
    const { index, errors } = await indexOf(OFFICE, { embed });
    assert.ok(errors.length > 0 && embed.calls.length <= 2);
    const { names, matches, degraded } = await index.select("forecast");
    assert.deepEqual([names, matches[0].cosine, degraded], [["get_weather"], undefined, "embedder"]);
    assert.equal((await index.select("umbrella")).tools.length, OFFICE.length);

    embed.heal();
    assert.equal((await index.select("umbrella")).degraded, undefined);
    assert.deepEqual(
      await scored(index, "umbrella"),
      await scored(await createToolIndex(OFFICE, { embed }), "umbrella"),
    );
  });
}

test("a query vector of the wrong length is reported, and not remembered", async () => {
  const embed = recordingEmbedder();
  const { index, errors } = await indexOf(OFFICE, { embed });
  embed.answer = () => [[1, 2]];
  assert.equal((await index.select("forecast")).degraded, "embedder");
  assert.match(errors[0], /gave 2 dimensions, and the tools' vectors have 7/);
  embed.heal();
  assert.equal((await index.select("forecast")).degraded, undefined);
  assert.equal(embed.calls.filter(({ kind }) => kind === "tool").length, 1);
});

test("a tool that gets no vector is still found by keywords, and holds up no others", async () => {
  const tools = [tool("poison", "Hemlock poison"), ...OFFICE];
  const refusing = (texts) => texts.map((text) => (text.includes("poison") ? [1] : topicVector(text)));
  const { index } = await indexOf(tools, { embed: refusing });
  const { matches, degraded } = await index.select("hemlock");
  assert.deepEqual([matches[0].name, matches[0].cosine, degraded], ["poison", undefined, undefined]);

  const throwing = (texts) => (texts[0].includes("poison") ? Promise.reject(new Error("no")) : texts.map(topicVector));
  assert.equal((await ranked((await indexOf(tools, { embed: throwing, batchSize: 1 })).index, "jazz"))[0], "play_song");
});

test("after a timeout the embedder is aborted, left alone, and tried again later", async (t) => {
  const embed = recordingEmbedder();
  const { index, errors } = await indexOf(OFFICE, { embed, timeoutMs: 5 });
  let signal;
  embed.answer = (_, info) => new Promise(() => ({ signal } = info));
  assert.equal((await index.select("forecast")).degraded, "embedder");
  assert.equal(signal.aborted, true);
  embed.heal();
  assert.equal((await index.select("music")).degraded, "embedder");
  assert.deepEqual([embed.texts("query"), errors], [["forecast"], ["toolsift: the embedder timed out after 5 ms"]]);

  const later = Date.now() + 30_000;
  t.mock.method(Date, "now", () => later);
  assert.equal((await index.select("music")).degraded, undefined);
});

test("overlapping queries share one recovery", async () => {
  const embed = recordingEmbedder();
  embed.fail();
  const { index } = await indexOf(OFFICE, { embed });
  embed.calls.length = 0;
  embed.answer = (texts) => sleep(1, texts.map(topicVector));
  const selections = await Promise.all(["rain", "jazz", "inbox"].map((query) => index.select(query)));
  assert.deepEqual(
    selections.map(({ names }) => names[0]),
    ["get_weather", "play_song", "send_email"],
  );
  assert.equal(embed.calls.filter(({ kind }) => kind === "tool").length, 1);
});

test("a slow embedding is shared for as long as its request lives", async () => {
  const embed = recordingEmbedder();
  const { index } = await indexOf(OFFICE, { embed });
  const release = embed.hold();
  const first = ranked(index, "jazz");
  await nextTurn();
  const second = ranked(index, "jazz");
  await sleep(700);
  release();
  assert.deepEqual(await second, await first);
  assert.deepEqual(embed.texts("query"), ["jazz"]);
});

test("a waiter embeds for itself when the request that it waits for has ended", async (t) => {
  const embed = recordingEmbedder();
  const { index, errors } = await indexOf(OFFICE, { embed });
  // As on Cloudflare Workers: the ended request's timers never fire, and its fetch never settles.
  const timers = ["setTimeout", "setInterval"].map((name) => t.mock.method(globalThis, name, () => 0));
  embed.hang();
  index.select("jazz");
  await nextTurn();
  for (const timer of timers) timer.mock.restore();

  embed.heal();
  const { names, degraded } = await index.select("jazz");
  assert.deepEqual([names[0], degraded, errors], ["play_song", undefined, []]);
});

test("an embedder may reuse its buffers, and change the array that it is given", async () => {
  const buffer = new Float32Array(7 * 64);
  const embed = (texts) =>
    texts.splice(0).map((text, position) => {
      buffer.set(topicVector(text), position * 7);
      return buffer.subarray(position * 7, position * 7 + 7);
    });
  const expected = await scored(await createToolIndex(OFFICE, { embed: recordingEmbedder() }), "rain");
  assert.deepEqual(await scored(await createToolIndex(OFFICE, { embed, batchSize: 3 }), "rain"), expected);
});

test("a warning that leaves out its cause says how to see that", async (t) => {
  const warn = t.mock.method(console, "warn", () => {});
  const choose = () => Promise.reject(new Error("private words"));
  await (await createToolIndex([{ name: "send_email" }, { name: "get_weather" }], { choose })).select("xyzzy");
  assert.deepEqual(warn.mock.calls[0].arguments, ["toolsift: choose failed (pass onError to see the cause)"]);
});

test("without onError a failure is one warning, and an onError that throws does no harm", async (t) => {
  const warn = t.mock.method(console, "warn", () => {});
  const index = await createToolIndex(OFFICE, { embed: FAILURES.rejects });
  await index.select("forecast");
  assert.deepEqual(
    warn.mock.calls.map((call) => call.arguments),
    [["toolsift: the embedder failed: 503"]],
  );

  const noisy = await createToolIndex(OFFICE, { embed: FAILURES.rejects, onError: FAILURES.throws });
  assert.deepEqual(await ranked(noisy, "forecast"), ["get_weather"]);
});

test("a new tool that the embedder refuses is no outage", async () => {
  const embed = recordingEmbedder((text) => (text.includes("poison") ? [0] : topicVector(text)));
  const { index } = await indexOf(OFFICE, { embed });
  await index.update([...OFFICE, tool("poison")]);
  const { names, degraded } = await index.select("umbrella");
  assert.deepEqual([names[0], degraded], ["get_weather", undefined]);
  embed.calls.length = 0;
  await index.select("jazz");
  assert.deepEqual(embed.texts("tool"), []);
});

test("while an outage leaves tools without vectors, all are ranked by keywords", async () => {
  const embed = recordingEmbedder();
  const { index } = await indexOf(OFFICE.slice(1), { embed });
  embed.answer = (texts, { kind }) => (kind === "tool" ? Promise.reject(new Error("503")) : texts.map(topicVector));
  await index.update(OFFICE);
  const { names, degraded } = await index.select("forecast");
  assert.deepEqual([names, degraded], [["get_weather"], "embedder"]);
});

test("an error that quotes its input is passed on only as the cause", async () => {
  const errors = [];
  const embed = recordingEmbedder();
  const index = await createToolIndex(OFFICE, { embed, onError: (error) => errors.push(error) });
  const quotes = [String, encodeURIComponent, btoa, (text) => text.slice(0, 6), (text) => text.split(" ").at(-1)];
  for (const quote of quotes) {
    for (const query of ["tell Zoë of her HIV", "42"]) {
      const cause = Object.assign(new Error(`Refused: ${quote(query)}`), { status: 400 });
      embed.answer = () => Promise.reject(cause);
      await index.select(query);
      assert.deepEqual(
        [errors.at(-1).message, errors.at(-1).cause],
        ["toolsift: the embedder failed with status 400", cause],
      );
    }
  }
});

test("a query that is refused as too long is tried again by its ends", async () => {
  for (const longest of [2000, 300]) {
    const embed = recordingEmbedder();
    const { index } = await indexOf(OFFICE, { embed });
    embed.answer = (texts) => texts.map((text) => (text.length > longest ? assert.fail() : topicVector(text)));
    const { names, degraded } = await index.select(`${"lorem ".repeat(1000)} jazz`);
    assert.deepEqual([names[0], degraded === "embedder"], ["play_song", false]);
  }
});

const limited = (members) => Object.assign(new Error("slow down"), members);

for (const [name, refusal, seconds] of [
  ["Retry-After in seconds", () => limited({ status: 429, headers: new Headers({ "Retry-After": "60" }) }), 60],
  [
    "a date",
    () => limited({ response: { status: 503, headers: { "retry-after": new Date(90_000).toUTCString() } } }),
    90,
  ],
  ["the error of `ai`", () => limited({ lastError: { statusCode: 429, responseHeaders: { "retry-after": "5" } } }), 5],
  ["status 429 alone", () => limited({ status: 429 }), 30],
]) {
  test(`an embedder that asks for a rest by ${name} gets it, and its batch is not split`, async (t) => {
    t.mock.timers.enable({ apis: ["Date"], now: 0 });
    const embed = recordingEmbedder();
    embed.answer = () => Promise.reject(refusal());
    const { index, errors } = await indexOf(OFFICE, { embed });
    embed.heal();
    t.mock.timers.tick(seconds * 1000 - 1);
    assert.equal((await index.select("forecast")).degraded, "embedder");
    assert.deepEqual([embed.calls.length, errors.length], [1, 1]);
    t.mock.timers.tick(1);
    assert.equal((await ranked(index, "umbrella"))[0], "get_weather");
  });
}
