import { createToolIndex } from "toolsift";

const WHY_ALL = { no_query: "There is no task", no_match: "No tool matches", embedder: "The embedder failed" };

/**
 * Picks tools for a task, by keywords alone, and prints the choice.
 * @param {import("./servers.js").Server[]} servers
 * @param {string} task
 */
export async function pickTools(servers, task) {
  const index = await createToolIndex(servers.flatMap(({ tools }) => tools));
  const { tools, matches, tokens, catalogTokens, degraded } = await index.select(task);

  console.log(`Task: ${JSON.stringify(task)}\n`);
  for (const { name, score, terms } of matches) {
    console.log(`  ${"█".repeat(Math.ceil(score * 10)).padEnd(10)}  ${name.padEnd(32)}${terms.join(", ")}`);
  }
  if (degraded) console.log(`  ${WHY_ALL[degraded]}, so the filter fails open.`);

  const saved = catalogTokens - tokens;
  const share = Math.round((100 * saved) / catalogTokens);
  console.log(`\nKept ${tools.length} of ${index.tools.length} tools, which saves about ${saved} tokens (${share}%).`);
}
