import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { createFingerprinter, generateKey, loadKey } from "toolsift";
import { caller, key, PRESENT, vectors, watched } from "./setup.js";

const spellings = ["hex", "base64", "base64url"].map((encoding) => Buffer.from(key).toString(encoding));

test("a key reads the same in every spelling", () => {
  for (const text of [...spellings, spellings[0].toUpperCase(), ` ${spellings[1]}\r\n`, Buffer.from(key)]) {
    assert.deepEqual(loadKey(text), key);
    assert.equal(createFingerprinter({ key: text }).keyId, createFingerprinter({ key }).keyId);
  }
  assert.equal(loadKey(generateKey()).length, 32);
  assert.notEqual(generateKey(), generateKey());
});

test("a bad key throws from loadKey, and otherwise gives no_key and one report", () => {
  const bad = [undefined, null, "", 7, "hunter2", spellings[0].slice(1), `${spellings[2]}A`, key.subarray(1)];
  for (const refused of [...bad, vectors.keyHex, new Uint8Array(32).fill(1)]) {
    assert.throws(() => loadKey(refused), /^TypeError: toolsift: key /);
    const { fingerprinter, errors } = watched({ key: refused });
    for (let call = 0; call < 2; call++) {
      assert.deepEqual(fingerprinter.record("tool", { query: "a" }, caller), {
        "toolsift.arg_tracing": "no_key",
        "toolsift.arg_key_scope": "none",
        "toolsift.arg.query": PRESENT,
      });
    }
    assert.equal(errors.length, 1);
    if (typeof refused === "string" && refused) assert.ok(!inspect(errors[0]).includes(refused));
  }
  assert.equal(loadKey(vectors.keyHex, { allowTestKey: true })[0], 0x20);
});

test("the default report is one console warning, and leaving the key out is silent", (t) => {
  const warn = t.mock.method(console, "warn", () => {});
  createFingerprinter().record("tool", {}, caller);
  assert.equal(warn.mock.callCount(), 0);
  createFingerprinter({ key: "short" }).record("tool", {}, caller);
  assert.equal(warn.mock.callCount(), 1);
});

test("keys do not print", () => {
  const printers = [JSON.stringify, String, (value) => inspect(value, { showHidden: true, depth: 9, getters: true })];
  for (const holder of [loadKey(spellings[0]), { key: loadKey(key) }, createFingerprinter({ key: spellings[0] })]) {
    for (const printed of printers.map((print) => print(holder))) {
      for (const part of [...spellings, String(key[0]), String(key[1])]) assert.ok(!printed.includes(part), printed);
    }
  }
});

test("disposing forgets the key", () => {
  const fingerprinter = createFingerprinter({ key });
  fingerprinter[Symbol.dispose]();
  assert.equal(fingerprinter.keyId, undefined);
  assert.equal(fingerprinter.record("tool", {}, caller)["toolsift.arg_tracing"], "no_key");
});
