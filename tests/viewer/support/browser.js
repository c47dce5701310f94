import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import axe from "axe-core";
import { chromium as driver } from "playwright-core";
import { chromium } from "../../support/outside.js";
import { PATIENCE, startViewer } from "./command.js";

export const { program, skip } = chromium();

export const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/**
 * Starts the viewer and Chromium for a file of tests, and gives the function that declares one.
 * Each gets a new page, and fails on any error, policy violation or outside request.
 */
export function viewerTests() {
  let browser;
  let viewer;
  before(async () => {
    if (!skip)
      [browser, viewer] = await Promise.all([driver.launch({ executablePath: program, args: QUIET }), startViewer()]);
  });
  after(async () => {
    viewer?.stop();
    await browser?.close();
  });

  return (name, hash, body) =>
    test(name, { skip }, async (t) => {
      const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] });
      t.after(() => context.close());
      context.setDefaultTimeout(PATIENCE);
      const page = await context.newPage();
      const faults = [];
      page.on("pageerror", (error) => faults.push(error.stack));
      page.on("console", (message) => {
        if (message.type() === "error" && !message.text().startsWith("Failed to load resource"))
          faults.push(message.text());
      });
      context.on("request", (request) => {
        if (
          new URL(request.url()).origin !== new URL(page.url(), viewer.url).origin &&
          !request.isNavigationRequest()
        ) {
          faults.push(`A request to ${request.url()}`);
        }
      });
      await page.goto(viewer.url + hash);
      await body(page, t);
      assert.deepEqual(faults, []);
    });
}

/** A card of the view on show. */
export const card = (page, name) => page.getByRole("region", { name, exact: true });

/** Waits until an element's text matches. */
export async function shows(locator, pattern) {
  try {
    await locator.filter({ hasText: pattern }).first().waitFor();
  } catch {
    assert.fail(`Expected ${pattern}, but saw ${JSON.stringify(await locator.allTextContents())}`);
  }
}

export async function violationsIn(page) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  // Preloading would fetch the style sheet again, to no purpose.
  const { violations } = await page.evaluate(() => axe.run({ preload: false }));
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ target, failureSummary }) => `${id} ${target} ${failureSummary}`),
  );
}

/** Runs axe on a wide light page and a 400 px dark one, neither of which may scroll sideways. */
export async function checkAccess(page) {
  for (const [colorScheme, width] of [
    ["dark", 400],
    ["light", 1280],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 720 });
    assert.deepEqual(await violationsIn(page), [], colorScheme);
    assert.ok(
      await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
      `overflows at ${width} px`,
    );
  }
}

/** Picks files through the page's own button. */
export async function pick(page, files, name = "Open files") {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.getByRole("button", { name }).click()]);
  await chooser.setFiles(files);
}

/** Drops files and folders on the page, as a file manager does. */
export async function drop(page, files) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: 20, y: 20, data });
  }
}

/** Goes to the page of a `toolsift view` that was given these paths. */
export async function serve(page, t, ...paths) {
  const viewer = await startViewer([...paths, "--no-open"]);
  t.after(viewer.stop);
  await page.goto(viewer.url);
}

/** The findings that are listed. */
export const findingCards = (page) => card(page, "Findings").locator(".entry");

/** Lists the findings of severity `info`, which are only counted at first. */
export const listInfo = (page) => card(page, "Findings").getByRole("button", { name: "ordinary work" }).click();

/** The text of the timeline's drawn rows. */
export function timelineRows(page) {
  return page.getByRole("listbox").getByRole("option").allTextContents();
}
