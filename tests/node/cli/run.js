import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const CLI = fileURLToPath(new URL("../../../dist/cli.js", import.meta.url));

/** The command's working directory. */
export const folder = mkdtempSync(join(tmpdir(), "toolsift-cli-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

/** Writes a file there, as JSON unless it is text or bytes, and gives its name. */
export function file(name, content) {
  const isRaw = typeof content === "string" || content instanceof Uint8Array;
  writeFileSync(join(folder, name), isRaw ? content : JSON.stringify(content));
  return name;
}

export function toolsift(args, { input, env, stdio } = {}) {
  const options = { cwd: folder, input, stdio, env: { ...env }, encoding: "utf8", maxBuffer: 1 << 28 };
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], options);
  return { status, stdout, stderr };
}
