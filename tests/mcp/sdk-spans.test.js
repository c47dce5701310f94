// SDK 2.x with `openTelemetry: true` makes the spans itself.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { trace } from "@opentelemetry/api";
import { createLoopGuard, createToolIndex } from "toolsift";
import { instrument } from "toolsift/mcp";
import { observer, recordOf, until } from "./support/observe.js";
import { v2 } from "./support/sdks.js";
import { toolServer } from "./support/servers.js";
import { setups } from "./support/setups.js";
import { callSpans } from "./support/spans.js";

const FIND = { name: "find_contacts", arguments: { query: "Contacts" } };

for (const { name, serve, isStateless } of setups.filter(({ sdk }) => sdk === v2)) {
  async function start(t, extra, { onRun, middleware } = {}) {
    const [onServer, onClient] = [observer(extra), observer({ isFailure: extra?.isFailure })];
    const { connect } = await serve(t, () => {
      const server = toolServer(v2, { openTelemetry: true, onRun });
      if (middleware) server.server.use("tools/call", middleware);
      return instrument(server, onServer.options);
    });
    const client = await connect({ openTelemetry: true, prepare: (client) => instrument(client, onClient.options) });
    return { client, onServer, onClient };
  }

  describe(name, () => {
    test("the records and the outcome go on the SDK's span, and there is no second one", async (t) => {
      let inTool;
      const onRun = () => (inTool = trace.getActiveSpan());
      const { client, onServer, onClient } = await start(t, { isFailure: () => true }, { onRun });
      await client.callTool(FIND);

      const spans = await callSpans();
      for (const [side, { calls, errors }] of [
        ["server", onServer],
        ["client", onClient],
      ]) {
        const [span, ...others] = spans[side];
        assert.deepEqual([others, errors], [[], []]);
        assert.equal(span.instrumentationScope.name, `@modelcontextprotocol/${side}`);
        assert.ok(recordOf(span, "query").eq);
        assert.deepEqual([span.attributes["error.type"], span.status.code], ["tool_error", 2]);
        assert.equal(calls[0].spanId, span.spanContext().spanId);
      }
      assert.equal(inTool, spans.server[0]);
      assert.equal(onServer.calls[0].parentSpanId, onClient.calls[0].spanId);
    });

    test("a call that middleware refuses has its records too", async (t) => {
      const { client } = await start(t, {}, { middleware: () => Promise.reject(new Error("refused")) });
      await assert.rejects(client.callTool(FIND), /refused/);
      const { server } = await callSpans();
      assert.deepEqual(
        server.map((span) => "eq" in recordOf(span, "query")),
        [true],
      );
    });

    test("calls that toolsift answers or unwraps have one span each", async (t) => {
      const search = { index: await createToolIndex([]) };
      const { client } = await start(t, { search, conversationId: "chat", guard: createLoopGuard({ block: true }) });
      await client.callTool({ name: "search_tools", arguments: { query: "bill" } });
      const send = { name: "call_tool", arguments: { name: "send_invoice", arguments: { to: "x" } } };
      for (const _ of [1, 2, 3, 4]) await client.callTool(send);
      const { server } = await callSpans();
      assert.deepEqual(
        server.map(({ name, attributes }) => `${name} ${attributes["toolsift.outcome"]}`),
        [
          "tools/call search_tools success",
          ...Array(3).fill("tools/call send_invoice tool_error"),
          "tools/call send_invoice blocked",
        ],
      );
    });

    if (isStateless) return;
    test("a cancelled call's span ends, with its records", async (t) => {
      const { client, onServer } = await start(t);
      await assert.rejects(client.callTool({ name: "wait", arguments: {} }, { timeout: 200 }));
      await until(() => onServer.calls.length > 0);
      const spans = Object.values(await callSpans()).flat();
      const seen = spans.map(({ attributes }) => [attributes["error.type"], attributes["toolsift.arg_tracing"]]);
      assert.deepEqual(seen, Array(2).fill(["cancelled", "ok"]));
    });
  });
}
