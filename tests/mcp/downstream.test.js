// A client that records and guards, in front of a server that toolsift has changed too.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { analyze, createLoopGuard, createToolIndex, readTraces } from "toolsift";
import { instrument } from "toolsift/mcp";
import { claudeCode } from "../node/traces/logs.js";
import { observer } from "./support/observe.js";
import { join, newClient, sdks } from "./support/sdks.js";
import { handlerServer, text, tool } from "./support/servers.js";

const digestOf = ({ attributes }) => attributes["toolsift.result_eq"];
const distinct = (calls) => new Set(calls.map(digestOf)).size;
const loopsOf = (calls) => analyze(calls).findings.map(({ kind, severity }) => `${kind} ${severity}`);

const FAILURES = {
  "an error result": () => text("ENOENT", { isError: true }),
  "a protocol error": () => {
    throw new Error("ENOENT");
  },
};

for (const sdk of sdks) {
  async function start(t, call, serverOptions, clientOptions) {
    const server = handlerServer(sdk, { list: () => ({ tools: [tool("read"), tool("get_password")] }), call });
    const { options, calls } = observer(clientOptions);
    const client = await join(t, sdk, instrument(server, serverOptions), instrument(newClient(sdk), options));
    await client.listTools();
    async function repeat(count, request = { name: "read" }) {
      const answers = [];
      while (answers.length < count) answers.push(await client.callTool(request).catch((error) => error));
      return answers;
    }
    return { calls, repeat };
  }

  describe(sdk.name, () => {
    for (const [name, fail] of Object.entries(FAILURES)) {
      test(`the server's warnings on ${name} hide no loop from the client's guard`, async (t) => {
        const guard = createLoopGuard({ block: true, retryFailures: 6 });
        const { calls, repeat } = await start(t, fail, { guard: createLoopGuard() }, { guard });
        await repeat(7);
        assert.equal(distinct(calls.slice(0, 6)), 1);
        assert.deepEqual([calls[6].outcome, loopsOf(calls)], ["blocked", ["retry_loop critical"]]);
      });

      test(`nor from an agent's log of ${name}`, async (t) => {
        const { repeat } = await start(t, fail, { guard: createLoopGuard() });
        const session = (await repeat(6)).map(({ content, message }, step) => {
          return { step, id: `call_${step}`, command: "read", exitCode: 1, output: content ?? message };
        });
        assert.match(JSON.stringify(session), /failed 6 times/);
        const { calls } = readTraces(claudeCode(session));
        assert.deepEqual([distinct(calls), loopsOf(calls)], [1, ["retry_loop critical"]]);
      });

      test(`the server's blocks after ${name} are one answer, and one stretch with it`, async (t) => {
        const { calls, repeat } = await start(t, fail, { guard: createLoopGuard({ block: true }) });
        await repeat(9);
        assert.deepEqual([distinct(calls.slice(0, 3)), distinct(calls.slice(3)), distinct(calls)], [1, 1, 2]);
        assert.deepEqual(loopsOf(calls), ["retry_loop critical"]);
      });
    }

    test("a queue's consumer is left alone on both sides", async (t) => {
      let next = 100;
      const take = () => text(JSON.stringify({ message_id: next++, status: "acked" }));
      const guarded = () => ({ guard: createLoopGuard({ block: true }) });
      const { calls, repeat } = await start(t, take, guarded(), guarded());
      assert.ok((await repeat(45)).every(({ content, isError }) => content.length === 1 && !isError));
      assert.deepEqual([distinct(calls), loopsOf(calls)], [45, []]);
    });

    test("a secret that is fetched through call_tool gets no digest", async (t) => {
      const { calls, repeat } = await start(t, () => text("4711"), { search: { index: await createToolIndex([]) } });
      for (const name of ["get_password", "read"]) await repeat(1, { name: "call_tool", arguments: { name } });
      assert.deepEqual(
        calls.map((call) => [call.outcome, digestOf(call) !== undefined]),
        [
          ["success", false],
          ["success", true],
        ],
      );
    });
  });
}
