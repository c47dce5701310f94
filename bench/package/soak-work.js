// One slice of a soak. It never frees or disposes of anything.

const KEY = new Uint8Array(32).fill(9);
const TOOLS = Array.from({ length: 50 }, (_, number) => ({
  name: `tool_${number}`,
  description: `Finds record ${number} of a customer by name`,
}));

/** @type {import("toolsift").Fingerprinter | undefined} */
let fingerprinter;
/** @type {import("toolsift").LoopGuard | undefined} */
let guard;

/**
 * @param {typeof import("toolsift")} toolsift
 * @param {{ work: "calls" | "indexes", first: number, count: number }} slice
 * @returns {Promise<number>} How many gave the right result.
 */
export default async function run(toolsift, { work, first, count }) {
  fingerprinter ??= toolsift.createFingerprinter({ key: KEY });
  guard ??= toolsift.createLoopGuard();
  let right = 0;
  for (let number = first; number < first + count; number++) {
    if (work === "indexes") {
      const index = await toolsift.createToolIndex(TOOLS);
      right += Number((await index.rank("tool_7"))[0]?.name === "tool_7");
    } else {
      const [sessionId, args] = [`session ${Math.floor(number / 10)}`, { query: `invoice ${number}` }];
      const attributes = fingerprinter.record("search", args, { principal: "someone", sessionId });
      guard.observe({ tool: "search", arguments: args, caller: sessionId }, { failed: false, result: number });
      right += Number(attributes["toolsift.arg_tracing"] === "ok");
    }
  }
  return right;
}
