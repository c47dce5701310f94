// What toolsift adds to an application: minified bundles as esbuild makes them, and the module inside them.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

/** A little over today's size, so that growth is a decision. */
const MAX_GZIPPED_MODULE = 425_000;

const FILTER = 'export { createToolIndex } from "toolsift";';
const TRACING = `export { createFingerprinter, createLoopGuard } from "toolsift";
  export { instrument } from "toolsift/mcp";`;

const wasm = readFileSync(new URL("../../dist/toolsift.wasm", import.meta.url));
const gzipped = (/** @type {Uint8Array} */ bytes) => gzipSync(bytes, { level: 9 }).length;

/**
 * @param {string} contents
 * @param {"browser" | "workerd"} condition
 * @returns {Promise<Uint8Array[]>} The files to ship. A Worker has the module as a file of its own.
 */
async function bundle(contents, condition) {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: fileURLToPath(new URL(".", import.meta.url)) },
    bundle: true,
    minify: true,
    format: "esm",
    conditions: [condition],
    loader: { ".wasm": "copy" },
    outdir: "unwritten",
    write: false,
  });
  return outputFiles.map((file) => file.contents);
}

/** @param {Uint8Array[]} files */
function sizes(files) {
  const kB = (/** @type {(file: Uint8Array) => number} */ size) =>
    Math.round(files.reduce((sum, file) => sum + size(file), 0) / 1000);
  return { kB: kB((file) => file.length), "gzipped kB": kB(gzipped) };
}

console.table({
  "The module alone": sizes([wasm]),
  "A Worker that selects tools": sizes(await bundle(FILTER, "workerd")),
  "A Worker that traces and guards": sizes(await bundle(TRACING, "workerd")),
  "A page that selects tools": sizes(await bundle(FILTER, "browser")),
  "A page that traces and guards": sizes(await bundle(TRACING, "browser")),
});

if (gzipped(wasm) > MAX_GZIPPED_MODULE) {
  console.error(`The module has grown past ${MAX_GZIPPED_MODULE / 1000} kB gzipped.`);
  process.exitCode = 1;
}
