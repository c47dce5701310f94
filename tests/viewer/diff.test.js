import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { card, checkAccess, drop, pick, serve, shows, timelineRows, viewerTests } from "./support/browser.js";
import { asLines, bookings, dayLater, RETRIES, rawLog } from "./support/calls.js";
import { inCheckout, saved, scratch } from "./support/command.js";

const test = viewerTests();

const [before, after] = [
  saved("before.jsonl", asLines(bookings(30))),
  saved("after.jsonl", asLines(dayLater(bookings(2)))),
];
const summary = (page) => card(page, "What changed");
const question = (page) => card(page, "Which run came first?");
const show = (page, name) => page.getByRole("radio", { name }).check();
const tries = (count) => rawLog(Array(count).fill(["deploy", { branch: "main" }, "Error: no runner", "task-1"]));

test("a later file is compared with the one on show, as the command does it", "#traces", async (page) => {
  await pick(page, before);
  await pick(page, after, "Compare with");
  await shows(
    summary(page),
    /Better: book\..*Beforebefore\.jsonl 110 calls in 40 sessions.*Afterafter\.jsonl 82 calls/,
  );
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

test(
  "the calls' times order the sides, however they were opened, and a swap undoes that",
  "#traces",
  async (page, t) => {
    await pick(page, after);
    await pick(page, before, "Compare with");
    await shows(summary(page), /Better: book\..*Beforebefore\.jsonl.*from 2027-01-15 08:00:00 UTC/);
    for (const open of [() => drop(page, [after, before]), () => serve(page, t, after, before)]) {
      await page.getByRole("button", { name: "Clear" }).click();
      await open();
      await show(page, "Before and after");
      await shows(summary(page), /Better: book\..*Beforebefore\.jsonl/);
    }
    await page.getByRole("button", { name: "Swap the sides" }).click();
    await shows(summary(page), /Worse: book\..*Beforeafter\.jsonl/);
  },
);

test("where times do not give the order, the page asks and gives no verdict", "#traces", async (page) => {
  for (const [content, reason] of [
    [asLines(bookings(2)), "overlap in time"],
    [tries(1), "The calls in other.jsonl have no times"],
  ]) {
    await pick(page, [saved("other.jsonl", content), before]);
    await shows(page.getByRole("status"), `${content.split("\n").length + 109} calls`);
    await show(page, "Before and after");
    await shows(question(page), reason);
    assert.equal(await summary(page).count(), 0);
  }
  await checkAccess(page);
  await question(page).getByRole("button", { name: "other.jsonl" }).click();
  await shows(summary(page), /Beforeother\.jsonl.*Afterbefore\.jsonl/);
});

test("files and folders of one name are told apart", "#traces", async (page) => {
  const [old, fresh] = [saved("a/logs/calls.jsonl", tries(1)), saved("b/logs/calls.jsonl", tries(2))];
  await pick(page, old);
  await pick(page, fresh, "Compare with");
  await shows(question(page), /calls\.jsonl1 callcalls\.jsonl \(2\)2 calls/);
  await pick(page, `${scratch}/a/logs`, "Open a folder");
  await shows(page.getByRole("status"), /^logs.*1 call/);
  await pick(page, `${scratch}/b/logs`, "Compare with");
  await shows(question(page), /logs1 calllogs \(2\)2 calls/);
  await drop(page, [`${scratch}/b/logs`, `${scratch}/a/logs`]);
  await page
    .getByRole("option", { name: /^1 failed/ })
    .first()
    .click();
  await shows(page.getByRole("listbox"), /in logs 2 calls.*in logs \(\d\) 1 call/);
});

test("runs with the same session names and call ids never merge", "#traces", async (page) => {
  const attempt = (id) => [
    { role: "assistant", tool_calls: [{ id, type: "function", function: { name: "deploy", arguments: "{}" } }] },
    { role: "tool", tool_call_id: id, content: "Error: no runner" },
  ];
  const messages = asLines([
    { messages: [{ role: "user", content: "Ship it" }, ...["call_0", "call_1"].flatMap(attempt)] },
  ]);
  const spans = RETRIES.slice(0, 2).map((call, id) => ({ ...call, traceId: "a1", spanId: `b${id}` }));
  for (const [name, first, second = first] of [
    ["raw", tries(2)],
    ["messages", messages],
    ["spans", asLines(spans), asLines(dayLater(spans))],
  ]) {
    await pick(page, saved(`${name}.jsonl`, first));
    await shows(page.getByRole("status"), `${name}.jsonl`);
    await pick(page, saved("again.jsonl", second), "Compare with");
    await shows(page.getByRole("status"), /4 calls · 4 failed · 2 sessions/);
    await show(page, "Together");
    await shows(page.getByRole("listbox"), new RegExp(`in ${name}\\.jsonl 2 calls.*in again\\.jsonl 2 calls`));
    assert.doesNotMatch((await timelineRows(page)).join(), /warning|critical/);
  }
});

test("two files that share a session are one run if the user or a rotation says so", "#traces", async (page) => {
  await pick(page, [saved("one.jsonl", tries(2)), saved("two.jsonl", tries(2))]);
  await shows(page.locator(".notice"), "one.jsonl and two.jsonl have 1 session in common");
  await shows(page.getByRole("status"), "2 sessions");
  await checkAccess(page);
  await page.getByRole("button", { name: "Read them as one run" }).click();
  await shows(card(page, "Findings"), "Retry loop");

  await pick(page, [`${scratch}/one.jsonl`, saved("one.jsonl.1", tries(3))]);
  await shows(page.getByRole("status"), /one\.jsonl\.1, one\.jsonl.*5 calls · 5 failed · 1 session/);
});

test("a client's and a server's spans of the same calls count once", "#traces", async (page) => {
  const client = RETRIES.map((call, id) => ({ ...call, traceId: "a1", spanId: `c${id}` }));
  const server = client.map((call, id) => ({ ...call, spanId: `d${id}`, parentSpanId: call.spanId }));
  await pick(page, [saved("client.jsonl", asLines(client)), saved("server.jsonl", asLines(server))]);
  await shows(page.getByRole("status"), /3 calls.*3 duplicate spans left out/);
});

test("two served folders are the two sides, and what is no log in them is passed over", "", async (page, t) => {
  for (const [folder, corrected] of Object.entries({ old: 30, new: 2 })) {
    const calls = folder === "new" ? dayLater(bookings(corrected)) : bookings(corrected);
    saved(`${folder}/1.jsonl`, asLines(calls.slice(0, 30)));
    saved(`${folder}/2.jsonl`, asLines(calls.slice(30)));
    saved(`${folder}/empty.log`, "");
    saved(`${folder}/settings.json`, '{"theme": "dark"}');
  }
  saved("new/cut.jsonl", '{"tool": "book", "attri');
  await serve(page, t, `${scratch}/old`, `${scratch}/new`);
  await shows(page.getByRole("status"), "old, newtoolsift JSON5 files · 192 calls");
  assert.deepEqual(await page.locator(".notice bdi").allTextContents(), ["new/cut.jsonl"]);
  await shows(page.locator("p.hint"), "Ignored JSON in no known format: old/settings.json, new/settings.json.");
  assert.ok(await page.getByRole("radio", { name: "Together" }).isChecked());
  await page.getByRole("radio", { name: "Before and after" }).check();
  await shows(summary(page), /Better: book\..*Beforeold 110 calls in 40 sessions.*Afternew 82 calls/);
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
  await question(page).getByRole("button", { name: "old.jsonl" }).click();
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
