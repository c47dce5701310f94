// Races a hybrid `rank` against a plain cosine loop, in whichever runtime imports this.

import { raceAwaiting } from "../support/measure.js";
import { DIMENSIONS, instantEmbedder, madeUpTasks, madeUpTools, vectorOf } from "./workload.js";

const TOOLS = 10_000;
const LIMIT = 10;

/**
 * The peer: unit vectors in one array, four sums at a time, and only the best kept in order.
 * @param {Float32Array} rows
 * @param {Float32Array} query
 * @returns {{ row: number, cosine: number }[]}
 */
function nearest(rows, query) {
  /** @type {{ row: number, cosine: number }[]} */
  const best = [];
  let least = -Infinity;
  // The casts only tell tsc that the indexes are in range.
  const [r, q] = [/** @type {any} */ (rows), /** @type {any} */ (query)];
  for (let row = 0; row < TOOLS; row++) {
    let a = 0;
    let b = 0;
    let c = 0;
    let d = 0;
    for (let i = 0, j = row * DIMENSIONS; i < 384; i += 4, j += 4) {
      a += r[j] * q[i];
      b += r[j + 1] * q[i + 1];
      c += r[j + 2] * q[i + 2];
      d += r[j + 3] * q[i + 3];
    }
    const cosine = a + b + c + d;
    if (cosine <= least) continue;
    best.push({ row, cosine });
    best.sort((one, other) => other.cosine - one.cosine).splice(LIMIT);
    least = best[LIMIT - 1]?.cosine ?? least;
  }
  return best;
}

/**
 * @param {typeof import("toolsift")} toolsift
 * @returns {Promise<number[]>} Microseconds a call: toolsift's, then the loop's.
 */
export default async function run({ createToolIndex }) {
  const [tools, tasks] = [madeUpTools(TOOLS), madeUpTasks()];
  const rows = new Float32Array(TOOLS * DIMENSIONS);
  const rowOf = (/** @type {number} */ row) => rows.subarray(row * DIMENSIONS, (row + 1) * DIMENSIONS);
  for (const [row, { name }] of tools.entries()) rowOf(row).set(vectorOf(name));

  // Both of a tool's texts start with its name, which ends in its row: both sides get the same vectors.
  const embedTasks = instantEmbedder(tasks);
  const index = await createToolIndex(tools, {
    embed: (texts, { kind }) =>
      kind === "query" ? embedTasks(texts) : texts.map((text) => rowOf(Number(text.match(/\d+/)))),
  });

  // A task that shares no word with any tool is ranked by cosine alone.
  for (const task of ["one", "two", "three", "four", "five"]) {
    const [ours, theirs] = [await index.rank(task, { limit: LIMIT }), nearest(rows, vectorOf(task))];
    const agrees = theirs.every(({ cosine }, place) => Math.abs(cosine - (ours[place]?.cosine ?? 0)) < 0.003);
    const shared = theirs.filter(({ row }) => ours.some(({ tool }) => tool === tools[row]));
    if (!agrees || shared.length < LIMIT - 2) throw new Error("The contenders' rankings differ.");
  }

  const vectors = embedTasks(tasks);
  return raceAwaiting([
    (iteration) => index.rank(tasks[iteration % tasks.length], { limit: LIMIT }),
    (iteration) => nearest(rows, vectors[iteration % tasks.length] ?? rowOf(0)),
  ]);
}
