// Races `record` against its JavaScript peers, in whichever runtime imports this.

import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { race } from "../support/measure.js";
import { recorderOn } from "./peer.js";
import { CALLER, CALLS, callAt, KEY, PREFIX, TOOL } from "./workload.js";

const encoder = new TextEncoder();

/** @type {import("./peer.js").Hashes} */
const noble = {
  keyed(key) {
    const prepared = hmac.create(sha256, key);
    return (message) => prepared.clone().update(encoder.encode(message)).digest();
  },
  sha256: (text) => sha256(encoder.encode(text)),
  hex: bytesToHex,
};

/** @returns {Promise<import("./peer.js").Hashes>} */
async function nodeCrypto() {
  const { createHash, createHmac, createSecretKey } = await import("node:crypto");
  const { Buffer } = await import("node:buffer");
  return {
    keyed(key) {
      const prepared = createSecretKey(key);
      return (message) => createHmac("sha256", prepared).update(message).digest();
    },
    sha256: (text) => createHash("sha256").update(text).digest(),
    hex: (bytes) => Buffer.from(bytes).toString("hex"),
  };
}

/**
 * @param {typeof import("toolsift")} toolsift
 * @returns {Promise<Record<string, number | undefined>>} Microseconds a call, by contender.
 */
export default async function run({ createFingerprinter }) {
  const fingerprinter = createFingerprinter({ key: KEY, prefix: PREFIX, tools: [TOOL] });
  const contenders = Object.entries({
    toolsift: (/** @type {import("./workload.js").Arguments} */ args) => fingerprinter.record(TOOL.name, args, CALLER),
    "@noble/hashes": recorderOn(noble),
    ...("document" in globalThis ? {} : { "node:crypto": recorderOn(await nodeCrypto()) }),
  });
  const outputs = contenders.map(([, record]) => JSON.stringify(CALLS.map(record)));
  if (new Set(outputs).size !== 1) throw new Error("The contenders' records differ.");
  const times = race(
    contenders.map(
      ([, record]) =>
        (iteration) =>
          record(callAt(iteration)),
    ),
  );
  return Object.fromEntries(contenders.map(([name], position) => [name, times[position]]));
}
