import type { TraceCall } from "toolsift";
import { type Sides, splitAt, type Version, versionsOf } from "../shared/diff.js";
import { counted, moment } from "../shared/wording.js";
import { Failure, UsageError } from "./command.js";
import { HeapBudget } from "./heap.js";
import { nameOf } from "./input.js";
import { readInput, type TraceFile } from "./sources.js";
import { warn } from "./terminal.js";

/** What to call each side. */
export type Labels = Record<keyof Sides, string>;

interface LabelledSides extends Sides {
  labels: Labels;
}

/** What `diff` compares. */
export interface ChosenSides extends LabelledSides {
  /** How many calls were read and are on neither side. */
  leftOut: number;
  files: TraceFile[];
  isWhole: boolean;
  hasBadFile: boolean;
}

/** The options that split one set of files. */
interface Split {
  at?: string | undefined;
  "by-version"?: boolean | undefined;
  before?: string | undefined;
  after?: string | undefined;
}

const VERSIONS_SHOWN = 10;
/** RFC 3339, and as the reports print it. A time with no zone would split at another call on each machine. */
const TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|UTC|[+-]\d\d:?\d\d))?$/i;

/** Reads two paths, or splits what any number of them hold. */
export async function readSides(paths: string[], { at, before, after, ...split }: Split): Promise<ChosenSides> {
  const isByVersion = split["by-version"] || before !== undefined || after !== undefined;
  if (at === undefined && !isByVersion) return readTwo(paths);
  if (at !== undefined && isByVersion) throw new UsageError("split by time or by version, not by both");
  if (before === undefined ? after !== undefined : after === undefined || after === before) {
    throw new UsageError("--before and --after go together, and name two versions");
  }
  if (paths.length === 0) throw new UsageError("name the files or folders to split");
  const time = at === undefined ? undefined : parseTime(at);
  const { calls, files, isWhole, hasBadFile } = await readInput(paths);
  if (calls.length === 0) throw new Failure("there are no tool calls to compare");
  const sides = time === undefined ? byVersion(calls, before, after) : byTime(calls, time);
  const leftOut = calls.length - sides.before.length - sides.after.length;
  const lack = time === undefined ? "another version or none" : "no time";
  if (leftOut > 0) warn(`toolsift: left out ${counted(leftOut, "call")} with ${lack}`);
  return { ...sides, leftOut, files, isWhole, hasBadFile };
}

async function readTwo(paths: string[]): Promise<ChosenSides> {
  if (paths.length !== 2) {
    throw new UsageError("name two files or folders, before and after, or split with --at or --by-version");
  }
  if (paths.every((path) => path === "-")) throw new UsageError("standard input can be only one side");
  const heap = new HeapBudget();
  const read = async (path: string) => {
    const input = await readInput([path], heap);
    if (input.calls.length === 0) throw new Failure(`${nameOf(path)}: there are no tool calls to compare`);
    return { ...input, label: nameOf(path) };
  };
  const [before, after] = [await read(paths[0] as string), await read(paths[1] as string)];
  const labels = { before: before.label, after: after.label };
  const files = [...before.files, ...after.files];
  const [isWhole, hasBadFile] = [before.isWhole && after.isWhole, before.hasBadFile || after.hasBadFile];
  return { before: before.calls, after: after.calls, labels, leftOut: 0, files, isWhole, hasBadFile };
}

function parseTime(text: string): number {
  const [, day, clock = "00:00", zone = "Z"] = TIME.exec(text.trim()) ?? [];
  const time = Date.parse(`${day}T${clock}${zone.replace(/UTC|z/i, "Z")}`);
  // Date.parse takes 30 February for a day in March.
  if (day && !Number.isNaN(time) && moment(Date.parse(day)).startsWith(day)) return time;
  throw new UsageError(`--at must be a day, or a time with its zone such as 2026-03-14T09:30Z, not "${text}"`);
}

function byTime(calls: TraceCall[], time: number): LabelledSides {
  const sides = splitAt(calls, time);
  if (sides.before.length > 0 && sides.after.length > 0) {
    return { ...sides, labels: { before: `until ${moment(time)}`, after: `from ${moment(time)}` } };
  }
  const times = Float64Array.from([...sides.before, ...sides.after], (call) => call.time ?? 0).sort();
  if (times.length === 0)
    throw new Failure("the calls have no times, so --at cannot split them. Name two files or folders instead");
  const empty = sides.before.length === 0 ? "before" : "after";
  throw new Failure(
    `no call is ${empty} ${moment(time)}: they run from ${moment(times[0])} to ${moment(times.at(-1))}`,
  );
}

function byVersion(calls: TraceCall[], ...names: (string | undefined)[]): LabelledSides {
  const versions = versionsOf(calls);
  if (versions.length === 0) {
    throw new Failure("no call has a service.version. Set it on your tracer's resource, or split with --at");
  }
  const listed = versions.slice(-VERSIONS_SHOWN).map((it) => `${it.name} (${counted(it.calls.length, "call")})`);
  const known = `${versions.length > VERSIONS_SHOWN ? "…, " : ""}${listed.join(", ")}`;
  if (versions.length === 1)
    throw new Failure(`there is only one version: ${known}. Add traces of another, or split with --at`);
  const [before, after] = names.map((name, place) => {
    if (name === undefined && versions.length > 2) {
      throw new Failure(`choose two versions with --before and --after: ${known}`);
    }
    const version = name === undefined ? versions[place] : versions.find((it) => it.name === name);
    if (!version) throw new Failure(`no call has the version "${name}". There are ${known}`);
    return version;
  }) as [Version, Version];
  const labels = { before: `version ${before.name}`, after: `version ${after.name}` };
  return { before: before.calls, after: after.calls, labels };
}
