import assert from "node:assert/strict";
import { test } from "node:test";
import { calls } from "../traces/fixtures.js";
import { file, toolsift } from "./run.js";

/** A title change, a C1 screen wipe, a false line, a bidi override and isolate, and an invisible tag. */
const CODES = "\x1b]0;x\x07\x9b2J\x7f\r\nok\u202e\u2066\u2028\u{e0041}";

const renamed = (text) => text.replace("query", `query${CODES}`);
const trace = calls.map((call) => ({
  ...call,
  tool: call.tool + CODES,
  traceId: CODES,
  attributes: Object.fromEntries(Object.entries(call.attributes).map(([name, value]) => [renamed(name), value])),
}));
const tools = [{ name: `search ${CODES}`, inputSchema: { properties: { [CODES]: { type: "string" } } } }];

test("no text from a file or an argument reaches the terminal as a control code", () => {
  const [traceFile, toolsFile] = [file(`trace${CODES}`, trace), file("tools.json", tools)];
  const reports = [
    ["analyze", traceFile],
    ["rank", toolsFile, "search"],
    ["plan", toolsFile],
  ];
  for (const args of [
    ...reports,
    ...reports.map((args) => [...args, "--json"]),
    ["analyze", `missing${CODES}`],
    ["analyze", file(`junk${CODES}`, "junk")],
    ["analyze", traceFile, "--options", file("options.json", { [CODES]: 1 })],
    ["analyze", traceFile, "--fail-on", CODES],
    ["analyze", `--${CODES}`],
    ["plan", file(`broken${CODES}`, CODES)],
    ["plan", toolsFile, "--rules", file("rules.json", { [CODES]: { [CODES]: "omit" } })],
    [CODES],
  ]) {
    const { stdout, stderr } = toolsift(args);
    assert.match(stdout + stderr, /\\u(001b|009b)/i, args.join(" "));
    assert.doesNotMatch(stdout + stderr, /(?!\n)[\p{Cc}\p{Cf}\u2028]|^ok/mu, args.join(" "));
  }
});

test("--json escapes those codes, and so keeps the text exact", () => {
  const { stdout } = toolsift(["analyze", "-", "--json"], { input: JSON.stringify(trace) });
  assert.deepEqual(JSON.parse(stdout).calls, trace);
});

test("colour changes nothing but the colour", () => {
  const args = ["analyze", file("trace.json", calls)];
  const coloured = toolsift(args, { env: { FORCE_COLOR: "1" } }).stdout;
  assert.ok(coloured.includes("\x1b[31mcritical"));
  assert.equal(coloured.replace(/\p{Cc}\[\d+m/gu, ""), toolsift(args).stdout);
});
