// Lists of tools as the providers' and frameworks' own libraries make them.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { Type } from "@google/genai";
import { jsonSchema, tool } from "ai";
import { createFingerprinter, generateKey } from "toolsift";
import { indexOf, OFFICE, ranked } from "../node/filter/support.js";

const [first, rest] = [OFFICE.slice(0, 3), OFFICE.slice(3)];
const byName = Object.fromEntries(OFFICE.map((one) => [one.name, one]));

for (const [shape, list] of Object.entries({
  "Gemini's declarations": [{ functionDeclarations: first }, { function_declarations: rest }],
  "one of Gemini's tools": { functionDeclarations: OFFICE },
  "OpenAI's namespaces": [{ type: "namespace", name: "office", description: "Desk work", tools: first }, ...rest],
  "lists by server": { docs: first, code: rest },
  "tools/list results by server": new Map([
    ["docs", { tools: first }],
    ["code", { tools: rest, nextCursor: "2" }],
  ]),
  "a record under `tools`": { tools: byName },
})) {
  test(`the tools are read from ${shape}`, async () => {
    const { index, errors } = await indexOf(list);
    assert.deepEqual([index.tools, await ranked(index, "city"), errors], [OFFICE, ["get_weather"], []]);
  });
}

test("a tool may be called `tools`, or have some", async () => {
  for (const one of [{ description: "Hammers" }, { inputSchema: { type: "object", description: "Hammers" } }]) {
    assert.deepEqual(await ranked((await indexOf({ tools: one })).index, "hammers"), ["tools"]);
  }
  const agent = { name: "researcher", tools: OFFICE };
  assert.deepEqual((await indexOf([agent])).index.tools, [agent]);
});

test("namesakes in different lists have different ids", async () => {
  const { index, errors } = await indexOf({ home: [OFFICE[0]], work: [{ ...OFFICE[0] }, OFFICE[1]] });
  const ids = (await index.rank("forecast email")).map(({ id }) => id);
  assert.deepEqual([ids.sort(), errors], [["home.get_weather", "send_email", "work.get_weather"], []]);
});

test("the limit counts the tools in all lists, and a list that holds itself ends", async () => {
  const half = Array(100_001).fill(OFFICE[0]);
  await assert.rejects(indexOf({ docs: half, code: half }), /at most 200000 tools/);
  const list = [OFFICE[0]];
  list.push(list);
  assert.match((await indexOf(list)).errors[0], /has no name/);
});

test("Bedrock's cache point stays at the end of a selection", async () => {
  const cachePoint = { cachePoint: { type: "default" } };
  const specs = OFFICE.map(({ inputSchema, ...spec }) => ({
    toolSpec: { ...spec, inputSchema: { json: inputSchema } },
  }));
  const { index, errors } = await indexOf([...specs, cachePoint]);
  const { tools, names } = await index.select("forecast", { limit: 1 });
  assert.deepEqual([tools, names, errors], [[specs[0], cachePoint], ["get_weather"], []]);
  await index.update(specs);
  assert.deepEqual((await index.select("forecast", { limit: 1 })).tools, [specs[0]]);
});

test("Gemini's types, and a schema as text, read as JSON Schema does", () => {
  const schemaIn = ({ OBJECT, STRING, ARRAY, INTEGER, BOOLEAN }) => ({
    type: OBJECT,
    properties: {
      query: { type: STRING },
      limit: { type: INTEGER },
      exact: { type: BOOLEAN },
      tags: { type: ARRAY, items: { type: STRING } },
    },
  });
  const plain = schemaIn(Object.fromEntries(Object.keys(Type).map((type) => [type, type.toLowerCase()])));
  const planOf = (parameters) => createFingerprinter({ key: generateKey(), tools: [{ name: "t", parameters }] }).plan();
  assert.deepEqual(planOf(schemaIn(Type)), planOf(plain));
  assert.deepEqual(planOf(JSON.stringify(plain)), planOf(plain));
});

test("a description that is a function is read, and what cannot be read at once is reported", async () => {
  const { index, errors } = await indexOf({
    told: { description: () => "Tell the tide" },
    needy: { description: ({ context }) => context.user.name },
    late: tool({ inputSchema: jsonSchema(() => Promise.reject(new Error("later"))) }),
    foreign: { inputSchema: { "~standard": { version: 1, vendor: "other" } } },
  });
  assert.deepEqual([await ranked(index, "tide"), index.tools.length], [["told"], 4]);
  assert.match(errors[0], /^toolsift: "needy" has a description.*"late" has an input schema that cannot.*"foreign"/);
});

test("the types fit the providers' SDKs and the ai package", () => {
  const pathOf = (path) => fileURLToPath(new URL(path, import.meta.url));
  const args = [pathOf("../../node_modules/typescript/bin/tsc"), "-p", pathOf("types")];
  const { status, stdout } = spawnSync(process.execPath, args, { encoding: "utf8" });
  assert.deepEqual({ status, stdout }, { status: 0, stdout: "" });
});
