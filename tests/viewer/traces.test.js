import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { card, checkAccess, listInfo, pick, shows, timelineRows, viewerTests } from "./support/browser.js";
import { asLines, callsOf, RETRIES } from "./support/calls.js";
import { saved, startViewer } from "./support/command.js";

const test = viewerTests();

const totals = (page) => page.getByRole("status");
const findings = (page) => card(page, "Findings").locator("li strong");
const chosen = (page) => page.locator("[role=option][aria-selected=true]");

async function loadSample(page) {
  await page.getByRole("button", { name: "Load the sample" }).click();
  await shows(card(page, "Call"), "Compared with call");
}

function asOtlp(calls) {
  const spans = calls.map(({ tool, attributes, time }, position) => ({
    traceId: "1".repeat(32),
    spanId: String(position + 1).repeat(16),
    name: `tools/call ${tool}`,
    startTimeUnixNano: `${time}000000`,
    status: { code: 2 },
    attributes: Object.entries({ "mcp.method.name": "tools/call", "gen_ai.tool.name": tool, ...attributes }).map(
      ([key, stringValue]) => ({ key, value: { stringValue } }),
    ),
  }));
  return JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] });
}

test("the sample shows findings by severity, a timeline for each scope, and the summary", "#traces", async (page) => {
  await checkAccess(page);
  await loadSample(page);
  await shows(totals(page), "28 calls · 13 failed · 3 sessions");
  assert.deepEqual(await findings(page).allTextContents(), ["Retry loop", "Near-duplicate loop", "Cycle"]);
  await listInfo(page);
  assert.equal(await findings(page).nth(3).textContent(), "Correction");

  await findings(page).first().click();
  await shows(chosen(page), "refund_invoice");
  await page.getByRole("listbox").evaluate((list) => list.scrollTo(0, 0));
  const rows = await timelineRows(page);
  assert.match(rows[0], /^Session [\da-f]{16} 9 calls, 5 failed/);
  assert.match(rows[2], /^2 succeeded, find_customer name similar, 0\.\d\d info: Correction/);
  assert.match(rows[5], /^5 failed, refund_invoice ?critical: Retry loop/);
  assert.match(rows[6], /^6 failed, refund_invoice same arguments in Retry loop/);
  assert.equal(await page.locator(".lane.critical.member").count(), 4);
  const summary = card(page, "Summary by tool").getByRole("row", { name: /refund_invoice/ });
  assert.match((await summary.getByRole("cell").allTextContents()).join(), /^4,4,3,\d+ B,$/);
  await checkAccess(page);
});

test("a call shows each argument against the previous attempt, from the keyboard too", "#traces", async (page) => {
  await loadSample(page);
  await listInfo(page);
  await page.getByRole("button", { name: /corrected "name"/ }).press("Enter");
  await shows(
    card(page, "Call"),
    /find_customer.*Compared with call 1 \(failed\).*namesimilar.*only in call 2.*regionsame.*"eu"/,
  );
  assert.equal(
    await card(page, "Call")
      .getByRole("img", { name: /Overlay of bits/ })
      .count(),
    1,
  );

  await page.keyboard.press("ArrowDown");
  await shows(card(page, "Call"), /list_invoices.*the first call of this tool/);
  await page.keyboard.press("ArrowDown");
  await shows(card(page, "Call"), /cursoradded.*Not given/);
  await page.keyboard.press("End");
  await shows(card(page, "Call"), "close_ticket");
  await page.keyboard.press("Home");
  await shows(card(page, "Call"), "one caller in one conversation");
});

test("a tool and an argument give a heat map of all pairs", "#traces", async (page) => {
  await loadSample(page);
  const heat = card(page, "Heat map");
  await findings(page).first().click();
  await page.getByRole("button", { name: "Heat map of reason" }).click();
  await shows(heat, /Comparing call 5 \(failed\) and call 6.*Same value/);

  await heat.getByRole("combobox", { name: "Tool" }).selectOption("search_articles");
  await shows(heat, /Comparing call 1 .* and call 2.*Similar/);
  await heat.getByRole("application").focus();
  for (let step = 0; step < 5; step++) await page.keyboard.press("ArrowDown");
  await shows(heat, /Comparing call 1 .* and call 8 \(succeeded\).*Different/);

  // The corner of the cell at a row and column, clear of its number.
  const corner = (row, column) => ({ x: 52 + column * 44 + 8, y: 20 + row * 44 + 8 });
  const redAt = (point) =>
    heat
      .locator("canvas")
      .evaluate((canvas, { x, y }) => canvas.getContext("2d").getImageData(x, y, 1, 1).data[0], point);
  const [same, similar, different] = await Promise.all([corner(0, 0), corner(0, 2), corner(0, 6)].map(redAt));
  assert.ok(same < similar && similar < different, `${[same, similar, different]}`);
  await heat.locator("canvas").click({ position: corner(3, 2) });
  await heat.getByRole("button", { name: "call 4" }).click();
  await shows(chosen(page), /^4 failed, search_articles/);

  await heat.getByRole("combobox", { name: "Tool" }).selectOption("close_ticket");
  await heat.getByText("needs two calls").waitFor();
});

