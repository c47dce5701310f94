import assert from "node:assert/strict";
import { test } from "node:test";
import { instrument } from "toolsift/mcp";
import { observer, recordOf } from "./support/observe.js";
import { newClient } from "./support/sdks.js";
import { handlerServer, tool } from "./support/servers.js";
import { httpSetups } from "./support/setups.js";

for (const { name, sdk, serve } of httpSetups.filter(({ isModern }) => !isModern)) {
  test(`${name}: a client with an authProvider sends no list of its own, and learns from the app's`, async (t) => {
    const list = t.mock.fn(() => ({ tools: [tool("find")] }));
    const { url } = await serve(t, () => handlerServer(sdk, { list }));
    const authProvider = {
      clientInformation: () => ({ client_id: "app" }),
      tokens: () => ({ access_token: "alice", token_type: "Bearer" }),
    };
    const { options, calls, errors } = observer();
    const client = instrument(newClient(sdk), options);
    await client.connect(new sdk.HttpClient(url, { authProvider }));
    t.after(() => client.close());
    const find = () => client.callTool({ name: "find", arguments: { query: "a" } });

    for (const _ of [1, 2]) await find();
    assert.deepEqual([list.mock.callCount(), recordOf(calls[1], "query"), errors.length], [0, undefined, 1]);
    assert.match(errors[0], /must call listTools\(\)/);
    await client.listTools();
    await find();
    assert.ok(recordOf(calls[2], "query").eq);
  });
}
