import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { installPackages } from "../../scripts/setup/packages.js";

await installPackages("scripts/runtimes");

export const runtimes = await import("../../scripts/runtimes/index.js");
export const root = fileURLToPath(new URL("../..", import.meta.url));

export function run(cwd, program, ...args) {
  try {
    return execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });
  } catch (error) {
    throw new Error(`${program} ${args.join(" ")} failed:\n${error.stdout}\n${error.stderr}`);
  }
}

/** A project outside the checkout, with the files of ./consumer. */
export function newProject() {
  const project = mkdtempSync(join(tmpdir(), "toolsift-consumer-"));
  process.on("exit", () => rmSync(project, { recursive: true, force: true }));
  cpSync(fileURLToPath(new URL("consumer", import.meta.url)), project, { recursive: true });
  writeFileSync(join(project, "package.json"), '{ "private": true, "type": "module" }');
  return project;
}
