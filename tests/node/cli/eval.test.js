import assert from "node:assert/strict";
import { test } from "node:test";
import { OFFICE, tool } from "../filter/support.js";
import { file, toolsift } from "./run.js";

const TASKS = [
  { query: "the forecast for Oslo", relevant: ["get_weather"] },
  { query: "play music, and send an email", relevant: ["play_song", ["send_email", "ask_user"]] },
  { query: "play music if I need an umbrella", relevant: ["play_song", "get_weather"] },
  { query: "ring Ana", relevant: ["send_email"] },
];
const asLines = (tasks) => tasks.map((task) => `${JSON.stringify(task)}\n`).join("");
const [tools, tasks] = [file("tools.json", OFFICE), file("tasks.jsonl", asLines(TASKS))];
const json = (...args) => JSON.parse(toolsift(["eval", ...args, "--json"]).stdout);

test("eval gives the figures, then why each tool was missed, and what to do", () => {
  const { status, stdout, stderr } = toolsift(["eval", tools, tasks]);
  assert.deepEqual([status, stderr], [0, ""]);
  assert.match(
    stdout,
    /^4 tasks, 8 tools, ranked by keywords\n +whole tasks +50\.0% +2 of 4.*\n +first places +75\.0%/,
  );
  assert.match(stdout, /tasks\.jsonl:3 +play music if I need an umbrella\n +get_weather matches none of the words/);
  assert.ok(stdout.endsWith('{"get_weather":["play music if I need an umbrella"]}\n'));
});

test("a tool that is offered only by the fallback is a miss, with a limit too, and its tokens count", () => {
  assert.match(toolsift(["eval", tools, tasks]).stdout, /:4 +ring Ana\n +send_email .*\n.* fell back to 8 tools/);
  const { catalog, meanTokens, tasks: results } = json(tools, tasks);
  assert.deepEqual([results[3].degraded, results[3].tokens], ["no_match", catalog.tokens]);
  assert.equal(meanTokens, results.reduce((sum, { tokens }) => sum + tokens, 0) / 4);
  const nonsense = file("nonsense.jsonl", { query: "qqq", relevant: [OFFICE[0].name] });
  for (const limits of [[], ["--limit", "3"]]) {
    assert.equal(toolsift(["eval", tools, nonsense, "--min", "50", ...limits]).status, 1);
  }
});

test("a tool that a limit left out has its rank, and is not blamed on its words", () => {
  const [{ rank, cause, terms }] = json(tools, tasks, "--limit", "1").tasks[1].misses;
  assert.deepEqual([rank, cause, terms.length > 0], [2, "limit", true]);
  assert.match(toolsift(["eval", tools, tasks, "--limit", "1"]).stdout, /cut by --limit.*raise --limit/s);
});

test("a companion that a limit left out is blamed on the limit, though it matches no word", () => {
  const shop = file("shop.json", [
    tool("refund", "Give money back. Call lookup_receipt first."),
    tool("lookup_receipt", "Shows a purchase"),
  ]);
  const needs = file("refund.jsonl", { query: "refund", relevant: ["refund", "lookup_receipt"] });
  const [{ rank, cause }] = json(shop, needs, "--limit", "1").tasks[0].misses;
  assert.deepEqual([rank, cause], [null, "limit"]);
});

test("a long list of misses is cut short", () => {
  const { stdout } = toolsift(["eval", tools, file("many.jsonl", asLines(Array(23).fill(TASKS[2])))]);
  assert.deepEqual([stdout.match(/many\.jsonl/g).length, stdout.includes("And 3 more tasks")], [20, true]);
});

