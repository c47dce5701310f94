import { chmodSync, copyFileSync, cpSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { root, run } from "../setup/run.js";
import { writeLicenses } from "./licenses.js";

const dist = join(root, "dist");
const wasm = join(root, "js", "generated", "toolsift.wasm");

/** @type {import("esbuild").BuildOptions} */
const SHARED = {
  absWorkingDir: root,
  bundle: true,
  platform: "neutral",
  target: "es2022",
  // The subpaths import "toolsift" by name, so that each runtime's own entry serves them too.
  external: ["toolsift", "node:*", "@opentelemetry/*", "@modelcontextprotocol/*", "./toolsift.wasm*"],
  tsconfigRaw: {},
  loader: { ".wasm": "base64" },
  plugins: [
    {
      name: "inline-wasm",
      setup: (bundler) => bundler.onResolve({ filter: /\.wasm\?base64$/ }, () => ({ path: wasm })),
    },
  ],
};

/** @type {import("esbuild").BuildOptions} */
const COMMON_JS = {
  format: "cjs",
  // As "node", esbuild lists the exports in the form that lets Node import them by name.
  platform: "node",
  plugins: [
    ...(SHARED.plugins ?? []),
    {
      // dist/cjs has its own package.json, so a linked package cannot find itself by name from there.
      name: "sibling-entry",
      setup: (bundler) => bundler.onResolve({ filter: /^toolsift$/ }, () => ({ path: "./index.js", external: true })),
    },
  ],
};

/**
 * The proxy with all its libraries. HTTP and OTLP get files of their own, which load when they are needed.
 * @type {import("esbuild").BuildOptions}
 */
const PROXY = {
  absWorkingDir: root,
  entryPoints: ["js/proxy/index.ts"],
  outdir: "dist/proxy",
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  external: ["toolsift"],
  alias: {
    "@modelcontextprotocol/client/_shims": "./js/proxy/sdk-shims.ts",
    "@modelcontextprotocol/server/_shims": "./js/proxy/sdk-shims.ts",
  },
  tsconfigRaw: {},
  // Some of the libraries are CommonJS, and require Node's own modules.
  banner: {
    js: 'import { createRequire as requireFor } from "node:module"; const require = requireFor(import.meta.url);',
  },
};

/** @type {import("esbuild").Plugin} */
const LATE_PROXY = {
  name: "late-proxy",
  setup: (bundler) =>
    bundler.onResolve({ filter: /\/proxy\/index\.js$/ }, () => ({ path: "./proxy/index.js", external: true })),
};

/** Writes the package's modules and types to dist. */
export async function bundle() {
  rmSync(dist, { recursive: true, force: true });
  const inBothFormats = {
    index: "js/entries/inline.ts",
    mcp: "js/mcp/index.ts",
    otel: "js/otel/index.ts",
    agent: "js/agent/index.ts",
    ai: "js/agent/ai/index.ts",
    langchain: "js/agent/langchain/index.ts",
  };
  const esmOnly = { workerd: "js/entries/workerd.ts", edge: "js/entries/edge.ts" };
  await build({ ...SHARED, format: "esm", outdir: "dist", entryPoints: { ...inBothFormats, ...esmOnly } });
  const command = await build({
    ...SHARED,
    format: "esm",
    outfile: "dist/cli.js",
    entryPoints: ["js/cli/main.ts"],
    plugins: [LATE_PROXY],
    metafile: true,
  });
  writeLicenses(command.metafile, root, dist);
  writeLicenses((await build({ ...PROXY, metafile: true })).metafile, root, join(dist, "proxy"));
  await build({ ...SHARED, ...COMMON_JS, outdir: "dist/cjs", entryPoints: inBothFormats });
  writeFileSync(join(dist, "cjs", "package.json"), '{ "type": "commonjs" }\n');
  copyFileSync(wasm, join(dist, "toolsift.wasm"));
  chmodSync(join(dist, "cli.js"), 0o755);

  const types = join(dist, "types");
  run("tsc", ["-p", "js", "--noEmit", "false", "--declaration", "--emitDeclarationOnly", "--outDir", types]);
  copyFileSync(join(root, "js", "generated", "bindings.d.ts"), join(types, "generated", "bindings.d.ts"));
  for (const internal of ["cli", "entries", "proxy", "shared"]) rmSync(join(types, internal), { recursive: true });
  cpSync(types, join(dist, "cjs", "types"), { recursive: true });
}
