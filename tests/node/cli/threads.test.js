// A folder that is large enough is read on several threads, which must change nothing.

import assert from "node:assert/strict";
import { cpSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { fixture, fixturePath } from "../traces/fixtures.js";
import { file, folder, toolsift } from "./run.js";

/** Fixes the key and the number of cores, and says how many files came from threads. */
const PRELOAD = file(
  "preload.cjs",
  `const threads = require("node:worker_threads");
  if (threads.isMainThread) {
    require("node:os").availableParallelism = () => Number(process.env.CORES);
    crypto.getRandomValues = (bytes) => bytes.fill(7);
    let [started, answered] = [0, 0];
    threads.Worker = class extends threads.Worker {
      constructor(...given) {
        if (started++ >= Number(process.env.ALLOWED)) throw new Error("no more threads");
        super(...given);
        this.on("message", (traces) => (answered += traces ? 1 : 0));
      }
    };
    require("node:module").syncBuiltinESMExports();
    process.on("exit", () => console.error("from threads:", answered));
  } else if (process.env.BREAKS) throw new Error("no thread can start");`,
);

function run(args, env) {
  const { stderr, ...rest } = toolsift(args, { env: { NODE_OPTIONS: `--require ./${PRELOAD}`, ...env } });
  const [, warnings, fromThreads] = /^(.*)from threads: (\d+)\n$/s.exec(stderr);
  return [{ ...rest, warnings }, Number(fromThreads)];
}

const line = (tool, id, result) => JSON.stringify({ session: "s", tool, arguments: { id }, isError: true, result });

cpSync(fixturePath(""), join(folder, "logs"), { recursive: true });
mkdirSync(join(folder, "logs", "more"));
for (let part = 0; part < 40; part++) {
  file(`logs/more/part-${part}.jsonl`, `${line("get", part >> 2, "Error: no such page. ".repeat(12_000))}\n`);
}
const ofServer = (name) => ({ type: "mcp_tool_use", id: `of ${name}`, name: "get", server_name: name, input: {} });
file("logs/more/unnamed-server.json", [{ role: "assistant", content: [ofServer(""), ofServer(undefined)] }]);
const zipped = gzipSync(fixture("calls.jsonl"));
file("logs/more/whole.jsonl.gz", zipped);
file("logs/more/cut.jsonl.gz", zipped.subarray(0, zipped.length - 40));
file("logs/more/damaged.jsonl", `${line("put", 1, "no")}\n{"tool": \n${line("put", 2, "no")}\n`);
file("logs/more/dense.jsonl", Array.from({ length: 20_000 }, (_, id) => line("list", id, "no")).join("\n"));

for (const args of [
  ["analyze", "logs", "--json"],
  ["analyze", "logs", "--show"],
  ["diff", "logs/more", "logs", "--json"],
]) {
  test(`${args.join(" ")} gives the same on one thread and on several`, () => {
    const [alone, none] = run(args, { CORES: "1" });
    const [together, fromThreads] = run(args, { CORES: "2" });
    assert.match(alone.warnings, /cut\.jsonl\.gz: the gzip data ends early.*damaged\.jsonl:2:1: skipped/s);
    assert.ok(alone.stdout.length > 1000 && none === 0 && fromThreads > 40);
    assert.deepEqual(together, alone);
  });
}

test("the main thread reads everything if no other can start", () => {
  assert.deepEqual(run(["analyze", "logs"], { CORES: "2", BREAKS: "1" }), run(["analyze", "logs"], { CORES: "1" }));
});

test("the command reads everything and ends, though the system refuses a thread", () => {
  const [alone] = run(["analyze", "logs"], { CORES: "1" });
  for (const ALLOWED of ["0", "1"]) assert.deepEqual(run(["analyze", "logs"], { CORES: "2", ALLOWED })[0], alone);
});

test("a gzipped file that proves large is left to the main thread", () => {
  mkdirSync(join(folder, "zipped"));
  const padded = (megabytes) => `${line("get", megabytes, "no")}\n${`${" ".repeat(1 << 20)}\n`.repeat(megabytes)}`;
  file("zipped/plain.jsonl", padded(8));
  file("zipped/large.jsonl.gz", gzipSync(padded(65), { level: 1 }));
  const [{ stdout }, fromThreads] = run(["analyze", "zipped", "--json"], { CORES: "2" });
  assert.deepEqual([JSON.parse(stdout).calls.length, fromThreads], [2, 1]);
});