test("the hints that it proposes mend the misses, pasted as they are", () => {
  const proposal = (...args) => toolsift(["eval", tools, tasks, ...args]).stdout.match(/\{".*\}/)[0];
  const first = proposal();
  const hints = file("hints.json", `// From eval\n${first}\n${proposal("--hints", file("first.json", first))}`);
  assert.equal(json(tools, tasks, "--hints", hints).wholeTasks, 100);
  assert.match(toolsift(["rank", tools, "umbrella", "--hints", hints]).stdout, /get_weather/);
});

test("a tool that comes twice in a file of hints keeps both entries", () => {
  const hints = file("twice.json", '{\n"get_weather": ["umbrella"],\n"get_weather": "sunrise",\n}');
  for (const word of ["umbrella", "sunrise"]) {
    assert.match(toolsift(["rank", tools, word, "--hints", hints]).stdout, /get_weather/);
  }
});

test("hints of the wrong shape are refused, and those for no tool are reported", () => {
  const run = (content) => toolsift(["rank", tools, "rain", "--hints", file("odd.json", content)]);
  for (const [content, cause] of [
    ["", /odd\.json: no object of hints/],
    ['["rain"]', /odd\.json:1: no object of hints/],
    ['{\n"get_weather": {"text": "rain"}}', /odd\.json:2: "get_weather" must have a string/],
    ["{\n'get_weather': 'rain'}", /odd\.json:2: not valid JSON/],
  ]) {
    const { status, stderr } = run(content);
    assert.equal(status, 2);
    assert.match(stderr, cause);
  }
  assert.match(run({ get_wether: "rain" }).stderr, /"get_wether", which no tool matches; did you mean get_weather/);
});

test("the files in the wrong order are pointed out", () => {
  assert.match(toolsift(["eval", tasks, tools]).stderr, /one file of tools, and then one of tasks/);
});

test("--min is a gate", () => {
  const gate = (min) => toolsift(["eval", tools, tasks, "--min", min]);
  assert.deepEqual(
    ["50", "50%", "50.1", "0.8", "101", "most"].map((min) => gate(min).status),
    [0, 0, 1, 2, 2, 2],
  );
  assert.equal(gate("80").stderr, "toolsift: 2 of 4 tasks had every needed tool selected, under --min 80%\n");
});

test("a file of tasks reads the same however it was saved or typed", () => {
  const withoutLines = (path) => json(tools, path).tasks.map(({ line: _, ...result }) => result);
  const [clean, expected] = [asLines(TASKS), withoutLines(tasks)];
  for (const content of [
    Buffer.from(`\ufeff${clean.replaceAll("\n", "\r\n")}`, "utf16le"),
    `# Support\n\n// From last week\n${clean.replaceAll("]}\n", "],},\n")}`,
    `\`\`\`jsonl\n${clean}\`\`\``,
    clean.replace('["get_weather"]', '"get_weather "'),
    JSON.stringify(TASKS, null, 2),
    { tasks: TASKS },
    TASKS.map((task) => JSON.stringify(task, null, 2)).join("\n"),
  ]) {
    assert.deepEqual(withoutLines(file("saved.jsonl", content)), expected);
  }
});

test("a task that cannot be read stops the command, at its line", () => {
  const good = asLines(TASKS.slice(0, 1));
  for (const [content, cause] of [
    ["\n# none yet", /bad\.jsonl: the file has no tasks/],
    ["query,relevant\nrain,get_weather", /bad\.jsonl:1: not valid JSON.*such as/],
    [`${good}{"query": "rain", "relevant": ["get_weather"]\n${good}`, /bad\.jsonl:2: not valid JSON/],
    [`${good}${good}{"query": "ra`, /bad\.jsonl:3: not valid JSON/],
    [`${good}]\n${good}`, /not valid JSON/],
    [`${good}{“query”: “rain”}`, /bad\.jsonl:2: .*straight double quotes/],
    [`${good}{"task": "rain", "relevant": ["get_weather"]}`, /bad\.jsonl:2: .*no text under "query"/],
    ['{"query": "rain", "tools": ["get_weather"]}', /no tools under "relevant"/],
    ['{"query": "rain", "relevant": [[]]}', /each entry of "relevant"/],
    [`${good}/* left open\n${good}`, /bad\.jsonl:2: not valid JSON/],
    ["[".repeat(100_000), /nested too deeply/],
  ]) {
    const { status, stdout, stderr } = toolsift(["eval", tools, file("bad.jsonl", content)]);
    assert.deepEqual([status, stdout], [2, ""]);
    assert.match(stderr, cause);
  }
});

test("names count without their server, and all the wrong ones are named with the near name", () => {
  const served = file("served.json", [
    tool("sky__get_weather", "Get the forecast"),
    tool("docs__search", "Search the manual"),
    tool("web__search", "Search the web"),
  ]);
  const needing = (...names) =>
    file("named.jsonl", asLines(names.map((name) => ({ query: "forecast", relevant: [name] }))));
  assert.deepEqual(json(served, needing("get_weather")).tasks[0].found, ["sky__get_weather"]);
  const { status, stderr } = toolsift(["eval", served, needing("get_weather", "get_wether", "search")]);
  assert.equal(status, 2);
  assert.match(stderr, /named\.jsonl:2: the catalog has no tool "get_wether"; did you mean get_weather\?/);
  assert.match(stderr, /named\.jsonl:3: "search" may be any of docs__search, web__search/);
});

test("one server's tool does not stand for another's of the same name", () => {
  const grouped = file("grouped.json", {
    docs: [tool("find", "Read the manual")],
    web: [tool("find", "Browse sites")],
  });
  const { tasks: results } = json(
    grouped,
    file("one.jsonl", { query: "the manual", relevant: ["web__find"] }),
    "--limit",
    "1",
  );
  assert.deepEqual([results[0].whole, results[0].misses[0].tool], [false, "web.find"]);
});

test("a task's text cannot command the terminal", () => {
  const hostile = file("hostile.jsonl", { query: "play music \x1b[2J", relevant: ["get_weather"] });
  const { stdout } = toolsift(["eval", tools, hostile]);
  assert.ok(stdout.includes("\\u001b[2J") && !stdout.includes("\x1b"));
});
