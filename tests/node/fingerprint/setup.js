import { readFileSync } from "node:fs";
import { createFingerprinter } from "toolsift";

export const vectors = JSON.parse(readFileSync(new URL("../../fixtures/conformance.json", import.meta.url), "utf8"));
export const key = Uint8Array.from({ length: 32 }, (_, position) => 251 - position * 7);
export const caller = { principal: "someone", sessionId: "session" };
export const PRESENT = '{"present":true}';

/** A fingerprinter with a key, and the errors that it reports. */
export function watched(options = {}) {
  const errors = [];
  return { errors, fingerprinter: createFingerprinter({ key, onError: (error) => errors.push(error), ...options }) };
}

/** Records a value as argument `x` in one mode. */
export function recorderFor(mode) {
  const fingerprinter = createFingerprinter({ key, rules: { "*": { x: mode } } });
  return (value) => fingerprinter.record("tool", { x: value }, caller)["toolsift.arg.x"];
}
