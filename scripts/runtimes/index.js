// Runs a module in each supported runtime. The module's default export is an async function that
// takes the toolsift package and returns JSON.

import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, extname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { EdgeVM } from "@edge-runtime/vm";
import { build } from "esbuild";
import { Miniflare } from "miniflare";
import { chromium } from "playwright-core";
import puppeteer from "puppeteer-core";

export { chromium };

const modules = fileURLToPath(new URL("node_modules", import.meta.url));

/**
 * Deno and Bun come in packages for each platform, of which npm installs those that fit.
 * @param {string} scope
 * @param {string} path
 * @returns {string}
 */
function platformProgram(scope, path) {
  const [plainest = ""] = readdirSync(join(modules, scope)).sort((a, b) => a.length - b.length);
  return join(modules, scope, plainest, path);
}

/** @type {Record<"node" | "deno" | "bun", (script: string) => [string, string[]]>} */
const COMMANDS = {
  node: (script) => [process.execPath, ["--input-type=module", "--eval", script]],
  deno: (script) => [platformProgram("@deno", "deno"), ["eval", "--no-lock", script]],
  bun: (script) => [platformProgram("@oven", "bin/bun"), ["--no-install", "--eval", script]],
};

/**
 * @param {"node" | "deno" | "bun"} runtime
 * @param {string} file
 * @returns {Promise<unknown>}
 */
export async function inProcess(runtime, file) {
  const script = `import * as toolsift from "toolsift"; import run from "${pathToFileURL(file)}";
    console.log(JSON.stringify(await run(toolsift)));`;
  const env = { ...process.env, DENO_NO_UPDATE_CHECK: "1", DO_NOT_TRACK: "1", NO_COLOR: "1" };
  const { stdout } = await promisify(execFile)(...COMMANDS[runtime](script), { cwd: dirname(file), env });
  return JSON.parse(stdout);
}

/**
 * Bundles as an edge platform's tools do: with its export conditions, and the .wasm left outside.
 * @param {string} file
 * @param {string[]} conditions
 * @param {string} use Code that uses `run` and `toolsift`.
 * @returns {Promise<{ code: string, files: Map<string, Buffer<ArrayBuffer>> }>} Each .wasm by its import's path.
 */
async function bundleFor(file, conditions, use) {
  const isWorker = conditions.includes("workerd");
  const files = new Map();
  const contents = `import * as toolsift from "toolsift"; import run from ${JSON.stringify(file)}; ${use}`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: dirname(file) },
    bundle: true,
    write: false,
    platform: "neutral",
    conditions,
    format: isWorker ? "esm" : "cjs",
    plugins: [
      {
        name: "wasm-module",
        setup(bundler) {
          bundler.onResolve({ filter: isWorker ? /\.wasm$/ : /\.wasm\?module$/ }, (found) => {
            const path = found.path.replace("?module", "");
            files.set(path, readFileSync(join(found.resolveDir, path)));
            return { path, external: true };
          });
        },
      },
    ],
  });
  return { code: outputFiles[0]?.text ?? "", files };
}

/**
 * Starts a Worker that runs the module for each request, giving it the request's JSON too.
 * @param {string} file
 * @param {string[]} [conditions] By default, Wrangler's.
 * @returns {Promise<{ call: (input?: unknown) => Promise<unknown>, stop: () => Promise<void> }>}
 */
export async function startWorker(file, conditions = ["workerd", "worker", "browser"]) {
  const handler = "async (request) => Response.json(await run(toolsift, await request.json()))";
  const { code, files } = await bundleFor(file, conditions, `export default { fetch: ${handler} };`);
  const worker = new Miniflare({
    cf: false,
    compatibilityDate: "2026-04-01",
    modulesRoot: "/",
    modules: [
      { type: "ESModule", path: "/worker.js", contents: code },
      ...Array.from(
        files,
        ([path, contents]) => /** @type {const} */ ({ type: "CompiledWasm", path: path.slice(1), contents }),
      ),
    ],
  });
  return {
    async call(input = null) {
      const response = await worker.dispatchFetch("http://localhost/", { method: "POST", body: JSON.stringify(input) });
      if (!response.ok) throw new Error(await response.text());
      return response.json();
    },
    stop: () => worker.dispose(),
  };
}

/**
 * @param {string} file
 * @param {string[]} [conditions] The bundler's own.
 * @returns {Promise<unknown>}
 */
export async function inEdgeVm(file, conditions = []) {
  const { code, files } = await bundleFor(
    file,
    ["edge-light", "worker", "browser", ...conditions],
    "globalThis.result = run(toolsift).then(JSON.stringify);",
  );
  // As on Vercel, modules are compiled outside the sandbox, in another realm.
  const require = (/** @type {string} */ path) => new WebAssembly.Module(files.get(path) ?? new Uint8Array());
  const vm = new EdgeVM({ extend: (context) => Object.assign(context, { require }) });
  return JSON.parse(await vm.evaluate(`${code}; result`));
}

/**
 * What the two drivers have in common.
 * @typedef {object} Page
 * @property {(event: "pageerror", listener: (error: unknown) => void) => unknown} on
 * @property {(url: string, options: { timeout: number }) => Promise<unknown>} goto
 * @property {(code: string) => Promise<unknown>} evaluate
 * @typedef {{ newPage(): Promise<Page>, close(): Promise<void> }} Browser
 * @typedef {(executablePath: string, folder: string, script: string) => Promise<unknown>} InBrowser
 */

/** @type {InBrowser} */
export const inChromium = async (executablePath, folder, script) =>
  inBrowser(await chromium.launch({ executablePath, args: ["--disable-quic", "--disable-gpu"] }), folder, script);

/**
 * Playwright drives only its own build of Firefox, while Puppeteer drives any over WebDriver BiDi.
 * @type {InBrowser}
 */
export const inFirefox = async (executablePath, folder, script) =>
  inBrowser(await puppeteer.launch({ browser: "firefox", executablePath, timeout: 0 }), folder, script);

/**
 * Serves a folder on loopback under a strict policy, and awaits `globalThis.result` of one module.
 * @param {Browser} browser Closed in the end.
 * @param {string} folder
 * @param {string} script The module's path within the folder.
 * @returns {Promise<unknown>}
 */
async function inBrowser(browser, folder, script) {
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url ?? "/", "http://localhost");
    const isScript = extname(pathname) === ".js";
    response.setHeader(
      "content-security-policy",
      "default-src 'none'; img-src 'self'; script-src 'self' 'wasm-unsafe-eval'",
    );
    response.setHeader("content-type", isScript ? "text/javascript" : "text/html");
    response.end(isScript ? readFileSync(join(folder, pathname)) : `<script type="module" src="/${script}"></script>`);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", () => listening(undefined)));
  try {
    const page = await browser.newPage();
    const failure = new Promise((_, reject) => page.on("pageerror", reject));
    const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
    const result = page
      .goto(`http://127.0.0.1:${port}/`, { timeout: 0 })
      .then(() => page.evaluate("globalThis.result"));
    return await Promise.race([result, failure]);
  } finally {
    await browser.close();
    server.close();
  }
}
