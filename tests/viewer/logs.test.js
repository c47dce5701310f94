import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { claudeCode, LOGS, lines, SESSION } from "../node/traces/logs.js";
import { card, checkAccess, pick, shows, timelineRows, viewerTests } from "./support/browser.js";
import { asLines, callsOf, RETRIES } from "./support/calls.js";
import { saved } from "./support/command.js";

const test = viewerTests();

test("a log's call shows whether its answer changed, and where its text is", "#traces", async (page) => {
  await pick(page, saved("claude.jsonl", LOGS["claude.jsonl"][1]));
  await shows(page.getByRole("status"), /Claude Code4 calls · 3 failed/);
  await shows(card(page, "Call"), /claude\.jsonl:5.*The result is the same/);
  const rows = await timelineRows(page);
  assert.deepEqual(
    rows.slice(1).map((row) => row.match(/\w+ result/)?.[0]),
    [undefined, "same result", "same result", "new result"],
  );
  assert.doesNotMatch(rows.join(), /canary/);
  await checkAccess(page);
});

test("in a cycle, a row names the call whose result it repeats", "#traces", async (page) => {
  const round = ["ls", "pwd"].map((command) => ({
    session: "s",
    tool: "bash",
    arguments: { command },
    result: command,
  }));
  await pick(page, saved("cycle.jsonl", asLines([...round, ...round, ...round, ...round])));
  await shows(card(page, "Findings"), /Cycle.*no new result/);
  const rows = await timelineRows(page);
  assert.deepEqual(
    rows.slice(1, 6).map((row) => row.match(/\w+ result(?: as call \d)?/)?.[0]),
    [undefined, "new result", "same result as call 1", "same result as call 2", "same result as call 3"],
  );
});

test("tools of one name on two servers stay apart, and a refusal is no failure", "#traces", async (page) => {
  const calls = SESSION.map((call) => ({ ...call, tool: call.step % 2 ? "mcp__docs__run" : "mcp__code__run" }));
  calls[0].output = "The user doesn't want to proceed.";
  await pick(page, saved("servers.jsonl", claudeCode(calls)));
  await shows(page.getByRole("status"), "4 calls · 2 failed");
  await card(page, "Summary by tool").getByRole("button", { name: "run (code)" }).click();
  await shows(page.getByRole("listbox"), /1 cancelled, run \(code\)(?!.*docs).*3 failed, run \(code\)/);
  await shows(card(page, "Call"), "server code");
});

test("intact calls are read beside a cut export, zero padding, or a line like a HAR's", "#traces", async (page) => {
  const intact = asLines(RETRIES);
  for (const [name, content] of Object.entries({
    "cut.json": intact.slice(0, 50) + intact,
    "cut.gz": Buffer.concat([gzipSync(intact), gzipSync(intact).subarray(0, 20)]),
    "padded.gz": Buffer.concat([gzipSync(intact), Buffer.alloc(512)]),
    "logged.jsonl": lines([{ log: { level: "info" } }]) + intact,
  })) {
    await pick(page, saved(name, content));
    await shows(page.getByRole("status"), `${name}toolsift JSON3 calls`);
  }
});

test("files with one problem share a notice, and many problems are folded", "#traces", async (page) => {
  const empty = [1, 2, 3, 4, 5].map((number) => saved(`empty${number}.json`, ""));
  const torn = [1, 2, 3, 4].map((count) => saved(`torn${count}.jsonl`, `${asLines(RETRIES).repeat(count)}{"tool":`));
  await pick(page, [...empty, ...torn]);
  await shows(page.locator(".notice"), /empty1\.json, empty2\.json, empty3\.json, 2 more: /);
  assert.equal(await page.locator(".notice:visible").count(), 3);
  await page.getByText("2 more notices").click();
  await shows(page.locator(".notice:visible"), /torn4\.jsonl: Skipped 1 part/);
  await checkAccess(page);
});

test("calls with no known outcome get no clean bill", "#traces", async (page) => {
  await pick(page, saved("unanswered.jsonl", asLines([{ ...RETRIES[0], failed: false, unanswered: "unknown" }])));
  await shows(card(page, "Findings"), "Loops and corrections cannot show, since no call's outcome is known.");
  await shows(card(page, "Summary by tool"), /fetch_page10unknown/);
});

test(
  "a cycle opens on its first repeated call, and a name that holds its server says it once",
  "#traces",
  async (page) => {
    const round = ["docs__list", "docs__read", "docs__find"].map((tool) => [tool, { name: "guide" }]);
    const calls = callsOf([...round, ...round, ...round, ...round, ["search_tools", { query: "guide" }]]);
    const serverOf = ({ tool }) => (tool === "search_tools" ? "toolsift" : "docs");
    await pick(page, saved("proxy.jsonl", asLines(calls.map((call) => ({ ...call, server: serverOf(call) })))));
    await shows(card(page, "Call"), /docs__list.*Cycle.*Call 4.*Compared with call 1/);
    await shows(card(page, "Summary by tool"), /docs__list4.*search_tools \(toolsift\)1/);
  },
);
