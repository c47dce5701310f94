// Where a choice, a filter or a reload leaves the reader.

import assert from "node:assert/strict";
import { card, findingCards, listInfo, pick, shows, viewerTests } from "./support/browser.js";
import { asLines, callsOf, RETRIES } from "./support/calls.js";
import { saved, startViewer } from "./support/command.js";

const test = viewerTests();

const showAlike = (page) => card(page, "Findings").getByRole("button", { name: "more like it" }).first().click();
const filter = (page, name) => card(page, "Timeline").getByRole("combobox", { name });
const heat = (page) => card(page, "Heat map");
const open = (page, script) => pick(page, saved("calls.jsonl", asLines(callsOf(script))));

const loop = (tool, length, scope) => Array(length).fill([tool, { query: "stuck" }, true, scope]);
const loops = (tool, count) => Array.from({ length: count }, (_, scope) => loop(tool, 4, `${tool} ${scope}`)).flat();
const orders = (count, scope) =>
  Array.from({ length: count }, (_, call) => ["search", { query: `order ${call}` }, false, scope]);

test("of 100,000 calls, a tool's largest loop is its first finding", "#traces", async (page) => {
  page.setDefaultTimeout(300_000);
  const healthy = Array.from({ length: 994 }, (_, scope) => orders(100, `fine ${scope}`)).flat();
  await open(page, [...loops("search", 61), ...loop("fetch", 316, "worst"), ...healthy, ...loop("search", 40, "late")]);
  await shows(page.getByRole("status"), "100,000 calls");
  await shows(findingCards(page).first(), "316 calls");
  await filter(page, "Tool").selectOption({ label: "search" });
  await shows(findingCards(page).first(), "40 calls");
});

test("the heat map goes to the chosen finding, and to a call's own pair", "#traces", async (page) => {
  const calls = callsOf([
    ...orders(900, "busiest"),
    ...loop("fetch", 9, "worst"),
    ...orders(400, "one"),
    ...loop("search", 4, "one"),
  ]);
  await pick(page, saved("calls.jsonl", asLines(calls)));
  await findingCards(page).first().click();
  await shows(heat(page), /Comparing call 1 \(failed\) and call 2 \(failed\)/);
  await findingCards(page).filter({ hasText: "from call 401" }).click();
  await shows(heat(page), /Comparing call 401 \(failed\) and call 402.*Same value/);
  const scope = await heat(page).getByRole("combobox", { name: "Session" }).inputValue();
  assert.equal(scope, calls.at(-1).attributes["toolsift.arg_scope_id"]);
  const grid = heat(page).getByRole("application");
  assert.ok(await grid.evaluate(({ scrollTop, scrollLeft }) => Math.min(scrollTop, scrollLeft) > 3000));

  await page.getByRole("listbox").press("ArrowDown");
  await shows(card(page, "Call"), "Call 403");
  await page.getByRole("button", { name: "Heat map of query" }).click();
  await shows(heat(page), /Comparing call 402 .* and call 403/);
});

test("a filter starts at the worst finding, and counts only its tool's", "#traces", async (page) => {
  const corrected = ["invoce", "invoice"].map((query, call) => ["fetch", { query }, call === 0, "other"]);
  await open(page, [...loops("search", 60), ...loops("fetch", 30), ...corrected]);
  await showAlike(page);
  await findingCards(page).nth(40).scrollIntoViewIfNeeded();
  const kinds = () => filter(page, "Finding").getByRole("option").allTextContents();
  assert.deepEqual((await kinds()).slice(2), ["Retry loop (90)", "Correction (1)"]);
  await filter(page, "Tool").selectOption({ label: "search" });
  await shows(filter(page, "Finding"), "Retry loop (60)");
  assert.deepEqual((await kinds()).slice(2), ["Retry loop (60)", "Correction (0)"]);
  assert.equal(
    await card(page, "Findings")
      .locator(".pane")
      .evaluate((pane) => pane.scrollTop),
    0,
  );
});

test("a list is one stop of the Tab key, and the arrows move within it", "#traces", async (page) => {
  await open(page, [...loops("search", 60), ...loops("fetch", 1)]);
  const focused = page.locator(":focus");
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await findingCards(page).first().waitFor();
  await page.getByRole("button", { name: "Clear" }).focus();
  await press("Tab");
  await shows(focused, /search.* in 60 sessions/);
  await press("Tab", "ArrowDown", "Enter", "End", "ArrowUp", "Enter", "ArrowDown");
  assert.equal(await findingCards(page).nth(52).and(focused).count(), 1);
  await press("Tab");
  await shows(focused, "All tools");

  await card(page, "Summary by tool").getByRole("button", { name: "search" }).focus();
  await press("ArrowDown");
  await shows(focused, /^fetch$/);
  await press("Shift+Tab");
  assert.equal(await card(page, "Summary by tool").locator(":focus").count(), 0);
});

test("a correction of three calls opens on the one that worked", "#traces", async (page) => {
  await open(
    page,
    ["invoce 2024", "invoic 2024", "invoice 2024"].map((query, call) => ["search", { query }, call < 2]),
  );
  await listInfo(page);
  await shows(findingCards(page), /Correction.*3 calls/);
  await shows(card(page, "Call"), "Call 3 · succeeded");
  await shows(heat(page), /Comparing call 2 \(failed\) and call 3 \(succeeded\)/);
});

test("the served file outlasts other views and a reload", "", async (page, t) => {
  const viewer = await startViewer([saved("given.jsonl", asLines(RETRIES)), "--no-open"]);
  t.after(viewer.stop);
  await page.goto(viewer.url);
  for (const steps of [
    ["Tools", "Traces", "reload"],
    ["Compare", "reload", "Traces"],
  ]) {
    for (const name of steps) await (name === "reload" ? page.reload() : page.getByRole("link", { name }).click());
    await shows(page.getByRole("status"), /given\.jsonl.*3 calls/);
  }
});
