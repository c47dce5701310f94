// node bench/viewer/respond.js
// How the viewer responds with 100,000 calls in it.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { callsOf } from "../analysis/workloads.js";
import { launch, OPENED, startViewer } from "./browser.js";

const CALLS = 100_000;
/** @type {Record<string, (call: number) => number>} */
const SHAPES = { "one scope": () => 0, "5,000 scopes": (call) => Math.floor(call / 20) };

/** Runs in the page: milliseconds from each action until the element has changed and a frame is due. */
async function timeActions() {
  const find = (/** @type {string} */ selector) => /** @type {Element} */ (document.querySelector(selector));
  const list = find("[role=listbox]");
  /** @param {Element} watched @param {() => void} act */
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
  /** @param {Element} watched @param {(round: number) => void} act */
  const median = async (watched, act) => {
    const times = [];
    for (let round = 1; round <= 11; round++) times.push(await time(watched, () => act(round)));
    return Math.round(times.sort((a, b) => a - b)[5] ?? 0);
  };
  const kinds = /** @type {HTMLSelectElement} */ (find("[aria-label=Timeline] label:last-child select"));
  return {
    "scroll ms": await median(list, (round) => list.scrollTo(0, (list.scrollHeight * round) / 12)),
    "choose a call ms": await median(find("[aria-label='The chosen call']"), () =>
      list.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowDown" })),
    ),
    "filter ms": await median(find("[aria-label=Findings]"), (round) => {
      kinds.selectedIndex = round % 2;
      kinds.dispatchEvent(new Event("change"));
    }),
    "longest block ms": Math.round(Math.max(0, ...Reflect.get(window, "blocks"))),
  };
}

/** Runs in the page, before its own scripts. */
function noteBlocks() {
  /** @type {number[]} */
  const blocks = [];
  Object.assign(window, { blocks });
  const observer = new PerformanceObserver((tasks) => blocks.push(...tasks.getEntries().map((it) => it.duration)));
  observer.observe({ type: "longtask" });
}

const browser = await launch();
const folder = mkdtempSync(join(tmpdir(), "toolsift-"));
try {
  const rows = [];
  for (const [shape, scopeOf] of Object.entries(SHAPES)) {
    const plan = (/** @type {number} */ call) => ({
      tool: "search",
      query: `order ${call >> 2}`,
      id: "7",
      failed: call % 40 < 4,
      scope: scopeOf(call),
    });
    const file = join(folder, "calls.jsonl");
    writeFileSync(file, Array.from(callsOf(plan, CALLS), (call) => `${JSON.stringify(call)}\n`).join(""));
    const viewer = await startViewer([file]);
    const page = await browser.newPage();
    await page.addInitScript(noteBlocks);
    await page.goto(viewer.url);
    await page.locator(OPENED).waitFor({ timeout: 0 });
    const open = Math.round(await page.evaluate(() => performance.now()));
    rows.push({ "calls in": shape, "open ms": open, ...(await page.evaluate(timeActions)) });
    await page.close();
    viewer.stop();
  }
  console.table(rows);
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
