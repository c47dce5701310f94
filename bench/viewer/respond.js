// node tests/viewer/measure.js, after `npm test -- viewer` has built the page and installed its driver.
// How the page responds with 100,000 calls in it. This is a benchmark: it asserts no time.

import { chromium as driver } from "playwright-core";
import { findChromium } from "../../scripts/setup/outside.js";
import { asLines, callsOf } from "./support/calls.js";
import { saved, startViewer } from "./support/command.js";

const CALLS = 100_000;
const SHAPES = {
  "one scope": () => "one",
  "5,000 scopes": (call) => `${Math.floor(call / 20)}`,
};

/** Runs in the page: milliseconds from each action until the element has changed and a frame is due. */
async function timeActions() {
  const list = document.querySelector("[role=listbox]");
  const time = async (watched, act) => {
    const start = performance.now();
    await new Promise((resolve) => {
      const observer = new MutationObserver(() => resolve(observer.disconnect()));
      observer.observe(watched, { childList: true, subtree: true });
      act();
    });
    await new Promise(requestAnimationFrame);
    return performance.now() - start;
  };
  const median = async (watched, act) => {
    const times = [];
    for (let round = 1; round <= 11; round++) times.push(await time(watched, () => act(round)));
    return Math.round(times.sort((a, b) => a - b)[5]);
  };
  const kinds = document.querySelectorAll("[aria-label=Timeline] select")[1];
  return {
    "scroll ms": await median(list, (round) => list.scrollTo(0, (list.scrollHeight * round) / 12)),
    "choose a call ms": await median(document.querySelector("[aria-label='The chosen call']"), () =>
      list.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowDown" })),
    ),
    "filter ms": await median(document.querySelector("[aria-label=Findings]"), (round) => {
      kinds.selectedIndex = round % 2;
      kinds.dispatchEvent(new Event("change"));
    }),
    "longest block ms": Math.round(Math.max(0, ...window.blocks)),
  };
}

const browser = await driver.launch({ executablePath: findChromium(), args: ["--disable-gpu"] });
const rows = {};
for (const [name, scopeOf] of Object.entries(SHAPES)) {
  const step = (_, call) => ["search", { query: `order ${call >> 2}` }, call % 40 < 4, scopeOf(call)];
  const viewer = await startViewer([
    saved("calls.jsonl", asLines(callsOf(Array.from({ length: CALLS }, step)))),
    "--no-open",
  ]);
  const page = await browser.newPage();
  await page.addInitScript(() => {
    window.blocks = [];
    const note = (tasks) => blocks.push(...tasks.getEntries().map(({ duration }) => duration));
    new PerformanceObserver(note).observe({ type: "longtask" });
  });
  await page.goto(viewer.url);
  await page.locator("[role=option][aria-selected=true]").waitFor();
  const open = Math.round(await page.evaluate(() => performance.now()));
  rows[name] = { "open ms": open, ...(await page.evaluate(timeActions)) };
  await page.close();
  viewer.stop();
}
await browser.close();
console.table(rows);
