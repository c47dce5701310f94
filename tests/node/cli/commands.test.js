import assert from "node:assert/strict";
import { existsSync, openSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { compareFingerprints, createFingerprinter, loadKey } from "toolsift";
import { SHOP } from "../filter/workspace.js";
import { CLI, file, toolsift } from "./run.js";

const text = { type: "string" };
const TOOLS = [
  { name: "create_issue", description: "Open a bug report", inputSchema: { properties: { title: text, token: text } } },
  { name: "list_issues", description: "List bug reports", inputSchema: { properties: { cursor: text } } },
  { name: "find_café", description: "Find a café", inputSchema: { properties: {} } },
];
const tools = file("tools.json", { tools: TOOLS });
const [CONTACTS, CONTACT] = ["04002802000000000009000808000000", "00002802000000000009000008000800"];

const json = (...args) => JSON.parse(toolsift([...args, "--json"]).stdout);

test("--help lists the commands, and each has its own", () => {
  const { status, stdout } = toolsift(["--help"]);
  assert.equal(status, 0);
  for (const name of ["analyze", "rank", "plan", "compare", "keygen"]) {
    assert.match(stdout, new RegExp(`^  ${name} `, "m"));
    assert.match(toolsift([name, "--help"]).stdout, new RegExp(`^Usage: toolsift ${name}`, "m"));
  }
  assert.deepEqual(toolsift(["help", "plan"]), toolsift(["plan", "-h"]));
});

test("the command is a program, and knows its version", () => {
  const { version } = JSON.parse(readFileSync(new URL("../../../package.json", import.meta.url)));
  assert.equal(toolsift(["--version"]).stdout, `${version}\n`);
  assert.ok(readFileSync(CLI, "utf8").startsWith("#!/usr/bin/env node\n"));
});

test("a bad command line exits with 2, and says what is wrong", () => {
  for (const [args, cause] of [
    [[], /Usage: toolsift <command>/],
    [["constructor"], /no command "constructor"/],
    [["analyze"], /name a trace file/],
    [["analyze", "-", "--jsno"], /Unknown option '--jsno'\nUsage/],
    [["analyze", "-", "--fail-on", "error"], /critical, warning, info/],
    [["rank", tools], /give a query/],
    [["rank", tools, "issue", "--limit", "0"], /--limit must be a whole number/],
    [["plan"], /name one file/],
    [["compare", CONTACT], /two fingerprints/],
    [["compare", CONTACT, `${CONTACT}0`], /second fingerprint must be 32 hex digits/],
    [["keygen", "32"], /no arguments/],
  ]) {
    const { status, stdout, stderr } = toolsift(args);
    assert.deepEqual([status, stdout], [2, ""], args.join(" "));
    assert.match(stderr, cause);
  }
});

test("rank puts the best tool first, with the query quoted or not", () => {
  assert.match(
    toolsift(["rank", tools, "create an issue"]).stdout,
    /^ +score.*\n +1\.00 +█{10} +create_issue .*\n.*list_issues/,
  );
  const matches = json("rank", tools, "create", "an", "issue", "--limit", "1");
  assert.deepEqual([matches.length, matches[0].name], [1, "create_issue"]);
  assert.deepEqual(toolsift(["rank", tools, "weather"]), {
    status: 0,
    stdout:
      "No match among 3 tools.\nIf a tool should match, add these words to its description, or pass them with --hints.\n",
    stderr: "",
  });
});

test("rank says which match brings each companion, and when the matches are weak", () => {
  const shop = file("shop.json", JSON.stringify(SHOP));
  assert.match(
    toolsift(["rank", shop, "refund"]).stdout,
    /also selected.*\n +search_orders +gives an id to refund_payment\n/,
  );
  assert.deepEqual(json("rank", shop, "refund")[0].brings[0], { name: "search_orders", reason: "supplies" });
  assert.match(toolsift(["rank", shop, "paint the parcel bright green overnight"]).stdout, /The matches are weak/);
});

test("a file of tools reads the same however it was saved", () => {
  const marked = `\ufeff${JSON.stringify(TOOLS, null, 2).replaceAll("\n", "\r\n")}`;
  for (const content of [
    marked,
    Buffer.from(marked, "utf16le"),
    Buffer.from(marked, "utf16le").swap16(),
    gzipSync(marked),
    { jsonrpc: "2.0", id: 1, result: { tools: TOOLS } },
    `event: message\r\nid: 7\r\ndata: ${JSON.stringify({ jsonrpc: "2.0", id: 1, result: { tools: TOOLS } })}\r\n\r\n`,
    `\`\`\`json\n${JSON.stringify(TOOLS, null, 2)}\n\`\`\`\n`,
    Object.fromEntries(TOOLS.map(({ name, ...tool }) => [name, tool])),
  ]) {
    assert.equal(json("rank", file("saved.json", content), "cafe")[0].name, "find_café");
  }
});

test("a file that holds no tools is refused", () => {
  for (const [content, cause] of [
    ["", /the file is empty/],
    ["[{", /not valid JSON/],
    [Buffer.from("[]", "utf16le"), /not text in UTF-8, or in UTF-16 with a byte order mark/],
    ['[\n{"name": "a"},\n{"name": "b",}\n]', /other.json:3: not valid JSON/],
    [{ name: "app", scripts: {} }, /no list of tools/],
    [{ jsonrpc: "2.0", id: 1, error: { code: -1 } }, /no list of tools/],
    [{ mcpServers: { a: { command: "x" } } }, /no list of tools/],
    [{ error: { message: "x" } }, /no list of tools/],
    [{ error: { code: 401, description: "x" } }, /no list of tools/],
    [[{ traceId: "1".repeat(32), id: "2".repeat(16), name: "tools/call search", tags: {} }], /no list of tools/],
  ]) {
    const { status, stderr } = toolsift(["plan", file("other.json", content)]);
    assert.equal(status, 2);
    assert.match(stderr, cause);
  }
});

test("a small gzip file that inflates past the limit is refused", () => {
  const bomb = file("bomb.gz", Buffer.concat(Array(600).fill(gzipSync(" ".repeat(1_000_000)))));
  assert.deepEqual(toolsift(["plan", bomb]), {
    status: 2,
    stdout: "",
    stderr: "toolsift: bomb.gz: it holds more than 128 MiB, which is the limit\n",
  });
});

test("tools with no schema are still tools", () => {
  for (const content of [
    [{ name: "ping" }],
    [{ name: "ping", description: "Answers", owner: "ops" }],
    [{ type: "function", function: { name: "ping" } }],
    { tools: [{ name: "ping", owner: "ops" }] },
    { ping: { description: "Answers" } },
  ]) {
    assert.equal(json("rank", file("bare.json", content), "ping")[0].name, "ping");
    assert.equal(toolsift(["plan", "bare.json"]).stdout, "No tool declares an argument.\n");
  }
});

test("one page of a longer list gets a warning", () => {
  const { status, stderr } = toolsift(["plan", file("page.json", { tools: TOOLS, nextCursor: "2" })]);
  assert.equal(status, 0);
  assert.match(stderr, /page.json has a nextCursor, so it holds only one page/);
});

test("plan shows what the library would do, under the user's rules", () => {
  const rules = { create_issue: { title: "entity" } };
  assert.deepEqual(json("plan", tools), createFingerprinter({ tools: TOOLS }).plan());
  assert.deepEqual(
    json("plan", tools, "--rules", file("rules.json", rules)),
    createFingerprinter({ tools: TOOLS, rules }).plan(),
  );

  const { stdout, stderr } = toolsift(["plan", tools, "--rules", "rules.json"]);
  assert.match(stdout, /create_issue +title +entity .*create_issue +token +presence .*entity +1 +the text itself/s);
  assert.equal(stderr, "");
});

test("plan refuses a bad rule, and warns of one that matches nothing", () => {
  const bad = toolsift(["plan", tools, "--rules", file("bad.json", { create_issue: { title: "hide" } })]);
  assert.equal(bad.status, 2);
  assert.match(bad.stderr, /^toolsift: bad.json: .*title/);
  assert.match(
    toolsift(["plan", tools, "--rules", file("typo.json", { create_issue: { titel: "omit" } })]).stderr,
    /titel.*did you mean title\?/,
  );
  for (const rules of [{ "*": { Title: "omit" } }, { create_isue: { title: "omit" } }]) {
    const { stdout, stderr } = toolsift(["plan", tools, "--rules", file("typo.json", rules)]);
    assert.match(stderr, /^toolsift: rules\..*did you mean (title|create_issue)\?.*\n$/);
    assert.match(stdout, /create_issue +title +omit +a rule nearly names it/);
  }
});

test("compare takes digits or whole records", () => {
  assert.match(
    toolsift(["compare", CONTACTS, CONTACT]).stdout,
    /^6 bits shared, 2 only in the first, 1 only.*jaccard +0\.67.*\nsimilar: /s,
  );
  const record = JSON.stringify({ eq: "f".repeat(32), fp: CONTACT });
  for (const second of [CONTACT, `"${CONTACT}"`, ` '0x${CONTACT}' `, `0X${CONTACT}`, record, JSON.stringify(record)]) {
    assert.deepEqual(json("compare", CONTACTS, second), compareFingerprints(CONTACTS, CONTACT));
  }
});

test("compare gives no verdict on fingerprints that are not comparable", () => {
  const wide = (fpx) => JSON.stringify({ fpx });
  for (const [a, b, cause] of [
    [JSON.stringify({ fp: CONTACTS }), wide(CONTACT), /not comparable: one is an fp and the other a wide fpx/],
    [wide(CONTACTS), CONTACT, /not comparable: one is an fp/],
    [CONTACTS, "0".repeat(32), /not comparable: .*no bit set/],
    ["0".repeat(32), "0".repeat(32), /not comparable: .*no bit set/],
  ]) {
    const { status, stdout, stderr } = toolsift(["compare", a, b]);
    assert.deepEqual([status, stdout], [2, ""]);
    assert.match(stderr, cause);
  }
  assert.equal(json("compare", wide(CONTACTS), wide(CONTACT)).shared, 6);
});

test("compare reads what the viewer does, and refuses values of different arguments", () => {
  const row = (argument, fp) => `toolsift.arg.${argument}: {&quot;fp&quot;:&quot;${fp}&quot;}`;
  assert.equal(json("compare", row("q", CONTACTS), `fp=${CONTACT}`).shared, 6);
  assert.match(toolsift(["compare", row("q", CONTACTS), row("r", CONTACT)]).stderr, /not comparable: .* q and r/);
  assert.match(toolsift(["compare", `${CONTACTS} ${CONTACT}`, CONTACT]).stderr, /first argument holds several/);
});

test("compare takes no id for a fingerprint, and says what it passed over", () => {
  const { status, stderr } = toolsift(["compare", `request: ${"9f3c".repeat(8)}`, CONTACT]);
  assert.equal(status, 2);
  assert.match(stderr, /the first argument: Left out.*9f3c9f3c…/);
});

test("compare lets the records' eq say whether values with the same bits are equal", () => {
  const [one, other] = ["a", "b"].map((digit) => JSON.stringify({ eq: digit.repeat(32), fp: CONTACT }));
  assert.match(toolsift(["compare", one, other]).stdout, /same: the bits match, but the values differ/);
  assert.match(toolsift(["compare", one, one.toUpperCase()]).stdout, /same: the values are equal/);
  assert.match(toolsift(["compare", one, CONTACT]).stdout, /same: the values are probably equal/);
  assert.deepEqual([json("compare", one, other).equal, json("compare", one, one).equal], [false, true]);
});

test("compare judges records that have no fingerprint, and refuses one eq with two", () => {
  assert.match(toolsift(["compare", '{"value":"10"}', '{"value":10}']).stdout, /^different: /);
  assert.deepEqual(json("compare", '{"value":10}', '{ "value": 10 }'), { equal: true });
  const [one, other] = [CONTACTS, CONTACT].map((fp) => JSON.stringify({ eq: "a".repeat(32), fp }));
  assert.match(toolsift(["compare", one, other]).stderr, /not comparable: .*not of one argument/);
});

test("keygen prints a new key that loads, and nothing else", () => {
  const [first, second] = [toolsift(["keygen"]), toolsift(["keygen"])];
  assert.match(first.stdout, /^[\w-]{43}\n$/);
  assert.doesNotThrow(() => loadKey(first.stdout));
  assert.notEqual(first.stdout, second.stdout);
});

test("output that cannot be written is trouble", { skip: !existsSync("/dev/full") }, () => {
  const { status, stderr } = toolsift(["keygen"], { stdio: ["ignore", openSync("/dev/full", "w"), "pipe"] });
  assert.equal(status, 2);
  assert.match(stderr, /^toolsift: cannot write the output: .*\n$/);
});

test("compare does not call short values unlike, since one typo can change all their bits", () => {
  const report = (...digits) => toolsift(["compare", ...digits.map((it) => it.padStart(32, "0"))]).stdout;
  assert.match(report("f", "f0"), /different: the values are too short to tell/);
  assert.match(report("ff", "ff00"), /different: the values have little in common/);
});

test("rank tells two servers' tools of one name apart", () => {
  const search = { name: "search", description: "Search pages" };
  const twins = file("twins.json", { docs: [search], web: [search] });
  const { stdout } = toolsift(["rank", twins, "search"]);
  assert.deepEqual(stdout.match(/\w+\.search/g).sort(), ["docs.search", "web.search"]);
});
