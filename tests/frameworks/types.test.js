import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

test("the subpaths compile against the frameworks' own types, with no casts", () => {
  const pathOf = (path) => fileURLToPath(new URL(path, import.meta.url));
  const args = [pathOf("../../node_modules/typescript/bin/tsc"), "-p", pathOf("types")];
  const { status, stdout } = spawnSync(process.execPath, args, { encoding: "utf8" });
  assert.deepEqual({ status, stdout }, { status: 0, stdout: "" });
});
