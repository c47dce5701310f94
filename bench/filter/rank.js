import { inEachRuntime } from "../support/runtimes.js";

console.log("rank: the top 10 of 10,000 tools, by keywords and 384 dimensions");
for await (const [runtime, result] of inEachRuntime(new URL("rank-race.js", import.meta.url))) {
  const [ours = 0, loop = 0] = /** @type {number[]} */ (result);
  const beside = `a Float32Array cosine loop ${loop.toFixed(0)} µs (${(loop / ours).toFixed(1)}×)`;
  console.log(`  ${runtime.padEnd(9)} toolsift ${ours.toFixed(0)} µs; ${beside}`);
}
