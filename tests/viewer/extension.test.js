// The built extension, loaded into Chromium, with its panel open in real DevTools.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { chromium as driver } from "playwright-core";
import { card, listInfo, pick, program, QUIET, shows, skip, timelineRows, violationsIn } from "./support/browser.js";
import { startChatSite } from "./support/chat-site.js";
import { inCheckout, PATIENCE, scratch, startViewer } from "./support/command.js";

// Without this, Playwright leaves DevTools windows alone.
process.env.PW_CHROMIUM_ATTACH_TO_OTHER = "1";

const extension = inCheckout("dist/extension");

async function until(find) {
  for (let tries = 0; tries < PATIENCE / 50 && !find(); tries++) await setTimeout(50);
  return find() ?? assert.fail(`Never found: ${find}`);
}

async function openPanel(context) {
  const devtools = await until(() => context.pages().find((page) => page.url().startsWith("devtools:")));
  const frame = (name) => devtools.frames().find((candidate) => candidate.url().match(`^chrome-extension:.*/${name}`));
  await (await until(() => frame("devtools.html"))).waitForLoadState();
  // The tab may be folded away, and "previous panel" goes round to it.
  for (let tries = 0; tries < 20 && !frame("index.html"); tries++) {
    await devtools.keyboard.press("ControlOrMeta+[");
    for (let waits = 0; waits < 40 && !frame("index.html"); waits++) await setTimeout(50);
  }
  return until(() => frame("index.html"));
}

/** What does not depend on the key or the clock. */
async function gistOf(view) {
  const rows = (await timelineRows(view)).map((row) => row.replace(/[\da-f]{16}|, 0\.\d\d| \+.*/g, ""));
  return { rows, findings: await card(view, "Findings").locator(".message").allTextContents() };
}

test("the extension asks for no permission", () => {
  const manifest = JSON.parse(readFileSync(`${extension}/manifest.json`, "utf8"));
  assert.equal(manifest.manifest_version, 3);
  assert.deepEqual(
    Object.keys(manifest).filter((key) => /permissions|content_scripts|background|resources/.test(key)),
    [],
  );
  assert.match(manifest.content_security_policy.extension_pages, /^default-src 'none';/);
});

/** Chromium with the extension, on the chat site, with DevTools open but not yet the panel. */
async function inspectChat(t, har) {
  const site = await startChatSite();
  t.after(site.close);
  const context = await driver.launchPersistentContext("", {
    executablePath: program,
    args: [...QUIET, `--load-extension=${extension}`, "--auto-open-devtools-for-tabs", "--window-size=2400,1400"],
    ignoreDefaultArgs: ["--disable-extensions"],
    viewport: null,
    recordHar: har && { path: har, urlFilter: `${site.url}**` },
  });
  t.after(() => context.close());
  context.setDefaultTimeout(PATIENCE);
  const page = await until(() => context.pages().find((candidate) => candidate.url() === "about:blank"));
  const call = (name, args) => page.evaluate((params) => client.callTool(params), { name, arguments: args });
  const devtools = await until(() => context.pages().find((candidate) => candidate !== page));
  await until(() => devtools.frames()[1]);
  await page.goto(site.url);
  return { site, context, page, call };
}

test("the panel sees a loop on a stream that was open before it, and behind a redirect", { skip }, async (t) => {
  const { context, page, call } = await inspectChat(t);
  const refund = () => call("refund_invoice", { invoice_id: "canary", amount: 500, reason: "canary" });
  await page.evaluate(() => connect("/legacy"));
  await refund();
  const panel = await openPanel(context);
  await shows(panel.getByRole("status"), "1 call · 1 failed");
  for (let attempt = 0; attempt < 3; attempt++) await refund();
  await shows(card(panel, "Findings"), /Retry loop.*refund_invoice failed 4 times/);
  await page.evaluate(() => client.close());

  await panel.getByRole("button", { name: "Clear" }).click();
  await panel.getByText("Waiting for a tool call").waitFor();
  await page.evaluate(() => connect("/moved"));
  for (let attempt = 0; attempt < 3; attempt++) await refund();
  await shows(card(panel, "Findings"), /Retry loop.*refund_invoice failed 3 times/);
  await shows(panel.getByRole("status"), "3 calls · 3 failed · 1 session");
});

