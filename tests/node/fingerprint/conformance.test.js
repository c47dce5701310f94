import assert from "node:assert/strict";
import { createHash, createHmac } from "node:crypto";
import { test } from "node:test";
import fc from "fast-check";
import { compareFingerprints, createFingerprinter, decodeFingerprint, explainFingerprint } from "toolsift";
import { key, recorderFor, vectors } from "./setup.js";

const seeded = { seed: 20261225, numRuns: 500 };
const published = { key: vectors.keyHex, allowTestKey: true, prefix: vectors.prefix };
const rules = { [vectors.tool]: vectors.modes };

test("every record in the vectors matches, and passes validation", () => {
  const fingerprinter = createFingerprinter({ ...published, rules });
  assert.equal(fingerprinter.keyId, "334e9f7b");
  assert.equal(vectors.cases.length, 387);
  for (const { note, arg, value, record } of vectors.cases) {
    const attributes = fingerprinter.record(vectors.tool, { [arg]: value }, vectors.caller);
    assert.equal(attributes[`airbyte.mcp.arg.${arg}`], record, note);
    assert.deepEqual(fingerprinter.validate(vectors.tool, attributes), attributes, note);
  }
});

test("every scope in the vectors matches", () => {
  assert.equal(vectors.scopes.length, 10);
  for (const { prefix, caller, arg, value, record, kind, scopeId } of vectors.scopes) {
    assert.deepEqual(
      createFingerprinter({ ...published, prefix, rules }).record(vectors.tool, { [arg]: value }, caller),
      {
        [`${prefix}.arg_tracing`]: "ok",
        [`${prefix}.arg_key_scope`]: kind,
        [`${prefix}.arg_scope_id`]: scopeId,
        [`${prefix}.arg.${arg}`]: record,
      },
    );
  }
});

const hmac = (secret, message) => createHmac("sha256", secret).update(message).digest();
const eqKey = (kind, id) =>
  hmac(key, `toolsift.v1|arg-eq|${kind}|someone|${createHash("sha256").update(id).digest("hex")}`);

test("a conversation id comes before a session id", () => {
  const caller = { principal: "someone", conversationId: "talk", sessionId: "session" };
  const attributes = createFingerprinter({ key }).record("tool", {}, caller);
  assert.equal(attributes["toolsift.arg_key_scope"], "conversation");
  const expected = hmac(eqKey("conversation", "talk"), "toolsift.v1|arg-scope-id").toString("hex", 0, 8);
  assert.equal(attributes["toolsift.arg_scope_id"], expected);
});

function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (value && typeof value === "object") {
    const names = Object.keys(value).sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
    return `{${names.map((name) => `${JSON.stringify(name)}:${canonical(value[name])}`)}}`;
  }
  if (typeof value !== "number" || Number.isSafeInteger(value)) return JSON.stringify(value);
  if (Math.abs(value) < 1e-4 || Math.abs(value) >= 1e16) return value.toExponential().replace(/e(.)(\d)$/, "e$10$2");
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

test("eq agrees with an independent implementation on any JSON value", () => {
  const record = recorderFor("equality");
  const powersOfTwo = fc.integer({ min: -1074, max: 1023 }).map((power) => 2 ** power);
  const values = fc.oneof(fc.jsonValue({ maxDepth: 4, stringUnit: "binary" }), powersOfTwo);
  const agrees = (value) => {
    const eq = hmac(eqKey("transport_session", "session"), canonical([value])).toString("hex", 0, 16);
    assert.equal(record([value]), `{"eq":"${eq}"}`);
  };
  fc.assert(fc.property(values, agrees), seeded);
});

test("JavaScript values mean what they would on the wire", () => {
  const record = recorderFor("equality");
  const pairs = [
    [new Date(0), "1970-01-01T00:00:00.000Z"],
    [{ a: undefined, b: () => 1, c: Symbol(), d: 1 }, { d: 1 }],
    [
      [undefined, () => 1, new Date(Number.NaN)],
      [null, null, null],
    ],
    [new Array(2), [null, null]],
    [{ toJSON: () => [1] }, [1]],
    [
      [Object("a"), Object(1), Object(false)],
      ["a", 1, false],
    ],
    [new Map([[1, 2]]), {}],
    [12n, 12],
    [-0, 0],
  ];
  for (const [value, wire] of pairs) assert.equal(record(value), record(wire));
  const eq = hmac(eqKey("transport_session", "session"), "1180591620717411303424").toString("hex", 0, 16);
  assert.equal(record(2n ** 70n), `{"eq":"${eq}"}`);
});

test("decode, compare and explain agree with the records", () => {
  const where = { ...published, tool: vectors.tool, caller: vectors.caller };
  for (const { arg, value, record } of vectors.cases) {
    if (arg === "payload" || Array.isArray(value) !== (arg === "fields")) continue;
    const { fingerprint, features, reason } = explainFingerprint(value, { ...where, argument: arg });
    assert.equal(fingerprint, JSON.parse(record).fp);
    const bits = [...new Set(features.map(({ bit }) => bit))].sort((a, b) => a - b);
    if (fingerprint) assert.deepEqual(decodeFingerprint(fingerprint.toUpperCase()), bits);
    else assert.match(reason, /^Only text|^The value/);
  }
  const { estimate, ...counts } = compareFingerprints(
    "04002802000000000009000808000000",
    "00002802000000000009000008000800",
  );
  assert.deepEqual(counts, { shared: 6, onlyA: 2, onlyB: 1, jaccard: 6 / 9, containment: 6 / 7, verdict: "similar" });
  const n = (bits) => Math.log(1 - bits / 128) / Math.log(1 - 1 / 128);
  assert.ok(Math.abs(estimate - (n(8) + n(7) - n(9)) / n(9)) < 1e-12);
});

test("comparisons at the edges are numbers, and bad hex is refused", () => {
  const [empty, full] = ["0".repeat(32), "f".repeat(32)];
  assert.deepEqual(Object.values(compareFingerprints(empty, empty)), [0, 0, 0, 0, 0, 0, "different"]);
  assert.deepEqual(Object.values(compareFingerprints(full, full)), [128, 0, 0, 1, 1, 1, "same"]);
  const bits = (text) => explainFingerprint(text, { key }).fingerprint;
  assert.equal(
    compareFingerprints(bits("notes.md"), bits("/home/work/2026/december/team/notes.md")).verdict,
    "contained",
  );
  for (const hex of ["", "g".repeat(32), `${full}0`, 7, undefined]) {
    assert.throws(() => decodeFingerprint(hex), /must be 32 hex digits/);
  }
});
