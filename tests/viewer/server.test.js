import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { after, before, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { inCheckout, saved, scratch, startViewer } from "./support/command.js";

let viewer;
let files;

before(async () => {
  saved("unnamed.json", "not for the page");
  viewer = await startViewer([
    saved("a trace.json", "first"),
    saved("empty.json", ""),
    saved("gone.json", "x"),
    "--no-open",
  ]);
  files = `/files/${new URL(viewer.url).hash.split("=")[1]}`;
});
after(() => viewer.stop());

/** Sends the path as it is written, which fetch would not. */
function ask(path, options = {}) {
  const { hostname, port } = new URL(viewer.url);
  return new Promise((resolve, reject) => {
    request({ hostname, port, path, ...options }, async (response) => {
      resolve({ status: response.statusCode, headers: response.headers, body: await text(response) });
    })
      .on("error", reject)
      .end();
  });
}

const run = (...args) =>
  spawnSync(process.execPath, [inCheckout("dist/cli.js"), "view", ...args], { encoding: "utf8" });

test("prints a loopback address, where the page and its worker come under a strict policy", async () => {
  assert.match(viewer.url, /^http:\/\/127\.0\.0\.1:\d+\/#files=[\da-f]{32}$/);
  for (const path of ["/", "/worker.js"]) {
    const { status, headers } = await ask(path);
    assert.equal(status, 200);
    assert.match(headers["content-security-policy"], /^default-src 'none'; script-src 'self' 'wasm-unsafe-eval';/);
    assert.doesNotMatch(headers["content-security-policy"], /'unsafe-|https?:|\*/);
  }
});

test("gives out the files named, and not their paths", async () => {
  assert.deepEqual(
    JSON.parse((await ask(files)).body),
    ["a trace.json", "empty.json", "gone.json"].map((name) => ({ name })),
  );
  assert.equal((await ask(`${files}/0`)).body, "first");
  assert.equal((await ask(`${files}/1`)).body, "");
  const { body, headers } = await ask(`${files}/0?files=9`);
  assert.deepEqual([body, headers["file-sizes"]], ["firstx", "[5,0,1]"]);
});

test("gives out a folder's logs, each once, and as much of a path as tells namesakes apart", async (t) => {
  for (const name of ["one/logs/deep", "one/logs/node_modules", "two"])
    mkdirSync(`${scratch}/${name}`, { recursive: true });
  for (const name of ["logs/deep/a.jsonl", "logs/node_modules/b.json", "logs/notes.md", "c.json"])
    saved(`one/${name}`, "x");
  saved("two/c.json", "x");
  const paths = ["one/logs/", "one/c.json", "two/c.json", "two/../two/c.json", "one/logs/deep/a.jsonl"];
  const { url, stop } = await startViewer([...paths.map((path) => `${scratch}/${path}`), "--no-open"]);
  t.after(stop);
  assert.deepEqual(await (await fetch(url.replace("#files=", "files/"))).json(), [
    { name: "logs", paths: ["deep/a.jsonl"] },
    { name: "one/c.json" },
    { name: "two/c.json" },
  ]);
});

test("gives out nothing else", async () => {
  const outside = ["/../cli.js", "/%2e%2e/cli.js", "/sample", "/files", "/files/0", `/files/${"0".repeat(32)}/0`, "/%"];
  for (const path of [...outside, `${files}/3`, `${files}/../unnamed.json`, `${scratch}/unnamed.json`]) {
    assert.equal((await ask(path)).status, 404, path);
  }
  assert.equal((await ask("/", { method: "POST" })).status, 405);
});

test("refuses other Host headers", async () => {
  const { port } = new URL(viewer.url);
  for (const host of [
    "example.test",
    `example.test:${port}`,
    `localhost.example.test:${port}`,
    `127.0.0.1.example.test`,
  ]) {
    for (const path of ["/", `${files}/0`]) assert.equal((await ask(path, { headers: { host } })).status, 403, host);
  }
  assert.equal((await ask("/", { headers: { host: `localhost:${port}` } })).status, 200);
});

test("outlives a file that is deleted", async () => {
  rmSync(`${scratch}/gone.json`);
  assert.equal((await ask(`${files}/2`)).status, 404);
  assert.equal((await ask(`${files}/0?files=9`)).headers["file-sizes"], "[5,0,null]");
  assert.equal((await ask("/")).status, 200);
});

test("says what is wrong with a command line, and exits with 2", () => {
  mkdirSync(`${scratch}/bare`);
  for (const [args, message] of [
    [[`${scratch}/missing.json`], /missing\.json: no such file/],
    [[`${scratch}/bare`], /bare: no trace export or log is in this folder/],
    [["-"], /cannot read standard input/],
    [["--port", "70000"], /--port must be 0 to 65535/],
    [["--port", new URL(viewer.url).port], /port \d+ is in use/],
    [["--opne"], /Unknown option '--opne'/],
  ]) {
    const { status, stderr, stdout } = run("--no-open", ...args);
    assert.deepEqual([status, stdout], [2, ""]);
    assert.match(stderr, message);
  }
});

test("opens a browser unless told not to, and serves on without one", {
  skip: process.platform !== "linux",
}, async (t) => {
  const opened = `${scratch}/opened`;
  saved("xdg-open", `#!/bin/sh\nprintf %s "$1" > ${opened}; exit 3\n`, { mode: 0o755 });
  const quiet = await startViewer(["--no-open"], { PATH: scratch });
  t.after(quiet.stop);
  await fetch(quiet.url);
  assert.ok(!existsSync(opened));

  const opening = await startViewer([], { PATH: scratch });
  t.after(opening.stop);
  for (let tries = 0; tries < 500 && !opening.errors().includes("No browser"); tries++) await setTimeout(20);
  assert.match(opening.errors(), /No browser could be opened/);
  assert.equal(readFileSync(opened, "utf8"), opening.url);
  assert.equal((await fetch(opening.url)).status, 200);
});

test("the page and its worker share one copy of each of the three modules", () => {
  const scripts = readdirSync(inCheckout("dist/www")).filter((name) => name.endsWith(".js"));
  // Every WebAssembly module begins with these digits in base64.
  const copies = scripts.flatMap(
    (name) => readFileSync(inCheckout(`dist/www/${name}`), "utf8").match(/"AGFzbQE/g) ?? [],
  );
  assert.equal(copies.length, 3);
});
