import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { chromium } from "../../scripts/runtimes/index.js";
import { CHROMIUM_CURE, findChromium } from "../../scripts/setup/outside.js";
import { CLI } from "../support/usage.js";

/** The timeline marks a call once the page has read, analyzed and drawn everything. */
export const OPENED = "[role=option][aria-selected=true]";

/** With no Chromium, it says so and ends the benchmark. */
export function launch() {
  const executablePath = findChromium();
  if (executablePath) return chromium.launch({ executablePath, args: ["--disable-gpu"] });
  console.log(`Chromium is missing. ${CHROMIUM_CURE}`);
  return process.exit();
}

/** @param {string[]} paths */
export async function startViewer(paths) {
  const server = spawn(process.execPath, [CLI, "view", ...paths, "--no-open"], { stdio: ["ignore", "pipe", "ignore"] });
  const [url] = await once(createInterface(server.stdout), "line");
  return { url: String(url), pid: server.pid, stop: () => server.kill() };
}
