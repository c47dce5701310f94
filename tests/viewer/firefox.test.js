// One pass through each view. Playwright drives only its own build of Firefox, so this uses WebDriver BiDi.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import puppeteer from "puppeteer-core";
import { firefox } from "../support/outside.js";
import { asLines, bookings, dayLater } from "./support/calls.js";
import { PATIENCE, saved, startViewer } from "./support/command.js";

const { program, skip } = firefox();

let browser;
let viewer;
before(async () => {
  if (skip) return;
  viewer = await startViewer([saved("before.jsonl.gz", gzipSync(asLines(bookings(30)))), "--no-open"]);
  const defaultViewport = { width: 1280, height: 800 };
  browser = await puppeteer.launch({ browser: "firefox", executablePath: program, defaultViewport, timeout: 0 });
});
after(async () => {
  viewer?.stop();
  await browser?.close();
});

const card = (name) => `section[aria-label="${name}"]`;

/** Declares a test that starts in a view, and fails on any error. */
function inView(view, name, body) {
  test(name, { skip }, async (t) => {
    const page = await browser.newPage();
    t.after(() => page.close());
    page.setDefaultTimeout(PATIENCE);
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    await page.goto(viewer.url.replace("#", `#${view}&`));

    const textIn = (selector) =>
      page.$$eval(selector, (all) => all.map((it) => it.checkVisibility() && it.textContent).join());
    const shows = async (selector, pattern) => {
      const deadline = Date.now() + PATIENCE;
      while (!pattern.test(await textIn(selector)) && Date.now() < deadline) await setTimeout(100);
      assert.match(await textIn(selector), pattern);
    };
    const click = (text) => page.click(`.view:not([hidden]) :is(button, label)::-p-text(${text})`);
    await body({ page, shows, click });
    assert.deepEqual(faults, []);
  });
}

inView("compare", "Compare reads pasted and typed values", async ({ page, shows, click }) => {
  await shows(card("Overlay"), /Similar\. 6 shared bits of 9/);
  await click("Clear");
  await page.type(".compare textarea", `${"f".padEnd(32, "0")} ${"f".padStart(32, "0")}`);
  await shows(card("Overlay"), /Different\. 0 shared bits of 8/);
  await click("Type two values");
  await page.type(".compare input[type=text]", "!");
  await shows(card("Features of A"), /!/);
});

inView(
  "traces",
  "Traces reads a served file, draws its calls, and compares another",
  async ({ page, shows, click }) => {
    await shows("[role=status]", /before\.jsonl\.gz.*110 calls · 30 failed/);
    await click("changed the argument");
    await shows(card("Call"), /book.*Call 3 · succeeded/);
    await shows(card("Heat map"), /Comparing call 2 \(failed\) and call 3/);
    await page.waitForFunction(
      () => document.querySelector("canvas").getContext("2d").getImageData(60, 28, 1, 1).data[3],
    );
    await page.focus("[aria-label=Findings] button");
    await page.keyboard.press("Tab");
    await shows(":focus", /^All tools/);
    await page.focus("[role=listbox]");
    await page.keyboard.press("End");
    await shows(card("Call"), /Call 2 · succeeded.*the first call/);

    await (await page.$("::-p-xpath(//button[.='Compare with…']/../input)")).uploadFile(
      saved("after.jsonl", asLines(dayLater(bookings(2)))),
    );
    await shows(card("What changed"), /Better: book/);
    await click("Clear");
    await click("Load the sample");
    await shows(card("Findings"), /Retry loop.*Near-duplicate loop.*Cycle/);
  },
);

inView("tools", "Tools ranks the sample", async ({ shows, click }) => {
  await click("Load the sample");
  await shows(card("Ranking"), /of 14 tools kept.*refund_invoice.*Cut-off/);
});
