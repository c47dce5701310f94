// Reads the tasks of `eval`, and finds the tools that they name.

import type { ToolList } from "toolsift";
import { sharedCore } from "../core/select.js";
import { Finder } from "../host/finder.js";
import { spellingsOf } from "../host/tool-names.js";
import { readTools } from "../host/tools.js";
import { parseTaskList, type Task } from "../shared/task-list.js";
import { counted } from "../shared/wording.js";
import { Failure } from "./command.js";
import { nameOf, parseFile } from "./input.js";
import { safe, warn } from "./terminal.js";

const MAX_NAMED = 20;

/** The tasks, with the catalog's own objects for tools. A wrong name would look like a miss, so it is an error. */
export async function readTasks(path: string, tools: ToolList<object>): Promise<Task<object>[]> {
  const tasks = await parseFile(path, parseTaskList);
  const finder = new Finder(
    readTools(tools).flatMap(({ definition: { name }, ...entry }) =>
      typeof name === "string" ? { ...entry, id: name, name } : [],
    ),
  );
  const wrongLines = new Map<string, number>();

  function toolsNamed(name: string, line: number): object[] {
    const slots = finder.named(name.trim());
    const isClear = slots.length === 1 || finder.lookUp(name.trim());
    if (!isClear && !wrongLines.has(name)) wrongLines.set(name, line);
    return slots.flatMap((slot) => finder.entries[slot]?.tool ?? []);
  }

  const resolved = tasks.map((task) => ({
    ...task,
    needs: task.needs.map((names) => names.flatMap((name) => toolsNamed(name, task.line))),
  }));
  if (wrongLines.size === 0) return resolved;
  for (const [name, line] of [...wrongLines].slice(0, MAX_NAMED)) {
    warn(safe(`toolsift: ${nameOf(path)}:${line}: ${whatIsWrong(name, finder)}`));
  }
  throw new Failure(`correct ${counted(wrongLines.size, "name")} in ${nameOf(path)}, or add the tools to the catalog`);
}

function whatIsWrong(name: string, finder: Finder<object>): string {
  const candidates = finder.named(name.trim()).map((slot) => finder.entries[slot]?.name);
  if (candidates.length > 0) return `${JSON.stringify(name)} may be any of ${candidates.join(", ")}`;
  const near = spellingsOf(name).map((spelling) => sharedCore().didYouMean(spelling, finder.spellings));
  return `the catalog has no tool ${JSON.stringify(name)}${near.find(Boolean) ?? ""}`;
}
