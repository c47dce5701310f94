import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const root = new URL("../..", import.meta.url);
const start = (...task) =>
  execFileSync(process.execPath, ["scripts/start.js", ...task], { cwd: root, encoding: "utf8" });

test("npm start picks tools, records real calls and analyzes its trace", () => {
  const output = start();
  const [, kept, all] = output.match(/Kept (\d+) of (\d+) tools, which saves about \d+ tokens/);
  assert.ok(Number(kept) < all / 2);
  assert.match(output, /add_observations/);
  assert.match(output, /a typo: failed.*compared {2}same.*a correction: ok.*compared {2}similar/s);
  assert.match(output, /retry.loop/);
  assert.doesNotMatch(readFileSync(new URL(".cache/demo-trace.jsonl", root), "utf8"), /invoi?ce|shipping/);
});

test("npm start takes a task", () => {
  assert.match(start("rename", "a", "file"), /"rename a file"\n\n.*move_file/);
});
