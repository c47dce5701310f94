import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { instrument } from "toolsift/mcp";
import { observer, recordOf, textOf, until } from "./support/observe.js";
import { join, newClient, sdks } from "./support/sdks.js";
import { handlerServer, text, tool, toolServer } from "./support/servers.js";
import { setups } from "./support/setups.js";
import { callSpans } from "./support/spans.js";

const find = (intent) => ({ name: "find_contacts", arguments: { query: "Ada", intent } });

for (const { name, sdk, serve } of setups) {
  for (const side of ["server", "client"]) {
    test(`${name}, on the ${side}: intent is recorded, kept from a strict tool, and advertised`, async (t) => {
      const { options, calls } = observer({ captureIntent: true });
      const on = (wanted) => (peer) => (side === wanted ? instrument(peer, options) : peer);
      const { connect } = await serve(t, () => on("server")(toolServer(sdk)));
      const client = await connect({ prepare: on("client") });
      assert.equal(textOf(await client.callTool(find("look up the author"))), "found Ada");

      const [span] = (await callSpans())[side];
      assert.deepEqual([span.attributes["toolsift.intent"], calls[0].intent], Array(2).fill("look up the author"));
      assert.deepEqual([recordOf(span, "intent"), span.attributes["toolsift.arg_undeclared"]], [undefined, undefined]);
      const [{ inputSchema }] = (await client.listTools()).tools;
      assert.deepEqual([inputSchema.properties.intent.type, inputSchema.required], ["string", ["query"]]);
    });
  }
}

for (const sdk of sdks) {
  describe(sdk.name, () => {
    const echo = ({ arguments: args }) => text(JSON.stringify(args));

    test("it is off by default", async (t) => {
      const { options, calls } = observer();
      const client = await join(t, sdk, instrument(toolServer(sdk), options));
      assert.equal((await client.listTools()).tools[0].inputSchema.properties.intent, undefined);
      assert.equal((await client.callTool(find("CANARY"))).isError, true);
      assert.doesNotMatch(JSON.stringify(calls), /CANARY/);
    });

    test("it is one line of at most 200 characters, and only text counts", async (t) => {
      const { options, calls } = observer({ captureIntent: true });
      const client = await join(t, sdk, instrument(toolServer(sdk), options));
      for (const intent of ["😀".repeat(5000), " a\n\u001b b ", { a: 1 }, null]) {
        assert.equal(textOf(await client.callTool(find(intent))), "found Ada");
      }
      assert.deepEqual(
        calls.map(({ intent }) => intent),
        ["😀".repeat(200), "a b", undefined, undefined],
      );
    });

    test("a tool's own intent argument stays its own, and is not recorded as text", async (t) => {
      const composed = { name: "composed", inputSchema: { type: "object", allOf: [tool("", ["intent"]).inputSchema] } };
      const tools = [tool("plain", ["intent"]), composed];
      const { options, calls } = observer({ captureIntent: true });
      const client = await join(
        t,
        sdk,
        instrument(handlerServer(sdk, { list: () => ({ tools }), call: echo }), options),
      );
      for (const { name } of tools) {
        assert.equal(textOf(await client.callTool({ name, arguments: { intent: "CANARY" } })), '{"intent":"CANARY"}');
      }
      assert.deepEqual((await client.listTools()).tools, tools);
      assert.doesNotMatch(JSON.stringify(calls), /CANARY/);
    });

    test("calls keep their order while one waits for its schema, and a cancelled one never runs", async (t) => {
      const [ran, listing] = [[], {}];
      const list = () => new Promise((resolve) => (listing.resolve = resolve));
      const call = ({ arguments: args }) => text(String(ran.push(args.query)));
      const { options, calls } = observer({ captureIntent: true });
      const client = await join(t, sdk, instrument(handlerServer(sdk, { list, call }), options));
      const run = (args, limits) => sdk.callTool(client, { name: "run", arguments: args }, limits);
      const others = Promise.all([run({ query: "a", intent: "x" }), run({ query: "b" })]);
      await assert.rejects(run({ query: "c" }, { timeout: 20 }));
      (await until(() => listing.resolve))({ tools: [tool("run")] });
      await others;
      await until(() => calls.length === 3);
      assert.deepEqual(ran, ["a", "b"]);
    });

    test("a client passes on the intent that a server asks for, and leaves it out of the records", async (t) => {
      const [onServer, onClient] = [observer({ captureIntent: true }), observer()];
      const client = await join(
        t,
        sdk,
        instrument(toolServer(sdk), onServer.options),
        instrument(newClient(sdk), onClient.options),
      );
      await client.listTools();
      await client.callTool(find("why"));
      assert.deepEqual([onServer.calls[0].intent, onClient.calls[0].intent], ["why", undefined]);
      assert.deepEqual(Object.keys(onClient.calls[0].attributes), Object.keys(onServer.calls[0].attributes));
    });
  });
}
