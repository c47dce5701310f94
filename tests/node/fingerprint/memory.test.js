import assert from "node:assert/strict";
import { test } from "node:test";
import { createFingerprinter, explainFingerprint, loadKey } from "toolsift";
import { caller, key } from "./setup.js";

const memories = [];
WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(...args) {
    super(...args);
    memories.push(this.exports.memory);
  }
};

/** Looks for bytes as they are, and as SHA-256 holds them: in big-endian words. */
function lingers(secret) {
  const bytes = Buffer.from(secret);
  const starts = [0, 1, 2, 3].filter((start) => start + 8 <= bytes.length);
  const words = starts.map((start) => Buffer.from(bytes.subarray(start, start + 8)).swap32());
  return memories.some(({ buffer }) => [bytes, ...words].some((form) => Buffer.from(buffer).includes(form)));
}

test("no argument or result text stays in WebAssembly memory", () => {
  const fingerprinter = createFingerprinter({ key, wide: true });
  const canary = "qzxjkvwcanary";
  const deep = Array.from({ length: 19 }).reduce((inner) => ({ inner }), canary);
  const values = [canary, `É ${canary}`, canary.repeat(9), canary.repeat(4000), [canary, "b"], deep, { [canary]: 1 }];
  for (const value of values) {
    const attributes = fingerprinter.record("tool", { value, password: value }, caller);
    assert.match(attributes["toolsift.arg.value"], /"eq"/);
    assert.ok(!lingers(canary));
    assert.ok("toolsift.result_eq" in fingerprinter.recordResult("tool", { value }, caller, { pin: `${canary}!` }));
    assert.ok(!lingers(canary));
    fingerprinter.validate("tool", { "toolsift.arg.value": JSON.stringify({ value }) });
    explainFingerprint(value, { key, wide: true });
    assert.ok(!lingers(canary));
  }
  assert.ok(lingers("tool|value"), "the search can find text");
});

test("a loaded key leaves no copy behind", () => {
  const other = key.map((byte) => byte ^ 0x55);
  const text = Buffer.from(other).toString("base64url");
  createFingerprinter({ key: loadKey(text) })[Symbol.dispose]();
  assert.ok(!lingers(other) && !lingers(text));
});

test("derived keys stay bounded over many scopes", () => {
  const fingerprinter = createFingerprinter({ key });
  const memory = memories.at(-1);
  const sizeAfter = (start) => {
    for (let scope = start; scope < start + 10_000; scope++) {
      fingerprinter.record("tool", { query: "a" }, { principal: "someone", sessionId: `s${scope}` });
    }
    return memory.buffer.byteLength;
  };
  assert.equal(sizeAfter(0), sizeAfter(10_000));
});
