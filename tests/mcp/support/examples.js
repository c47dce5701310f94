import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const examplePath = (name) => fileURLToPath(new URL(`../../../examples/${name}`, import.meta.url));

export async function runExample(name, args, env) {
  return (await promisify(execFile)(process.execPath, [examplePath(name), ...args], { env })).stdout;
}

export function temporaryFile(t, name) {
  const folder = mkdtempSync(join(tmpdir(), "toolsift-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return join(folder, name);
}
