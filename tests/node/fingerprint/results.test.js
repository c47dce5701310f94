import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createFingerprinter } from "toolsift";
import { digest, resultDigest } from "./reference.js";
import { caller, watched } from "./setup.js";

const RESULT = "toolsift.result_eq";
const UNDECLARED = "toolsift.arg_undeclared_eq";
const text = { type: "string" };
const tool = (name, properties, more) => ({ name, inputSchema: { properties }, ...more });
const tools = [
  tool("search", { query: text }),
  tool("unlock", { door: text, code: { writeOnly: true } }),
  tool("browser_type", { ref: text, text }),
  tool("get_secret", { name: text }),
  tool("look_up", {}, { description: "Returns the password of a user." }),
  tool("issue", {}, { outputSchema: { properties: { value: { format: "password" } } } }),
];
const { fingerprinter } = watched({ tools });
const eq = (name, result, args) => fingerprinter.recordResult(name, result, caller, args)[RESULT];
const undeclared = (name, args) => fingerprinter.record(name, args, caller)[UNDECLARED];

function assertSame(first, second) {
  assert.match(first, /^[\da-f]{32}$/);
  assert.equal(first, second);
}

test("the vectors match, in the core and in an implementation made from the manual", () => {
  const vectors = JSON.parse(readFileSync(new URL("../../fixtures/digests.json", import.meta.url), "utf8"));
  const { setting } = vectors;
  const core = createFingerprinter({ key: setting.key, allowTestKey: true, tools: [vectors.tool] });
  for (const { result, eq } of vectors.results) {
    const digests = [core.recordResult("search", result, setting)[RESULT], resultDigest(setting, result)];
    assert.deepEqual(digests, [eq, eq], JSON.stringify(result));
  }
  for (const { arguments: args, canonical, eq } of vectors.undeclared) {
    const digests = [core.record("search", args, setting)[UNDECLARED], digest(setting, `undeclared|${canonical}`)];
    assert.deepEqual(digests, [eq, eq], canonical);
  }
});

test("a digest compares across tools, and not across scopes or with an argument", () => {
  assertSame(eq("search", "nothing"), eq("unlock", "nothing"));
  const elsewhere = fingerprinter.recordResult("search", "nothing", { ...caller, sessionId: "other" });
  assert.notEqual(elsewhere[RESULT], eq("search", "nothing"));
  const { "toolsift.arg.query": record } = fingerprinter.record("search", { query: "nothing" }, caller);
  assert.ok(!record.includes(eq("search", "nothing")));
});

test("there is none without a key or a verified caller", () => {
  assert.deepEqual(createFingerprinter().recordResult("search", "a", caller), {});
  assert.deepEqual(fingerprinter.recordResult("search", "a", { sessionId: "s" }), {});
});

test("what hands out secrets gets none, and validation agrees", () => {
  const answers = [
    ["get_secret", "hunter2"],
    ["issue", "hunter2"],
    ["look_up", "hunter2"],
    ["generate_password", "hunter2"],
    ["search", { structuredContent: { user: { password: "hunter2" } } }],
    ["search", { content: [{ type: "text", text: '{"access_token": "hunter2"}' }] }],
  ];
  for (const [name, result] of answers) assert.equal(eq(name, result), undefined, name);
  for (const name of ["get_secret", "issue", "search"]) {
    const attributes = { ...fingerprinter.record(name, {}, caller), [RESULT]: eq("search", "a") };
    assert.equal(RESULT in fingerprinter.validate(name, attributes), name === "search");
  }
});

test("an answer that repeats a secret confirms no guess at it", () => {
  const wrong = (code) => eq("unlock", `Wrong code ${code}, 2 tries left`, { door: "a", code });
  assertSame(wrong("1234"), wrong(98765));
  assert.notEqual(wrong("1234"), eq("unlock", "Wrong code 1234, 1 try left", { door: "a", code: "1234" }));

  const typed = (words, heading) => eq("browser_type", `page.fill('${words}');\n- heading "${heading}"`);
  assertSame(typed("hunter2", "Sign in"), typed("it\\'s other", "Sign in"));
  assert.notEqual(typed("hunter2", "Sign in"), typed("hunter2", "Welcome"));
  const refused = (words) => eq("browser_type", new Error(`Cannot type "${words}" here`));
  assertSame(refused("hunter2"), refused("other"));
});

