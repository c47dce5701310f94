// A folder opens as `toolsift analyze` reads it, whether it is dropped, picked or served.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdirSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { gzipSync } from "node:zlib";
import { card, drop, pick, serve, shows, viewerTests } from "./support/browser.js";
import { rawLog } from "./support/calls.js";
import { inCheckout, saved, scratch, startViewer } from "./support/command.js";

const test = viewerTests();

/** A log of one call, whose tool names it. All are of one session, so the timeline lists them in reading order. */
const log = (tool, answer = "Done") => rawLog([[tool, {}, answer, "one"]]);

const FILES = {
  ".hidden/a.jsonl": log("hidden"),
  "Z.jsonl": log("capital"),
  "calls.jsonl": log("newest"),
  "calls.jsonl.1": log("older"),
  "calls.jsonl.2.gz": gzipSync(log("oldest")),
  "large.jsonl": log("large", "row ".repeat(200_000)),
  "no extension é": log("sniffed"),
  "part-10/a.jsonl": log("tenth"),
  "part-9/a.jsonl": log("ninth"),
  "trial/agent/trajectory.json": log("trajectory"),
  "trial/agent/copy.jsonl": log("left_out_copy"),
  "node_modules/a.jsonl": log("left_out_package"),
  "tool-results/a.txt": log("left_out_answer"),
  "notes.md": `# Notes\n${log("left_out_example")}`,
  "settings.json": '{"theme": "dark"}',
};
for (const [name, content] of Object.entries(FILES)) saved(`logs/${name}`, content);
for (let number = 0; number < 230; number++) saved(`many/${number}.jsonl`, log(`tool_${number}`));

const WAYS = {
  dropped: (page, _, folder) => drop(page, [folder]),
  picked: (page, _, folder) => pick(page, folder, "Open a folder"),
  served: serve,
};

for (const [way, open] of Object.entries(WAYS)) {
  test(`a ${way} folder gives the command's files, in the command's order`, "#traces", async (page, t) => {
    const { stdout } = spawnSync(process.execPath, [inCheckout("dist/cli.js"), "analyze", `${scratch}/logs`, "--json"]);
    const tools = JSON.parse(stdout).calls.map(({ tool }) => tool);
    assert.equal(tools.join(" "), "hidden capital oldest older newest large sniffed ninth tenth trajectory");
    await open(page, t, `${scratch}/logs`);
    await shows(page.getByRole("status"), /^logs.*10 files · 10 calls/);
    await page.getByRole("option", { name: /succeeded, tenth/ }).click();
    assert.deepEqual(await page.locator(".call-row .tool").allTextContents(), tools);
    await shows(card(page, "Call"), /logs\/part-10\/a\.jsonl:1.*ResultDone/);
    assert.equal(await page.locator(".notice:visible").count(), 0);

    await open(page, t, `${scratch}/many`);
    await shows(page.getByRole("status"), /^many.*230 files · 230 calls/);
    await shows(card(page, "Call"), "Call 1 ");
    await page.getByRole("listbox").press("End");
    await shows(card(page, "Call"), /tool_229.*many\/229\.jsonl:1/);
  });
}

test("other workers help with a slow folder, under the same key and in the same order", "", async (page, t) => {
  for (let part = 0; part < 40; part++) saved(`slow/${part}.jsonl`, log(`tool_${part}`));
  // The first worker's two requests wait until a helper has made one.
  const requests = new EventEmitter();
  const helped = once(requests, "third");
  let count = 0;
  await page.context().route("**/files/*/*", async (route) => {
    if (++count === 3 || availableParallelism() === 1) requests.emit("third");
    await helped;
    await route.continue();
  });
  await serve(page, t, `${scratch}/slow`);
  await shows(page.getByRole("status"), /40 files · 40 calls · 0 failed · 1 session/);
  await shows(card(page, "Call"), "Call 1 ");
  await page.getByRole("listbox").press("End");
  await shows(card(page, "Call"), /tool_39.*Call 40.*ResultDone/);
});

test("a folder with no log says so, alone or beside others", "", async (page) => {
  mkdirSync(`${scratch}/empty`);
  saved("source/main.py", "print(1)");
  await drop(page, [`${scratch}/empty`]);
  await shows(page.getByRole("alert"), "empty: No trace export or log is in this folder.");
  await drop(page, [`${scratch}/source`, `${scratch}/logs`, saved("lone.jsonl", log("lone"))]);
  await shows(page.getByRole("status"), /logs, lone\.jsonl, source.*11 calls/);
  await shows(page.locator(".notice"), "source: No trace export or log");
});

test("a served file that has gone is named, and its neighbours are read", "", async (page, t) => {
  const files = ["a", "b", "c"].map((name) => saved(`gone/${name}.jsonl`, log(name)));
  const viewer = await startViewer([`${scratch}/gone`, "--no-open"]);
  t.after(viewer.stop);
  rmSync(files[1]);
  await page.goto(viewer.url);
  await shows(page.locator(".notice"), "gone/b.jsonl: Reading stopped");
  await shows(page.getByRole("listbox"), /succeeded, a.*succeeded, c/);
});
