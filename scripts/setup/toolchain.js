// The programs that the build needs. Each is taken from PATH, or else from its makers, and only then compiled.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { cargo } from "./cargo.js";
import { download } from "./download.js";
import { capture, output, progress, root, runBeside, stop, toolsFolder } from "./run.js";

export const TARGET = "wasm32-unknown-unknown";
const WASM_PACK = "0.15.1";

/** The program must be of the same version as the crate in Cargo.toml. */
export const WASM_BINDGEN = "0.2.129";

const RELEASES = process.env.WASM_BINDGEN_MIRROR ?? "https://github.com/wasm-bindgen/wasm-bindgen/releases/download";

/**
 * That version's archive for each machine, and its SHA-256.
 * @type {Record<string, [string, string]>}
 */
const ARCHIVES = {
  "linux x64": ["x86_64-unknown-linux-musl", "82d12bb940e2d4e72e0d5605387fc1b8ca179044e012b620f0ce4e7440e8320e"],
  "linux arm64": ["aarch64-unknown-linux-musl", "2ed4351c35dd9440308bbb02767d47ea278efe851a52465300f3c94f5b6c2a87"],
  "darwin x64": ["x86_64-apple-darwin", "7e028879a68ec53dae14048b55cc5215f6df75b17a9c1426fac8fa086d3202fd"],
  "darwin arm64": ["aarch64-apple-darwin", "81d4a23d56b3c3eb8187658329116d50e0b228a93b343825fb71f70179051cd1"],
  "win32 x64": ["x86_64-pc-windows-msvc", "79e348c169d0c10c0b287647f1e753d0985353ca96800bc29be8f4261baf13e6"],
};

/** These programs run for a second or two, so only the time to compile them counts. */
const FASTEST_COMPILE = {
  CARGO_PROFILE_DEV_DEBUG: "false",
  CARGO_PROFILE_DEV_DEBUG_ASSERTIONS: "false",
  CARGO_PROFILE_DEV_OVERFLOW_CHECKS: "false",
  CARGO_PROFILE_DEV_PANIC: "abort",
};

/** Makes sure that Rust can compile to WebAssembly. */
export async function installTarget() {
  if (!output("cargo", ["--version"])) stop("Rust is missing. Install it from https://rustup.rs and run this again.");
  if (existsSync(output("rustc", ["--print", "target-libdir", "--target", TARGET]) ?? "")) return;
  progress(`Adding Rust's ${TARGET} target`);
  await runBeside("rustup", ["target", "add", TARGET]);
}

/** Every build needs it. */
export function installWasmBindgen() {
  return installFromWasmBindgen("wasm-bindgen", ["--path", "scripts/setup/bindgen"]);
}

/** The tests that run in WebAssembly need it. Its default features only add TLS. */
export function installTestRunner() {
  const program = "wasm-bindgen-test-runner";
  return installFromWasmBindgen(program, [`wasm-bindgen-cli@${WASM_BINDGEN}`, "--no-default-features"]);
}

/**
 * @param {string} program
 * @param {string[]} source Tells `cargo install` what to compile, if the program cannot be downloaded.
 */
async function installFromWasmBindgen(program, source) {
  const isInstalled = () => output(program, ["--version"])?.split(" ").includes(WASM_BINDGEN);
  if (isInstalled()) return;
  const [machine, sha256] = ARCHIVES[`${process.platform} ${process.arch}`] ?? [];
  if (sha256) {
    progress(`Downloading ${program} ${WASM_BINDGEN}`);
    const archive = `wasm-bindgen-${WASM_BINDGEN}-${machine}`;
    const file = `${archive}/${program}${process.platform === "win32" ? ".exe" : ""}`;
    await download(`${RELEASES}/${WASM_BINDGEN}/${archive}.tar.gz`, sha256, file, join(toolsFolder, "bin")).catch(
      ({ message, cause }) => progress(`${program} could not be downloaded: ${cause?.message || message}`),
    );
  }
  if (!isInstalled()) await compile(program, source);
}

/** Release builds and the tests that run in WebAssembly need it. */
export async function installWasmPack() {
  if (hasWasmPack()) return;
  progress("Fetching wasm-pack");
  const prefix = join(toolsFolder, "wasm-pack");
  await capture("micromamba", ["create", "--yes", "--prefix", prefix, "--channel", "conda-forge", "wasm-pack"]);
  if (hasWasmPack()) return;
  // The makers' npm package holds a script that downloads the program.
  await capture("npm", ["install", "--prefix", prefix, "--ignore-scripts", `wasm-pack@${WASM_PACK}`]);
  await capture(process.execPath, [join(prefix, "node_modules", "wasm-pack", "install.js")]);
  if (!hasWasmPack()) await compile("wasm-pack", [`wasm-pack@${WASM_PACK}`]);
}

/** @returns {boolean} */
function hasWasmPack() {
  const [, major, minor] = output("wasm-pack", ["--version"])?.match(/(\d+)\.(\d+)/) ?? [];
  return Number(major) > 0 || Number(minor) >= 14;
}

/**
 * @param {string} program
 * @param {string[]} source
 */
async function compile(program, source) {
  progress(`Compiling ${program} into ${toolsFolder}, once for all clones`);
  const flags = ["--bin", program, "--locked", "--debug", "--force", "--root", toolsFolder];
  const targetFolder = join(root, "target", "tools", program);
  await cargo(program, ["install", ...source, ...flags, "--target-dir", targetFolder], FASTEST_COMPILE);
}
