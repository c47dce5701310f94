// Programs that npm cannot install. Without one, its tests are skipped loudly, or fail in CI.

import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));

function need(program, what, cure) {
  if (program) return { program, skip: false };
  const message = `${what} is missing. ${cure}`;
  if (process.env.CI === "true") throw new Error(message);
  console.error(`\n!!! SKIPPED: ${message}\n`);
  return { program, skip: message };
}

/** `{ program, skip }`: Chromium's path, or the reason to give node:test's `skip` option. */
export function chromium() {
  const onPath = (name) => spawnSync("which", [name], { encoding: "utf8" }).stdout?.trim();
  const program = process.env.CHROMIUM || ["chromium", "chromium-browser"].map(onPath).find(Boolean);
  return need(program, "Chromium", "Install it (apt install chromium), or set CHROMIUM to its path.");
}

/** The same for a Python that has this module. */
export function python(module) {
  const probe = "import importlib.util, sys; sys.exit(not importlib.util.find_spec(sys.argv[1]))";
  const program = [process.env.PYTHON, `${root}.venv/bin/python`, "python3"].find(
    (candidate) => candidate && spawnSync(candidate, ["-c", probe, module]).status === 0,
  );
  const cure = "Run: python3 -m venv .venv && .venv/bin/pip install -r tests/requirements.txt";
  return need(program, `Python's ${module}`, cure);
}
