import assert from "node:assert/strict";
import { test } from "node:test";
import { createFingerprinter, createToolIndex, generateKey } from "toolsift";
import * as mini from "zod/mini";
import { z as z3 } from "zod/v3";
import { z as z4 } from "zod/v4";
import { indexOf, OFFICE, ranked } from "./support.js";

const shapeIn = (z) => ({
  airport: z.string().describe("Where the journey starts").optional(),
  cabin: z.enum(["economy", "premium"]).default("economy"),
  passengers: z.array(z.object({ passport: z.string().refine(Boolean) })).nullable(),
  meal: z.union([z.literal("vegan"), z.literal("halal")]),
  booking: z.string().uuid(),
  contact: z.string().email(),
  limit: z.number().int(),
  window: z.preprocess(Boolean, z.boolean()),
  tags: z.array(z.string().transform((tag) => tag)),
});
const WORDS = ["airport", "journey", "premium", "passport", "vegan"];
const JSON_SCHEMA = z4.toJSONSchema(z4.object(shapeIn(z4)), { io: "input" });
const standard = { "~standard": { version: 1, vendor: "other", jsonSchema: { input: () => JSON_SCHEMA } } };
const planOf = (inputSchema) => createFingerprinter({ key: generateKey(), tools: [{ name: "t", inputSchema }] }).plan();

for (const [kind, inputSchema] of Object.entries({
  "zod 3": z3.object(shapeIn(z3)),
  "zod 4": z4.object(shapeIn(z4)),
  "a refined zod 3 object": z3.object(shapeIn(z3)).refine(Boolean),
  "a raw zod 3 shape": shapeIn(z3),
  "a raw zod 4 shape": shapeIn(z4),
  "a Standard Schema": standard,
  "a callable Standard Schema": Object.assign(() => assert.fail("called"), standard),
  "the ai package's wrapper": { jsonSchema: JSON_SCHEMA, validate: undefined },
  "the ai package's lazy wrapper": () => ({ jsonSchema: JSON_SCHEMA }),
})) {
  test(`${kind} reads as its JSON Schema does`, async () => {
    const { index, errors } = await indexOf([...OFFICE, { name: "book", inputSchema }]);
    assert.deepEqual((await index.rank(WORDS.join(" ")))[0].terms, WORDS);
    assert.deepEqual(await ranked(index, "zod def checks"), []);
    assert.deepEqual([planOf(inputSchema), errors], [planOf(JSON_SCHEMA), []]);
  });
}

test("zod mini's descriptions are read", async () => {
  const inputSchema = mini.object({ from: mini.string().register(mini.globalRegistry, { description: "An airport" }) });
  assert.deepEqual(await ranked(await createToolIndex([...OFFICE, { name: "book", inputSchema }]), "airport"), [
    "book",
  ]);
});

test("recursive and exponential zod schemas end", async () => {
  for (const z of [z3, z4]) {
    const tree = z.object({ leaf: z.date(), children: z.lazy(() => z.array(tree)) });
    const endless = () => z.object({ left: z.lazy(endless), right: z.lazy(endless) });
    let doubled = z.string();
    for (let level = 0; level < 60; level++) doubled = z.object({ upper: doubled, lower: doubled });
    const index = await createToolIndex(
      [tree, endless(), doubled].map((inputSchema, n) => ({ name: `t${n}`, inputSchema })),
    );
    for (const [n, word] of ["leaf", "left", "upper"].entries()) assert.deepEqual(await ranked(index, word), [`t${n}`]);
  }
});

test("definitions count only where they are referred to", async () => {
  const $defs = {
    node: { properties: { colour: {}, next: { $ref: "#/$defs/node" } } },
    unused: { description: "zebra" },
  };
  const index = await createToolIndex([
    { name: "t", inputSchema: { properties: { x: { $ref: "#/$defs/node" } }, $defs } },
  ]);
  assert.deepEqual([await ranked(index, "colour"), await ranked(index, "zebra")], [["t"], []]);
});

test("a secret is not hashed because the schema that marks it went unread", () => {
  const big = z4.object(Object.fromEntries(Array.from({ length: 4100 }, (_, n) => [`field${n}`, z4.string()])));
  const code = Object.defineProperty({ type: "string" }, "format", { enumerable: true, get: () => assert.fail() });
  for (const inputSchema of [
    z4.object({ big, code: z4.string().meta({ format: "password" }) }),
    { properties: { code } },
  ]) {
    const plan = createFingerprinter({ key: generateKey(), tools: [{ name: "enter", inputSchema }] }).plan();
    assert.equal(plan.find(({ argument }) => argument === "code").mode, "presence");
  }
});

test("a tool's own `custom` settings are not taken for a wrapper", async () => {
  const index = await createToolIndex([{ name: "get_tide", custom: { defer_loading: true } }]);
  assert.deepEqual(await ranked(index, "tide"), ["get_tide"]);
});
