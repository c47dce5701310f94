import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { createFingerprinter } from "toolsift";
import { caller, key } from "./setup.js";

const CANARY = "qzxjkvw";
const type = fc.constantFrom("string", "integer", "boolean", "array", "object", "null");
const member = fc.constantFrom("a", "b", 1, true, null, [], {});

const { schema } = fc.letrec((tie) => {
  const inner = fc.oneof({ maxDepth: 3, depthIdentifier: "schema" }, fc.constantFrom({}, true, false), tie("schema"));
  const several = fc.array(inner, { maxLength: 3 });
  const keywords = {
    type: fc.oneof(type, fc.array(type, { maxLength: 3 })),
    enum: fc.array(member, { maxLength: 3 }),
    const: member,
    format: fc.constantFrom("password", "uuid", "email"),
    $ref: fc.constantFrom("#", "#/$defs/shared", "#/properties/x", "#/properties/x/items", "#/nowhere"),
    items: inner,
    properties: fc.record({ x: inner }),
    anyOf: several,
    oneOf: several,
    allOf: several,
  };
  const keyword = fc.oneof(...Object.entries(keywords).map(([name, value]) => fc.tuple(fc.constant(name), value)));
  return { schema: fc.array(keyword, { maxLength: 3 }).map(Object.fromEntries) };
});
const value = fc.oneof(member, fc.constantFrom(CANARY, [CANARY], ["a", "b"], ["a", CANARY], { x: CANARY }, [[1]]));

test("under any schema, a record is valid and holds no text that the schema does not name", () => {
  const fingerprinter = createFingerprinter({ key, wide: true });
  const holds = (x, shared, root, given) => {
    fingerprinter.setTools([{ name: "tool", inputSchema: { ...root, properties: { x }, $defs: { shared } } }]);
    const attributes = fingerprinter.record("tool", { x: given }, caller);
    assert.equal(attributes["toolsift.arg_tracing"], "ok");
    assert.deepEqual(fingerprinter.validate("tool", attributes), attributes);
    assert.ok(!JSON.stringify(attributes).includes(CANARY));
  };
  fc.assert(fc.property(schema, schema, schema, value, holds), { seed: 1, numRuns: 2000 });
});
