import assert from "node:assert/strict";
import { test } from "node:test";
import { caller, PRESENT, watched } from "./setup.js";

const fail = () => {
  throw new Error("unreadable");
};
const grown = (times, grow) => Array.from({ length: times }).reduce(grow, "leaf");
const cycle = {};
cycle.self = cycle;
const revoked = Proxy.revocable({}, {});
revoked.revoke();
const wide = Object.fromEntries(Array.from({ length: 100_000 }, (_, number) => [`k${number}`, 1]));

const HOSTILE = {
  "a cycle": cycle,
  "deep nesting": grown(100_000, (inner) => [inner]),
  "JSON text within JSON text, deeply": grown(60, (inner) => {
    const escaped = inner.replaceAll("\\", "\\u005c").replaceAll('"', "\\u0022");
    return `${"[".repeat(120)}"${escaped}"${"]".repeat(120)}`;
  }),
  "shared subtrees": grown(18, (inner) => Array(10).fill(inner)),
  "a wide object, many times": Array(1000).fill(wide),
  "a huge sparse array": new Array(2 ** 32 - 1),
  "huge text": "x".repeat(50_000_000),
  "a huge buffer": Buffer.alloc(50_000_000),
  "a huge BigInt": 1n << 10_000_000n,
  "a throwing getter": Object.defineProperty({}, "a", { get: fail, enumerable: true }),
  "a throwing toJSON": { toJSON: fail },
  "a throwing proxy": new Proxy({}, { ownKeys: fail }),
  "an endless proxy": (function endless() {
    return new Proxy({ a: 1, b: 1 }, { get: (_, name) => (name === "toJSON" ? undefined : endless()) });
  })(),
  "a revoked proxy": revoked.proxy,
  "a lone surrogate in a name": { "\ud800": 1 },
  "not a number": [Number.NaN],
};

const { fingerprinter } = watched({ wide: true });
const ordinary = () => fingerprinter.record("tool", { query: "Contacts" }, caller);
const expected = ordinary();

for (const [name, value] of Object.entries(HOSTILE)) {
  test(`${name} is presence, and spoils nothing else`, () => {
    const attributes = fingerprinter.record("tool", { bad: value, query: "Contacts" }, caller);
    assert.deepEqual(attributes, { ...expected, "toolsift.arg.bad": PRESENT });
    assert.deepEqual(ordinary(), expected);
  });

  test(`${name} in a schema leaves the next tool classified`, () => {
    const tools = [
      { name: "bad", inputSchema: { properties: { x: { anyOf: [value] } } } },
      { name: "good", inputSchema: { properties: { flag: { type: "boolean" } } } },
    ];
    assert.equal(watched({ tools }).fingerprinter.plan().at(-1).mode, "value");
  });
}

test("arguments that are not an object give the status error, and absent ones none", () => {
  for (const args of ["text", 7, [1], revoked.proxy, HOSTILE["a throwing proxy"]]) {
    assert.deepEqual(fingerprinter.record("tool", args, caller), {
      "toolsift.arg_tracing": "error",
      "toolsift.arg_key_scope": "none",
    });
  }
  assert.equal(fingerprinter.record("tool", undefined, caller)["toolsift.arg_tracing"], "ok");
});

test("a getter may call back into the fingerprinter", () => {
  const args = {
    get query() {
      assert.deepEqual(ordinary(), expected);
      return "Contacts";
    },
  };
  assert.deepEqual(fingerprinter.record("tool", args, caller), expected);
});

test("a schema that holds itself is classified", () => {
  const schema = { type: "object", properties: { name: { type: "string" } } };
  schema.properties.children = { type: "array", items: schema };
  const plan = watched({ tools: [{ name: "tree", inputSchema: schema }] }).fingerprinter.plan();
  assert.deepEqual(
    plan.map(({ mode }) => mode),
    ["fingerprint", "equality"],
  );
});

test("rules in a Map are refused, not ignored", () => {
  for (const rules of [new Map([["tool", { ssn: "omit" }]]), { tool: new Map([["ssn", "omit"]]) }]) {
    assert.throws(() => watched({ rules }), /rules/);
  }
});

test("attributes that cannot be listed give none", () => {
  assert.deepEqual(watched().fingerprinter.validate("tool", new Proxy({}, { ownKeys: fail })), {});
});
