// Sequences with their answers. Each has its loops, as `analyze` finds them from recorded results, and the
// guard's verdicts (see `verdicts` in calls.js).

import { MINUTE, START, times } from "./calls.js";

const ok = (tool, args, result, more) => ({ tool, args, failed: false, result, ...more });
const fail = (tool, args, result, more) => ({ tool, args, failed: true, result, ...more });
const quiet = (name, steps, more) => ({ name, steps, loops: [], guard: /^\.+$/, ...more });
const schema = (name, properties) => ({ name, inputSchema: { type: "object", properties } });
const text = { type: "string" };

const think = (n) => ok("think", { thought: `idea ${n}` }, "");
const edit = (n) => ok("edit", { path: "sum.js", content: `version ${n}` }, "saved");
const test = (result) => fail("bash", { command: "npm test" }, result);
const search = (query, result = "[]") => ok("search", { query }, result);
const missing = (error) => ["a", "b", "c"].map((it) => fail("read", { path: `docs/guide/part-${it}.md` }, error(it)));
const inParallel = (steps) => steps.map((step, n) => ({ ...step, time: START + n, endTime: START + 500 }));
const inChats = (steps) => steps.map((step) => ({ ...step, approximate: true }));

const REWORDINGS = [
  "reset password",
  "how to reset a password",
  "forgot my password",
  "password recovery",
  "account locked",
  "cannot sign in",
  "login help",
  "change credentials",
  "what a user should do after losing access to the account",
  "create new password",
];
const URLS = [
  "https://www.example.com/press/2026/quarterly-report-summary.html",
  "https://docs.example.org/v3/reference/storage/buckets/lifecycle",
  "https://blog.example.net/posts/why-we-left-the-cloud?utm_source=feed",
];
const uuid = (n) => `0b9c6f3e-52a1-4c7d-9e21-3f5a7b9c${String(n).padStart(4, "0")}`;
const DESCRIPTIONS = ["Run the tests", "Run the tests again", "Check that the suite passes", "Verify the fix"];

