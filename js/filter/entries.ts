import type { Core } from "../core/select.js";
import { sendEach } from "../core/send.js";
import { type OnError, shielded } from "../host/report.js";
import { type Definition, type ListedTool, property, readTools, type ToolGroup, type ToolList } from "../host/tools.js";
import { clip, limits } from "./limits.js";
import type { ToolIndexOptions } from "./types.js";

/** One of the caller's tools, as the index knows it. */
export interface Entry<Tool> {
  id: string;
  name: string;
  tool: Tool;
  group?: ToolGroup | undefined;
  /** What the core reads. */
  sent: object;
  /** What is known about its server. */
  server?: string | undefined;
}

type Callbacks<Tool> = Pick<ToolIndexOptions<Tool>, "id" | "countTokens" | "describeServer">;

const MAX_NAMED = 10;

/** Reads a tool list. Whatever is wrong with its tools goes into one report, and spoils no others. */
export function readEntries<Tool>(list: ToolList<Tool>, callbacks: Callbacks<Tool>, report: OnError): Entry<Tool>[] {
  const entries: Entry<Tool>[] = [];
  const problems: string[] = [];
  const ids = new Set<string>();
  const tools = readTools(list, limits().tools);
  const shared = namesInSeveralGroups(tools);
  for (const [position, { tool, definition, group }] of tools.entries()) {
    const { name } = definition;
    if (typeof name !== "string" || name.trim() === "") {
      problems.push(`the tool at position ${position} has no name, and is left out`);
      continue;
    }
    const complain = (problem: string) => problems.push(`${JSON.stringify(clip(name, 100))} ${problem}`);
    const id = group && !callbacks.id && shared.has(name) ? `${group.name}.${name}` : idOf(tool, name, callbacks);
    const tokens = shielded(() => callbacks.countTokens?.(tool, name));
    const isCounted = typeof tokens === "number" && tokens >= 0 && Number.isFinite(tokens);
    if (id === undefined) complain("got no text from `id`, and goes by its name");
    if (callbacks.countTokens && !isCounted) complain("got no number from `countTokens`, and is estimated");
    if (typeof (definition.description ?? "") !== "string") complain("has a description that is not text");
    if (typeof (definition.inputSchema ?? {}) !== "object") complain("has an input schema that is not an object");
    if (definition.isUnread) complain("has an input schema that cannot be read at once, and is indexed without it");
    // A provider's own tool has only its type to go by, and a list may have one of them for each MCP server.
    const goesByType = property(tool, "type") === name && property(tool, "name") === undefined;
    if (ids.has(id ?? name) && !goesByType) complain("has the id of another tool: pass `id` to tell them apart");
    ids.add(id ?? name);
    const sent = forCore(id ?? name, definition, isCounted ? tokens : undefined);
    const described = shielded(() => callbacks.describeServer?.(tool, name));
    const about = typeof described === "string" ? [described] : [group?.name, group?.namespace?.description];
    const server = clip(about.filter((text) => typeof text === "string").join("\n"));
    entries.push({ id: id ?? name, name, tool, group, sent, server });
  }
  if (problems.length > 0) {
    const more = problems.length > MAX_NAMED ? `; and ${problems.length - MAX_NAMED} more` : "";
    report(new Error(`toolsift: ${problems.slice(0, MAX_NAMED).join("; ")}${more}`));
  }
  return entries;
}

const contentIds = new WeakMap<object, string>();

/** The entries by a hash of what the index reads of them. Of entries with equal hashes, the last is kept. */
export function byContentId<Tool>(core: Core, entries: readonly Entry<Tool>[]): Map<string, Entry<Tool>> {
  const { chunk, tool: budget } = limits();
  const unknown = entries.filter((entry) => !contentIds.has(entry));
  for (let start = 0; start < unknown.length; start += chunk) {
    const some = unknown.slice(start, start + chunk);
    const tools = some.map(({ sent }) => sent);
    const ids = sendEach(tools, budget, (bytes) => core.contentIds(bytes));
    for (const [position, entry] of some.entries()) contentIds.set(entry, ids[position] as string);
  }
  return new Map(entries.map((entry) => [contentIds.get(entry) as string, entry]));
}

function namesInSeveralGroups(tools: ListedTool<unknown>[]): Set<unknown> {
  if (!tools.some(({ group }) => group)) return new Set();
  const lastGroups = new Map(tools.map(({ definition, group }) => [definition.name, group]));
  const shared = tools.filter(({ definition, group }) => lastGroups.get(definition.name) !== group);
  return new Set(shared.map(({ definition }) => definition.name));
}

/** Nothing if the host's `id` throws or gives something else than text. */
export function idOf<Tool>(tool: Tool, name: string, { id }: Callbacks<Tool>): string | undefined {
  const answer = id ? shielded(() => id(tool, name)) : name;
  return typeof answer === "string" ? answer : undefined;
}

/** The schema goes last: if it uses up the tool's budget, the other members have been sent already. */
function forCore(id: string, { name, title, description, inputSchema }: Definition, tokens?: number): object {
  const text = (value: unknown) => (typeof value === "string" ? clip(value) : undefined);
  const read = text(description);
  const unread = read ? (description as string).length - read.length : undefined;
  return { id: clip(id), name: text(name), title: text(title), description: read, unread, tokens, inputSchema };
}