test("filters by tool and by finding", "#traces", async (page) => {
  await loadSample(page);
  const filter = (name) => card(page, "Timeline").getByRole("combobox", { name });
  await filter("Finding").selectOption("cycle");
  await shows(chosen(page), "get_ticket same arguments in Cycle");
  assert.deepEqual(await findings(page).allTextContents(), ["Cycle"]);
  assert.equal((await timelineRows(page)).length, 1 + 6);

  await filter("Tool").selectOption({ label: "read_report" });
  await page.getByText("No call matches both filters").waitFor();
  await checkAccess(page);

  await filter("Finding").selectOption("");
  await card(page, "Summary by tool").getByRole("button", { name: "find_customer" }).click();
  await shows(chosen(page), "find_customer");
  await listInfo(page);
  assert.deepEqual(await findings(page).allTextContents(), ["Correction"]);
  assert.equal((await timelineRows(page)).length, 1 + 2);
});

test("reads files that are picked, in any format and packing", "#traces", async (page) => {
  for (const [name, content, format] of [
    ["calls.jsonl", asLines(RETRIES), "toolsift JSON"],
    ["otlp.json.gz", gzipSync(asOtlp(RETRIES)), "OTLP"],
    ["utf16.json", Buffer.from(`\ufeff${asOtlp(RETRIES)}`, "utf16le"), "OTLP"],
  ]) {
    await pick(page, saved(name, content));
    await shows(totals(page), `${name}${format}3 calls · 3 failed · 1 session · 1 finding`);
  }
  await pick(page, [saved("a.jsonl", asLines(RETRIES.slice(0, 2))), saved("b.json", asOtlp(RETRIES.slice(2)))]);
  await page.getByRole("button", { name: "Read them as one run" }).click();
  await shows(totals(page), /a\.jsonl, b\.json.*3 calls.*1 finding/);
  await page.getByRole("button", { name: "Clear" }).click();
  await page.getByText("Drop logs, traces or a folder here").waitFor();
});

test("reads a file dropped on any view, and pasted text", "", async (page) => {
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "dropped.jsonl"));
    return transfer;
  }, asLines(RETRIES));
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await shows(totals(page), /dropped\.jsonl.*3 calls/);

  await page.evaluate((text) => navigator.clipboard.writeText(text), asOtlp(RETRIES.slice(1)));
  await page.getByRole("button", { name: "Paste" }).click();
  await page.keyboard.press("ControlOrMeta+V");
  await shows(totals(page), /Pasted text.*2 calls/);
});

test("opens the files that the command was given, and says when its server has gone", "", async (page, t) => {
  const viewer = await startViewer([saved("given.json.gz", gzipSync(asOtlp(RETRIES))), "--no-open"]);
  t.after(viewer.stop);
  await page.goto(viewer.url);
  await shows(totals(page), /given\.json\.gz.*3 calls/);
  await shows(findings(page), "Retry loop");

  viewer.stop();
  await page.getByRole("button", { name: "Clear" }).click();
  await page.getByRole("button", { name: "Load the sample" }).click();
  await shows(page.getByRole("alert"), "run toolsift view again");
});

test("a slow read shows its progress and can be cancelled", "#traces", async (page) => {
  await page.context().route("**/sample/calls.jsonl", () => {});
  await page.getByRole("button", { name: "Load the sample" }).click();
  await page.getByRole("progressbar").waitFor();
  await checkAccess(page);
  await Promise.all([page.workers()[0].waitForEvent("close"), page.getByRole("button", { name: "Cancel" }).click()]);
  assert.equal(await page.getByRole("progressbar").count(), 0);
});

test("a file that cannot be read says why, and the trace on show stays", "#traces", async (page) => {
  await loadSample(page);
  for (const [name, content, message] of [
    ["empty.json", "", /no spans/],
    ["notes.txt", "Dear diary", /OTLP/],
    ["broken.gz", Buffer.from([0x1f, 0x8b, 1, 2, 3, 4, 5, 6, 7, 8, 9]), /Reading stopped/],
    ["cut.har", '{"log":{"entries":[{', /HAR file is cut short/],
    ["news.har", '{"log":{"entries":[null]}}', /no MCP tools\/call request/],
  ]) {
    await pick(page, saved(name, content));
    await shows(page.getByRole("alert"), new RegExp(`${name}: .*${message.source}`));
  }
  await shows(totals(page), "28 calls");
  await checkAccess(page);
});

