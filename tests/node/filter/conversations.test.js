import assert from "node:assert/strict";
import { test } from "node:test";
import { createToolIndex } from "toolsift";
import { tool } from "./support.js";
import { WORKSPACE } from "./workspace.js";

/** A request, a call of one tool, and its answer. */
const turn = (request, name, answer = "ok") => [
  { role: "user", content: request },
  { role: "assistant", tool_calls: [{ id: "1", type: "function", function: { name, arguments: "{}" } }] },
  { role: "tool", tool_call_id: "1", content: answer },
];

test("new matches take the room of the stalest tools, and the rest keep their order", async () => {
  const subjects = ["invoice", "calendar", "ticket", "recipe", "flight"];
  const kinds = ["archive", "export", "merge", "print", "share", "sort", "tag", "count", "lock", "scan"];
  const index = await createToolIndex(subjects.flatMap((subject) => kinds.map((kind) => tool(`${kind}_${subject}`))));
  let previous = [];
  for (const subject of subjects) {
    const { ids } = await index.select(`use tag_${subject}`, { previous, limit: 10 });
    const kept = previous.filter((id) => ids.includes(id));
    assert.ok(ids.includes(`tag_${subject}`) && ids.length === 10);
    assert.deepEqual(ids.slice(0, kept.length), kept);
    assert.ok(kept.length >= previous.length / 2, "A new subject does not cost the whole cache.");
    previous = ids;
  }
  const { ids } = await index.select("recipe", { previous, limit: 10 });
  assert.ok(ids.filter((id) => id.endsWith("recipe")).length >= 5);
});

test("of earlier tools that no longer match, the oldest goes first", async () => {
  const index = await createToolIndex(WORKSPACE);
  const previous = ["audit_trail", "unlock_vault", "play_song"];
  const { ids } = await index.select("forecast", { previous, limit: 3 });
  assert.deepEqual(ids, ["unlock_vault", "play_song", "get_weather"]);
});

test("a tool that was just used stays, with the steps that follow it", async () => {
  const index = await createToolIndex(WORKSPACE);
  const { names, companions } = await index.select(turn("What is the forecast?", "browser_navigate"));
  assert.equal(names[0], "get_weather");
  assert.ok(names.includes("browser_navigate"));
  assert.equal(companions.find(({ name }) => name === "browser_click")?.broughtBy, "browser_navigate");
  const hidden = await index.select(turn("What is the forecast?", "browser_navigate"), { never: ["browser_navigate"] });
  assert.deepEqual(hidden.names, ["get_weather"]);
});

test("what usually follows a used tool is offered next", async () => {
  const index = await createToolIndex(WORKSPACE);
  await index.learnFrom([
    ["unlock_vault", "audit_trail"],
    ["unlock_vault", "audit_trail"],
    ...Array(40).fill(["get_weather"]),
  ]);
  const { companions } = await index.select(turn("What is the forecast?", "unlock_vault"));
  const { broughtBy, reason } = companions.find(({ name }) => name === "audit_trail");
  assert.deepEqual([broughtBy, reason], ["unlock_vault", "learned"]);
});

test("an answer adds only the tools that it names exactly, within never and only, and behind the matches", async () => {
  const index = await createToolIndex([...WORKSPACE, tool("reset")]);
  const added = async (answer, options) => {
    const { names } = await index.select(turn("What is the forecast?", "get_weather", answer), options);
    assert.equal(names[0], "get_weather");
    return names.slice(1);
  };
  assert.deepEqual(await added("Not paid for. Call refund_payment."), ["refund_payment"]);
  assert.deepEqual(await added('{"next":"unlock_vault"} or `reset`'), ["unlock_vault", "reset"]);
  assert.deepEqual(await added("Refund the payment, reset, UNLOCK_VAULT, unlock_vault_now, my_play_song"), []);
  assert.deepEqual(await added("Call unlock_vault", { never: ["unlock_*"] }), []);
  assert.deepEqual(await added("Call unlock_vault", { only: ["get_*", "play_song"] }), []);
  assert.deepEqual(await added("Call unlock_vault", { limit: 1 }), []);
  assert.equal((await added(WORKSPACE.map(({ name }) => name).join(" "))).length, 5);
});

test("a per-tool filter sees what a later step's answer names", async () => {
  const keep = (await createToolIndex(WORKSPACE)).toolFilter();
  const vault = WORKSPACE.find(({ name }) => name === "unlock_vault");
  assert.equal(await keep(turn("The forecast", "get_weather"), vault), false);
  assert.equal(await keep(turn("The forecast", "get_weather", "Call unlock_vault first"), vault), true);
});
