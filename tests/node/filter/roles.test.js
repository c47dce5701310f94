import assert from "node:assert/strict";
import { test } from "node:test";
import { createToolIndex } from "toolsift";
import { recordingEmbedder, tool } from "./support.js";
import { CLINIC, WORKSPACE } from "./workspace.js";

const TOOLS = [
  ...WORKSPACE,
  tool("delete_file", "Delete a file on disk", { path: {} }),
  tool("search_papers", "Search scientific papers on a topic"),
  tool("cite_paper", "The citation of a scientific paper"),
  tool("search_code", "Search source code on a topic"),
  tool("run_tests", "Run the tests of the source code"),
];
const byTopic = (text) => [/paper/, /code/, /search/, /topic/, /currenc/, /./].map((topic) => Number(topic.test(text)));
const researcher = { role: "Researcher", goal: "Find and cite scientific papers", backstory: "Never deletes files." };
const coder = { role: "Coder", goal: "Fix source code", backstory: "Runs the tests after each change." };

test("a researcher and a coder get different tools for one task, behind those that the task names", async () => {
  for (const embed of [undefined, recordingEmbedder(byTopic)]) {
    const index = await createToolIndex(TOOLS, { embed });
    for (const [agent, own, other] of [
      [researcher, ["search_papers", "cite_paper"], "run_tests"],
      [coder, ["search_code", "run_tests"], "cite_paper"],
    ]) {
      const { names } = await index.select("search this topic", { agent, limit: 3 });
      assert.deepEqual([names[0], names.includes(own[1]), names.includes(other)], [own[0], true, false]);
      const inQuery = await index.select({ agent, runContext: { query: "search this topic" } }, { limit: 3 });
      assert.deepEqual(inQuery.names, names);
      assert.equal((await index.select("convert this currency", { agent })).names[0], "convert_currency");
    }
  }
});

test("where the task matches nothing, a role's tools stand in for the whole catalog, and it says so", async () => {
  const index = await createToolIndex(TOOLS);
  const { names, degraded } = await index.select("zeppelins", { agent: researcher });
  assert.deepEqual(
    [names.includes("search_papers"), names.includes("run_tests"), degraded],
    [true, false, "weak_match"],
  );
  const vague = await index.select("zeppelins", { agent: { instructions: "Be a brief, polite and current helper" } });
  assert.deepEqual([vague.names.length, vague.degraded], [TOOLS.length, "no_match"]);
});

test("a role gets a tool that deletes only if it or the task asks for that", async () => {
  const index = await createToolIndex([...TOOLS, ...CLINIC]);
  const deleting = async (task, agent) =>
    (await index.select(task, { agent })).names.filter((it) => /^delete/.test(it));
  const auditor = { role: "Read-only auditor", goal: "Check invoices", backstory: "Does not delete an invoice." };
  for (const task of ["look into the invoice", "the config file on disk", "refund the order, then see the invoice"]) {
    for (const agent of [researcher, auditor]) assert.deepEqual(await deleting(task, agent), [], task);
  }
  assert.equal((await deleting("delete the invoice", auditor))[0], "delete_invoice");
  assert.ok((await deleting("look into the invoice", { goal: "Delete stale invoices" })).includes("delete_invoice"));
});

test("with no task, a profile's denials and its silence about deleting count all the same", async () => {
  for (const embed of [undefined, recordingEmbedder(byTopic)]) {
    const index = await createToolIndex([...TOOLS, ...CLINIC], { embed });
    const namesFor = async (agent) => (await index.select({ agent })).names;
    const plain = { role: "Researcher", goal: "Cite scientific papers" };
    for (const denial of ["Never run tests.", "Don't read a file on disk", "Without the source code"]) {
      assert.deepEqual(await namesFor({ ...plain, backstory: denial }), await namesFor(plain), denial);
      assert.deepEqual(await namesFor({ role: denial, goal: plain.goal }), await namesFor(plain.goal), denial);
    }
    assert.ok(!(await namesFor({ role: "Clerk", goal: "Look after each invoice" })).includes("delete_invoice"));
    assert.ok((await namesFor({ role: "Clerk", goal: "Delete each stale invoice" })).includes("delete_invoice"));
  }
});

test("a profile may be text, and one that cannot be read or has options beside it is not passed over", async () => {
  const errors = [];
  const index = await createToolIndex(TOOLS, { onError: ({ message }) => errors.push(message) });
  assert.equal((await index.select({ agent: "Cite a paper" })).names[0], "cite_paper");
  assert.equal((await index.select("", { agent: "Cite a paper" })).names[0], "cite_paper");
  await assert.rejects(index.select({ agent: coder, never: ["run_tests"] }), /never belongs in the second argument/);
  assert.deepEqual(errors, []);
  for (const query of [coder, { agent: { name: "Coder" } }])
    assert.equal((await index.select(query)).degraded, "no_query");
  assert.equal(errors.filter((message) => message.includes("no task and no profile")).length, 2);
});
