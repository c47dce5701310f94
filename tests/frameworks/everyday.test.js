import "./support/node.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { chromium } from "../support/outside.js";
import { runEveryday } from "./support/everyday.js";

const { program, skip } = chromium();

const TASKS = [
  {
    query: "Are there any console errors on localhost:3000?",
    relevant: ["browser_navigate", "browser_console_messages"],
  },
  {
    query: "Summarise the Q3 report and remember the revenue figure",
    relevant: ["list_directory", "read_text_file", "create_entities"],
  },
];

test("over real servers, an agent that searches gets every tool that it needs, for fewer tokens", {
  skip,
}, async () => {
  const rows = await Array.fromAsync(runEveryday(TASKS, program, { narrow: { limit: 3 } }));
  assert.deepEqual(
    rows.map(({ whole }) => whole),
    [2, 2, 2],
  );
  assert.ok(rows.every(({ searches, tokens, allTokens }) => searches > 0 && tokens < allTokens / 2));
});
