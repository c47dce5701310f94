// The command keeps calls in the core. It must find what the library finds in the same files.

import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze, readTraces } from "toolsift";
import { fail, ok, recorded, times } from "../analysis/calls.js";
import { FORMATS, fixture } from "../traces/fixtures.js";
import { file, toolsift } from "./run.js";

const lines = (calls) => calls.map((call) => `${JSON.stringify(call)}\n`).join("");

const MEMBERS = [
  { server: "crm" },
  { unanswered: "cancelled" },
  { unanswered: "unknown" },
  { droppedAttributes: 1 },
  { truncatedRecords: 1 },
  { time: undefined },
  { endTime: 2e12 },
  { traceId: "a", spanId: "b" },
  { traceId: "a", spanId: "c", parentSpanId: "b" },
];

test("every member of a call, in every format, counts as it does in the library", () => {
  const steps = MEMBERS.flatMap((more, caller) => [
    ...times(3, () => fail("get", { id: "7", misspelt: 1 }, { caller: `${caller}`, result: "no", ...more })),
    ok("get", { id: "8" }, { caller: `${caller}` }),
  ]);
  const texts = [lines(recorded(steps, { answers: true })), ...Object.keys(FORMATS).map(fixture)];
  const { stdout } = toolsift(["analyze", "--json", ...texts.map((text, number) => file(`${number}.json`, text))]);
  const { files, calls, ...analysis } = JSON.parse(stdout);
  const expected = texts.flatMap((text) => readTraces(text).calls);
  assert.deepEqual(calls, expected);
  assert.deepEqual(analysis, analyze(expected));
});

test("a finding leads to its own file, after files with other calls and with none", () => {
  const call = { tool: "get", arguments: { id: 7 }, result: "no" };
  const quiet = file("quiet.jsonl", lines([{ ...call, session: "a" }]));
  const loop = file("loop.jsonl", `\n${lines(times(3, () => ({ ...call, session: "b", isError: true })))}`);
  const [none, alsoNone] = ["none", "also"].map((name) => file(name, { resourceSpans: [] }));
  assert.match(toolsift(["analyze", quiet, none, loop, alsoNone]).stdout, /^ +loop\.jsonl:2$/m);
});
