import { spawn as spawnAsync, spawnSync } from "node:child_process";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

/** The checkout. */
export const root = fileURLToPath(new URL("../..", import.meta.url));

/** Where build tools are installed. It is outside the checkout, so that every clone shares them. */
export const toolsFolder = process.env.TOOLSIFT_TOOLS ?? join(homedir(), ".cache", "toolsift");

process.env.PATH = [
  join(toolsFolder, "bin"),
  // Where conda-forge's package of wasm-pack puts the program, and where npm's does.
  join(toolsFolder, "wasm-pack", "bin"),
  join(toolsFolder, "wasm-pack", "node_modules", "wasm-pack", "binary"),
  join(root, "node_modules", ".bin"),
  process.env.PATH,
  join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "bin"),
].join(delimiter);

/** @typedef {{ cwd?: string, env?: Record<string, string> }} Place */

/**
 * @param {string} command
 * @param {string[]} args
 * @param {Place} place
 * @returns {[string, string[], import("node:child_process").SpawnOptions]}
 */
function invocation(command, args, { cwd = root, env }) {
  // On Windows, npm and the programs it installs are batch files, which only a shell can start.
  const shell = process.platform === "win32" && ["npm", "tsc", "biome", "wasm-opt"].includes(command);
  return [command, shell ? args.map((word) => `"${word}"`) : args, { cwd, env: { ...process.env, ...env }, shell }];
}

/**
 * @param {string} command
 * @param {string[]} args
 * @param {Place} place
 * @param {import("node:child_process").StdioOptions} stdio
 */
function spawn(command, args, place, stdio) {
  const [program, words, options] = invocation(command, args, place);
  return spawnSync(program, words, { ...options, stdio, encoding: "utf8" });
}

/**
 * Runs a program in parallel with others, and keeps what it prints so that their lines do not mix.
 * @param {string} command
 * @param {string[]} args
 * @param {Place} [place]
 * @returns {Promise<{ ok: boolean, printed: string }>}
 */
export function capture(command, args, place = {}) {
  const [program, words, options] = invocation(command, args, place);
  const child = spawnAsync(program, words, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  let printed = "";
  for (const stream of [child.stdout, child.stderr])
    stream?.setEncoding("utf8").on("data", (text) => (printed += text));
  return new Promise((resolve) => {
    child.on("error", ({ message }) => resolve({ ok: false, printed: `${message}\n` }));
    child.on("close", (status) => resolve({ ok: status === 0, printed }));
  });
}

/**
 * Runs a set-up program in parallel with others. It is silent unless it fails, which stops the script.
 * @param {string} command
 * @param {string[]} args
 * @param {Place} [place]
 */
export async function runBeside(command, args, place = {}) {
  const { ok, printed } = await capture(command, args, place);
  if (!ok) stop(`\`${command} ${args.join(" ")}\` failed:\n${printed}`);
}

/**
 * Runs a program, and says whether it succeeded.
 * @param {string} command
 * @param {string[]} args
 * @param {Place} [place]
 * @returns {boolean}
 */
export function succeeds(command, args, place = {}) {
  return spawn(command, args, place, "inherit").status === 0;
}

/**
 * What a program prints, or nothing if it is missing or fails.
 * @param {string} command
 * @param {string[]} args
 * @param {Place} [place]
 * @returns {string | undefined}
 */
export function output(command, args, place = {}) {
  const { status, stdout } = spawn(command, args, place, "pipe");
  return status === 0 ? stdout.trim() : undefined;
}

/**
 * @param {number} start A reading of `performance.now()`.
 * @returns {string}
 */
export function timeSince(start) {
  return `${((performance.now() - start) / 1000).toFixed(1)} s`;
}

/**
 * Prints to stderr, which leaves stdout to the command that the user asked for, such as `npm pack --json`.
 * @param {string} line
 */
export function print(line) {
  if (process.stderr.isTTY) process.stderr.clearLine(0);
  console.error(line);
}

/** @param {string} message */
export function progress(message) {
  print(`▸ ${message}`);
}

/**
 * On a terminal, the next line that is printed replaces this one.
 * @param {string} status
 */
export function showStatus(status) {
  if (!process.stderr.isTTY) return print(`  ${status}`);
  process.stderr.clearLine(0);
  process.stderr.write(`${`  ${status}`.slice(0, (process.stderr.columns || 80) - 1)}\r`);
}

/**
 * @param {string} message
 * @returns {never}
 */
export function stop(message) {
  print(`✗ ${message}`);
  process.exit(1);
}
