// Which files in a folder are logs, and their order. The command and the viewer both follow these rules.

interface Named {
  name: string;
}

/** How much of a file `startsLikeLog` needs. */
export const START_BYTES = 256;

/** Folders that are large and never hold an agent's logs. */
const UNVISITED = new Set(["node_modules", ".git"]);
const HARBOR_SESSIONS = /^(?:qwen-sessions|gemini-cli\.trajectory\.jsonl?)$/;
/** Also rotated and compressed: `app.log.2.gz`. */
const LOG_NAME = /\.(?:jsonl?|ndjson|har|log|gz|zst)(?:[.-][^/\\]*)?$/i;
/** A byte order mark, the zeros of a wide encoding, and a terminal's colours. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code begins with one
const INVISIBLE = /[\0\xbb\xbf\xef\xfe\xff]|\x1b\[[\d;]*m/g;
/** A bracket, or what Docker Compose or a logger puts before a line: a service, a time or a level. */
const LOG_START =
  /^\s*(?:[[{]|Attaching to |[\w.@/-]+ +\| |(?:\d{4}[-/]\d\d[-/]\d\d[T ]|\w{3} +\d+ )?\d\d:\d\d:\d\d|(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR)\b)/;
/** Hosts save large answers beside a session, and an answer may look like a log. */
const SAVED_ANSWER =
  /(?:^|[/\\])tool-(?:results|outputs?)[/\\](?:.*\.txt|tool_\w+)$|[\da-f-]{36}[/\\]tool-results[/\\]|_[\da-f]+\.output$/;
/** A log's own name, and what a rotation has added: a count from the newest as in `.2`, or a date. */
const ROTATED = /^(.*?)(?:\.(\d{1,3})|[.-](\d{4}[\d_T.-]*))?(?:\.gz)?$/s;

/** Whether a folder within a folder is searched for logs. */
export function isVisited(name: string): boolean {
  return !UNVISITED.has(name);
}

/** The entries of the folder of this name that may hold logs, in the order to read them. */
export function entriesToRead<Entry extends Named>(folder: string, entries: Entry[]): Entry[] {
  const sorted = withoutCopies(folder, entries).toSorted((a, b) => (a.name < b.name ? -1 : 1));
  return inLogOrder(sorted, ({ name }) => name);
}

/**
 * In a trial's `agent` folder, Harbor keeps the agent's own logs beside the trajectory that it made from them, so only
 * one is read. The trajectory loses errors of Codex, Gemini CLI and Qwen Code, whose sessions are therefore preferred.
 */
function withoutCopies<Entry extends Named>(folder: string, entries: Entry[]): Entry[] {
  const has = (name: string) => entries.some((entry) => entry.name === name);
  if (folder !== "agent" || !has("trajectory.json")) return entries;
  const sessions = entries.filter(
    ({ name }) => HARBOR_SESSIONS.test(name) || (name === "sessions" && has("codex.txt")),
  );
  return sessions.length > 0 ? sessions : entries.filter(({ name }) => name.startsWith("trajectory."));
}

/** Whether a file in a folder may be a log. Where its path does not tell, ask `startsLikeLog`. */
export function isLogByName(path: string): boolean | undefined {
  if (SAVED_ANSWER.test(path)) return false;
  return LOG_NAME.test(path) || undefined;
}

/** Whether a file that is ignored should be named: one of JSON may be a log in an unknown shape. */
export function isJsonByName(path: string): boolean {
  return /\.(?:jsonl?|ndjson)(?:[.-][^/\\]*)?$/i.test(path);
}

/** Whether a file's first bytes may be those of a log. */
export function startsLikeLog(start: Uint8Array): boolean {
  return LOG_START.test(String.fromCharCode(...start).replace(INVISIBLE, ""));
}

/** The order in which to read paths. A shell expands `part-*` in lexical order, and any other order is the user's own. */
export function inNamedOrder(paths: string[]): string[] {
  const isLexical = paths.every((path, place) => path >= (paths[place - 1] ?? ""));
  return isLexical ? inLogOrder(paths, String) : paths;
}

/** Whether two files are one log before and after a rotation, as `calls.jsonl.1` and `calls.jsonl` are. */
export function isRotation(a: string, b: string): boolean {
  const [base = "", other] = [a, b].map((name) => ROTATED.exec(name)?.[1]);
  return base === other && LOG_NAME.test(base) && a.replace(/\.gz$/, "") !== b.replace(/\.gz$/, "");
}

/**
 * Puts the parts of each log in the order in which they were written, which is all that calls with no times have:
 * `part-9` before `part-10`, and `calls.jsonl.2` before `calls.jsonl.1` before `calls.jsonl`. Other files keep their places.
 */
function inLogOrder<Item>(items: readonly Item[], nameOf: (item: Item) => string): Item[] {
  const parts = items.map((item) => ({ item, ...partOf(nameOf(item)) }));
  const logs = new Map<string, typeof parts>();
  for (const part of parts.toSorted((a, b) => (a.order < b.order ? 1 : -1))) {
    if (!logs.get(part.log)?.push(part)) logs.set(part.log, [part]);
  }
  return parts.map(({ log, item }) => logs.get(log)?.pop()?.item ?? item);
}

/** The parts of a log differ only in their numbers. `order` sorts as text. */
function partOf(name: string): { log: string; order: string } {
  const [, base = "", age = "0", date = "~"] = ROTATED.exec(name) ?? [];
  const padded = (text: string) => text.replace(/\d+/g, (digits) => digits.padStart(20, "0"));
  // A number after an extension counts rotations, so a higher one is older. In `part.10`, a higher one is newer.
  const rank = /\.[a-z]+$/i.test(base) ? 1000 - Number(age) : age;
  return { log: base.replace(/\d+/g, "0"), order: padded(`${base} ${date} ${rank}`) };
}
