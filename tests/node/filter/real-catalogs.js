import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { indexOf } from "./support.js";

const folder = new URL("../../../../shared/retrieval/catalogs/", import.meta.url);

export const skip = !existsSync(folder) && "the real servers' tool lists are not beside this checkout";

/** Model-labelled tasks for the tool lists of five public servers. */
const TASKS = {
  memory: {
    "Search the graph for what we know about Ana": ["search_nodes"],
    "Create an entity for the new supplier and a relation to our plant": ["create_entities", "create_relations"],
  },
  filesystem: {
    "Rename notes.txt to todo.txt": ["move_file"],
    "List the directory, then read the text of the newest file": ["list_directory", "read_text_file"],
  },
  notion: {
    "Add a comment to the launch page": ["API-create-a-comment"],
    "List all the users of the workspace": ["API-get-users"],
  },
  playwright: {
    "Navigate to https://example.com and take a screenshot": ["browser_navigate", "browser_take_screenshot"],
    "Go to https://example.com and take a screenshot": ["browser_navigate", "browser_take_screenshot"],
    "Choose Norway in the country dropdown": ["browser_select_option"],
  },
  github: {
    "Create a branch and open a new pull request from it": ["create_branch", "create_pull_request"],
    "Why did the last workflow job fail? Show its logs": ["get_job_logs"],
  },
};

/** The default selection holds the needed tools, and leaves out a good part of the list. */
export async function checkRealCatalogs(options) {
  for (const [server, tasks] of Object.entries(TASKS)) {
    const { index, errors } = await indexOf(JSON.parse(readFileSync(new URL(`${server}.json`, folder))), options);
    assert.deepEqual(errors, []);
    for (const [task, needed] of Object.entries(tasks)) {
      const { names } = await index.select(task);
      assert.deepEqual(
        needed.filter((name) => !names.includes(name)),
        [],
        task,
      );
      assert.ok(names.length <= Math.min(20, index.tools.length * 0.7), `${task}: ${names.length} tools`);
    }
  }
}
