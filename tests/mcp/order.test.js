// What happens to other messages while a call waits for a list.

import assert from "node:assert/strict";
import { test } from "node:test";
import { createToolIndex } from "toolsift";
import { instrument } from "toolsift/mcp";
import { until } from "./support/observe.js";
import { join, newClient, sdks } from "./support/sdks.js";
import { through } from "./support/search.js";
import { handlerServer, text, tool } from "./support/servers.js";

const WRITE = { name: "write", arguments: { query: "a", intent: "why" } };

for (const sdk of sdks) {
  for (const [side, mode] of [
    ["server", "search"],
    ["server", "intent"],
    ["client", "intent"],
  ]) {
    test(`${sdk.name} ${side}, ${mode}: requests queue behind a held call; pings and cancellations do not`, async (t) => {
      const events = [];
      let answer;
      const list = () => new Promise((resolve) => (answer = resolve));
      const server = handlerServer(sdk, { list, call: () => text(`${events.push("call")}`) });
      for (const name of ["kept", "cancelled"]) {
        server.registerResource(name, `test://${name}`, {}, () => events.push(name) && { contents: [] });
      }
      const client = newClient(sdk);
      const options = mode === "search" ? { search: { index: await createToolIndex([]) } } : { captureIntent: true };
      instrument({ server, client }[side], options);
      await join(t, sdk, server, client);

      const calling = client.callTool(mode === "search" ? through(WRITE) : WRITE);
      await until(() => answer);
      const reading = client.readResource({ uri: "test://kept" });
      await assert.rejects(client.readResource({ uri: "test://cancelled" }, { timeout: 20 }));
      await client.ping();
      await server.server.ping();
      assert.deepEqual(events, []);

      answer({ tools: [tool("write")] });
      await Promise.all([calling, reading]);
      await client.readResource({ uri: "test://kept" });
      assert.deepEqual(events, ["call", "kept", "kept"]);
    });
  }
}
