// A query and a tool that write one thing in two ways.

import assert from "node:assert/strict";
import { test } from "node:test";
import { createToolIndex } from "toolsift";
import { ranked, tool } from "./support.js";

for (const [query, name, description] of [
  ["webhook", "t", "Register a web hook"],
  ["webhooks", "add_web_hook"],
  ["web hook", "t", "List the webhooks"],
  ["time sheet", "timesheet_add"],
  ["my time sheets", "timesheet_add"],
  ["invocies", "list_invoices"],
  ["invocies", "get_invoice"],
  ["refnud", "refund_order"],
  ["refnud", "list_refunds"],
  ["calender", "calendar"],
  ["the adress", "t", "Look up an address"],
  ["subscripttion", "t", "End a subscription"],
  ["the folder", "list_directory"],
  ["bbc.co.uk/news", "t", "Fetch a URL"],
  ["src/server.ts", "t", "Show a file"],
]) {
  test(`"${query}" finds ${description ?? name}`, async () => {
    const index = await createToolIndex([tool("play_song", "Play music"), tool(name, description)]);
    assert.deepEqual(await ranked(index, query), [name]);
  });
}

test("a word that the catalog has is never respelled, unless only hidden tools have it", async () => {
  const index = await createToolIndex([tool("start_trial"), tool("audit_trail")]);
  assert.deepEqual(await ranked(index, "trial"), ["start_trial"]);
  assert.deepEqual(await ranked(index, "trial", { never: ["start_trial"] }), ["audit_trail"]);
});

test("short words, first letters and the halves of two tools are left alone", async () => {
  const index = await createToolIndex(["main", "from_form", "get_car", "feed_pet", "ticket"].map((name) => tool(name)));
  for (const query of ["mail", "carpet", "wicket", "farm"]) assert.deepEqual(await ranked(index, query), [], query);
});

test("a name counts without its server's prefix", async () => {
  for (const prefix of ["mcp__team__", "team.", "team/", "team_"]) {
    const names = ["get_brief", "get_brief_history", "list_rules", "list_rules_for_brief"].map((name) => prefix + name);
    const tools = names.map((name, place) => tool(name, place % 2 ? "Get the brief, or list the rules" : "Text"));
    const index = await createToolIndex(tools);
    assert.deepEqual((await ranked(index, "get_brief, list_rules", { limit: 2 })).sort(), [names[0], names[2]]);
    assert.deepEqual((await index.select("get_brief, list_rules")).names.slice(0, 2).sort(), [names[0], names[2]]);
  }
});

test("a definition is indexed however its reference is escaped", async () => {
  for (const [key, $ref] of [
    ["My Type", "#/$defs/My%20Type"],
    ["a/b", "#/$defs/a~1b"],
  ]) {
    const inputSchema = { properties: { value: { $ref } }, $defs: { [key]: { description: "A zeppelin" } } };
    assert.deepEqual(await ranked(await createToolIndex([{ name: "t", inputSchema }]), "zeppelin"), ["t"]);
  }
});