export const honestWork = [
  quiet(
    "editing and testing, with fewer tests failing",
    times(12, (n) => [edit(n), test(`${12 - n} failed in ${n}.2s`)]),
  ),
  quiet(
    "fewer tests failing, with no call between",
    times(12, (n) => test(`${12 - n} failed`)),
  ),
  quiet(
    "fewer tests failing, with the description reworded",
    times(12, (n) => fail("Bash", { command: "npm test", description: `Run ${n}` }, `${12 - n} failed`)),
  ),
  quiet(
    "tests that pass after each edit",
    times(12, (n) => [edit(n), ok("bash", { command: "npm test" }, "40 passed")]),
  ),
  quiet(
    "applying and reverting, with changing answers",
    times(8, (n) => [ok(n % 2 ? "revert" : "apply", {}, "ok"), test(`${n} failed`)]),
  ),
  quiet(
    "three missing files in one folder",
    missing((name) => `ENOENT: part-${name}.md`),
  ),
  quiet(
    "three missing files, with one error",
    missing(() => "Not found"),
  ),
  quiet("three missing files in parallel", inParallel(missing(() => "Not found"))),
  quiet(
    "a key pressed three times",
    times(3, () => ok("press_key", { key: "ArrowDown" }, "ok")),
  ),
  quiet(
    "another job each time",
    times(50, (n) => ok("next_job", {}, { job: n })),
  ),
  ...Object.entries({
    "message id": (n) => ({ message_id: 100 + n, status: "acked" }),
    "event id, as JSON text": (n) => JSON.stringify({ event_id: `evt_${n}`, processed: true }),
    UUID: (n) => `Processed ${uuid(n)}`,
    "id that is a time": (n) => ({ id: `${START + n}-0`, message: "done" }),
  }).flatMap(([kind, answer]) =>
    [{}, { queue: "mail", waitSeconds: 5 }].map((args) =>
      quiet(
        `a queue's consumer with ${Object.keys(args).length} arguments and a new ${kind} each time`,
        times(50, (n) => ok("process_next", args, answer(n))),
      ),
    ),
  ),
  quiet(
    "scrolling that shows new text",
    times(20, (n) => [ok("scroll", { direction: "down" }, "ok"), ok("snapshot", {}, `paragraph ${n}`)]),
  ),
  quiet(
    "a next button that shows new pages",
    times(20, (n) => [ok("click", { ref: "e7" }, "clicked"), ok("snapshot", {}, `page ${n}`)]),
  ),
  quiet(
    "a few clicks whose answer does not show their effect",
    times(5, () => ok("click", { ref: "e7" }, "clicked")),
  ),
  quiet(
    "a next button, with a new picture after each click",
    times(20, (n) => [
      ok("click", { ref: "e7" }, "clicked"),
      ok("screenshot", { filename: `${n}.png` }, `picture ${n}`),
    ]),
  ),
  quiet(
    "polling a job whose share grows",
    times(50, (n) => ok("status", { job_id: "7" }, `${n}% done`)),
  ),
  quiet(
    "waiting and polling a few times",
    times(5, () => [ok("wait", { seconds: 5 }, "ok"), ok("status", { job_id: "7" }, "running")]),
  ),
  quiet(
    "many writes with one answer",
    times(30, (n) => ok("write", { path: `day-${n}.md`, content: `day ${n}` }, "ok")),
  ),
  quiet(
    "many inserts with one answer",
    times(30, (n) => ok("run", { query: `INSERT INTO visits (day, count) VALUES (${n}, 0)` }, "1 row")),
  ),
  quiet(
    "three failures on unrelated long URLs, beside one constant argument",
    URLS.map((url) => fail("fetch", { url, format: "markdown" }, "404")),
  ),
  quiet(
    "three failures on unrelated long texts, beside one constant argument",
    [
      "Summarise the third quarter for the board, in a page",
      "Which of our suppliers were late in May and June?",
      "x".repeat(50),
    ].map((prompt) => fail("ask", { prompt, model: "small" }, "503")),
  ),
  quiet(
    "three failures with both enums changed",
    [
      ["png", "low"],
      ["jpeg", "medium"],
      ["webp", "high"],
    ].map(([format, quality]) => fail("convert", { path: "a.tiff", format, quality }, "unreadable")),
    {
      tools: [
        schema("convert", {
          path: text,
          format: { enum: ["png", "jpeg", "webp"] },
          quality: { enum: ["low", "medium", "high"] },
        }),
      ],
    },
  ),
  quiet(
    "three logins with different passwords",
    ["hunter2", "correct horse", "tr0ub4dor"].map((password) => fail("login", { user: "ada", password }, "denied")),
  ),
  quiet(
    "a call that its user cancels",
    times(6, () => fail("export", { year: 2026 }, "aborted", { unanswered: "cancelled" })),
  ),
  ...Object.entries({
    "linting after each edit": (n) => [edit(n), ok("lint", { path: "sum.js" }, "No problems")],
    "saving after each replacement": (n) => [
      ok("replace", { file: "sum.js", old: `a${n}`, new: `b${n}` }, `line ${n} changed`),
      ok("save", { file: "sum.js" }, "saved"),
    ],
    "going back to a list after each item": (n) => [
      ok("navigate", { url: "/orders" }, "Orders"),
      ok("click", { ref: `e${n}` }, `Order ${n}`),
    ],
    "tapping one spot to turn each page": (n) => [
      ok("tap", { x: 9, y: 4 }, "ok"),
      ok("read", { page: n }, `text ${n}`),
    ],
    "checking that each name is free before using it": (n) => [ok("grep", { pattern: `sum${n}` }, "none"), edit(n)],
    "one input to a program that moves on": (n) => ok("input", { pid: 7, text: "next" }, `line ${n}`),
  }).map(([name, round]) => quiet(name, times(12, round))),
  ...[{ keyCode: 40 }, { key_name: "Down" }, { deltaX: 0, deltaY: 500 }, { action: "scroll_down" }].map((args) =>
    quiet(
      `a move by ${Object.keys(args)}, three times`,
      times(3, () => ok("move", args, "ok")),
    ),
  ),
  ...["source", "target", "pathname"].map((name) =>
    quiet(
      `three missing files, each a ${name}`,
      ["a", "b", "c"].map((it) => fail("read", { [name]: `docs/guide/part-${it}.md` }, "Not found")),
    ),
  ),
  quiet(
    "a few paced polls with one answer",
    times(5, (n) => ok("status", { job_id: "7" }, "running", { time: START + n * 15_000 })),
  ),
  quiet("one call in each of five chats", inChats(times(5, () => ok("list_projects", {}, ["a", "b"])))),
  quiet("one search in each of ten chats", inChats(times(10, (n) => [search("rota"), think(n)]))),
  quiet(
    "one error on each of six servers",
    times(6, (n) => fail("read", { path: "a.md" }, "Not found", { server: `server ${n}` })),
  ),
  quiet(
    "one answer every five minutes",
    times(50, (n) => ok("status", { job_id: "7" }, "running", { time: START + n * 5 * MINUTE })),
  ),
];

const query = fail("query", { table: "users" }, "session expired");
const login = ok("login", { user: "ada" }, "welcome");

