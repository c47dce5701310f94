import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { SpanStatusCode, trace } from "@opentelemetry/api";
import { analyze } from "toolsift";
import { instrument } from "toolsift/mcp";
import { observer, recordOf, scopeOf, textOf, until } from "./support/observe.js";
import { handlerServer, tool, toolServer } from "./support/servers.js";
import { ALICE, setups } from "./support/setups.js";
import { callSpans, contentOf } from "./support/spans.js";

for (const { name, sdk, serve, isHttp, isStateless, isModern } of setups) {
  /** A server and a client, both instrumented. */
  async function start(t, factory) {
    const [onServer, onClient] = [observer(), observer({ principal: isHttp ? ALICE : "local-user" })];
    const servers = [];
    const { connect } = await serve(t, () => {
      servers.push(instrument(factory(), onServer.options));
      return servers.at(-1);
    });
    const client = await connect({ prepare: (client) => instrument(client, onClient.options) });
    return { client, servers, onServer, onClient };
  }

  describe(name, () => {
    test("a call gets one span on each side, by the conventions, with no list before it", async (t) => {
      let inTool;
      const onRun = () => (inTool = trace.getActiveSpan());
      const { client, onServer, onClient } = await start(t, () => toolServer(sdk, { onRun }));
      const result = await client.callTool({ name: "find_contacts", arguments: { query: "Contacts", limit: 5 } });
      assert.equal(textOf(result), "found Contacts");

      const spans = await callSpans();
      assert.deepEqual([spans.server.length, spans.client.length], [1, 1]);
      const [[serverSpan], [clientSpan]] = [spans.server, spans.client];
      assert.equal(inTool, serverSpan);
      assert.equal(serverSpan.parentSpanContext.spanId, clientSpan.spanContext().spanId);

      for (const [span, { calls, errors }] of [
        [serverSpan, onServer],
        [clientSpan, onClient],
      ]) {
        const [call] = calls;
        assert.equal(span.name, "tools/call find_contacts");
        assert.equal(span.status.code, SpanStatusCode.UNSET);
        assert.deepEqual(span.attributes, {
          "mcp.method.name": "tools/call",
          "mcp.protocol.version": isModern ? "2026-07-28" : "2025-11-25",
          "gen_ai.operation.name": "execute_tool",
          "gen_ai.tool.name": "find_contacts",
          "jsonrpc.request.id": clientSpan.attributes["jsonrpc.request.id"].match(/^\d+$/)[0],
          "toolsift.outcome": "success",
          "toolsift.server": "test-server",
          "toolsift.definition": call.definition.match(/^[0-9a-f]{8}$/)[0],
          ...call.attributes,
        });
        assert.deepEqual(Object.keys(recordOf(call, "query")), ["eq", "fp"]);
        assert.deepEqual(recordOf(call, "limit"), { value: 5 });
        assert.equal(call.spanId, span.spanContext().spanId);
        assert.deepEqual(errors, []);
      }
      // A stateless server of 2025 never hears the client's name, which is part of the scope.
      if (!isStateless || isModern) assert.equal(scopeOf(serverSpan), scopeOf(clientSpan));
      assert.equal(analyze([...onClient.calls, ...onServer.calls]).summary.malformed, 0);
    });

    test("failures are told apart, and no span holds raw text", async (t) => {
      const { client, onServer, onClient } = await start(t, () => toolServer(sdk));
      await client.callTool({ name: "find_contacts", arguments: { query: "CANARY", password: "CANARY" } });
      await client.callTool({ name: "send_invoice", arguments: { to: "CANARY", CANARY: 1 } });
      await client.callTool({ name: "crash", arguments: { reason: "CANARY" } });
      await client.callTool({ name: "tell CANARY", arguments: { query: "CANARY" } }).catch(() => {});

      // An unknown tool is an isError result in 1.x, and error -32602 in 2.x.
      const [unknown, unknownType] = sdk.name === "SDK 1" ? ["tool_error", "tool_error"] : ["protocol_error", "-32602"];
      const spans = await callSpans();
      for (const [side, { calls }] of [
        [spans.server, onServer],
        [spans.client, onClient],
      ]) {
        assert.deepEqual(
          side.map(({ attributes }) => attributes["error.type"]),
          [undefined, "tool_error", "tool_error", unknownType],
        );
        assert.deepEqual(
          side.map(({ status }) => status.code),
          [0, 2, 2, 2],
        );
        assert.equal(side[3].name, "tools/call _OTHER");
        assert.deepEqual(
          calls.map(({ outcome }) => outcome),
          ["success", "tool_error", "tool_error", unknown],
        );
        assert.deepEqual(
          calls.map(({ failed }) => failed),
          [false, true, true, true],
        );
        const written = side.map(contentOf).join() + JSON.stringify(calls);
        for (const secret of ["CANARY", "alice", "local-user", client.transport.sessionId ?? "CANARY"]) {
          assert.ok(!written.includes(secret), secret);
        }
      }
    });

    test("a protocol error gives its code and not its message", async (t) => {
      const call = () => Promise.reject(Object.assign(new Error("CANARY"), { code: -32050 }));
      const { client } = await start(t, () => handlerServer(sdk, { list: () => ({ tools: [tool("run")] }), call }));
      await assert.rejects(client.callTool({ name: "run" }), { code: -32050, message: /CANARY/ });
      for (const span of Object.values(await callSpans()).flat()) {
        assert.equal(span.attributes["rpc.response.status_code"], "-32050");
        assert.equal(span.attributes["rpc.status_code"], "-32050");
        assert.equal(span.attributes["toolsift.outcome"], "protocol_error");
        assert.doesNotMatch(contentOf(span), /CANARY/);
      }
    });

    test("a cancellation reaches the tool and ends both spans", async (t) => {
      let signal;
      const onRun = (_name, _args, context) => (signal = context.signal);
      const { client, servers, onServer, onClient } = await start(t, () => toolServer(sdk, { onRun }));
      const controller = new AbortController();
      const calling = sdk.callTool(client, { name: "wait", arguments: {} }, { signal: controller.signal });
      await until(() => signal);
      controller.abort();
      await assert.rejects(calling);
      // There, the cancellation goes to a new server, and the old one runs until its request is closed.
      if (isStateless && !isModern) await Promise.all(servers.map((server) => server.close()));

      await until(() => signal.aborted);
      await callSpans();
      assert.deepEqual(
        onClient.calls.map(({ outcome }) => outcome),
        ["cancelled"],
      );
      assert.deepEqual(
        onServer.calls.map(({ outcome }) => outcome),
        [isStateless ? "connection_closed" : "cancelled"],
      );
    });

    test("closing the connection ends the calls under way", async (t) => {
      let runs = 0;
      const { client, servers, onServer, onClient } = await start(t, () => toolServer(sdk, { onRun: () => runs++ }));
      const calling = Promise.allSettled([1, 2].map(() => client.callTool({ name: "wait", arguments: {} })));
      await until(() => runs === 2);
      await client.close();
      await Promise.all([calling, ...servers.map((server) => server.close())]);

      const spans = Object.values(await callSpans()).flat();
      assert.deepEqual(
        spans.map(({ attributes }) => attributes["error.type"]),
        Array(4).fill("connection_closed"),
      );
      assert.deepEqual([onServer.calls.length, onClient.calls.length], [2, 2]);
    });
  });
}
