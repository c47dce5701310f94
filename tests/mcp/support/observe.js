import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { createFingerprinter, generateKey } from "toolsift";

export const KEY = generateKey();

/** Options for `instrument`, and what their callbacks have heard. */
export function observer(extra = {}) {
  const [calls, errors] = [[], []];
  const fingerprinter = createFingerprinter({ key: KEY });
  const onError = (error) => errors.push(error.message);
  const options = { fingerprinter, principal: "local-user", onCall: (call) => calls.push(call), onError, ...extra };
  return { options, fingerprinter, calls, errors };
}

/** Waits until a condition holds, and returns its value. */
export async function until(condition) {
  for (let tries = 0; tries < 2000; tries++) {
    const value = await condition();
    if (value) return value;
    await sleep(10);
  }
  assert.fail(`never true: ${condition}`);
}

export function recordOf({ attributes }, argument) {
  const record = attributes[`toolsift.arg.${argument}`];
  return record && JSON.parse(record);
}

/** The attributes of a call that gave this result. */
export function attributesOf(fingerprinter, { name, arguments: args }, result, caller) {
  return { ...fingerprinter.record(name, args, caller), ...fingerprinter.recordResult(name, result, caller) };
}

export const scopeOf = ({ attributes }) => attributes["toolsift.arg_scope_id"];

export const textOf = ({ content }) => content.map(({ text }) => text).join("\n");
