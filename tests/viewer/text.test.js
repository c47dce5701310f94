// A raw log's own text, which is read again for the call that is shown.

import assert from "node:assert/strict";
import { appendFileSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { LOGS } from "../node/traces/logs.js";
import { card, checkAccess, pick, serve, shows, viewerTests } from "./support/browser.js";
import { asLines, callsOf, rawLog } from "./support/calls.js";
import { inCheckout, saved, scratch } from "./support/command.js";

const test = viewerTests();

const call = (page) => card(page, "Call");
const choose = (page, name) => page.getByRole("option", { name }).click();

const OUTPUT = Array.from({ length: 300 }, (_, line) => `Compiling part ${line}\n`).join("");
const SCRIPT = [
  [
    "build",
    { command: "make canary in the west wing", api_key: "hunter2" },
    `${OUTPUT}Error: no rule for canary\n${OUTPUT}`,
  ],
  ["build", { command: "make canary in the east wing", api_key: "hunter2" }, "Built the canary with hunter2"],
].map((step) => [...step, "canary-night"]);
const LOG = rawLog(SCRIPT);
const OTHER = rawLog([["look", {}, "A finch", "day"]]);

async function showsCorrection(page) {
  await shows(call(page), /Session canary-night.*Error of call 1Error: no rule for canary.*ResultBuilt the canary/);
  assert.deepEqual(await call(page).locator("del, ins").allTextContents(), ["west", "east"]);
}

test("a call shows its text and what changed beside the bits, and its error in sight", "#traces", async (page) => {
  await pick(page, saved("build.jsonl", LOG));
  await showsCorrection(page);
  assert.equal(
    await call(page)
      .getByRole("img", { name: /Overlay of bits/ })
      .count(),
    1,
  );
  assert.doesNotMatch(await page.content(), /hunter2/);
  await checkAccess(page);

  await choose(page, /^1 failed/);
  await shows(call(page), /Call 1 .*Compiling part 299\nError: no rule for canary\nCompiling part 0/s);
  const { y, height } = await call(page).locator("mark").boundingBox();
  assert.ok(y > 0 && y + height < page.viewportSize().height);
  assert.doesNotMatch(await call(page).innerText(), /part 150/);
  await checkAccess(page);
  await call(page)
    .getByRole("button", { name: /characters/ })
    .first()
    .click();
  await shows(call(page), "part 150");

  const kept = await page.evaluate(async () => [
    localStorage.length,
    sessionStorage.length,
    await indexedDB.databases(),
  ]);
  assert.deepEqual([...kept, new URL(page.url()).hash], [0, 0, [], "#traces"]);
});

test("text comes from any packing, from a paste, and from a folder's own file", "#traces", async (page, t) => {
  const zipped = gzipSync(LOG);
  for (const [name, content] of Object.entries({
    "whole.gz": zipped,
    "cut.gz": Buffer.concat([zipped, zipped.subarray(0, 20)]),
    "utf16.jsonl": Buffer.from(`\ufeff${LOG.replaceAll("\n", "\r\n")}`, "utf16le"),
  })) {
    await pick(page, saved(name, content));
    await shows(call(page), `${name}:2`);
    await showsCorrection(page);
  }
  await page.evaluate((text) => navigator.clipboard.writeText(text), LOG);
  await page.getByRole("button", { name: "Paste" }).click();
  await page.keyboard.press("ControlOrMeta+V");
  await shows(call(page), "Pasted text:2");
  await showsCorrection(page);

  mkdirSync(`${scratch}/runs`);
  saved("runs/1-spans.jsonl", asLines(callsOf([["ping", {}]])));
  saved("runs/2-other.jsonl", rawLog([["build", { command: "other" }, "Other", "day"]]));
  saved("runs/3-night.jsonl", LOG);
  await serve(page, t, `${scratch}/runs`);
  await shows(call(page), "3-night.jsonl:2");
  await showsCorrection(page);
});

test("each agent's log, and a HAR, gives its calls' text", "#traces", async (page) => {
  for (const [name, [, content]] of Object.entries(LOGS)) {
    await pick(page, saved(name, content));
    await shows(call(page), new RegExp(`${name}:.*No rule to make target canary.*make canary`, "s"));
  }
  await pick(page, saved("page.har", readFileSync(inCheckout("tests/node/traces/fixtures/event-stream.har"))));
  await shows(call(page), /page\.har:\d+.*Result/);
  await call(page).locator("mark").waitFor();
});

/** Two logs. The page opens on the first, so it has not yet read the second one's text. */
function twoLogs(folder) {
  saved(`${folder}/1.jsonl`, LOG);
  return saved(`${folder}/2.jsonl`, OTHER);
}

async function chooseInOtherLog(page) {
  await choose(page, /^2 succeeded/);
  await showsCorrection(page);
  await choose(page, /^1 succeeded, look/);
}

test("a served log that has grown still shows its text; one that has changed or gone says so", "", async (page, t) => {
  const path = twoLogs("served");
  await serve(page, t, `${scratch}/served`);
  await showsCorrection(page);
  appendFileSync(path, rawLog([["build", { command: "later" }, "Later", "day"]]));
  await chooseInOtherLog(page);
  await shows(call(page), "A finch");

  for (const spoil of [() => saved("served/2.jsonl", OTHER.replace("finch", "robin")), () => rmSync(path)]) {
    spoil();
    await chooseInOtherLog(page);
    await shows(call(page), /served\/2\.jsonl has changed or can no longer be read/);
    assert.doesNotMatch(await page.content(), /robin/);
  }
  await checkAccess(page);
});

test("a picked file that has changed says so", "#traces", async (page) => {
  twoLogs("picked");
  await pick(page, `${scratch}/picked`, "Open a folder");
  await showsCorrection(page);
  saved("picked/2.jsonl", rawLog([["build", { command: "parrot" }, "Parrot", "day"]]) + OTHER);
  await chooseInOtherLog(page);
  await shows(call(page), /picked\/2\.jsonl has changed/);
  assert.doesNotMatch(await page.content(), /parrot/);
});

test("text that comes late does not replace a newer choice", "", async (page, t) => {
  twoLogs("slow");
  await serve(page, t, `${scratch}/slow`);
  await showsCorrection(page);
  const held = [];
  await page.context().route("**/files/*/1", (route) => held.push(route), { times: 1 });
  await choose(page, /^1 succeeded, look/);
  await shows(call(page), /Call 1 .*Reading its text/);
  await choose(page, /^2 succeeded/);
  await showsCorrection(page);

  await page.evaluate(() => {
    window.drawn = [];
    const pane = document.querySelector("[aria-label='The chosen call']");
    new MutationObserver(() => drawn.push(pane.textContent.slice(0, 7))).observe(pane, { childList: true });
  });
  await Promise.all([page.context().waitForEvent("response"), held[0].continue()]);
  await choose(page, /^Session.*2 calls/);
  await shows(call(page), "one conversation");
  assert.deepEqual(await page.evaluate(() => drawn), ["Session"]);
});

test("in a log of many blocks each call has its own text, and nearby calls share a reading", "", async (page, t) => {
  const script = Array.from({ length: 600 }, (_, page) => ["read", { page }, `Page ${page}: ${"é".repeat(4000)}`, "a"]);
  await serve(page, t, saved("long.jsonl", rawLog(script)));
  await shows(call(page), /Page \d+:/);
  await page.getByRole("listbox").press("End");
  await shows(call(page), /Call 600.*598599.*Page 599:/);
  await page.context().route("**/files/**", (route) => route.abort());
  for (const number of [598, 597]) {
    await page.getByRole("listbox").press("ArrowUp");
    await shows(call(page), `Page ${number}:`);
  }
  await page.context().unrouteAll();
  await page.getByRole("listbox").press("Home");
  await choose(page, /^1 succeeded/);
  await shows(call(page), "Page 0:");
  await page.context().route("**/files/**", (route) => route.abort());
  await page.getByRole("listbox").evaluate((list) => list.scrollTo(0, 90 * 30));
  await choose(page, /^95 succeeded/);
  await shows(call(page), "Page 94:");
});

test("one button hides all text, also in later calls and files and after a reload", "", async (page, t) => {
  const visibleText = () => page.locator("body").innerText();
  await serve(page, t, saved("shared.jsonl", LOG));
  await showsCorrection(page);
  await page.getByRole("button", { name: "Hide text" }).click();
  assert.doesNotMatch(await visibleText(), /canary|west/);
  await page.reload();
  await choose(page, /^1 failed/);
  await shows(call(page), /Call 1 .*Its text is hidden/);
  assert.doesNotMatch(await visibleText(), /canary|Compiling/);
  await checkAccess(page);

  await page.getByRole("button", { name: "Clear" }).click();
  await page.getByRole("button", { name: "Load the sample" }).click();
  await shows(page.getByRole("status"), "Sample");
  await page.getByRole("listbox").press("Home");
  await choose(page, /^1 failed, find_customer/);
  await shows(call(page), "region");
  assert.doesNotMatch(await visibleText(), /"eu"/);
  await page.getByRole("button", { name: "Show text" }).click();
  assert.match(await visibleText(), /"eu"/);
});

test("markup and control codes in a log are shown as text", "#traces", async (page) => {
  const markup = '<img src=x onerror="document.title=1"><b>bold</b>';
  const attempt = (end) => ["note", { [markup]: `${markup} ${end}` }, `Error: ${markup}\n\u202egnp.exe`, markup];
  await pick(page, saved("markup.jsonl", rawLog(["one", "two"].map(attempt))));
  await choose(page, /^2 failed/);
  await shows(call(page), /Session <img.*Error: <img.*\\u202egnp\.exe.*<\/b> onetwo/s);
  assert.equal(await page.locator("main b, main img[src=x]").count(), 0);
});