test("keeps what a damaged file holds, and lists calls that cannot be compared", "#traces", async (page) => {
  const anonymous = callsOf([["lookup", { city: "Oslo" }, false, null]]);
  await pick(page, saved("cut.jsonl", `${asLines([...RETRIES, ...anonymous])}{"tool":"fe`));
  await shows(page.locator(".notice"), /Skipped 1 part.*line 5/);
  await shows(page.locator(".notice"), "1 call cannot be compared");
  await page.getByRole("option", { name: /succeeded, lookup/ }).click();
  await shows(card(page, "Call"), /cannot be compared.*city.*nothing more is recorded/);
  assert.match((await timelineRows(page))[4], /^No session 1 call/);
});

test(
  "with no call to compare, it gives the cure and does not claim that there are no loops",
  "#traces",
  async (page) => {
    await pick(page, saved("bare.jsonl", asLines(RETRIES.map((call) => ({ ...call, attributes: {} })))));
    await shows(card(page, "Findings"), "No findings are possible");
    await shows(page.locator(".notice code"), "fingerprinter");
  },
);

test("long names stay in sight, and the heat map opens on the most corrected argument", "#traces", async (page) => {
  const attempt = (date) => ({ cabin: "economy", preferred_departure_date: date });
  const script = ["3 May 2026", "4 May 2026"].map((date) => ["update_reservation_flights", attempt(date), true]);
  await pick(page, saved("flights.jsonl", asLines(callsOf(script))));
  await shows(card(page, "Heat map"), /Comparing.*Similar/);
  const table = page.getByRole("group", { name: "Calls by tool" });
  assert.ok(await table.evaluate(({ scrollWidth, clientWidth }) => scrollWidth <= clientWidth));

  const overlays = card(page, "Call").getByRole("img", { name: /Overlay of bits/ });
  assert.equal(await overlays.count(), 1);
  await card(page, "Call").getByText("Overlay", { exact: true }).click();
  assert.equal(await overlays.count(), 2);
});

test("on a phone, long names wrap and leave the summary's numbers in sight", "#traces", async (page) => {
  const attempt = (text) => ["long_name_".repeat(7), { a_very_long_argument_name_for_the_query_text: text }, true];
  await page.setViewportSize({ width: 400, height: 720 });
  await pick(page, saved("long.jsonl", asLines(callsOf(["invoce 2024", "invoice 2024"].map(attempt)))));
  const table = page.getByRole("group", { name: "Calls by tool" });
  await shows(table, "a_very_long_argument_name");
  assert.ok(await table.evaluate(({ scrollWidth, clientWidth }) => scrollWidth <= clientWidth));
});

test("names and values from a file are shown as text", "#traces", async (page) => {
  const markup = '<img src=x onerror="document.title=1"><b>bold</b>';
  const calls = RETRIES.map((call) => ({
    ...call,
    tool: markup,
    attributes: { ...call.attributes, [`toolsift.arg.${markup}`]: JSON.stringify({ value: markup }) },
  }));
  const long = callsOf([
    ["x".repeat(250), {}],
    ["__proto__", { constructor: "a" }],
  ]);
  await pick(page, {
    name: `${markup}.json`,
    mimeType: "application/json",
    buffer: Buffer.from(asLines([...calls, ...long])),
  });
  for (const name of ["What to fix", "Findings", "Timeline", "Call", "Heat map", "Summary by tool"])
    await shows(card(page, name), "<img src=x");
  assert.equal(await page.locator("main b, main img[src=x]").count(), 0);
  await checkAccess(page);
});

test("of 100,000 calls, only those in sight are drawn", "#traces", async (page) => {
  const script = Array.from({ length: 100_000 }, (_, call) => [
    "search",
    { query: `order ${call >> 2}` },
    call % 40 < 4,
  ]);
  await page.evaluate(() => {
    window.progress = new Set();
    const note = () => progress.add(document.querySelector("progress")?.value);
    new MutationObserver(note).observe(document.body, { subtree: true, attributeFilter: ["value"] });
  });
  page.setDefaultTimeout(120_000);
  await pick(page, saved("large.jsonl", asLines(callsOf(script))));
  await shows(totals(page), "100,000 calls");
  assert.ok(await page.evaluate(() => [...progress].some((share) => share > 0 && share < 1)));
  assert.equal(page.workers().length, 1);

  await chosen(page).waitFor();
  await page.getByRole("listbox").press("End");
  await shows(card(page, "Call"), /Call 100,000.*Compared with call 99,999/);
  await page.getByRole("application").evaluate((grid) => grid.scrollTo(grid.scrollWidth, grid.scrollHeight));
  await card(page, "Heat map").locator("canvas").click();
  await shows(card(page, "Heat map"), /Comparing call 99,9\d\d/);

  await page
    .getByRole("button", { name: /more like it/ })
    .first()
    .click();
  const listed = await findings(page).count();
  await card(page, "Findings")
    .getByRole("button", { name: /Show more/ })
    .click();
  assert.equal(await findings(page).count(), listed + 50);
  assert.ok((await timelineRows(page)).length < 60);
  assert.ok((await page.locator("*").count()) < 8000);
});
