import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { times } from "../analysis/calls.js";
import { file, toolsift } from "./run.js";

const lines = (calls) => calls.map((call) => `${JSON.stringify(call)}\n`).join("");
const call = (session, tool, args, isError, result) => ({ session, tool, arguments: args, isError, result });
const shown = (calls) => toolsift(["analyze", file("shown.jsonl", lines(calls)), "--show"]).stdout;

const chat = (n) => [
  call(`chat-${n}`, "invoices", { customer: "c1", since: "1/1/2026" }, true, "Invalid date"),
  call(`chat-${n}`, "invoices", { customer: "c1", since: "2026-01-01" }, false, "2 invoices"),
];
const stuck = (n, args = { app: "shop" }, error = "out of quota") =>
  times(4, () => call(n, "deploy", args, true, error));
const log = lines([...times(5, chat), ...times(3, (n) => stuck(n))]);

test("leads with the problems, gives equal findings one line, only counts info, and shows no text", () => {
  const { stdout } = toolsift(["analyze", file("log.jsonl", log)]);
  assert.match(
    stdout,
    /What to fix.*\n\n +1\. deploy failed 12 times in 3 sessions with the same error\.\n.*\n.*12 calls, an estimated \d+K tokens; example: log.jsonl:11\n/,
  );
  assert.match(
    stdout,
    /Findings in single sessions: 3 critical, 5 info\n.*\n\n +critical +retry_loop +deploy +and 2 more like it\n[\s\S]*\nTools\n/,
  );
  assert.doesNotMatch(stdout, /new_attempt|correction|quota|shop|2026|chat-/);
  assert.doesNotMatch(toolsift(["analyze", "log.jsonl", "--json"]).stdout, /quota|shop|1\/1\/2026|chat-/);
});

test("--show quotes each example and what a correction changed, from a file, an archive or a pipe", () => {
  file("other.jsonl", lines([call("x", "ping", {}, false, "pong")]));
  for (const [path, input] of [[file("log.jsonl", log)], [file("log.jsonl.gz", gzipSync(log))], ["-", log]]) {
    const { stdout, stderr } = toolsift(["analyze", "other.jsonl", path, "--show"], { input });
    assert.equal(stderr, "");
    assert.match(stdout, /call +app: shop\n +error +out of quota\n/);
    assert.match(
      stdout,
      /call +customer: c1, since: 1\/1\/2026\n +error +Invalid date\n +changed since: 1\/1\/2026 → 2026-01-01\n/,
    );
  }
  const { problems, quotes } = JSON.parse(toolsift(["analyze", "log.jsonl", "--show", "--json"]).stdout);
  const quote = quotes.find(({ call }) => call === problems[0].example);
  assert.deepEqual([quote.arguments, quote.error], [[["app", "shop"]], "out of quota"]);
});

test("--show hides secrets by their names, their places and their looks", () => {
  const [plain, random] = ["hunter2", "Zq81mPv7Lw03Xk59Rt26Hn"];
  for (const [args, error] of [
    [{ password: plain }, `wrong password ${plain} for ann`],
    [{ command: `API_TOKEN=${plain} ./deploy` }, `rejected ${plain}`],
    [{ command: `mysql --password ${plain}` }, "denied"],
    [{ command: `curl -H 'Authorization: Bearer ${plain}' x` }, "denied"],
    [{ url: `postgres://ann:${plain}@db/shop` }, `cannot reach postgres://ann:${plain}@db`],
    [{ options: { auth: { apiKey: plain } } }, `{"error": "denied", "access_token": "${plain}"}`],
    [{ headers: { "X-Thing": plain } }, "denied"],
    [{ id: 1 }, `GET /v1?access_token=${plain}&page=2 failed`],
    [{ id: 1 }, `the key ${random} has expired, and so has ghp_${plain}aaaaaaaaaaaa`],
    [{ text: `-----BEGIN PRIVATE KEY-----\n${plain}\n-----END PRIVATE KEY-----` }, "denied"],
  ]) {
    const report = shown(stuck(1, args, error));
    assert.match(report, /\[hidden\]/, error);
    assert.doesNotMatch(report, new RegExp(`${plain}|${random}`), report);
  }
  assert.match(shown(stuck(1, { command: "API_TOKEN=abcd ./deploy" })), /API_TOKEN=\[hidden\] \.\/deploy/);
});

/** What `--show` makes of each text, as a command and as an error. */
function quoted(texts) {
  const calls = texts.flatMap((text, n) => times(4, () => call(n, `tool${n}`, { command: text }, true, text)));
  const { quotes } = JSON.parse(toolsift(["analyze", file("texts.jsonl", lines(calls)), "--show", "--json"]).stdout);
  return texts.map((_, n) => quotes.find((quote) => Math.floor(quote.call / 4) === n));
}

test("--show hides the secrets in commands, headers, code and settings", () => {
  const texts = [
    "curl -u ann:hunter2 example.com",
    "mysql -uroot -phunter2 shop",
    "docker login -u ann -p hunter2",
    "aws configure set aws_secret_access_key ab/hunter2",
    'curl -H "Cookie: theme=dark; sid=hunter2"',
    "authorization: ApiKey hunter2",
    "CREATE USER ann WITH PASSWORD 'hunter2'",
    "CREATE USER ann IDENTIFIED BY 'hunter2'",
    "<password>hunter2</password>",
    "'password' => 'hunter2'",
    'password: str = "hunter2"',
    'os.environ["API_KEY"] = "hunter2"',
    "API key:\thunter2",
    "密码：hunter2",
    "GET /maps?key=hunter2&sig=hunter2",
    "eyJhbGciOiJub25lIn0.e30.a-hunter2_b",
    "hf_QwErTyhunterUiOpAsDfGhJkLzXc",
    '{"password": "a\\"hunter2"}',
    '{"access_token": "hunter2 is it", "state": "bad"}',
    '[{"name": "DB_PASSWORD", "value": "hunter2"}]',
    '["mysql", "--password", "hunter2"]',
    "-----BEGIN PGP PRIVATE KEY BLOCK-----\nhunter2",
  ];
  for (const quote of quoted(texts)) assert.doesNotMatch(JSON.stringify(quote), /hunter/);
});

