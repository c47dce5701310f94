import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { card, checkAccess, pick, shows, viewerTests } from "./support/browser.js";
import { asLines, bookings } from "./support/calls.js";
import { inCheckout, saved, scratch, startViewer } from "./support/command.js";

const test = viewerTests();

const [before, after] = [saved("before.jsonl", asLines(bookings(30))), saved("after.jsonl", asLines(bookings(2)))];
const summary = (page) => card(page, "What changed");

test("a later file is compared with the one on show, as the command does it", "#traces", async (page) => {
  await pick(page, before);
  await pick(page, after, "Compare with");
  await shows(summary(page), /Better: book\..*Beforebefore\.jsonl 110 calls in 40 scopes.*Afterafter\.jsonl 82 calls/);
  const row = page
    .getByRole("listitem")
    .filter({ hasText: "book" })
    .getByRole("row", { name: /first try worked/ });
  const [was, is, change] = await row.getByRole("cell").allTextContents();
  assert.deepEqual([was, is], ["10/40 (25%)", "38/40 (95%)"]);
  assert.match(change, /^better/);
  assert.ok(execFileSync(process.execPath, [inCheckout("dist/cli.js"), "diff", before, after]).includes(change));
  await checkAccess(page);

  await page.getByRole("radio", { name: "Together" }).check();
  await shows(card(page, "What to fix"), /book failed 32 times/);
  await shows(card(page, "Call"), /book.*failed/);
  await pick(page, saved("notes.txt", "Dear diary"), "Compare with");
  await shows(page.locator(".notice"), "notes.txt has no tool calls to compare");
});

test("two served files offer a before and after, whose sides can be swapped", "", async (page, t) => {
  const viewer = await startViewer([after, before, "--no-open"]);
  t.after(viewer.stop);
  await page.goto(viewer.url);
  await page.getByRole("radio", { name: "Before and after" }).check();
  await shows(summary(page), /Worse: book\..*Beforeafter\.jsonl/);
  await page.getByRole("button", { name: "Swap the sides" }).click();
  await shows(summary(page), /Better: book\..*Beforebefore\.jsonl/);
});

test("two served folders are the two sides, and what is no log in them is passed over", "", async (page, t) => {
  for (const [folder, corrected] of Object.entries({ old: 30, new: 2 })) {
    mkdirSync(`${scratch}/${folder}`);
    const calls = bookings(corrected);
    saved(`${folder}/1.jsonl`, asLines(calls.slice(0, 30)));
    saved(`${folder}/2.jsonl`, asLines(calls.slice(30)));
    saved(`${folder}/empty.log`, "");
    saved(`${folder}/settings.json`, '{"theme": "dark"}');
  }
  saved("new/cut.jsonl", '{"tool": "book", "attri');
  const viewer = await startViewer([`${scratch}/old`, `${scratch}/new`, "--no-open"]);
  t.after(viewer.stop);
  await page.goto(viewer.url);
  await shows(page.getByRole("status"), "old, newtoolsift JSON5 files · 192 calls");
  assert.deepEqual(await page.locator(".notice bdi").allTextContents(), ["new/cut.jsonl"]);
  await page.getByRole("radio", { name: "Before and after" }).check();
  await shows(summary(page), /Better: book\..*Beforeold 110 calls in 40 scopes.*Afternew 82 calls/);
});

test("a comparison of logs has each tool's mean answer, and its errors with their places", "#traces", async (page) => {
  const log = (error, size) =>
    asLines(
      Array.from({ length: 40 }, (_, session) => [
        { session: `${error} ${session}`, tool: "list", arguments: {}, isError: false, result: "row ".repeat(size) },
        { session: `${error} ${session}`, tool: "book", arguments: { seat: session }, isError: true, result: error },
      ]).flat(),
    );
  await pick(page, saved("old.jsonl", log("Error: no such seat", 6000)));
  await pick(page, saved("new.jsonl", log("Error: the flight is full", 300)), "Compare with");
  const tool = (name) => page.getByRole("listitem").filter({ has: page.getByRole("heading", { name }) });
  await shows(tool("list").getByRole("row"), /^mean result size\d\d kB[\d.]+ kBbetter$/);
  await shows(
    tool("book").getByRole("row"),
    /^failed with error \d40\/40 \(100%\)0\/40 \(0%\)replaced by other errors$/,
  );
  await shows(tool("book").getByRole("row"), /replaced other errors$/);
  await shows(tool("book"), /Example of error \d: new\.jsonl:2/);
  await checkAccess(page);
});