export const stuck = [
  {
    name: "logging in again lifts a block",
    steps: [login, query, query, query, login, ok("query", { table: "users" }, "3 rows")],
    loops: ["retry_loop critical 3"],
    guard: /^\.\.\.w\.W$/,
  },
  {
    name: "a remedy that has been tried no longer does",
    steps: [login, ...times(5, () => [query, login])],
    loops: ["retry_loop critical 5"],
    guard: /^\.{4}ww\.W\.B\.$/,
  },
  {
    name: "waiting between failures is never blocked",
    steps: times(8, () => [fail("fetch", { url: "/health" }, "refused"), ok("wait", { seconds: 2 }, "ok")]),
    loops: ["retry_loop critical 8"],
    guard: /^[^B]*W[^B]*$/,
  },
  ...[{ command: "sleep 10" }, { ms: 5000 }].map((args) => ({
    name: `nor is waiting by ${Object.keys(args)}`,
    steps: times(5, () => [fail("fetch", { url: "/health" }, "refused"), ok("pause", args, "")]),
    loops: ["retry_loop critical 5"],
    guard: /^[^B]*W[^B]*$/,
  })),
  {
    name: "backing off is never blocked",
    steps: times(6, (n) => fail("fetch", { url: "/rates" }, "429", { time: START + 500 * 2 ** n })),
    loops: ["retry_loop critical 6"],
    guard: /^\.\.wWWW$/,
  },
  ...[{ zip_code: "10115" }, { start_time: "09:00" }, { sort_key: "age" }, {}].map((args) => ({
    name: `one lookup by [${Object.keys(args)}], with a new thought between`,
    steps: times(10, (n) => [ok("find", args, "none"), think(n)]),
    loops: ["repeat warning 10"],
    guard: /^\.{14}w\.W\.W\.$/,
  })),
  ...["queryString", "search_text"].map((name) => ({
    name: `ten rewordings of a ${name}`,
    steps: REWORDINGS.map((words) => ok("find", { [name]: words }, "[]")),
    loops: ["near_duplicate_loop warning 10"],
    guard: /^\.{7}www$/,
  })),
  {
    name: "one message, with a new thought between",
    steps: times(10, (n) => [ok("send", { to: "ops", text: "Deployed." }, { id: n }), think(n)]),
    loops: ["repeat warning 10"],
    guard: /^\.{14}w\.W\.W\.$/,
  },
  {
    name: "one command and result, the description reworded",
    steps: times(8, (n) => ok("Bash", { command: "git status", description: `Check ${n}` }, "clean")),
    loops: ["repeat warning 8"],
    guard: /^\.{7}w$/,
  },
  {
    name: "applying and reverting between two errors is never blocked",
    steps: times(12, (n) => [ok(n % 2 ? "revert" : "apply", {}, "ok"), test(n % 2 ? "3 failed" : "5 failed")]),
    loops: ["thrashing warning 11"],
    guard: /^[^B]*W[^B]*$/,
  },
  {
    name: "failures in separate chats are never blocked",
    steps: inChats(times(6, () => query)),
    loops: ["retry_loop critical 6"],
    guard: /^\.\.wWWW$/,
  },
  {
    name: "one refusal, with a new thought between",
    steps: times(30, (n) => [fail("deploy", { env: "prod" }, "403"), think(n)]),
    loops: ["retry_loop warning 30"],
    guard: /^\.{6}w(\.W)+\.$/,
  },
  ...[
    ["a UUID", uuid, /^\.\.wW+$/],
    ["a serial number", (n) => 1000 + n, /^\.{7}wW+$/],
  ].map(([kind, id, guard]) => ({
    name: `one message sent twelve times, the answers differing in ${kind}`,
    steps: times(12, (n) => ok("send", { to: "ops", text: "Deployed." }, { sent: true, id: id(n) })),
    loops: ["repeat warning 12"],
    guard,
  })),
  {
    name: "a dead button, each answer naming a file by its time",
    steps: times(8, (n) => ok("click", { ref: "e7" }, `Snapshot: page-2026-12-25T10-00-0${n}-123Z.yml`)),
    loops: ["repeat warning 8"],
    guard: /^\.{5}wWW$/,
  },
  {
    name: "a dead button, and a page that shows it",
    steps: times(3, () => [ok("click", { ref: "e7" }, "clicked"), ok("snapshot", {}, "page 1")]),
    loops: ["cycle warning 6"],
    guard: /^\.{5}w$/,
  },
  {
    name: "a step that shows no effect, in the end",
    steps: times(10, () => ok("scroll", { direction: "down" }, "ok")),
    loops: ["repeat warning 10"],
    guard: /^\.{5}wW+$/,
  },
  {
    name: "one empty search, with new calls between",
    steps: times(10, (n) => [search("rota", ""), think(n)]),
    loops: ["repeat warning 10"],
    guard: /^\.{14}w\.W\.W\.$/,
  },
  {
    name: "one lookup, with new calls between",
    steps: times(10, (n) => [ok("find", { name: "rota" }, "none"), ok("read", { path: `${n}.md` }, `text ${n}`)]),
    loops: ["repeat warning 10"],
    guard: /^\.{14}w\.W\.W\.$/,
  },
  {
    name: "one empty search, with an exempt tool between",
    steps: times(10, () => [search("rota"), ok("pause", {}, "ok")]),
    exempt: ["pause"],
    loops: ["cycle warning 20"],
    guard: /^\.{14}w\.W\.W\.$/,
  },
  {
    name: "ten rewordings of a search",
    steps: REWORDINGS.map((words) => search(words)),
    loops: ["near_duplicate_loop warning 10"],
    guard: /^\.{7}www$/,
  },
  {
    name: "twelve failures with one error, over four tools",
    steps: times(12, (n) => fail(`tool_${n % 4}`, { id: `${n}` }, "rate limit exceeded")),
    loops: ["thrashing warning 12"],
    guard: /^\.{4}wW+$/,
  },
  {
    name: "four retry loops in one stretch",
    steps: times(12, (n) => fail(`tool_${n % 4}`, {}, `error ${n % 4}`)),
    loops: ["retry_loop critical 12"],
    guard: /^\.{8}wwww$/,
  },
  {
    name: "guessing, when each error quotes the guess",
    steps: times(12, (n) => fail("get", { id: `${n}` }, `no order ${n}`)),
    loops: ["thrashing warning 12"],
    guard: /^\.{9}wWW$/,
  },
  {
    name: "one success sixty times",
    steps: times(60, () => ok("status", {}, "idle")),
    loops: ["repeat warning 60"],
    guard: /^\.\.wW{37}B{20}$/,
  },
  ...[
    ["a new message id", { to: "ops" }, (n) => ({ message_id: n }), /^\.\.wW+$/],
    ["a new UUID", { job: "build" }, (n) => `Started ${uuid(n)}`, /^\.\.wW+$/],
    ["a new request id", {}, (n) => ({ state: "idle", request_id: uuid(n) }), /^\.\.wW+$/],
    ["one UUID and a new time", { job: "build" }, (n) => `${uuid(0)} runs, ${n}s`, /^\.\.wW{37}B{20}$/],
  ].map(([kind, args, answer, guard]) => ({
    name: `only the same ids make a block certain: sixty successes with ${kind}`,
    steps: times(60, (n) => ok("work", args, answer(n))),
    loops: ["repeat warning 60"],
    guard,
  })),
  {
    name: "a call with no arguments whose error has a new id each time",
    steps: times(4, (n) => fail("process_next", {}, new Error(`Failed, see ${uuid(n)}`))),
    loops: ["retry_loop critical 4"],
    guard: /^\.\.wB$/,
  },
  {
    name: "slow polling is never blocked",
    steps: times(60, (n) => ok("status", {}, "idle", { time: START + n * 31_000 })),
    loops: ["repeat warning 60"],
    guard: /^\.{5}wW+$/,
  },
  {
    name: "one command and error, the description reworded",
    steps: DESCRIPTIONS.map((description) => fail("Bash", { command: "npm test", description }, "exit 1")),
    loops: ["retry_loop critical 4"],
    guard: /^\.\.wW$/,
  },
  {
    name: "one command and error, with an argument that is ignored by name",
    steps: times(4, (n) => fail("run", { command: "npm test", request_id: `${n}` }, "exit 1")),
    options: { ignoreArguments: ["request_id"] },
    loops: ["retry_loop critical 4"],
    guard: /^\.\.wB$/,
  },
  {
    name: "a misspelt argument name",
    steps: times(4, () => fail("read", { pth: "a.md" }, "path is required")),
    tools: [schema("read", { path: text })],
    loops: ["retry_loop critical 4"],
    guard: /^\.\.wB$/,
  },
  {
    name: "typing that fails with one error",
    steps: times(4, () => fail("browser_type", { ref: "e7", text: "hunter2" }, "not editable")),
    loops: ["retry_loop warning 4"],
    guard: /^\.\.wB$/,
  },
  {
    name: "only the timeout grows",
    steps: [10, 20, 30].map((timeout) => fail("run", { command: "npm test", timeout }, "timed out")),
    loops: ["near_duplicate_loop warning 3"],
    guard: /^\.\.w$/,
  },
];
