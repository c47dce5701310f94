// The `--hints` of `rank`, `eval` and the proxy.

import type { Hints } from "toolsift";
import { FileFault, isObject } from "../shared/files.js";
import { parseTyped } from "../shared/typed-json.js";
import { parseFile } from "./input.js";

const EXAMPLE = 'Write one object, such as {"get_balance": ["how much money do we have"]}';

/** The hints in the file that `--hints` names, or none without one. */
export async function readHints(path: string | undefined): Promise<Hints> {
  return path === undefined ? {} : parseFile(path, parseHints);
}

function parseHints(text: string): Hints {
  const objects = parseTyped(text, EXAMPLE);
  const stray = objects.find(({ value }) => !isObject(value));
  if (stray || objects.length === 0) throw new FileFault(`no object of hints here. ${EXAMPLE}`, stray?.line);
  // Hints are pasted in one by one, so a tool may come twice. `JSON.parse` would keep only its last entry.
  const hints = new Map<string, string[]>();
  for (const { key = "", value, line } of objects.flatMap((object) => object.parts)) {
    const texts = [value].flat();
    if (!texts.every((each) => typeof each === "string")) {
      throw new FileFault(`${JSON.stringify(key)} must have a string or a list of strings. ${EXAMPLE}`, line);
    }
    hints.set(key, [...(hints.get(key) ?? []), ...texts]);
  }
  return Object.fromEntries(hints);
}
