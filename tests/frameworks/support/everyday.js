// A scripted agent over the real filesystem, memory and Playwright servers. It knows which tools a task needs and calls
// them in turn, on a folder and a loopback page of its own. When it lacks one, it searches by that tool's purpose.

import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createToolIndex } from "toolsift";
import { AI, LANGCHAIN } from "./frameworks.js";
import { aiTools, filesystem, langChainTools, memory, playwright } from "./servers.js";

const PAGE = "<!doctype html><title>Shop</title><input aria-label=Name><button>Sign up</button>";

/** What the agent says that it wants, by the first of the tools that would do. */
const PURPOSES = {
  browser_navigate: "open a web page",
  browser_take_screenshot: "capture a picture of the page",
  browser_snapshot: "see what is on the page",
  browser_type: "enter text into a field",
  browser_click: "press a button on the page",
  browser_console_messages: "see errors that the page logged",
  list_directory: "see which files are in a folder",
  read_text_file: "get the contents of a file",
  edit_file: "change some text in a file",
  write_file: "save text to a file",
  create_directory: "make a new folder",
  move_file: "put a file in another folder",
  create_entities: "store a fact in memory",
  search_nodes: "look up what is known about something",
};

function argumentsFor(folder, url) {
  const [path, here] = [join(folder, "notes.txt"), { path: folder }];
  return {
    browser_navigate: { url },
    browser_take_screenshot: { type: "png", scale: "css" },
    browser_find: { text: "Sign up" },
    browser_evaluate: { function: "() => document.title" },
    browser_type: { target: "input", text: "Ada" },
    browser_fill_form: { fields: [{ name: "Name", type: "textbox", target: "input", value: "Ada" }] },
    browser_click: { target: "button" },
    browser_console_messages: { level: "error" },
    list_directory: here,
    list_directory_with_sizes: here,
    directory_tree: here,
    search_files: { ...here, pattern: "*.txt" },
    read_file: { path },
    read_text_file: { path },
    read_multiple_files: { paths: [path] },
    edit_file: { path, edits: [{ oldText: "teh", newText: "the" }] },
    write_file: { path, content: "News" },
    create_directory: { path: join(folder, "pdf") },
    move_file: { source: path, destination: join(folder, "pdf", "notes.txt") },
    create_entities: { entities: [{ name: "Team", entityType: "group", observations: [] }] },
    add_observations: { observations: [{ entityName: "Team", contents: ["Likes mornings"] }] },
    search_nodes: { query: "Team" },
    open_nodes: { names: ["Team"] },
  };
}

/** A search that misses says to list the tools. The agent then does so, and asks for one that it sees there. */
function scriptFor({ relevant }, args, totals) {
  const needs = relevant.map((need) => [need].flat());
  const searches = [
    (need) => ({ query: PURPOSES[need[0]] }),
    () => ({ query: "*" }),
    (need, listing) => ({ names: need.filter((name) => listing.includes(`"${name}"`)).slice(0, 1) }),
  ];
  let tries = 0;
  return ({ offered, answers }) => {
    const [need] = needs;
    const name = need?.find((each) => offered.includes(each));
    if (name) {
      needs.shift();
      tries = 0;
      return [[name, args[name] ?? {}]];
    }
    if (!need || tries === searches.length) return [];
    if (tries < 2) totals[tries === 0 ? "lacked" : "listed"]++;
    return [["search_tools", searches[tries++](need, answers.at(-1))]];
  };
}

async function tokensOf(definitions) {
  return (await (await createToolIndex(definitions)).select()).catalogTokens;
}

async function runTasks(framework, tools, tasks, { folder, url, options }) {
  const calls = [];
  const run = await framework.agent(tools, { ...options, onCall: (call) => calls.push(call) });
  const everything = await framework.agent(tools, { always: ["*"], search: false });
  const [{ tools: catalog }] = (await everything("", () => [])).views;
  const totals = {
    tools: catalog.length,
    whole: 0,
    lacked: 0,
    listed: 0,
    searches: 0,
    steps: 0,
    tokens: 0,
    allTokens: 0,
    listChanges: 0,
  };
  for (const task of tasks) {
    writeFileSync(join(folder, "notes.txt"), "teh notes");
    rmSync(join(folder, "pdf"), { recursive: true, force: true });
    const { views } = await run(task.query, scriptFor(task, argumentsFor(folder, url), totals));
    const made = calls.splice(0);
    const worked = (name) => made.some(({ tool, failed }) => tool === name && !failed);
    if (task.relevant.every((need) => [need].flat().some(worked))) totals.whole++;
    else console.error(`Not done: ${task.query}: ${views.at(-1).answers.join("\n")}`);
    totals.searches += made.filter(({ tool }) => tool === "search_tools").length;
    totals.steps += views.length;
    totals.listChanges += views
      .slice(1)
      .filter(({ offered }, step) => `${offered}` !== `${views[step].offered}`).length;
    for (const view of views) totals.tokens += await tokensOf(view.tools);
    // With every tool on offer, there is a step for each call and one to finish.
    totals.allTokens += (task.relevant.length + 1) * (await tokensOf(catalog));
  }
  return totals;
}

/** Yields the totals of each framework with each of these named sets of options. */
export async function* runEveryday(tasks, chromium, variants) {
  const folder = mkdtempSync(join(tmpdir(), "toolsift-"));
  const site = createServer((_request, response) => response.setHeader("content-type", "text/html").end(PAGE));
  await once(site.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${site.address().port}`;
  const servers = { files: filesystem(folder), memory: memory(folder), browser: playwright(folder, chromium, url) };
  writeFileSync(join(folder, "memory.jsonl"), '{"type":"entity","name":"Team","entityType":"group","observations":[]}');
  try {
    for (const [connect, frameworks] of [
      [aiTools, AI.slice(0, 2)],
      [langChainTools, [LANGCHAIN]],
    ]) {
      const { tools, close } = await connect(servers);
      try {
        for (const framework of frameworks) {
          for (const [variant, options] of Object.entries(variants)) {
            yield {
              framework: framework.name,
              variant,
              ...(await runTasks(framework, tools, tasks, { folder, url, options })),
            };
          }
        }
      } finally {
        await close();
      }
    }
  } finally {
    site.close();
    rmSync(folder, { recursive: true });
  }
}
