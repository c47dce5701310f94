// Real processes, and no OpenTelemetry provider on either side.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { instrument } from "toolsift/mcp";
import { KEY, observer, recordOf, until } from "./support/observe.js";
import { MODERN, newClient, v1, v2 } from "./support/sdks.js";

const program = fileURLToPath(new URL("programs/stdio-server.js", import.meta.url));

for (const [name, clientSdk, serverSdk, clientOptions] of [
  ["a 1.x client and a 2.x server", v1, v2],
  ["a 2.x client that probes a 1.x server's version", v2, v1, MODERN],
  ["2.x on both sides, 2026", v2, v2, MODERN],
]) {
  test(`${name} write the same records`, async (t) => {
    const { options, calls } = observer({ conversationId: "one" });
    const client = instrument(newClient(clientSdk, clientOptions), options);
    const launch = {
      command: process.execPath,
      args: [program, serverSdk.name],
      env: { TOOLSIFT_KEY: KEY },
      stderr: "pipe",
    };
    const transport = new clientSdk.StdioClient(launch);
    const logged = once(createInterface(transport.stderr), "line");
    await client.connect(transport);
    t.after(() => client.close());
    await client.callTool({ name: "find_contacts", arguments: { query: "Contacts" } });

    const [onClient, onServer] = [await until(() => calls[0]), JSON.parse(await logged)];
    assert.ok(recordOf(onServer, "query").fp);
    assert.deepEqual(onClient.attributes, onServer.attributes);
    assert.deepEqual(Object.keys(onServer), [
      "tool",
      "attributes",
      "failed",
      "outcome",
      "time",
      "endTime",
      "server",
      "definition",
    ]);
  });
}
