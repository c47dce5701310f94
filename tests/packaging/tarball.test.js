import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "vite";
import { claudeCode } from "../node/traces/logs.js";
import { chromium, firefox } from "../support/outside.js";
import { newProject, root, run, runtimes } from "./install.js";

const project = newProject();
const tarball = run(root, "npm", "pack", "--ignore-scripts", "--silent", "--pack-destination", project).trim();
const installFlags = ["--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=notice"];
const install = spawnSync("npm", ["install", ...installFlags, `./${tarball}`], { cwd: project, encoding: "utf8" });
assert.equal(install.status, 0, install.stderr);

const jobs = join(project, "jobs.js");
const expected = await runtimes.inProcess("node", jobs);
const isLinuxX64 = process.platform === "linux" && process.arch === "x64";
const tool = (name) => join(root, "tests", "packaging", "node_modules", ".bin", name);

test("Node ESM runs every job", () => {
  assert.deepEqual(expected.findings, ["retry_loop", "correction"]);
  assert.deepEqual(expected.verdicts.slice(1, 3), ["allow", "warn"]);
  assert.deepEqual(expected.selected, ["get_weather"]);
  assert.equal(expected.ranked[0][0], "create_invoice");
  assert.deepEqual(expected.kept, [false, true, false]);
});

test("npm installs it without a warning", () => {
  assert.equal(install.stderr, "");
  assert.match(install.stdout, /^\s*added 1 package in \w+\s*$/);
});

test("it brings no other package", () => {
  assert.deepEqual(
    readdirSync(join(project, "node_modules")).filter((name) => !name.startsWith(".")),
    ["toolsift"],
  );
});

test("a second process with the same key gives the same records", async () => {
  assert.deepEqual((await runtimes.inProcess("node", jobs)).calls, expected.calls);
});

test("Node CommonJS agrees", () => {
  assert.deepEqual(JSON.parse(run(project, process.execPath, "required.cjs")), [expected, "function", "function"]);
});

for (const runtime of ["node", "deno", "bun"]) {
  test(`in ${runtime}, import and require give one copy of the library`, async () => {
    assert.deepEqual(await runtimes.inProcess(runtime, join(project, "mixed.js")), Array(6).fill(true));
  });
}

test("each module is compiled on its first use, and only once", async () => {
  assert.deepEqual(JSON.parse(run(project, process.execPath, "lazy.js")), [0, 1, 1, 2, 2, 3]);
});

test("dist/index.js works alone, away from the package", async () => {
  const copy = join(project, "alone.mjs");
  copyFileSync(join(project, "node_modules", "toolsift", "dist", "index.js"), copy);
  const [toolsift, { default: runJobs }] = await Promise.all([import(copy), import(jobs)]);
  assert.deepEqual(await runJobs(toolsift), expected);
});

for (const runtime of ["deno", "bun"]) {
  test(`${runtime} agrees`, async () => assert.deepEqual(await runtimes.inProcess(runtime, jobs), expected));
}

for (const [bundler, conditions] of [
  ["Wrangler", undefined],
  ["esbuild", ["workerd"]],
]) {
  test(`workerd agrees, with the modules that ${bundler} takes`, async (t) => {
    const worker = await runtimes.startWorker(jobs, conditions);
    t.after(worker.stop);
    assert.deepEqual(await worker.call(), expected);
  });
}

test("the edge runtime agrees, with the modules that Turbopack and webpack take", async () => {
  for (const conditions of [[], ["webpack"]]) assert.deepEqual(await runtimes.inEdgeVm(jobs, conditions), expected);
});