test("--show keeps names, prose and code that only look like secrets", () => {
  const texts = [
    "Invalid token: expired at noon",
    "Unexpected token '<' in JSON",
    "FAILED tests/a.py::test_token::test_expiry",
    "Base64EncoderFactoryImpl.java",
    "if token == other:",
    "deploy --token $TOKEN",
    "docker run -u 1000:1000 -p 80:80 shop",
  ];
  const kept = quoted(texts).map((quote) => [quote.arguments[0][1], quote.answer]);
  assert.deepEqual(
    kept,
    texts.map((text) => [text, text]),
  );
});

test("--show cuts text short, finds the error below the output, and escapes control codes", () => {
  const report = shown(
    stuck(1, { text: "é".repeat(90_000) }, `${"compiling a unit\n".repeat(9000)}error: \x1b[2Jboom here`),
  );
  assert.match(report, /error +error: \\u001b\[2Jboom here/);
  assert.ok(!report.includes("\x1b") && report.length < 3000);
});

test("reports the two logs that have no loop and something to fix", () => {
  const errors = times(5, (n) => [
    call(n, "Bash", { command: "tasks list --mine" }, true, "unknown option --mine"),
    call(n, "Bash", { command: "tasks list" }, false, `${n} tasks`),
  ]);
  const { stdout } = toolsift(["analyze", file("errors.jsonl", lines(errors))]);
  assert.match(stdout, /1\. Bash failed 5 times in 5 sessions with the same error\.\n.*\n.*errors.jsonl:1\n\nFindings/);
  assert.doesNotMatch(stdout, /description/);
  const items = times(4, (id) => call(1, "get_item", { id }, false, "an item"));
  const large = shown([call(1, "list_history", {}, false, "an entry of the history. ".repeat(1200)), ...items]);
  assert.match(large, /1\. list_history returned 1 large result, of about 30 kB: over 99% of all results/);
});

const side = (name, make, count = 40) => file(name, lines(times(count, make)));
const answers = (bytes) => (n) => call(n, "list", { n }, false, "x".repeat(bytes));
const failing = (error, every) => (n) => call(n, "put", { n }, n % every === 0, n % every === 0 ? error : "ok");
const gate = (before, after) => toolsift(["diff", before, after, "--fail-on", "worse"]);

test("diff compares the sizes of answers, but not their rounding", () => {
  const [small, large] = [side("small", answers(1490)), side("large", answers(40_000))];
  assert.match(gate(small, large).stdout, /Worse: list\.[\s\S]*mean result size +1 kB +40 kB +worse/);
  assert.deepEqual(
    [gate(small, large), gate(large, small), gate(small, side("near", answers(1510)))].map((it) => it.status),
    [1, 0, 0],
  );
});

test("diff compares each recurring error, and a reworded one is not worse", () => {
  const [fine, broken] = [side("fine", failing("no such row", 40)), side("broken", failing("the disk is full", 2))];
  const { status, stdout } = gate(fine, broken);
  assert.equal(status, 1);
  assert.match(stdout, /error 1 +0\/40 +0% +20\/40 +50% +worse[\s\S]*Example of error 1: broken:1\n/);
  const reworded = gate(broken, side("reworded", failing("free some space first", 2)));
  assert.equal(reworded.status, 0);
  assert.match(reworded.stdout, /replaced other errors\n.*replaced by other errors/);
});

test("diff's gate fails a release that crashes, and a loss in all tools beside a gain in one", () => {
  const gets = (fails) => (n) =>
    [1, 2].map((id) => call(n, "get", { id }, fails(n), fails(n) ? "x is undefined" : "ok"));
  const [works, crashes] = [
    side(
      "works",
      gets(() => false),
    ),
    side(
      "crashes",
      gets((n) => n > 3),
    ),
  ];
  assert.deepEqual([gate(works, crashes).status, gate(crashes, works).status], [1, 0]);

  const puts = (tool, fails) => [1, 2].map((id) => (n) => call(n, tool, { id }, fails(n), `answer ${"ab"[id - 1]}`));
  const chats = (getFails, others) => (n) => [call(n, "get", {}, getFails(n), "r"), ...others.map((make) => make(n))];
  const before = side(
    "put",
    chats(
      (n) => n % 2 === 0,
      puts("put", () => false),
    ),
  );
  const { status, stdout } = gate(
    before,
    side(
      "store",
      chats(
        () => false,
        puts("store", (n) => n % 4 > 0),
      ),
    ),
  );
  assert.equal(status, 1);
  assert.match(stdout, /Better: get\.\sAll tools together did worse/);
});

test("diff's gate does not pass on too few runs or a damaged side, and takes only worse", () => {
  const whole = side("whole", answers(10));
  assert.equal(gate(whole, side("few", answers(10), 3)).status, 2);
  assert.equal(gate(whole, file("cut", `${lines(times(40, answers(10)))}{"tool": "li`)).status, 2);
  assert.match(toolsift(["diff", whole, whole, "--fail-on", "critical"]).stderr, /must be worse/);
});
