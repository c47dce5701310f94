import { chmodSync, copyFileSync, cpSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { build } from "esbuild";
import { root, runBeside } from "../setup/run.js";
import { writeLicenses } from "./licenses.js";
import { generated, MODULES, WHOLE } from "./wasm.js";

/** @typedef {import("esbuild").BuildOptions} BuildOptions */

const dist = join(root, "dist");

/** The source of each import path. */
const ENTRIES = {
  index: "js/index.ts",
  mcp: "js/mcp/index.ts",
  otel: "js/otel/index.ts",
  agent: "js/agent/index.ts",
  ai: "js/agent/ai/index.ts",
  langchain: "js/agent/langchain/index.ts",
};

/**
 * The source imports its own public API by the same paths as users do.
 * @type {Record<string, string>}
 */
export const OWN_NAMES = Object.fromEntries(
  Object.entries(ENTRIES).map(([name, path]) => [name === "index" ? "toolsift" : `toolsift/${name}`, join(root, path)]),
);

/** @type {BuildOptions} */
const SHARED = {
  absWorkingDir: root,
  bundle: true,
  format: "esm",
  platform: "neutral",
  target: "es2022",
  alias: OWN_NAMES,
  tsconfigRaw: {},
};

/**
 * @param {RegExp} filter
 * @param {(path: string) => import("esbuild").OnResolveResult} to
 * @returns {import("esbuild").Plugin}
 */
function redirect(filter, to) {
  return { name: `${filter}`, setup: (bundler) => bundler.onResolve({ filter }, ({ path }) => to(path)) };
}

/** Writes the package's modules and types to dist. */
export async function bundle() {
  rmSync(dist, { recursive: true, force: true });
  await Promise.all([writeTypes(), writeLoaders().then(() => Promise.all([writeLibrary(), writeCommand()]))]);
}

/** dist/wasm: each module with its loaders, among which the `imports` of package.json choose. */
async function writeLoaders() {
  const hasWhole = existsSync(join(generated, "modules", `${WHOLE}.wasm`));
  for (const name of MODULES) await Promise.all(["inline", "workerd", "edge"].map((kind) => writeLoader(name, kind)));
  for (const kind of ["workerd", "edge"]) {
    if (hasWhole) await writeLoader(WHOLE, kind);
    for (const name of MODULES) {
      const source = `./${hasWhole ? WHOLE : name}.${kind}.js`;
      writeFileSync(join(dist, "wasm", `${name}.${kind}-whole.js`), `export { instantiate } from "${source}";\n`);
    }
  }
}

/**
 * @param {string} name The module.
 * @param {string} kind A file of js/entries.
 */
async function writeLoader(name, kind) {
  const [glue, wasm] = [join(generated, "modules", `${name}.js`), join(generated, "modules", `${name}.wasm`)];
  await build({
    ...SHARED,
    entryPoints: [`js/entries/${kind}.ts`],
    outfile: `dist/wasm/${name}.${kind}.js`,
    loader: { ".wasm": "base64" },
    plugins: [
      redirect(/^module\.js$/, () => ({ path: glue })),
      redirect(/^module\.wasm\?base64$/, () => ({ path: wasm })),
      redirect(/^module\.wasm/, (path) => ({ path: path.replace("module", `./toolsift-${name}`), external: true })),
    ],
  });
  if (kind === "workerd") copyFileSync(wasm, join(dist, "wasm", `toolsift-${name}.wasm`));
}

/** The library three ways: for Node, for bundlers, and as one file for a page with no bundler. */
async function writeLibrary() {
  await writeForBundlers(await writeForNode());
  await build({ ...SHARED, entryPoints: [ENTRIES.index], outfile: "dist/index.js" });
}

/**
 * One CommonJS file holds every import path. `import` and `require` both lead to it, so a program that mixes them
 * still has one copy of the library, whose parts know each other's objects.
 * @returns {Promise<string[]>} The source files that the library has.
 */
async function writeForNode() {
  const contents = Object.entries(ENTRIES).map(([name, path]) => `export * as ${name} from "./${path}";`);
  const { metafile } = await build({
    ...SHARED,
    stdin: { contents: contents.join("\n"), resolveDir: root },
    format: "cjs",
    outfile: "dist/cjs/library.js",
    metafile: true,
  });
  writeFileSync(join(dist, "cjs", "package.json"), '{ "type": "commonjs" }\n');
  const library = createRequire(import.meta.url)(join(dist, "cjs", "library.js"));
  for (const name of Object.keys(ENTRIES)) writeNodeEntry(name, Object.keys(library[name]));
  return Object.keys(metafile.inputs).filter((path) => path.startsWith("js/"));
}

/**
 * @param {string} name
 * @param {string[]} exports
 */
function writeNodeEntry(name, exports) {
  const required = [
    '"use strict";',
    'Object.defineProperty(exports, "__esModule", { value: true });',
    `const library = require("./library.js").${name};`,
    ...exports.map((member) => `exports.${member} = library.${member};`),
  ];
  writeFileSync(join(dist, "cjs", `${name}.js`), `${required.join("\n")}\n`);
  writeFileSync(join(dist, "cjs", `${name}.mjs`), `export { ${exports.join(", ")} } from "./${name}.js";\n`);
}

/**
 * dist/esm has a file for each of the source's. Every bundler can leave out a whole file that a program does not use,
 * and with it a WebAssembly module.
 * @param {string[]} sources
 */
async function writeForBundlers(sources) {
  /** @type {import("esbuild").Plugin} */
  const keepImports = {
    name: "keep-imports",
    setup: (bundler) =>
      bundler.onResolve({ filter: /^(\.|#|toolsift$)/ }, ({ path, kind, resolveDir }) => {
        if (kind === "entry-point") return undefined;
        const depth = resolveDir.slice(root.length).split(/[\\/]/).length - 1;
        return { path: path === "toolsift" ? `${"../".repeat(depth)}index.js` : path, external: true };
      }),
  };
  await build({ ...SHARED, entryPoints: sources, outbase: "js", outdir: "dist/esm", plugins: [keepImports] });
}

/** The command, and apart from it the proxy with all its libraries. HTTP and OTLP load when they are needed. */
async function writeCommand() {
  const sharedModules = (/** @type {string} */ folder) =>
    redirect(/^#wasm\//, (path) => ({ path: `${folder}/${path.slice(1)}.inline.js`, external: true }));
  const command = await build({
    ...SHARED,
    entryPoints: { cli: "js/cli/main.ts", "read-thread": "js/cli/read-thread.ts" },
    outdir: "dist",
    external: ["node:*"],
    plugins: [
      sharedModules("."),
      redirect(/\/proxy\/index\.js$/, () => ({ path: "./proxy/index.js", external: true })),
    ],
    metafile: true,
  });
  chmodSync(join(dist, "cli.js"), 0o755);
  writeLicenses(command.metafile, root, dist);

  const proxy = await build({
    ...SHARED,
    entryPoints: ["js/proxy/index.ts"],
    outdir: "dist/proxy",
    splitting: true,
    minify: true,
    platform: "node",
    target: "node20",
    mainFields: ["module", "main"],
    alias: {
      ...OWN_NAMES,
      "@modelcontextprotocol/client/_shims": "./js/proxy/sdk-shims.ts",
      "@modelcontextprotocol/server/_shims": "./js/proxy/sdk-shims.ts",
    },
    plugins: [sharedModules("..")],
    // Some of the libraries are CommonJS, and require Node's own modules.
    banner: {
      js: 'import { createRequire as requireFor } from "node:module"; const require = requireFor(import.meta.url);',
    },
    metafile: true,
  });
  writeLicenses(proxy.metafile, root, join(dist, "proxy"));
}

async function writeTypes() {
  const types = join(dist, "types");
  await runBeside("tsc", [
    "-p",
    "js",
    "--noEmit",
    "false",
    "--declaration",
    "--emitDeclarationOnly",
    "--outDir",
    types,
  ]);
  for (const name of MODULES) copyFileSync(join(generated, `${name}.d.ts`), join(types, "generated", `${name}.d.ts`));
  for (const internal of ["cli", "entries", "proxy", "shared"]) rmSync(join(types, internal), { recursive: true });
  cpSync(types, join(dist, "cjs", "types"), { recursive: true });
}