for (const [name, { program, skip }, inBrowser] of [
  ["Chromium", chromium(), runtimes.inChromium],
  ["Firefox", firefox(), runtimes.inFirefox],
]) {
  test(`a plain module script in ${name} agrees`, { skip }, async () => {
    assert.deepEqual(await inBrowser(program, project, "page.js"), expected);
  });

  test(`a Vite build in ${name} agrees, in one file`, { skip }, async () => {
    const rollupOptions = { input: join(project, "app.js"), output: { entryFileNames: "app.js" } };
    await build({ root: project, logLevel: "error", build: { rollupOptions } });
    assert.deepEqual(readdirSync(join(project, "dist")), ["app.js"]);
    assert.deepEqual(await inBrowser(program, join(project, "dist"), "app.js"), expected);
  });

  test(`more objects than Chromium has memories for keep working in ${name}`, { skip }, async () => {
    assert.equal(await inBrowser(program, project, "many.js"), 200);
  });
}

test("the command is installed", () => {
  assert.match(run(project, join(project, "node_modules", ".bin", "toolsift"), "keygen"), /^[\w-]{43}\n$/);
});

test("the README's quickest way to a finding works as written", () => {
  const [command] = readFileSync(join(root, "README.md"), "utf8").match(/^npx toolsift analyze .*/m);
  const [home, sessions] = [join(project, "home"), join(project, "home", ".claude", "projects", "app")];
  mkdirSync(sessions, { recursive: true });
  writeFileSync(join(sessions, "session.jsonl"), claudeCode());
  const options = { cwd: project, env: { ...process.env, HOME: home }, encoding: "utf8" };
  const { status, stdout } = spawnSync("sh", ["-c", command], options);
  assert.equal(status, 0);
  assert.match(stdout, /critical {2}retry_loop {2}Bash.*app\/session\.jsonl:2\n/s);
});

test("what the command and the viewer bundle comes with its licence, and the library bundles nothing", () => {
  const read = (path) => readFileSync(join(project, "node_modules", "toolsift", "dist", path), "utf8");
  for (const folder of [".", "www", "extension"]) {
    const licences = read(`${folder}/third-party-licenses.txt`);
    assert.match(licences, /^jsonc-parser .*Permission is hereby granted.*^pako .*Permission is hereby granted/ms);
  }
  for (const file of ["index.js", "cjs/library.js"]) assert.doesNotMatch(read(file), /^\/\/ node_modules\//m);
});

test("under jest with jsdom, the import succeeds and an error names the cure", () => {
  const config = JSON.stringify({ testMatch: ["**/*.spec.cjs"], transform: {} });
  assert.equal(JSON.parse(run(project, tool("jest"), "--config", config, "--json")).numPassedTests, 3);
});

test("with 8 GB of address space, the import succeeds and an error names the cure", { skip: !isLinuxX64 }, () => {
  const limited = (args, env) =>
    spawnSync("sh", ["-c", 'ulimit -v 8000000 && exec "$@"', "sh", process.execPath, ...args], {
      cwd: project,
      env,
      encoding: "utf8",
    });
  const keygen = ["node_modules/toolsift/dist/cli.js", "keygen"];
  assert.equal(limited(["-p", 'typeof require("toolsift").analyze']).stdout, "function\n");

  const { status, stderr } = limited(keygen);
  assert.equal(status, 2);
  assert.match(stderr, /^toolsift: WebAssembly could not reserve its memory, as under `ulimit -v`.*\n$/);
  const [, NODE_OPTIONS] = stderr.match(/NODE_OPTIONS=(\S+)/);
  assert.match(limited(keygen, { NODE_OPTIONS }).stdout, /^[\w-]{43}\n$/);
  assert.deepEqual(JSON.parse(limited(["required.cjs"], { NODE_OPTIONS }).stdout)[0], expected);
});

test("the types check in a strict project, through import and require", () => {
  copyFileSync(join(project, "types.mts"), join(project, "types.cts"));
  const flags = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "--exactOptionalPropertyTypes"];
  assert.equal(run(project, join(root, "node_modules", ".bin", "tsc"), ...flags, "types.mts", "types.cts"), "");
});

test("publint and arethetypeswrong find nothing", () => {
  assert.match(run(project, tool("publint"), "run", "--strict", tarball), /All good/);
  assert.match(run(project, tool("attw"), tarball), /No problems found/);
});
