import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { output, progress, root, run, stop } from "../setup/run.js";
import { contentHash, unlessDone } from "../setup/stamp.js";
import { installToolchain } from "../setup/toolchain.js";
import { asFactory } from "./glue.js";

/**
 * `dev` recompiles fastest, `quick` is `release` without wasm-opt's half a minute.
 * @typedef {"dev" | "quick" | "release"} Level
 */

/** @type {Level[]} */
const LEVELS = ["dev", "quick", "release"];

const INPUTS = ["src", "Cargo.toml", "Cargo.lock", ".cargo", "scripts/build/glue.js", "scripts/build/module"];

const INCREMENTAL = {
  CARGO_TARGET_DIR: join(root, "target", "dev"),
  CARGO_PROFILE_RELEASE_INCREMENTAL: "true",
  CARGO_PROFILE_RELEASE_LTO: "off",
  CARGO_PROFILE_RELEASE_CODEGEN_UNITS: "64",
};

/**
 * Builds the core into js/generated, unless it is there at this level or a better one.
 * @param {Level} level
 */
export async function buildWasm(level) {
  const hash = contentHash(INPUTS);
  const accepted = LEVELS.slice(LEVELS.indexOf(level)).map((name) => `${name} ${hash}`);
  await unlessDone("js/generated/.stamp", accepted, () => {
    installToolchain();
    // wasm-pack would skip a missing wasm-opt and still succeed.
    if (level === "release" && !output("wasm-opt", ["--version"])) stop("wasm-opt is missing: run `npm ci`.");

    progress(`Compiling the Rust core (${level})`);
    const packed = join(root, "target", "wasm-pack");
    const flags = [
      "--target",
      "web",
      "--mode",
      "no-install",
      "--no-pack",
      "--out-dir",
      packed,
      "--out-name",
      "toolsift",
    ];
    const cargoHome = process.env.CARGO_HOME ?? join(homedir(), ".cargo");
    // Panic locations would otherwise put the builder's home folder into the module.
    const remap = `target.wasm32-unknown-unknown.rustflags=[${JSON.stringify(`--remap-path-prefix=${cargoHome}=cargo`)}]`;
    if (level !== "release") flags.push("--no-opt");
    run("wasm-pack", ["build", ...flags, "scripts/build/module", "--", "--config", remap], {
      env: level === "dev" ? INCREMENTAL : {},
    });

    const generated = join(root, "js", "generated");
    const read = (/** @type {string} */ name) => readFileSync(join(packed, name), "utf8");
    mkdirSync(generated, { recursive: true });
    for (const [name, text] of Object.entries(asFactory(read("toolsift.js"), read("toolsift.d.ts")))) {
      writeFileSync(join(generated, name), text);
    }
    copyFileSync(join(packed, "toolsift_bg.wasm"), join(generated, "toolsift.wasm"));
  });
}
