import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { download } from "../../scripts/setup/download.js";
import { Forecast } from "../../scripts/setup/forecast.js";
import { root } from "../../scripts/setup/run.js";
import { WASM_BINDGEN } from "../../scripts/setup/toolchain.js";

/** Serves an archive as GitHub does, behind a redirect. */
async function release(t) {
  const cwd = mkdtempSync(join(tmpdir(), "toolsift-release-"));
  t.after(() => rmSync(cwd, { recursive: true }));
  mkdirSync(join(cwd, "tool-1"));
  writeFileSync(join(cwd, "tool-1", "tool"), "#!/bin/sh\necho tool 1\n", { mode: 0o755 });
  writeFileSync(join(cwd, "tool-1", "README.md"), "");
  const archive = execFileSync("tar", ["-czf", "-", "tool-1"], { cwd });

  const server = createServer(({ url }, response) => {
    if (url === "/tool-1.tar.gz") response.writeHead(302, { location: "/asset" }).end();
    else if (url === "/asset") response.end(archive);
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const sha256 = createHash("sha256").update(archive).digest("hex");
  return { url: `http://127.0.0.1:${server.address().port}/tool-1.tar.gz`, sha256, bin: join(cwd, "my tools", "bin") };
}

test("a download gives the one program, ready to run", async (t) => {
  const { url, sha256, bin } = await release(t);
  await download(url, sha256, "tool-1/tool", bin);
  assert.deepEqual(readdirSync(bin), ["tool"]);
  assert.equal(execFileSync(join(bin, "tool"), { encoding: "utf8" }), "tool 1\n");
});

test("an archive that is missing or has another checksum leaves nothing behind", async (t) => {
  const { url, sha256, bin } = await release(t);
  await assert.rejects(download(`${url}.gone`, sha256, "tool-1/tool", bin), /answered 404/);
  await assert.rejects(download(url, "0".repeat(64), "tool-1/tool", bin), /wrong checksum/);
  assert.equal(existsSync(bin), false);
});

test("the core, the downloaded wasm-bindgen and the compiled one are of one version", () => {
  const read = (path) => readFileSync(join(root, path), "utf8");
  const versions = [
    ...read("Cargo.toml").match(/(?<=^wasm-bindgen = "=)[\d.]+/gm),
    ...read("scripts/setup/bindgen/Cargo.toml").match(/\d+\.\d+\.\d+/g),
  ];
  assert.deepEqual(versions, Array(3).fill(WASM_BINDGEN));
});

test("the time left follows the pace of all compiles, and counts the slow last steps", () => {
  const [forecast, ending] = [new Forecast(), { steps: 2, weight: 21 }];
  forecast.update("core", { done: 0, total: 60, ending }, 0);
  forecast.update("tool", { done: 0, total: 50 }, 0);
  forecast.update("core", { done: 5, total: 60, ending }, 5000);
  assert.equal(forecast.describe(5000), "5 s so far: core 5/60, tool 0/50");
  forecast.update("tool", { done: 25, total: 50 }, 30_000);
  assert.equal(forecast.describe(30_000), "30 s so far, about 2 min left: core 5/60, tool 25/50");
  forecast.finish("tool");
  assert.equal(forecast.describe(125_000), "125 s so far, about 30 s left: core 5/60");
  assert.equal(forecast.describe(151_000), "151 s so far, longer than estimated: core 5/60");
  forecast.finish("core");
  assert.equal(forecast.describe(152_000), "");
});

test("steps that an earlier build did say nothing of the pace", () => {
  const forecast = new Forecast();
  forecast.update("core", { done: 0, total: 60 }, 0);
  forecast.update("core", { done: 56, total: 60 }, 200);
  assert.equal(forecast.describe(20_000), "20 s so far: core 56/60");
});
