// npm run lint: rustfmt, clippy, Biome and tsc.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { buildPackage } from "./build/package.js";
import { installPackages } from "./setup/packages.js";
import { progress, root, stop, succeeds, timeSince } from "./setup/run.js";

const TYPED_FOLDERS = [
  "js",
  "www",
  "scripts",
  "scripts/runtimes",
  "examples",
  "examples/demo",
  "examples/embed",
  "bench",
];

// The TypeScript source uses types that are generated from the Rust ones.
await buildPackage("dev");

const typed = TYPED_FOLDERS.filter((folder) => existsSync(join(root, folder, "tsconfig.json")));
for (const folder of typed) {
  if (existsSync(join(root, folder, "package.json"))) await installPackages(folder);
}

const denyWarnings = ["--", "-D", "warnings"];
/** @type {[string, ...string[]][]} */
const checks = [
  ["cargo", "fmt", "--all", "--check"],
  ["cargo", "fmt", "--check", "--manifest-path", "fuzz/Cargo.toml"],
  ["cargo", "fmt", "--check", "--manifest-path", "scripts/setup/bindgen/Cargo.toml"],
  ["cargo", "clippy", "--locked", "--workspace", "--all-targets", ...denyWarnings],
  [
    "cargo",
    "clippy",
    "--locked",
    "--target=wasm32-unknown-unknown",
    "--workspace",
    "--lib",
    "--test=wasm",
    ...denyWarnings,
  ],
  ["biome", "ci", "--error-on-warnings"],
  ...typed.map((folder) => /** @type {[string, ...string[]]} */ (["tsc", "-p", folder])),
];

const failed = checks.filter(([command, ...args]) => {
  const start = performance.now();
  const ok = succeeds(command, args);
  progress(`${[command, ...args].join(" ")} (${timeSince(start)})`);
  return !ok;
});
if (failed.length > 0) stop(`Failed: ${failed.map((check) => check.join(" ")).join("; ")}`);
