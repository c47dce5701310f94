import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { analyze } from "toolsift";
import { briefly, recorded, verdicts } from "./calls.js";
import { cases } from "./cases.js";

for (const { name, steps, findings, guard } of cases) {
  describe(name, () => {
    test("analyze", () => assert.deepEqual(briefly(analyze(recorded(steps))), findings));
    test("analyze, wide", () => assert.deepEqual(briefly(analyze(recorded(steps, { wide: true }))), findings));
    test("guard", () => assert.equal(verdicts(steps), guard));
  });
}
