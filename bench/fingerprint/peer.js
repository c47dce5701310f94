// The same records in plain JavaScript, for this workload only, with every key derived beforehand.

import { CALLER, KEY, PREFIX, TOOL } from "./workload.js";

/**
 * @typedef {object} Hashes
 * @property {(key: Uint8Array) => (message: string) => Uint8Array} keyed HMAC-SHA256 under a prepared key.
 * @property {(text: string) => Uint8Array} sha256
 * @property {(bytes: Uint8Array) => string} hex
 */

/**
 * @param {Hashes} hashes
 * @returns {(args: import("./workload.js").Arguments) => Record<string, string>}
 */
export function recorderOn({ keyed, sha256, hex }) {
  const scope = `transport_session|${CALLER.principal}|${hex(sha256(CALLER.sessionId))}`;
  const derive = (/** @type {string} */ label) => keyed(keyed(KEY)(`${PREFIX}.v1|${label}`));
  const eqKey = derive(`arg-eq|${scope}`);
  const scopeId = hex(eqKey(`${PREFIX}.v1|arg-scope-id`).subarray(0, 8));
  const eq = (/** @type {unknown} */ value) => hex(eqKey(JSON.stringify(value)).subarray(0, 16));
  const fold = (/** @type {string} */ text) => text.normalize("NFKC").toLowerCase();

  /** @param {string} argument */
  function fingerprinterOf(argument) {
    const key = derive(`arg-fp|${scope}|${TOOL.name}|${argument}`);
    return (/** @type {string[]} */ features) => {
      const bits = new Uint8Array(16);
      for (const feature of features) {
        const bit = (key(feature)[0] ?? 0) % 128;
        bits[15 - (bit >> 3)] = (bits[15 - (bit >> 3)] ?? 0) | (1 << (bit & 7));
      }
      return hex(bits);
    };
  }

  /** @param {string} text */
  function trigrams(text) {
    const marked = `\x02${fold(text).trim().replace(/\s+/g, " ")}\x03`;
    const features = [];
    for (let start = 0; start + 3 <= marked.length; start++) features.push(marked.slice(start, start + 3));
    return features;
  }

  const [queryBits, nameBits, fieldBits] = [
    fingerprinterOf("query"),
    fingerprinterOf("name"),
    fingerprinterOf("fields"),
  ];
  return ({ query, name, workspace_id, fields }) => ({
    "airbyte.mcp.arg_tracing": "ok",
    "airbyte.mcp.arg_key_scope": "transport_session",
    "airbyte.mcp.arg_scope_id": scopeId,
    "airbyte.mcp.arg.query": `{"eq":"${eq(query)}","fp":"${queryBits(trigrams(query))}"}`,
    "airbyte.mcp.arg.name": `{"eq":"${eq(name)}","fp":"${nameBits(trigrams(name))}"}`,
    "airbyte.mcp.arg.workspace_id": `{"eq":"${eq(workspace_id)}"}`,
    "airbyte.mcp.arg.fields": `{"count":${fields.length},"eq":"${eq(fields.toSorted())}","fp":"${fieldBits(fields.map((item) => `i:${fold(item)}`))}"}`,
  });
}
