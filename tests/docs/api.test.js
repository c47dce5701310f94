import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { surface } from "../../scripts/api.js";

const checkedIn = readFileSync(new URL("../../docs/api.txt", import.meta.url), "utf8");

test("docs/api.txt is the public API (after a deliberate change: npm run api)", () => {
  assert.equal(surface(), checkedIn);
});

test("the entries export the functions that it lists, and no others", async () => {
  for (const section of checkedIn.split(/^\/\/ /m).slice(1)) {
    const listed = new Set(Array.from(section.matchAll(/^export function (\w+)/gm), ([, name]) => name));
    assert.deepEqual(new Set(Object.keys(await import(section.split("\n")[0]))), listed);
  }
});
