// npx and uvx start the real server as a child, which a signal to them alone would leave behind. So each server leads
// a process group, and it is the group that is ended.

import { type ChildProcess, spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import pidtree from "pidtree";
import { waitAtMost } from "../time.js";

export const HAS_GROUPS = process.platform !== "win32";

/** Both together must end within the two seconds that the SDK's clients give the proxy. */
const AFTER_INPUT_MS = 800;
const AFTER_SIGTERM_MS = 700;
const POLL_MS = 20;

/** `read` ends with a line if the proxy has ended the group, and with none if the proxy was killed. */
const WATCHDOG = 'trap "" HUP INT TERM; read _ || { kill -s TERM -- "-$0"; sleep 1; kill -s KILL -- "-$0"; }';

/** Returns what ends the child and all that it has started. That happens, too, if the proxy is killed. */
export function superviseTree(child: ChildProcess): () => Promise<void> {
  const { pid } = child;
  if (pid === undefined) return async () => {};
  const exited = new Promise((resolve) => child.once("exit", resolve));
  if (!HAS_GROUPS) return () => endOnWindows(child, pid, exited);

  const watchdog = spawn("/bin/sh", ["-c", WATCHDOG, String(pid)], {
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  for (const part of [watchdog, watchdog.stdin]) part.on("error", () => {});
  return async () => {
    // A browser leaves the group, and can be found only while its parent lives.
    const descendants = isRunning(child) ? await pidtree(pid).catch(() => []) : [];
    const targets = [-pid, ...descendants];
    child.stdin?.end();
    await waitAtMost(AFTER_INPUT_MS, exited);
    const deadline = Date.now() + AFTER_SIGTERM_MS;
    let left = signal(targets, "SIGTERM");
    for (; left.length > 0 && Date.now() < deadline; left = signal(left, 0)) await sleep(POLL_MS);
    signal(left, "SIGKILL");
    watchdog.stdin.end("\n");
  };
}

function isRunning({ exitCode, signalCode }: ChildProcess): boolean {
  return exitCode === null && signalCode === null;
}

/** Returns the targets that still exist. */
function signal(targets: readonly number[], name: NodeJS.Signals | 0): number[] {
  return targets.filter((target) => {
    try {
      return process.kill(target, name);
    } catch {
      return false;
    }
  });
}

/** `taskkill` finds a tree only through its living root, so the root gets no time to leave first. */
async function endOnWindows(child: ChildProcess, pid: number, exited: Promise<unknown>): Promise<void> {
  if (!isRunning(child)) return;
  spawn("taskkill", ["/pid", String(pid), "/t", "/f"], { stdio: "ignore", windowsHide: true }).on("error", () => {});
  await waitAtMost(AFTER_INPUT_MS + AFTER_SIGTERM_MS, exited);
}
