// What the search tool's description says of the tools behind it.
//
// A model that sees a tool's name can tell that it suits a task in other words or another language, which no ranking by
// keywords can. So the description names every tool, and sums up only the groups whose names have no room.

import { splitServer } from "../../host/tool-names.js";
import { directoryOf, type Searchable, subjectsOf } from "./directory.js";
import { bytesOf, firstWithin, label, listWithin } from "./wording.js";

/** A host may silently truncate a longer description. So a longer one lists all its groups before any tools. */
const UNCUT_BYTES = 1500;
const MAX_GROUPS_BYTES = 600;

interface Group {
  title: string;
  members: readonly Searchable[];
  /** The rest of its line, if that has every name. */
  names: string;
}

/** A line for each group, in at most so many bytes. */
export function overview(tools: readonly Searchable[], bytes: number): string {
  if (tools.length === 0) return "";
  const directory = [...directoryOf(tools)];
  const groups = directory.map(([group, members]): Group => {
    const names = members.map(({ name }) => label(withoutServer(name, group)));
    return { title: titleOf(group, members), members, names: `: ${names.join(", ")}` };
  });
  const titlesBytes = sum(groups.map(({ title }) => bytesOf(`\n${title}`)));
  const isLong = titlesBytes + sum(groups.map(({ names }) => bytesOf(names))) > UNCUT_BYTES;
  const count = `\nBehind it ${tools.length === 1 ? "is 1 tool" : `are ${tools.length} tools`}`;
  const heading = isLong && bytes > 2 * UNCUT_BYTES ? `${count}, in ${groupsOf(tools)}.` : `${count}, by group.`;
  const isShortened = directory.some(([group, members]) =>
    members.some(({ name }) => withoutServer(name, group) !== name),
  );
  const opening = isShortened ? `${heading} Where servers share a name, write server__name.` : heading;
  const room = bytes - bytesOf(opening) - titlesBytes;
  if (room < 0) return `${count}, in ${groupsOf(tools, bytes - bytesOf(`${count}, in `))}`;
  const contents = shareOut(groups, room);
  return [opening, ...groups.map((group) => group.title + contents.get(group))].join("\n");
}

/** The groups with their sizes, on one line. */
export function groupsOf(tools: readonly Searchable[], bytes: number = MAX_GROUPS_BYTES): string {
  const titles = Array.from(directoryOf(tools), ([group, members]) => titleOf(group, members));
  return listWithin(titles, bytes);
}

/** Each group has an equal share of the room, and leaves what it does not need to the larger ones. */
function shareOut(groups: readonly Group[], bytes: number): Map<Group, string> {
  const contents = new Map<Group, string>();
  let room = bytes;
  for (const group of [...groups].sort((a, b) => bytesOf(a.names) - bytesOf(b.names))) {
    const share = room / (groups.length - contents.size);
    const content = bytesOf(group.names) <= share ? group.names : summaryOf(group.members, share);
    contents.set(group, content);
    room -= bytesOf(content);
  }
  return contents;
}

function summaryOf(members: readonly Searchable[], bytes: number): string {
  const opening = " are about ";
  const subjects = firstWithin(subjectsOf(members).map(label), bytes - opening.length);
  return subjects.length > 0 ? opening + subjects.join(", ") : "";
}

function titleOf(group: string, members: readonly Searchable[]): string {
  return `${label(group)} (${members.length})`;
}

function withoutServer(name: string, group: string): string {
  const parts = splitServer(name);
  return parts?.server === group ? parts.tool : name;
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
