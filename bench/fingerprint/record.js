// `record` beside the same format on node:crypto, on @noble/hashes and in Python.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { createFingerprinter } from "toolsift";
import { findPython, PYTHON_CURE } from "../../scripts/setup/outside.js";
import { inEachRuntime } from "../support/runtimes.js";
import { CALLER, CALLS, KEY, PREFIX, TOOL } from "./workload.js";

/** @returns {Record<string, number>} */
function pythonTime() {
  const python = findPython("fastmcp_extensions");
  if (!python) {
    console.log(`Python's fastmcp_extensions is missing. ${PYTHON_CURE}`);
    return {};
  }
  const input = JSON.stringify({ key: [...KEY], prefix: PREFIX, caller: CALLER, tool: TOOL.name, calls: CALLS });
  const answer = execFileSync(python, [fileURLToPath(new URL("peer.py", import.meta.url))], {
    input,
    encoding: "utf8",
  });
  const { microseconds, records } = JSON.parse(answer.replaceAll("digest", "eq").replaceAll("similarity", "fp"));

  const fingerprinter = createFingerprinter({ key: KEY, prefix: PREFIX, tools: [TOOL] });
  for (const [position, args] of CALLS.entries()) {
    const ours = fingerprinter.record(TOOL.name, args, CALLER);
    for (const name of Object.keys(args)) {
      assert.equal(records[position][`${PREFIX}.arg.${name}`], ours[`${PREFIX}.arg.${name}`]);
    }
  }
  return { "fastmcp-extensions": microseconds };
}

console.log("record: two short texts, an id and a five-item list");
for await (const [runtime, result] of inEachRuntime(new URL("race.js", import.meta.url))) {
  const { toolsift = 0, ...peers } = /** @type {Record<string, number>} */ (result);
  const others = Object.entries(runtime === "Node" ? { ...peers, ...pythonTime() } : peers);
  const beside = others.map(([name, time]) => `${name} ${time.toFixed(1)} µs (${(time / toolsift).toFixed(1)}×)`);
  console.log(`  ${runtime.padEnd(9)} toolsift ${toolsift.toFixed(1)} µs; ${beside.join("; ")}`);
}
