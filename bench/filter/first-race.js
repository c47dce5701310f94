// Times a list of tools from its parsed form to a first selection, in whichever runtime imports this.

const ROUNDS = 30;

/**
 * @param {typeof import("toolsift")} toolsift
 * @param {{ json: string, task: string }} input
 * @returns {Promise<number[][]>} For each round, the milliseconds of toolsift and then of `JSON.parse`.
 */
export default async function run({ createToolIndex }, { json, task }) {
  const rounds = [];
  while (rounds.length < ROUNDS) {
    const start = performance.now();
    const tools = JSON.parse(json);
    const parsed = performance.now();
    const { matches } = await (await createToolIndex(tools)).select(task);
    rounds.push([performance.now() - parsed, parsed - start]);
    if (matches.length === 0) throw new Error("The task matches no tool.");
  }
  return rounds;
}
