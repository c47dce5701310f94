import assert from "node:assert/strict";
import { test } from "node:test";
import { createFingerprinter } from "toolsift";
import * as mini from "zod/mini";
import { z as z3 } from "zod/v3";
import { z } from "zod/v4";
import { z as early } from "zod-4.1.5";
import * as earlyMini from "zod-4.1.5/mini";

function modes(inputSchema) {
  const plan = createFingerprinter({ tools: [{ name: "tool", inputSchema }] }).plan();
  return Object.fromEntries(plan.map(({ argument, mode }) => [argument, mode]));
}

const MARK = { format: "password" };

for (const [version, zod, marked] of [
  ["the latest zod", z, z.string().meta(MARK)],
  ["zod 4.1.5", early, early.string().meta(MARK)],
  ["zod 3", z3, z3.string().describe("Your password")],
  ["the latest zod mini", mini, mini.string().register(mini.globalRegistry, MARK)],
]) {
  test(`a secret's mark is found wherever it stands in ${version}`, () => {
    const shape = {
      plain: marked,
      optional: zod.optional(marked),
      nested: zod.object({ list: zod.array(zod.object({ a: marked })) }),
      either: zod.union([zod.number(), marked]),
      record: zod.record(zod.string(), marked),
      rest: zod === z3 ? z3.tuple([z3.number()]).rest(marked) : zod.tuple([zod.number()], marked),
      lazy: zod.lazy(() => marked),
      ...(marked.transform && { changed: marked.transform(String) }),
      // zod 4.1.5 itself drops a mark when a check follows it.
      ...(marked.min && zod !== early && { checked: marked.min(3).email() }),
    };
    const expected = { ...Object.fromEntries(Object.keys(shape).map((name) => [name, "presence"])), q: "fingerprint" };
    const whole = { ...shape, q: zod.string() };
    assert.deepEqual([modes(zod.object(whole)), modes(whole)], [expected, expected]);
  });
}

test("zod mini 4.1.5 gives no way to its marks, so nothing is hashed", () => {
  assert.deepEqual(modes(earlyMini.object({ q: earlyMini.string() })), { q: "presence" });
});
