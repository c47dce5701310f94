import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createToolIndex } from "toolsift";
import { SHOP } from "../node/filter/workspace.js";
import { card, checkAccess, pick, shows, viewerTests } from "./support/browser.js";
import { inCheckout, saved } from "./support/command.js";

const test = viewerTests();

const LIST = JSON.parse(readFileSync(inCheckout("www/sample/tools.json"), "utf8"));

const paste = (page, text) => page.getByLabel("A tools/list result").fill(text);
const ranking = (page) => card(page, "Ranking");
const namesIn = (page, name) => page.getByRole("list", { name }).locator(".name").allTextContents();

test("shows the library's selection: scores, terms, cut-off, tokens and modes", "#tools", async (page) => {
  await shows(ranking(page), "Paste a tool list");
  await checkAccess(page);

  const task = "set a new password for the account";
  const { names, tokens, catalogTokens } = await (await createToolIndex(LIST)).select(task, { limit: 2 });
  await paste(page, JSON.stringify(LIST));
  await page.getByLabel("Task").fill(task);
  await page.getByLabel("Most tools").fill("2");
  const [saving, total] = [catalogTokens - tokens, catalogTokens].map((figure) => figure.toLocaleString("en"));
  await shows(ranking(page), `${names.length} of 14 tools kept${saving} of about ${total} tokens saved`);
  await shows(ranking(page), `Cut-off: ${14 - names.length} tools left out`);
  assert.deepEqual(await namesIn(page, "Kept"), names);
  assert.equal((await namesIn(page, "Left out")).length, 14 - names.length);

  const best = page.getByRole("list", { name: "Kept" }).getByRole("listitem").first();
  await shows(best, /^reset_password1\.00.*Matched.*password.*email equality.*new_password presence/);
  assert.equal(await best.locator(".bar").evaluate((bar) => bar.style.getPropertyValue("--share")), "1");
  await checkAccess(page);
});

test("says why nothing is ruled out", "#tools", async (page) => {
  await page.getByRole("button", { name: "Load the sample" }).click();
  await shows(ranking(page).getByRole("listitem").first(), "refund_invoice");
  await page.getByLabel("Task").fill("");
  await shows(ranking(page), /14 of 14.*Type a task/);
  await page.getByLabel("Task").fill("zebra");
  await shows(ranking(page), /14 of 14.*No tool matches/);
});

test("says which match brought a tool, and what a limit keeps when nothing matches", "#tools", async (page) => {
  const bedrock = SHOP.map(({ inputSchema, ...rest }) => ({
    toolSpec: { ...rest, inputSchema: { json: inputSchema } },
  }));
  await paste(page, JSON.stringify([...bedrock, { cachePoint: { type: "default" } }]));
  await page.getByLabel("Task").fill("refund");
  await shows(ranking(page), /search_ordersbrought alongSearch orders.*gives an id to refund_payment/);
  await page.getByLabel("Task").fill("paint the parcel bright green overnight");
  await shows(ranking(page), /5 of 5.*The matches are weak/);
  await page.getByLabel("Task").fill("zebra");
  await page.getByLabel("Most tools").fill("3");
  await shows(ranking(page), /3 of 5.*the first tools that fit the limits are kept/);
  assert.deepEqual(await namesIn(page, "Kept"), ["search_orders", "get_order", "refund_payment"]);
  await checkAccess(page);
});

test("takes a list as it is copied, and says what is wrong with one", "#tools", async (page) => {
  const reply = (count) => JSON.stringify({ jsonrpc: "2.0", id: 1, result: { tools: LIST.tools.slice(0, count) } });
  for (const [text, remark] of [
    [reply(2), "2 tools"],
    [`event: message\ndata: ${reply(3)}\n\n`, "3 tools"],
    [JSON.stringify(LIST.tools.slice(0, 4)), "4 tools"],
    ['{"tools": [', "not valid JSON"],
    ["null", 'no "tools" array'],
    ['{"tools": []}', "no tools in it"],
    ['[null, 7, {"description": "no name"}, {"name": "whole"}]', /name/],
  ]) {
    await paste(page, text);
    await shows(card(page, "Catalog").getByRole("status"), remark);
  }
  await shows(ranking(page), "whole");
  await checkAccess(page);
  await pick(page, saved("tools.json", Buffer.from(`\ufeff${reply(5)}`, "utf16le")), "Open a file");
  await shows(card(page, "Catalog").getByRole("status"), "5 tools");
});

test("markup in a tool stays text, and a long list is drawn in parts", "#tools", async (page) => {
  const markup = "<img src=x><b>bold</b>";
  const hostile = { name: markup, description: markup, inputSchema: { properties: { [markup]: { type: "string" } } } };
  await paste(
    page,
    JSON.stringify([hostile, ...Array.from({ length: 2000 }, (_, number) => ({ name: `tool_${number}` }))]),
  );
  await page.getByLabel("Task").fill("bold");
  await shows(ranking(page), "Cut-off: 2,000 tools left out");
  await shows(page.getByRole("list", { name: "Kept" }), markup);
  assert.equal(await page.locator("main b, main img[src=x]").count(), 0);
  assert.equal((await namesIn(page, "Left out")).length, 50);
});

test("tools of one name stay apart, each with its server and its own arguments", "#tools", async (page) => {
  const search = (argument) => ({ name: "search", inputSchema: { properties: { [argument]: { type: "string" } } } });
  await paste(page, JSON.stringify({ docs: [search("topic")], web: [search("api_key"), { name: "open" }] }));
  await shows(ranking(page), "3 of 3");
  assert.deepEqual(await namesIn(page, "Kept"), ["docs.search", "web.search", "open"]);
  assert.deepEqual(await ranking(page).locator(".labelled").allTextContents(), [
    "Recordedtopic fingerprint",
    "Recordedapi_key presence",
  ]);
});

test("broken JSON is named by its line", "#tools", async (page) => {
  for (const [text, remark] of [
    ['[\n{"name": "a"}\n{"name": "b"}\n]', "Line 3: not valid JSON (comma expected)"],
    ['[\r\n{"name": "a"},\r\n{"name": b}\r\n]', "Line 3: not valid JSON"],
    ['```json\n[\n{"name": "a"},\n]\n```', "Line 4: not valid JSON (value expected)"],
    ['{"tools": [\n{"name": "a"}\n\n', "Line 2: not valid JSON (close bracket expected)"],
    ['[\n// the first\n{"name": "a"}]', "Line 2: not valid JSON"],
    ["\n[{“name”: “a”}]", "Line 2: not valid JSON"],
    ["[".repeat(50_000), "not valid JSON"],
  ]) {
    await paste(page, text);
    await shows(card(page, "Catalog").getByRole("status"), remark);
  }
});

test("a limit that is not a whole number from 1 gets a message, and no ranking", "#tools", async (page) => {
  await page.getByRole("button", { name: "Load the sample" }).click();
  for (const label of ["Most tools", "Most tokens"]) {
    for (const keys of ["0", "-3", "2.5", "e"]) {
      await shows(ranking(page), "tools kept");
      await page.getByLabel(label).fill("1");
      await page.getByLabel(label).selectText();
      await page.keyboard.type(keys);
      await shows(ranking(page), `“${label}” must be a whole number of 1 or more`);
      assert.deepEqual(await namesIn(page, "Kept"), []);
      await page.getByLabel(label).fill("");
    }
  }
});
