import assert from "node:assert/strict";
import { test } from "node:test";
import { Agent, MCPServerStreamableHttp, Runner, setTraceProcessors, setTracingDisabled } from "@openai/agents";
import { assistantMessage, functionCall, ScriptedModel } from "@openai/agents/testing";
import { createSemanticToolFilter, createToolIndex } from "toolsift";
import { namesOf } from "./support/search.js";
import { toolServer } from "./support/servers.js";
import { statelessSetups } from "./support/setups.js";

setTracingDisabled(true);
setTraceProcessors([]);

const embed = (texts) =>
  texts.map((text) => [/people/, /bill/, /exception|Sleep/].map((topic) => Number(topic.test(text))));

const FILTERS = {
  async "index.toolFilter()"() {
    const index = await createToolIndex([]);
    return { toolFilter: index.toolFilter(), prepare: index.update };
  },
  createSemanticToolFilter() {
    const toolFilter = createSemanticToolFilter({ embed });
    return { toolFilter, prepare: toolFilter.warm };
  },
};

for (const [name, makeFilter] of Object.entries(FILTERS)) {
  test(`${name} is a toolFilter as it is`, async (t) => {
    const [{ sdk, serve }] = statelessSetups;
    const { url } = await serve(t, () => toolServer(sdk));
    const { toolFilter, prepare } = await makeFilter();
    const server = new MCPServerStreamableHttp({ url: url.href, toolFilter, cacheToolsList: true });
    await server.connect();
    t.after(() => server.close());
    await prepare(await server.listTools());

    async function run(context, ...steps) {
      const model = new ScriptedModel([...steps, [assistantMessage("done")]]);
      const agent = new Agent({ name: "clerk", instructions: "You bill each customer.", model, mcpServers: [server] });
      assert.equal((await new Runner().run(agent, "Go on.", { context })).finalOutput, "done");
      return model.lastCall.request;
    }

    const find = functionCall("find_contacts", { query: "Ada" }, { callId: "1" });
    const { tools, input } = await run({ query: "look up people" }, [find]);
    assert.deepEqual(namesOf(tools), ["find_contacts"]);
    assert.match(JSON.stringify(input), /found Ada/);
    // With no task in the run context, the agent's instructions are the query.
    assert.deepEqual(namesOf((await run({})).tools), ["send_invoice"]);
  });
}
