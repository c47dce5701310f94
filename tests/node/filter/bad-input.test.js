import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { createToolIndex } from "toolsift";
import { indexOf, OFFICE, ranked, recordingEmbedder, tool } from "./support.js";

const explode = () => {
  throw new Error("boom");
};

function revoked() {
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  return proxy;
}

test("a malformed tool is named in the report, and spoils no others", async () => {
  const tools = [
    null,
    { name: 7 },
    revoked(),
    tool("odd_text", 7),
    { name: "odd_schema", inputSchema: "x" },
    ...OFFICE,
  ];
  const { index, errors } = await indexOf(tools, { embed: recordingEmbedder() });
  assert.equal(errors.length, 1);
  assert.match(
    errors[0],
    /position 0 has no name.*position 1.*position 2.*"odd_text" has a desc.*"odd_schema" has an input/,
  );
  assert.deepEqual(index.tools, tools.slice(3));
  assert.equal((await ranked(index, "jazz"))[0], "play_song");
});

test("a report stays short however many tools are malformed", async () => {
  const { errors } = await indexOf(new Array(5000));
  assert.match(errors[0], /^.{1,800}and 4990 more$/);
});

test("of a schema that cannot be read whole, the rest is read", async () => {
  const cyclic = { properties: { cyclic: {} } };
  cyclic.properties.self = cyclic;
  let [deep, doubled] = [{}, {}];
  for (let level = 0; level < 100_000; level++) deep = { properties: { deep } };
  for (let level = 0; level < 100; level++) doubled = { properties: { doubled, again: doubled } };
  const schemas = {
    cyclic,
    deep,
    doubled,
    huge: { properties: { huge: { enum: new Array(2 ** 31), description: "x".repeat(2 ** 24) } } },
    getter: { properties: { getter: Object.defineProperty({}, "type", { get: explode, enumerable: true }) } },
    proxy: { properties: { proxy: new Proxy({}, { ownKeys: explode }), gone: revoked() } },
  };
  const tools = Object.values(schemas).map((inputSchema, n) => ({ name: `t${n}`, inputSchema }));
  tools.push(
    Object.defineProperty({ name: "no_description", inputSchema: revoked() }, "description", { get: explode }),
  );
  const { index } = await indexOf(tools, { embed: recordingEmbedder() });
  for (const [n, word] of Object.keys(schemas).entries()) assert.equal((await ranked(index, word))[0], `t${n}`);
  assert.equal((await ranked(index, "description"))[0], "no_description");
});

test("an id or a token counter that fails is reported, and the tool stays", async () => {
  const { index, errors } = await indexOf([OFFICE[0]], { id: explode, countTokens: () => Number.NaN });
  const { ids, tokens } = await index.select("forecast");
  assert.deepEqual([ids, tokens > 0], [["get_weather"], true]);
  assert.match(errors[0], /no text from `id`.*no number from `countTokens`/);
});

test("an async callback that rejects is reported, and leaves no unhandled rejection", async () => {
  const reject = async () => explode();
  const { errors } = await indexOf([OFFICE[0]], { id: reject, countTokens: reject, describeServer: reject });
  await new Promise((resolve) => setImmediate(resolve));
  assert.match(errors[0], /no text from `id`.*no number from `countTokens`/);
});

test("a query that cannot be read is no query", async () => {
  const index = await createToolIndex(OFFICE);
  for (const query of [revoked(), { agent: revoked() }, [revoked()], new Array(2 ** 32 - 1)]) {
    assert.equal((await index.select(query)).degraded, "no_query");
  }
});

test("names that objects inherit are ordinary names", async () => {
  const index = await createToolIndex(JSON.parse('{"__proto__": {}, "constructor": {}, "tools": {}}'));
  assert.deepEqual((await index.select("constructor", { always: ["__proto__", "toString"] })).ids, [
    "__proto__",
    "constructor",
  ]);
});

test("past the limits there is a clear refusal, and the index goes on", async () => {
  const embed = recordingEmbedder(() => new Float32Array(4096).fill(1));
  const index = await createToolIndex(OFFICE, { embed });
  const tooMany = new Array(200_001).fill(OFFICE[0]);
  await assert.rejects(index.update(tooMany), { name: "RangeError", message: /at most 200000 tools/ });
  await assert.rejects(createToolIndex(new Array(2 ** 32 - 1)), /at most 200000 tools/);
  const tooWide = (texts) => texts.map(() => new Float32Array(4097).fill(1));
  await assert.rejects(createToolIndex(OFFICE, { embed: tooWide }), {
    name: "RangeError",
    message: /at most 4096 dim/,
  });
  assert.ok((await index.rank("forecast"))[0].cosine > 0.9999);
});

test("any values as tools, and any text as the query, give a selection of those tools", async () => {
  const text = fc.string({ unit: fc.oneof(fc.constantFrom(..."aB1 _/@.天é\ud800"), fc.string({ unit: "binary" })) });
  const tools = fc.array(
    fc.oneof(fc.anything(), fc.record({ name: text, description: text, inputSchema: fc.anything() })),
  );
  const property = fc.asyncProperty(tools, text, async (list, query) => {
    const { index } = await indexOf(list, { embed: (texts) => texts.map(({ length }) => [1, length]) });
    const selection = await index.select(query, { limit: 3 });
    assert.ok(selection.tools.length <= 3 && selection.tools.every((tool) => list.includes(tool)));
    assert.ok(selection.matches.every(({ score }) => score >= 0 && score <= 1));
  });
  await fc.assert(property, { seed: 7, numRuns: 150 });
});

test("a message with endless parts is read only at its start", async () => {
  const content = Object.assign(new Array(2 ** 31), { 0: "forecast" });
  assert.deepEqual(await ranked(await createToolIndex(OFFICE), [{ role: "user", content }]), ["get_weather"]);
});