test("the panel fills as the page calls tools, and a HAR of the same traffic gives the same", { skip }, async (t) => {
  const har = `${scratch}/chat.har`;
  const { site, context, page, call } = await inspectChat(t, har);

  // JSON replies, the first of them before the panel is opened.
  await page.evaluate(() => connect("/json"));
  await call("find_customer", { name: "Northwind Tradrs", region: "eu" });
  const panel = await openPanel(context);
  await shows(panel.getByRole("status"), "1 call · 1 failed");
  await call("find_customer", { name: "Northwind Traders", region: "eu" });
  await listInfo(panel);
  await shows(card(panel, "Findings"), 'corrected "name", and that worked');

  // Event-stream replies.
  await page.evaluate(() => connect("/stream"));
  for (let attempt = 0; attempt < 3; attempt++)
    await call("refund_invoice", { invoice_id: "canary", amount: 500, reason: "canary" });
  await call("reset_password", { email: "canary@example.com", new_password: "hunter2" });
  await shows(card(panel, "Findings"), /Retry loop.*refund_invoice failed 3 times/);

  // The 2026 protocol, which has no sessions.
  await page.evaluate(() => connect("/modern"));
  await call("get_ticket", { ticket_id: "canary" });
  await call("search_articles", { query: "canary" });
  await shows(panel.getByRole("listbox"), /succeeded, get_ticket.*failed, search_articles/);

  // HTTP+SSE, whose replies come on a stream that stays open.
  await page.evaluate(() => connect("/legacy"));
  await call("read_report", { path: "canary.csv" });
  await panel.getByRole("listbox").getByText("read_report").click();
  await shows(card(panel, "Call"), /read_report.*Call 1 · failed/);
  await card(panel, "Call").locator("mark").waitFor();
  await shows(card(panel, "Call").locator(".excerpt"), /^canary\.csv$/);
  await shows(panel.getByRole("listbox"), "failed, read_report");
  // Playwright's HAR has a stream's body only if the server ended it.
  await Promise.all([
    page.waitForEvent("requestfinished", (request) => request.url().endsWith("/legacy")),
    site.endSessions(),
  ]);
  await page.evaluate(() => client.close());
  await shows(panel.getByRole("status"), "9 calls · 6 failed · 4 sessions · 2 findings");

  await panel.getByRole("option", { name: /succeeded, find_customer/ }).click();
  await shows(card(panel, "Call"), /namesimilar.*regionsame.*"eu"/);
  assert.deepEqual(await card(panel, "Call").locator("del, ins").allTextContents(), ["Tradrs", "Traders"]);
  assert.deepEqual(await violationsIn(panel), []);
  await panel.getByRole("listbox").press("Home");
  await panel.getByRole("option", { name: /succeeded, reset_password/ }).click();
  await shows(card(panel, "Call"), /canary@example\.com/);
  assert.doesNotMatch(await panel.content(), /hunter2/);
  await panel.getByRole("button", { name: "Hide text" }).click();
  assert.doesNotMatch(await panel.locator("body").innerText(), /canary|Northwind/);
  const live = await gistOf(panel);
  await panel.getByRole("button", { name: "Clear" }).click();
  await panel.getByText("Waiting for a tool call").waitFor();
  await context.close();

  const [browser, viewer] = await Promise.all([driver.launch({ executablePath: program, args: QUIET }), startViewer()]);
  t.after(() => Promise.all([browser.close(), viewer.stop()]));
  const plain = await browser.newPage();
  await plain.goto(`${viewer.url}#traces`);
  await pick(plain, har);
  await shows(plain.getByRole("listbox"), "read_report");
  await listInfo(plain);
  assert.deepEqual(await gistOf(plain), live);
});

test("the panel names an undeclared argument, and ranks the tools that the page fetched", { skip }, async (t) => {
  const { context, page, call } = await inspectChat(t);
  await page.evaluate(() => connect("/json"));
  await call("get_ticket", { ticketId: "canary", note: null });
  const panel = await openPanel(context);
  await panel.getByRole("option", { name: /failed, get_ticket/ }).click();
  await shows(card(panel, "Call"), "1 argument that the tool does not declare: ticketId.");
  await panel.getByRole("button", { name: "Hide text" }).click();
  assert.match(await card(panel, "Call").innerText(), /1 argument that the tool does not declare\./);
  assert.doesNotMatch(await card(panel, "Call").innerText(), /No argument was recorded|ticketId|canary/);

  await panel.getByRole("link", { name: "Tools" }).click();
  const [catalog, list] = [card(panel, "Catalog"), panel.getByLabel("A tools/list result")];
  await shows(catalog, "14 tools that this page fetched");
  await panel.getByLabel("Task").fill("refund an invoice");
  await shows(panel.getByRole("list", { name: "Kept" }), /^refund_invoice/);

  // A list that is fetched again counts once. Another server's comes as events, or on a stream that stays open.
  for (const [path, count] of [
    ["/json", 14],
    ["/stream", 28],
    ["/legacy", 42],
  ]) {
    await page.evaluate((path) => connect(path), path);
    await shows(catalog, `${count} tools that this page fetched`);
  }
  await shows(panel.getByRole("list", { name: "Kept" }), /helpdesk 2\.refund_invoice/);

  await list.fill('[{"name": "mine"}]');
  await page.evaluate(() => connect("/modern"));
  await call("get_ticket", { ticket_id: "canary" });
  await panel.getByRole("link", { name: "Traces" }).click();
  await shows(panel.getByRole("status"), "2 calls");
  await panel.getByRole("link", { name: "Tools" }).click();
  assert.equal(await list.inputValue(), '[{"name": "mine"}]');
  await panel.getByRole("button", { name: "Use this page's tools" }).click();
  await shows(catalog, "56 tools that this page fetched");

  for (const params of [undefined, { cursor: "2" }]) {
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list", params });
    await page.evaluate((body) => fetch("/paged", { method: "POST", body }).then((reply) => reply.text()), body);
  }
  await shows(catalog, "58 tools that this page fetched");
});
