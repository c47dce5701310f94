import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

/** Milliseconds to wait for anything. It ends a test that hangs, and judges no speed. */
export const PATIENCE = 120_000;

export const inCheckout = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

/** Starts the built `toolsift view`, and waits for the address that it prints. */
export async function startViewer(args = ["--no-open"], env = process.env) {
  const child = spawn(process.execPath, [inCheckout("dist/cli.js"), "view", ...args], { env });
  let errors = "";
  child.stderr.on("data", (text) => {
    errors += text;
  });
  const ended = once(child, "close").then(() => Promise.reject(new Error(`toolsift view ended: ${errors}`)));
  const [url] = await Promise.race([once(createInterface(child.stdout), "line"), ended]);
  return { url, errors: () => errors, stop: () => child.kill() };
}

/** A folder that goes when the tests end. */
export const scratch = mkdtempSync(join(tmpdir(), "toolsift-viewer-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

export function saved(name, content, options) {
  mkdirSync(dirname(join(scratch, name)), { recursive: true });
  writeFileSync(join(scratch, name), content, options);
  return join(scratch, name);
}
