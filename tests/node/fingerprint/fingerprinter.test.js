import assert from "node:assert/strict";
import { test } from "node:test";
import { createFingerprinter } from "toolsift";
import { caller, key, PRESENT, watched } from "./setup.js";

const tool = (name, properties) => ({ name, inputSchema: { type: "object", properties } });
const tools = [tool("search", { query: { type: "string" }, state: { enum: ["open"] }, token: { type: "string" } })];
const recorded = (attributes) => Object.keys(attributes).flatMap((name) => name.match(/\.arg\.(.*)/s)?.[1] ?? []);

test("undeclared arguments are counted and never named", () => {
  const { fingerprinter } = watched({ tools: { tools } });
  const attributes = fingerprinter.record("search", { query: "a", state: null, private: 1, other: null }, caller);
  assert.deepEqual(recorded(attributes), ["query"]);
  assert.equal(attributes["toolsift.arg_undeclared"], 1);
  const unknown = fingerprinter.record("unknown", { query: "a" }, caller);
  assert.deepEqual([recorded(unknown), unknown["toolsift.arg_undeclared"]], [[], 1]);
});

test("setTools replaces, and addTools keeps the others", () => {
  const { fingerprinter } = watched({ tools });
  const plan = () => fingerprinter.plan().map(({ tool, argument, mode }) => `${tool}.${argument} ${mode}`);
  fingerprinter.addTools([tool("get", { id: {} })]);
  assert.deepEqual(plan(), [
    "search.query fingerprint",
    "search.state value",
    "search.token presence",
    "get.id equality",
  ]);
  fingerprinter.addTools([tool("search", { password: {} })]);
  assert.deepEqual(plan(), ["search.password presence", "get.id equality"]);
  fingerprinter.setTools([]);
  assert.deepEqual([plan(), recorded(fingerprinter.record("get", { id: 1 }, caller))], [[], []]);
});

test("with no tools, names and values decide, for the first 64 plain names", () => {
  const { fingerprinter } = watched();
  const args = { flag: true, limit: 5, apiKey: "k", tags: ["a"], "not a name": 1, "a.b": 1 };
  for (let number = 0; number < 70; number++) args[`extra${number}`] = "x";
  const attributes = fingerprinter.record("any", args, caller);
  assert.equal(recorded(attributes).length, 64);
  assert.equal(attributes["toolsift.arg_undeclared"], 12);
  const members = (name) => Object.keys(JSON.parse(attributes[`toolsift.arg.${name}`])).join();
  assert.deepEqual(["flag", "limit", "apiKey", "tags"].map(members), ["eq", "eq", "present", "count,eq,fp"]);
  assert.deepEqual(fingerprinter.validate("any", attributes), attributes);
  const oneMore = fingerprinter.validate("any", { ...attributes, "toolsift.arg.more": PRESENT });
  assert.equal(oneMore["toolsift.arg_trace_dropped"], 1);
});

test("a caller in doubt gets no hashes", () => {
  const { fingerprinter, errors } = watched({ tools });
  const throwing = new Proxy({}, { get: () => assert.fail() });
  const table = [
    [undefined, "no_scope"],
    [{ sessionId: "s" }, "no_scope"],
    [{ principal: " " }, "no_scope"],
    [{ principal: 7 }, "error"],
    [{ principal: "\ud800" }, "error"],
    [{ principal: "p", sessionDigest: "abc" }, "error"],
    [{ principal: "p", now: Number.NaN }, "error"],
    [throwing, "error"],
  ];
  for (const [who, status] of table) {
    assert.deepEqual(fingerprinter.record("search", { query: "a", state: "open" }, who), {
      "toolsift.arg_tracing": status,
      "toolsift.arg_key_scope": "none",
      "toolsift.arg.query": PRESENT,
      "toolsift.arg.state": '{"value":"open"}',
    });
  }
  assert.equal(errors.length, 5);
});

test("validate drops and counts, passes other families, and leaves its input alone", () => {
  const { fingerprinter } = watched({ tools });
  const good = {
    ...fingerprinter.record("search", { query: "a" }, caller),
    "http.route": ["/"],
    "toolsift.intent": "x",
  };
  const span = Object.freeze({
    ...good,
    "toolsift.arg.token": "raw",
    "toolsift.arg.state": { raw: 1, toJSON: () => PRESENT },
    [`toolsift.arg.${"x".repeat(100_000)}`]: PRESENT,
    "toolsift.arg_trace_dropped": 99,
  });
  assert.deepEqual(fingerprinter.validate("search", span), { ...good, "toolsift.arg_trace_dropped": 3 });
  assert.deepEqual(fingerprinter.validate("search", { ...good, "toolsift.arg_trace_dropped": 99 }), good);
  assert.deepEqual(recorded(fingerprinter.validate("unknown", good)), []);
});

test("no attribute's name is a dotted prefix of another's", () => {
  const { fingerprinter } = watched({ tools: [tool("find", { filter: {}, "filter.name": {}, "page.size": {} })] });
  const attributes = fingerprinter.record("find", { filter: "a", "filter.name": "b", "page.size": 1 }, caller);
  assert.deepEqual(recorded(attributes), ["filter", "filter%2Ename", "page.size"]);
  assert.deepEqual(fingerprinter.validate("find", attributes), attributes);
});

test("a nameless tool and a rule that matches nothing are reported", () => {
  const { fingerprinter, errors } = watched({ tools: [null, ...tools], rules: { search: { qeury: "omit" } } });
  assert.match(errors.join("\n"), /tools\[0\] has no readable name.*\n.*rules\.search\.qeury names no argument/);
  assert.equal(fingerprinter.plan().length, 3);
});

test("a mistaken option throws and is named", () => {
  const table = [
    [{ prefx: "a" }, /prefx is not a known option/],
    [{ onErorr() {} }, /onErorr is not a known option/],
    [{ onError: 1 }, /onError must be a function/],
    [{ prefix: "two words" }, /prefix must be/],
    [{ wide: "yes" }, /wide must be a boolean, not text/],
    [{ tools: "all" }, /tools must be/],
    [{ rules: { search: "omit" } }, /rules\.search must be an object/],
    [{ rules: { search: { query: "hash" } } }, /rules\.search\.query/],
  ];
  for (const [options, message] of table) assert.throws(() => createFingerprinter({ key, ...options }), message);
});
