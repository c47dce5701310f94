import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { createToolIndex } from "toolsift";
import { instrument } from "toolsift/mcp";
import { newClient, v1, v2 } from "./support/sdks.js";
import { toolServer } from "./support/servers.js";

const index = await createToolIndex([]);

for (const [options, message] of [
  [null, /options must be an object/],
  [{ fingerPrinter: {} }, /fingerPrinter is not a known option/],
  [{ fingerprinter: "key" }, /fingerprinter must be made by createFingerprinter, not text/],
  [{ guard: true }, /guard must be made by createLoopGuard/],
  [{ tracer: {} }, /tracer must be an OpenTelemetry tracer/],
  [{ principal: 7 }, /principal must be text or a function/],
  [{ conversationId: "" }, /conversationId must not be empty/],
  [{ captureIntent: "yes" }, /captureIntent must be a boolean/],
  [{ onCall: [] }, /onCall must be a function/],
  [{ search: true }, /search must be an object/],
  [
    { search: { index: createToolIndex([]) } },
    /search.index must be the index that createToolIndex resolves to, not a promise/,
  ],
  [{ search: { index, pined: [] } }, /pined is not a known option\. The options are .*\bpinned\b/],
  [{ search: { index, pinned: "a" } }, /search.pinned must be an array of names/],
  [{ search: { index, limit: 0 } }, /search.limit/],
  [{ search: { index, minCosine: 30 } }, /search.minCosine/],
  [{ search: { index, callTool: "search_tools" } }, /must be different names/],
]) {
  test(`refuses at set-up: ${message.source}`, () => {
    const server = toolServer(v2);
    assert.throws(() => instrument(server, options), message);
    assert.equal(instrument(server), server);
  });
}

test("refuses what is no server or client, and search on a client", () => {
  for (const peer of [undefined, {}, v1.InMemoryTransport.createLinkedPair()[0]]) {
    assert.throws(() => instrument(peer), /must be an MCP server or client/);
  }
  assert.throws(() => instrument(newClient(v1), { search: { index } }), /use indexClient/);
});

test("refuses to instrument twice, also through `require`", () => {
  const server = instrument(toolServer(v1));
  const required = createRequire(import.meta.url)("toolsift/mcp");
  assert.throws(() => required.instrument(server.server), /already instrumented/);
});
