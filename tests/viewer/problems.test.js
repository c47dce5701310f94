// What to fix, and where choosing a problem or a finding leads.

import assert from "node:assert/strict";
import { card, checkAccess, findingCards, listInfo, pick, shows, viewerTests } from "./support/browser.js";
import { asLines, callsOf, rawLog } from "./support/calls.js";
import { saved } from "./support/command.js";

const test = viewerTests();

const problems = (page) => card(page, "What to fix").locator(".entry");
const marked = (page) => page.locator(".entry[aria-current=true]");
const open = (page, script) => pick(page, saved("run.jsonl", rawLog(script)));
const times = (count, callsOf) => Array.from({ length: count }, (_, number) => callsOf(number)).flat();

const stuck = (session, length) => times(length, () => [["deploy", { branch: "main" }, "Error: no runner", session]]);
const corrected = (session) => [
  ["book", { date: `friday ${session}`, seat: "4A" }, "Error: date must be YYYY-MM-DD", session],
  ["book", { date: "2026-12-18", seat: "4A" }, "Booked", session],
];

test("problems lead, with advice, cost and place, and each opens on its example", "#traces", async (page) => {
  await open(page, [...stuck("a", 20), ...["b", "c", "d"].flatMap(corrected)]);
  await shows(marked(page), /deploy.*19 calls, an estimated [\d.]+K? tokens · run\.jsonl:2.*instead of retrying/);
  await shows(card(page, "Call").locator("mark"), "Error: no runner");
  await checkAccess(page);

  await card(page, "Timeline").getByRole("combobox", { name: "Tool" }).selectOption({ label: "deploy" });
  await problems(page).filter({ hasText: 'changed the argument "date"' }).click();
  await shows(
    card(page, "Call"),
    /run\.jsonl:22.*Compared with call 1 \(failed\).*must be YYYY-MM-DD.*friday b2026-12-18/,
  );
  await shows(marked(page), 'changed the argument "date"');
  assert.equal(await marked(page).count(), 1);
  assert.equal(await card(page, "Heat map").getByRole("combobox", { name: "Argument" }).inputValue(), "date");

  await page.getByRole("listbox").press("Home");
  await marked(page).waitFor({ state: "detached" });
});

test("equal findings are one line that opens to the others, and info is only counted", "#traces", async (page) => {
  await open(page, [...stuck("a", 5), ...stuck("b", 7), ...stuck("c", 6), ...corrected("d"), ...corrected("e")]);
  await shows(card(page, "Findings"), /7 calls from call 1.*2 more like it.*2 findings in ordinary work/);
  assert.equal(await findingCards(page).count(), 1);
  await page.getByRole("button", { name: "2 more like it" }).click();
  await findingCards(page).last().click();
  await shows(card(page, "Call"), "Session a");
  await shows(marked(page), "5 calls");
  await listInfo(page);
  assert.equal(await findingCards(page).count(), 4);
  await checkAccess(page);
});

test("a loop opens on its repeated call, against the call that it repeated", "#traces", async (page) => {
  const other = (number) => ["run", { command: `ls folder${number}` }, `file${"abcdef"[number]}`, "a"];
  await open(
    page,
    times(6, (number) => [["run", { command: "make" }, "Error: no rule", "a"], other(number)]),
  );
  await findingCards(page).first().click();
  await shows(marked(page), "Retry loop");
  await shows(card(page, "Call"), /Call 3 · failed.*Compared with call 1 \(failed\), an earlier call.*commandsame/);
  await shows(card(page, "Heat map"), /Comparing call 1 \(failed\) and call 3.*Same value/);
  await page.getByRole("option", { name: /^5 failed/ }).click();
  await shows(card(page, "Call"), /Compared with call 4 \(succeeded\), the previous call/);
  await shows(marked(page), "Retry loop");
});

test("a cycle within one tool opens on the call that came round again", "#traces", async (page) => {
  const round = () => ["left", "right"].map((side) => ["turn", { side }, `Facing ${side}`, "a"]);
  await open(page, times(5, round));
  await shows(card(page, "Call"), /Cycle.*Call 3 .*Compared with call 1 .*sidesame/);
});

test("a finding never opens on an empty heat map", "#traces", async (page) => {
  const added = [{ city: "Oslo" }, { city: "Oslo", country: "Norway" }];
  await open(page, [
    ...times(4, () => [["ping", {}, "Error: down", "a"]]),
    ...added.map((args, attempt) => ["find", args, attempt ? "Found" : "Error: ambiguous", "b"]),
  ]);
  await shows(card(page, "Call"), /ping.*Call 2/);
  await card(page, "Heat map").waitFor({ state: "hidden" });
  await listInfo(page);
  await findingCards(page).last().click();
  await shows(card(page, "Call").locator("ins"), "Norway");
  await shows(card(page, "Heat map"), /Comparing call 1 \(failed\) and call 2 \(succeeded\)/);
});

test("a built-in tool gets no advice on its description, and searches are told of", "#traces", async (page) => {
  const script = ["b", "c", "d"]
    .flatMap(corrected)
    .map(([tool, args, answer, scope]) => [tool, args, answer !== "Booked", scope]);
  const [search, ...calls] = callsOf([["search_tools", { query: "fly" }], ...script]);
  const lines = [{ ...search, search: "none" }, ...calls.map((call) => ({ ...call, builtIn: true }))];
  await pick(page, saved("host.jsonl", asLines(lines)));
  await shows(problems(page), /book failed.*call \d of session [\da-f]{8}/);
  await shows(page.locator("p.hint"), "Of 1 search for tools, 1 matched weakly or not at all");
  assert.doesNotMatch(await page.getByRole("main").innerText(), /description/);
});

test("files with no error flags share one note that outcomes were inferred", "#traces", async (page) => {
  const log = (session) => asLines([{ session, tool: "read", arguments: { path: "a.md" }, result: "Hello" }]);
  await pick(
    page,
    ["a", "b", "c"].map((session) => saved(`${session}.jsonl`, log(session))),
  );
  await shows(page.locator("p.hint"), /For 3 calls .* was inferred/);
  assert.equal(await page.getByText("failure was inferred").count(), 1);
  assert.equal(await card(page, "What to fix").count(), 0);
});
