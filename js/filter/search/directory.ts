// Groups the tools that a search can find, by server or by topic.

import { Finder } from "../../host/finder.js";
import { splitServer } from "../../host/tool-names.js";
import { property } from "../../host/tools.js";

/** A tool as a search knows it. */
export interface Searchable {
  name: string;
  /** Tells it from its namesakes. */
  id?: unknown;
  /** The list or namespace that it was given in. */
  group?: unknown;
}

interface Word {
  /** The shortest form that some name has. */
  written: string;
  /** The tools whose names have it. */
  holders: Searchable[];
}

const OTHER = "other";
/** A word in more than this share of the names, such as the product's, tells no tools apart. */
const MAX_TOPIC_SHARE = 0.6;
/** Words that say what is done, and not to what. */
const GENERIC_WORDS = new Set(
  `a add all an and api as at batch bulk by cancel check create data delete detail do edit execute fetch find for from
  get id in info list make mcp modify my new of on or patch post put query read remove retrieve run save search send
  set show start stop the to tool update upsert with write`.split(/\s+/),
);

const directories = new WeakMap<readonly Searchable[], Map<string, Searchable[]>>();

/** The tools by group, largest first: by server where the list or the names say it, and otherwise by topic. */
export function directoryOf<Item extends Searchable>(tools: readonly Item[]): Map<string, Item[]> {
  let directory = directories.get(tools);
  if (!directory) {
    const topicOf = topicsAmong(tools.filter((tool) => !serverOf(tool)));
    const groups = groupBy(tools, (tool) => serverOf(tool) ?? topicOf(tool));
    const size = ([name, members]: [string, Item[]]): number => (name === OTHER ? 0 : members.length);
    directory = new Map([...groups].sort((a, b) => size(b) - size(a)));
    directories.set(tools, directory);
  }
  return directory as Map<string, Item[]>;
}

/** Finds these tools by their ids, and by their names with or without the server. */
export function finderAmong<Item extends Searchable>(tools: readonly Item[]): Finder<Item> {
  return new Finder(
    tools.map((tool) => {
      const server = serverOf(tool);
      const group = server === undefined ? undefined : { name: server };
      return { id: String(tool.id ?? tool.name), name: tool.name, tool, group };
    }),
  );
}

/** A server's tools, or all that have a topic's word in their names, wherever the directory files them. */
export function membersOf<Item extends Searchable>(tools: readonly Item[], group: string): Item[] | undefined {
  const directory = directoryOf(tools);
  const wanted = group.toLowerCase();
  const filed = directory.get(group) ?? [...directory].find(([name]) => name.toLowerCase() === wanted)?.[1];
  if (filed?.some(serverOf) || wanted === OTHER) return filed;
  const members = tools.filter((tool) => wordsOf(tool).has(singular(wanted)));
  return members.length > 0 ? members : filed;
}

/**
 * The words of these tools' names, in the order in which a summary should take them. Words that cover a tool which no
 * earlier word covers go first, so that one refund tool is not lost among ten for invoices.
 */
export function subjectsOf(tools: readonly Searchable[]): string[] {
  const words = wordsAmong(tools);
  const covered = new Set<Searchable>();
  const [leading, others]: [string[], string[]] = [[], []];
  for (const { written, holders } of words.values()) {
    const isNew = holders.length <= tools.length * MAX_TOPIC_SHARE && holders.some((tool) => !covered.has(tool));
    if (isNew) for (const tool of holders) covered.add(tool);
    (isNew ? leading : others).push(written);
  }
  return [...leading, ...others];
}

/** The words of these tools' names by their singulars, commonest first. */
function wordsAmong(tools: readonly Searchable[]): Map<string, Word> {
  const words = new Map<string, Word>();
  for (const tool of tools) {
    for (const [key, written] of wordsOf(tool)) {
      const word = words.get(key) ?? { written, holders: [] };
      if (written.length < word.written.length) word.written = written;
      word.holders.push(tool);
      words.set(key, word);
    }
  }
  return new Map([...words].sort(([, a], [, b]) => b.holders.length - a.holders.length));
}

function serverOf({ name, group }: Searchable): string | undefined {
  const given = property(group, "name");
  return typeof given === "string" ? given : splitServer(name)?.server;
}

/** A tool's topic is the commonest word of its name that some other tool's has too. */
function topicsAmong(tools: readonly Searchable[]): (tool: Searchable) => string {
  const words = wordsAmong(tools);
  return (tool) => {
    const shared = Array.from(wordsOf(tool).keys(), (key) => words.get(key) as Word)
      .filter(({ holders }) => holders.length > 1)
      .sort((a, b) => b.holders.length - a.holders.length);
    const topic = shared.find(({ holders }) => holders.length <= tools.length * MAX_TOPIC_SHARE) ?? shared[0];
    return topic?.written ?? OTHER;
  };
}

/** The words of a name as it writes them, by their singulars. */
function wordsOf({ name }: Searchable): Map<string, string> {
  const own = splitServer(name)?.tool ?? name;
  const words = own.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lo}+/gu) ?? [];
  const pairs = words.map((word) => [singular(word.toLowerCase()), word.toLowerCase()] as const);
  return new Map(pairs.filter(([key]) => key.length > 1 && !GENERIC_WORDS.has(key)));
}

/** A rough singular, to match a word's forms. It may not be a real word, so the model is never shown it. */
function singular(word: string): string {
  if (word.length <= 4) return word.replace(/^(.[aeiou][^aisuw])s$/, "$1");
  return word.replace(/ies$/, "y").replace(/(?<=ch|sh|ss|x)es$|(?<![isu])s$/, "");
}

function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(item);
  }
  return groups;
}
