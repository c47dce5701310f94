import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { cargo } from "../setup/cargo.js";
import { installPackages } from "../setup/packages.js";
import { output, progress, root, runBeside } from "../setup/run.js";
import { contentHash, unlessDone } from "../setup/stamp.js";
import { installTarget, installWasmBindgen, installWasmPack, TARGET } from "../setup/toolchain.js";
import { asFactory, declarationsOf, sharedTypes } from "./glue.js";

/**
 * `dev` recompiles fastest. `quick` is `release` without wasm-pack, wasm-opt and the `WHOLE` module.
 * @typedef {"dev" | "quick" | "release"} Level
 */

/** @type {Level[]} */
const LEVELS = ["dev", "quick", "release"];

export const MODULES = ["select", "record", "report"];

/** The three in one, for Wrangler and Next with webpack. They ship every .wasm file that is imported, used or not. */
export const WHOLE = "whole";

export const generated = join(root, "js", "generated");

const INPUTS = ["src", "Cargo.toml", "Cargo.lock", ".cargo", "scripts/build/glue.js", "scripts/build/modules"];

const WASM_OPT = [
  "-Os",
  // Inlined code compresses worse.
  "--one-caller-inline-max-function-size=20",
  // Puts the copies of each generic function within one window of gzip.
  "--reorder-functions-by-name",
  "--strip-debug",
  "--strip-producers",
];

const INCREMENTAL = {
  CARGO_TARGET_DIR: join(root, "target", "dev"),
  CARGO_PROFILE_RELEASE_INCREMENTAL: "true",
  CARGO_PROFILE_RELEASE_LTO: "off",
  CARGO_PROFILE_RELEASE_CODEGEN_UNITS: "64",
};

/** To compile the core or to link a module takes about as long as this many of Cargo's other steps. */
const LINK_WEIGHT = 20;

const cargoHome = process.env.CARGO_HOME ?? join(homedir(), ".cargo");
// Panic locations would otherwise put the builder's home folder into the modules.
const CARGO_FLAGS = [
  "--config",
  `target.wasm32-unknown-unknown.rustflags=[${JSON.stringify(`--remap-path-prefix=${cargoHome}=cargo`)}]`,
];

/**
 * Builds the core into js/generated, unless it is there at this level or a better one.
 * @param {Level} level
 */
export async function buildWasm(level) {
  const hash = contentHash(INPUTS);
  const accepted = LEVELS.slice(LEVELS.indexOf(level)).map((name) => `${name} ${hash}`);
  await unlessDone("js/generated/.stamp", accepted, async () => {
    await installTarget();
    progress(`Compiling the Rust core (${level})`);
    const names = level === "release" ? [WHOLE, ...MODULES] : MODULES;
    const env = level === "dev" ? INCREMENTAL : {};
    // One call compiles the core once and links the modules side by side. wasm-pack then finds them built.
    const crates = names.map((name) => `--package=toolsift-${name}`);
    const flags = ["build", "--lib", "--release", `--target=${TARGET}`, ...crates, ...CARGO_FLAGS];
    await Promise.all([
      cargo("the core", flags, env, { steps: 1 + names.length, weight: LINK_WEIGHT }),
      installWasmBindgen(),
      // wasm-opt is one of the npm packages.
      ...(level === "release" ? [installWasmPack(), installPackages(".")] : []),
    ]);

    progress(level === "release" ? "Packing and optimizing the modules" : "Writing the modules' bindings");
    rmSync(generated, { recursive: true, force: true });
    mkdirSync(join(generated, "modules"), { recursive: true });
    const { target_directory } = JSON.parse(
      output("cargo", ["metadata", "--no-deps", "--format-version=1"], { env }) ?? "",
    );
    const declarations = await Promise.all(names.map((name) => pack(name, level, target_directory)));
    writeFileSync(join(generated, "types.ts"), sharedTypes(declarations));
  });
}

/**
 * Writes one module with its glue and its types.
 * @param {string} name
 * @param {Level} level
 * @param {string} targetFolder Where Cargo has put it.
 * @returns {Promise<string>} wasm-bindgen's declarations.
 */
async function pack(name, level, targetFolder) {
  const packed = join(root, "target", "wasm-pack", name);
  const flags = ["--out-dir", packed, "--out-name=module", "--target=web"];
  const [built, wasm] = [join(packed, "module_bg.wasm"), join(generated, "modules", `${name}.wasm`)];
  if (level === "release") {
    const crate = [`scripts/build/modules/${name}`, "--", ...CARGO_FLAGS];
    await runBeside("wasm-pack", ["build", ...flags, "--mode=no-install", "--no-pack", "--no-opt", ...crate]);
    await runBeside("wasm-opt", [built, ...WASM_OPT, "--output", wasm]);
  } else {
    // wasm-pack would only pass the file on to wasm-bindgen, so a first start need not wait for it.
    await runBeside("wasm-bindgen", [join(targetFolder, TARGET, "release", `toolsift_${name}.wasm`), ...flags]);
    copyFileSync(built, wasm);
  }

  const read = (/** @type {string} */ file) => readFileSync(join(packed, file), "utf8");
  writeFileSync(join(generated, "modules", `${name}.js`), asFactory(read("module.js")));
  if (name !== WHOLE) {
    // The `imports` of package.json lead from here to the loader that suits the runtime.
    writeFileSync(join(generated, `${name}.js`), `export { instantiate } from "#wasm/${name}";\n`);
    writeFileSync(join(generated, `${name}.d.ts`), declarationsOf(read("module.d.ts")));
  }
  return read("module.d.ts");
}