test("without the arguments, a tool that takes a secret has no digest once its scope was given one", () => {
  const { fingerprinter } = watched();
  const hasDigest = (who = caller) => "toolsift.result_eq" in fingerprinter.recordResult("browser_type", "Typed", who);
  fingerprinter.record("browser_type", { ref: "e7" }, caller);
  assert.equal(hasDigest(), true);
  fingerprinter.record("browser_type", { ref: "e7", text: "hunter2" }, caller);
  assert.deepEqual([hasDigest(), hasDigest({ ...caller, principal: "another" })], [false, true]);
});

test("a scope that was given a secret is remembered after its key has left the cache", () => {
  const { fingerprinter } = watched();
  const callers = [caller, { ...caller, principal: "too long to cache ".repeat(100) }];
  for (const who of callers) fingerprinter.record("browser_type", { text: "hunter2" }, who);
  for (let other = 0; other < 5000; other++) fingerprinter.record("browser_type", {}, { principal: `user ${other}` });
  for (const who of callers) assert.deepEqual(fingerprinter.recordResult("browser_type", "Typed hunter2", who), {});
});

test("a secret is struck out of an answer that has it in Base64, or cut short", () => {
  const encoded = (text, alphabet = "base64") => Buffer.from(text).toString(alphabet);
  const disguises = [
    encoded,
    ...["a:", "al:", "ali:"].map((user) => (code) => `Basic ${encoded(user + code)}`),
    (code) => encoded(`{"code":"${code}"}`, "base64url"),
    (code) => encodeURIComponent(encoded(code)),
    (code) => `${code.slice(0, 6)}...`,
    (code) => `${code.slice(0, 4)}…${code.slice(-4)}`,
    (code) => `****${code.slice(-5)}`,
  ];
  for (const disguise of disguises) {
    const refused = (code, left = 2) => eq("unlock", `Refused ${disguise(code)} with ${left} tries left`, { code });
    assertSame(refused("correct horse???>>>"), refused("Tr0ub4dor&3-é-xyzzy"));
    assert.notEqual(refused("correct horse"), refused("correct horse", 1));
  }
  const declined = (code) => eq("unlock", `The card ending in ${code.slice(-4)} was declined`, { code });
  assertSame(declined("4242424242424242"), declined("5555555555554444"));
  // A word that a secret only happens to start with stays, and so does the label of another secret.
  assertSame(...["password1", "hunter2"].map((code) => eq("unlock", "Wrong password", { code })));
  assert.equal(eq("unlock", '{"secret": "new"}', { code: "secret_abc" }), undefined);
});

