import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze, readTraces } from "toolsift";
import { python } from "../support/outside.js";
import { fastmcp } from "./exporters.js";

const { program, skip } = python("fastmcp_extensions");

test("a fastmcp-extensions server's spans show its retry loop and its correction", { skip }, async () => {
  const { calls, problem } = readTraces(await fastmcp(program, "key and caller"));
  assert.equal(problem, undefined);
  assert.equal(calls[0].attributes["fastmcp_extensions.arg_tracing"], "ok");
  assert.match(calls[0].attributes["fastmcp_extensions.arg.query"], /^{"eq":"\w{32}","fp":"\w{32}"}$/);
  assert.deepEqual(
    analyze(calls).findings.map(({ kind, tool, calls }) => [kind, tool, calls]),
    [
      ["retry_loop", "get_invoice", [2, 3, 4]],
      ["correction", "search_invoices", [0, 1]],
    ],
  );
});

for (const [has, cause] of [
  ["caller", /there was no key/],
  ["key", /no verified caller/],
]) {
  test(`one that has only a ${has} is told what it lacks`, { skip }, async () => {
    const { calls, problem } = readTraces(await fastmcp(program, has));
    assert.deepEqual([calls.length, problem.kind], [5, "no_hashes"]);
    assert.match(problem.message, cause);
  });
}
