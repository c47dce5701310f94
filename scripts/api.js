// npm run api: writes the public declarations, without comments, to docs/api.txt.
// A test compares the two, so that a change to the API shows in review.

import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildPackage } from "./build/package.js";
import { root } from "./setup/run.js";

const ENTRIES = {
  toolsift: "index.d.ts",
  "toolsift/mcp": "mcp/index.d.ts",
  "toolsift/otel": "otel/index.d.ts",
  "toolsift/agent": "agent/index.d.ts",
  "toolsift/ai": "agent/ai/index.d.ts",
  "toolsift/langchain": "agent/langchain/index.d.ts",
};
const DECLARATION = /^(?:export )?(?:declare )?(?:interface|type|function|const) (\w+)/;

/**
 * tsc starts each top-level statement, and no other line, with a letter.
 * @param {string} file
 * @returns {string[]}
 */
function statementsOf(file) {
  const text = readFileSync(file, "utf8").replace(/^ *\/\*\*[\s\S]*?\*\/\n|^\/\/.*\n/gm, "");
  return text.split(/^(?=[a-z])/m).map((statement) => statement.trim());
}

/**
 * The names that a file imports or re-exports, each with the file that it comes from.
 * @param {string} file
 * @param {"import" | "export"} keyword
 * @returns {[string, string][]}
 */
function linksOf(file, keyword) {
  return statementsOf(file).flatMap((statement) => {
    const [, names, path] =
      statement.match(new RegExp(`^${keyword} (?:type )?(\\*|{[^}]*}) from "(\\..*)\\.js"`)) ?? [];
    if (!names || !path) return [];
    const source = join(dirname(file), `${path}.d.ts`);
    if (names === "*") return linksOf(source, keyword);
    return Array.from(
      names.matchAll(/(\w+)\s*[,}]/g),
      ([, name = ""]) => /** @type {[string, string]} */ ([name, source]),
    );
  });
}

/**
 * Adds a declaration, and every one that it mentions.
 * @param {string} name
 * @param {string} file
 * @param {Map<string, string>} found Each declaration's name, by its text.
 */
function collect(name, file, found) {
  const own = statementsOf(file).filter((statement) => statement.match(DECLARATION)?.[1] === name);
  const source = [...linksOf(file, "import"), ...linksOf(file, "export")].find(([linked]) => linked === name)?.[1];
  if (source) collect(name, source, found);
  for (const text of own.map((statement) => statement.replace(/^(export )?(declare )?/, ""))) {
    if (found.has(text)) continue;
    found.set(text, name);
    for (const mentioned of new Set(text.match(/\b[A-Z]\w+/g))) collect(mentioned, file, found);
  }
}

/** @returns {string} The surface of the built package. */
export function surface() {
  const sections = Object.entries(ENTRIES).map(([entry, path]) => {
    const exported = linksOf(join(root, "dist", "types", path), "export");
    /** @type {Map<string, string>} */
    const found = new Map();
    for (const [name, file] of exported) collect(name, file, found);
    const sorted = [...found].sort(([, a], [, b]) => a.localeCompare(b, "en"));
    const lines = sorted.map(([text, name]) => (exported.some(([other]) => other === name) ? `export ${text}` : text));
    return `// ${entry}\n\n${lines.join("\n")}\n`;
  });
  return sections.join("\n");
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  await buildPackage("dev");
  writeFileSync(join(root, "docs", "api.txt"), surface());
}
