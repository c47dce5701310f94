// A call belongs to a server, and one server's calls are never taken for another's.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { analyze, createLoopGuard, readTraces } from "toolsift";
import { instrument } from "toolsift/mcp";
import { z } from "zod";
import { observer, scopeOf, textOf, until } from "./support/observe.js";
import { join, newClient, sdks } from "./support/sdks.js";
import { handlerServer, text, tool, toolServer } from "./support/servers.js";
import { setups } from "./support/setups.js";
import { callSpans, contentOf } from "./support/spans.js";

const READ = { name: "read_file", arguments: { path: "a.md" } };
const SEND = { name: "send_invoice", arguments: { to: "nobody" } };

function fileServer(sdk, name) {
  const server = new sdk.McpServer({ name, version: "1" });
  const inputSchema = z.object({ path: z.string() });
  server.registerTool("read_file", { inputSchema }, () => text("not found", { isError: true }));
  return server;
}

for (const { name, sdk, serve } of setups) {
  for (const side of ["server", "client"]) {
    const on = (wanted, options) => (peer) => (side === wanted ? instrument(peer, options) : peer);

    for (const [names, expected] of [
      [
        ["docs", "code", "wiki"],
        ["docs", "code", "wiki"],
      ],
      [Array(3).fill("files"), ["files", "files (2)", "files (3)"]],
    ]) {
      test(`${name} ${side}: one failure on each of ${names} is no loop`, async (t) => {
        const { options, calls } = observer({ guard: createLoopGuard({ block: true }), conversationId: "chat" });
        for (const serverName of names) {
          const { connect } = await serve(t, () => on("server", options)(fileServer(sdk, serverName)));
          const client = await connect({ prepare: on("client", options) });
          await client.listTools();
          assert.equal(textOf(await client.callTool(READ)), "not found");
        }
        const spans = (await callSpans())[side];
        assert.deepEqual(
          spans.map(({ attributes }) => attributes["toolsift.server"]),
          expected,
        );
        assert.doesNotMatch(spans.map(contentOf).join() + JSON.stringify(calls), /127\.0\.0\.1|\/mcp/);

        const stored = readTraces(calls.map((call) => JSON.stringify(call)).join("\n")).calls;
        for (const { findings, tools } of [analyze(calls), analyze(stored)]) {
          assert.deepEqual([findings, tools.map(({ server }) => server).sort()], [[], expected.toSorted()]);
        }
      });
    }

    test(`${name} ${side}: a server keeps its name when its client connects again`, async (t) => {
      const { options, calls } = observer();
      const servers = [];
      const { connect } = await serve(t, () => servers[servers.push(on("server", options)(toolServer(sdk))) - 1]);
      for (const _ of [1, 2, 3]) {
        const client = await connect({ prepare: on("client", options) });
        await client.listTools();
        await client.callTool(SEND);
        await Promise.all([client, ...servers].map((peer) => peer.close()));
      }
      await callSpans();
      assert.deepEqual(
        calls.map(({ server }) => server),
        Array(3).fill("test-server"),
      );
    });
  }
}

for (const sdk of sdks) {
  describe(sdk.name, () => {
    test("the option names the server, and a server that calls itself by its URL is not believed", async (t) => {
      const { options, calls } = observer();
      for (const server of ["docs", ({ tool }) => `has ${tool}`, undefined]) {
        const client = instrument(newClient(sdk), { ...options, server });
        await join(t, sdk, fileServer(sdk, "https://example.com/mcp?key=CANARY"), client);
        await client.callTool(READ);
      }
      await until(() => calls.length === 3);
      assert.deepEqual(
        calls.map(({ server }) => server),
        ["docs", "has read_file", "_OTHER"],
      );
    });

    for (const fingerprints of [true, false]) {
      test(`only a list vouches for a name that might be a URL, ${fingerprints ? "with" : "without"} records`, async (t) => {
        const { options, calls } = observer(fingerprints ? {} : { fingerprinter: undefined });
        const list = () => ({ tools: [tool("example.com/fetch")] });
        const client = await join(t, sdk, instrument(handlerServer(sdk, { list }), options));
        await client.listTools();
        await callSpans();
        const kept = ["example.com/fetch", "misspelt_tool", "repo.get", "github/issues.list", "fs:read"];
        const texts = ["https://example.com/CANARY", "example.com/CANARY", "CANARY.example.de", "/home/CANARY"];
        texts.push("4111111111111111", "localhost:8080/CANARY", "CANARY@example.com", "mailto:CANARY");
        for (const name of [...kept, ...texts]) {
          const count = calls.length;
          await client.callTool({ name });
          await until(() => calls[count]);
        }
        const { server } = await callSpans();
        const expected = [...kept, ...texts.map(() => "_OTHER")];
        assert.deepEqual(
          [calls.map(({ tool }) => tool), server.map(({ name }) => name.replace("tools/call ", ""))],
          [expected, expected],
        );
        assert.doesNotMatch(server.map(contentOf).join(), /CANARY/);
      });
    }

    test("servers of one name differ under a shared guard, whatever their fingerprinters", async (t) => {
      const guard = createLoopGuard();
      for (const _ of [1, 2, 3]) {
        const client = instrument(newClient(sdk), observer({ guard, conversationId: "chat" }).options);
        await join(t, sdk, fileServer(sdk, "files"), client);
        assert.equal(textOf(await client.callTool(READ)), "not found");
      }
    });
  });
}

for (const { name, sdk, serve } of setups.filter(({ isHttp }) => !isHttp)) {
  test(`${name}: a connection is a session, so a loop is found across a full hour`, async (t) => {
    let now = Date.UTC(2026, 0, 1, 11, 59, 58);
    t.mock.method(Date, "now", () => now);
    const [onServer, onClient] = [observer(), observer()];
    const { connect } = await serve(t, () => instrument(toolServer(sdk), onServer.options));
    const client = await connect({ prepare: (client) => instrument(client, onClient.options) });
    await client.listTools();
    for (const _ of [1, 2, 3, 4]) {
      await client.callTool(SEND);
      now += 1000;
    }
    for (const { calls } of [onServer, onClient]) {
      assert.deepEqual(
        analyze(calls).findings.map(({ kind, calls }) => [kind, calls.length]),
        [["retry_loop", 4]],
      );
    }
    await (await connect()).callTool(SEND);
    assert.notEqual(scopeOf(await until(() => onServer.calls[4])), scopeOf(onServer.calls[3]));
  });
}

for (const { name, sdk, serve } of setups.filter(({ isHttp }) => isHttp)) {
  test(`${name}: two logins at one URL are two servers, and a renewed one is the same`, async (t) => {
    const { options, calls } = observer({ fingerprinter: undefined, guard: createLoopGuard() });
    const { connect } = await serve(t, () => fileServer(sdk, "files"));
    async function callAs(token) {
      const client = await connect({ token, prepare: (client) => instrument(client, options) });
      await client.callTool(READ);
      return client;
    }
    const [first] = [await callAs("alice"), await callAs("bob")];
    await first.close();
    await callAs("admin");
    assert.deepEqual(
      calls.map(({ server }) => server),
      ["files", "files (2)", "files"],
    );
  });

  test(`${name}: a server that differs by its URL's query is another`, async (t) => {
    const { options, calls } = observer({ fingerprinter: undefined, guard: createLoopGuard() });
    const { connect } = await serve(t, () => instrument(fileServer(sdk, "files"), options));
    for (const project of "aba") await (await connect({ path: `/mcp?project=${project}` })).callTool(READ);
    assert.deepEqual(
      calls.map(({ server }) => server),
      ["files", "files (2)", "files"],
    );
  });
}
