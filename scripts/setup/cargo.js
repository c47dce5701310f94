// Runs Cargo, and shows one line for all the compiles that are running, with the time that is left.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { Forecast } from "./forecast.js";
import { print, root, showStatus, stop } from "./run.js";

/** Cargo counts its steps only in its progress bar, which these draw even into a pipe. */
const WITH_BAR = { CARGO_TERM_PROGRESS_WHEN: "always", CARGO_TERM_PROGRESS_WIDTH: "100", CARGO_TERM_COLOR: "never" };
const COUNT = /^ +Building \[.*\] (\d+)\/(\d+)/;
/** Such as "   Compiling serde", whose verb ends in column 12, or the blanks that wipe the bar. */
const ROUTINE = /^ +[A-Z][a-z]+(?<=^.{12}) |^ +$/;

const UPDATE_MS = process.stderr.isTTY ? 1000 : 15_000;

const forecast = new Forecast();
setInterval(() => {
  const status = forecast.describe(performance.now());
  if (status) showStatus(status);
}, UPDATE_MS).unref();

/**
 * Compiles something, or stops. Of Cargo's output, only errors and warnings are printed.
 * @param {string} name What is compiled, for the user.
 * @param {string[]} args
 * @param {Record<string, string>} env
 * @param {import("./forecast.js").Ending} [ending]
 */
export async function cargo(name, args, env, ending) {
  const child = spawn("cargo", args, {
    cwd: root,
    env: { ...process.env, ...WITH_BAR, ...env },
    stdio: ["ignore", 2, "pipe"],
  });
  createInterface(/** @type {import("node:stream").Readable} */ (child.stderr)).on("line", (line) => {
    const [, done, total] = line.match(COUNT) ?? [];
    if (total) forecast.update(name, { done: Number(done), total: Number(total), ending }, performance.now());
    else if (line && !ROUTINE.test(line)) print(line);
  });
  const status = await new Promise((resolve) => child.on("error", resolve).on("close", resolve));
  forecast.finish(name);
  if (status !== 0) stop(`\`cargo ${args.join(" ")}\` failed.`);
}
