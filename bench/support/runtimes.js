import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { inChromium, inProcess } from "../../scripts/runtimes/index.js";
import { CHROMIUM_CURE, findChromium } from "../../scripts/setup/outside.js";
import { root } from "../../scripts/setup/run.js";

/**
 * Runs a module's default export in Node, Deno, Bun and Chromium in turn.
 * @param {URL} url
 * @returns {AsyncGenerator<[string, unknown]>} Each runtime's name and result.
 */
export async function* inEachRuntime(url) {
  const file = fileURLToPath(url);
  yield ["Node", await inProcess("node", file)];
  yield ["Deno", await inProcess("deno", file)];
  yield ["Bun", await inProcess("bun", file)];

  const chromium = findChromium();
  if (!chromium) return console.log(`Chromium is missing. ${CHROMIUM_CURE}`);
  const folder = join(root, ".cache", "bench");
  const contents = `import * as toolsift from "toolsift"; import run from ${JSON.stringify(file)};
    globalThis.result = run(toolsift);`;
  const stdin = { contents, resolveDir: join(root, "bench") };
  await build({ stdin, bundle: true, format: "esm", external: ["node:*"], outfile: join(folder, basename(file)) });
  yield ["Chromium", await inChromium(chromium, folder, basename(file))];
}