test("nor does one that repeats it escaped, in another case, or out of the text that held it", () => {
  const spellings = [
    encodeURIComponent,
    encodeURI,
    (code) => encodeURIComponent(encodeURIComponent(code)).toLowerCase(),
    (code) => new URLSearchParams({ code }).toString().slice(5),
    (code) => code.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
    (code) => code.replaceAll("&", "&amp;").replaceAll("'", "&#39;"),
    (code) => code.replace(/[ &'/]/g, "\\$&"),
    (code) => code.replace(/[a-z]/g, (letter) => letter.toUpperCase()),
  ];
  for (const spell of spellings) {
    const refused = (code) => eq("unlock", `GET /open/${spell(code)} failed`, { code });
    assertSame(refused("p@ss one+é/😀"), refused("it's 50% & more"));
  }
  for (const hold of [(pin) => `{"pin":"${pin}"}`, (pin) => `DB_PASSWORD=${pin}`, (pin) => `redis://a:${pin}@db`]) {
    const refused = (pin) => eq("search", `${pin} is wrong`, { query: hold(pin) });
    assertSame(refused("hunter2"), refused("other"));
  }
  const dsn = (password) => eq("search", `No route to postgres://app:${password}@db`);
  assertSame(dsn("p%40ss%20one"), dsn("two"));
});

test("a call that a generic tool passes on is judged by the inner tool", () => {
  const any = { type: "object" };
  const generic = [tool("call_tool", { name: text, arguments: any }), tool("batch", { calls: { type: "array" } })];
  const { fingerprinter } = watched({ tools: [...tools, ...generic] });
  const forms = [
    ["call_tool", "arguments", (name, args) => ({ name, arguments: args })],
    ["call_tool", "arguments", (name, args) => ({ name, arguments: JSON.stringify(args) })],
    ["batch", "calls", (toolName, input) => ({ calls: [{ toolName, input }] })],
  ];
  for (const [outer, carrier, wrap] of forms) {
    const answer = (result, ...inner) => fingerprinter.recordResult(outer, result, caller, wrap(...inner))[RESULT];
    const record = (...inner) => fingerprinter.record(outer, wrap(...inner), caller)[`toolsift.arg.${carrier}`];
    for (const name of ["get_password", "vault__getApiKey", "look_up"]) assert.equal(answer("4711", name), undefined);
    assertSame(answer("Wrong: 1234", "unlock", { code: "1234" }), answer("Wrong: 5678", "unlock", { code: "5678" }));
    assert.equal(record("unlock", { code: "1234" }), '{"present":true}');
    assert.equal(record("set_secret", { value: "1234" }), '{"present":true}');
    assert.match(record("search", { query: "a" }), /"eq"/);
    assert.notEqual(answer("a", "search", { query: "a" }), answer("b", "search", { query: "a" }));
  }
  assert.deepEqual(fingerprinter.recordResult("call_tool", "4711", caller), {});
  assert.ok(eq("search", "a note", { name: "get_password" }));
});

test("errors differ by their message and code, and not by their stack", () => {
  assertSame(eq("search", new Error("a")), eq("search", new Error("a")));
  const others = [new Error("a"), new Error("b"), Object.assign(new Error("a"), { code: 7 }), {}, undefined];
  assert.equal(new Set(others.map((error) => eq("search", error))).size, others.length);
});

test("a change anywhere in a long result shows, and what is not read whole has no digest", () => {
  const long = (at) =>
    Array.from({ length: 20_000 }, (_, line) => (line === at ? "different" : "a same line")).join("\n");
  assert.equal(new Set([-1, 0, 9_999, 19_999].map((at) => eq("search", long(at)))).size, 4);
  const cycle = {};
  cycle.self = cycle;
  for (const result of ["x".repeat(50_000_000), new Array(2 ** 32 - 1), cycle, new Map([[1, 2]]), [Number.NaN]]) {
    assert.equal(eq("search", result), undefined);
  }
});

test("the host can mask more, decline, or fail", () => {
  const maskResult = (result, name) => (name === "private" ? undefined : result.replace(/ticket \d+/, ""));
  const { fingerprinter, errors } = watched({ maskResult });
  const of = (name, result) => fingerprinter.recordResult(name, result, caller)[RESULT];
  assertSame(of("search", "ticket 1 in 3ms"), of("search", "ticket 2 in 4ms"));
  assert.deepEqual([of("private", "a"), errors.length], [undefined, 0]);
  assert.deepEqual([of("search", 7), errors.length], [undefined, 1]);
  assert.throws(() => watched({ maskResult: /a/ }), /maskResult must be a function/);
});

test("undeclared arguments share one digest, which validation keeps only beside their count", () => {
  assertSame(undeclared("search", { qeury: "a", n: 1 }), undeclared("search", { n: 1, qeury: "a", query: "b" }));
  assert.notEqual(undeclared("search", { qeury: "a" }), undeclared("search", { qeury: "b" }));
  assert.equal(undeclared("search", { query: "a" }), undefined);
  const attributes = fingerprinter.record("search", { qeury: "a" }, caller);
  assert.deepEqual(fingerprinter.validate("search", attributes), attributes);
  const { "toolsift.arg_undeclared": _, ...uncounted } = attributes;
  assert.ok(!(UNDECLARED in fingerprinter.validate("search", uncounted)));
});

test("an undeclared value that may be a secret stays out of that digest", () => {
  for (const [name, argument] of [
    ["search", "password"],
    ["unlock", "cdoe"],
    ["browser_type", "txt"],
  ]) {
    assertSame(undeclared(name, { [argument]: "1234" }), undeclared(name, { [argument]: "5678" }));
  }
  assert.equal(undeclared("unknown", { code: "1234" }), undefined);
});
