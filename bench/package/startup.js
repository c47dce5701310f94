// The time to import toolsift and make a first call in a new process.

import { execFileSync } from "node:child_process";
import { medians } from "../support/measure.js";

const STARTS = Object.entries({
  "import the MCP SDK's server": 'await import("@modelcontextprotocol/sdk/server/mcp.js");',
  "import toolsift and record": `const { createFingerprinter, generateKey } = await import("toolsift");
    createFingerprinter({ key: generateKey() }).record("search", { query: "Contacts" }, { principal: "someone" });`,
  "import toolsift and select": `const { createToolIndex } = await import("toolsift");
    await (await createToolIndex([{ name: "search", description: "Finds contacts" }])).select("find a contact");`,
});

/**
 * @param {string} code
 * @returns {number}
 */
function milliseconds(code) {
  const script = `const start = performance.now(); ${code} console.log(performance.now() - start);`;
  const cwd = new URL(".", import.meta.url);
  return Number(execFileSync(process.execPath, ["--input-type=module", "--eval", script], { cwd, encoding: "utf8" }));
}

const rounds = Array.from({ length: 15 }, () => STARTS.map(([, code]) => milliseconds(code)));
const times = medians(rounds);
for (const [position, [name]] of STARTS.entries()) {
  const time = times[position] ?? Number.NaN;
  console.log(`  ${name}: ${time.toFixed(1)} ms (${(time / (times[0] ?? Number.NaN)).toFixed(2)} of the SDK)`);
}
