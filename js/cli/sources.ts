import { basename } from "node:path";
import type { TraceCall, Traces } from "toolsift";
import { type FileTraces, isNoLog, nameFile, readerOfFile, readTraceFile } from "../shared/files.js";
import { isJsonByName } from "../shared/log-names.js";
import { counted, figure, someOf } from "../shared/wording.js";
import type { CallStore, SerializedTraces } from "../traces/store.js";
import { Failure } from "./command.js";
import { sizeOf } from "./folders.js";
import { HeapBudget, HeapFull, keepYoungGenerationSmall } from "./heap.js";
import { identicalAmong } from "./identical.js";
import { nameOf, openInput } from "./input.js";
import { type Listing, list } from "./listing.js";
import { createProgress } from "./progress.js";
import { type NumberedFile, ReadAhead } from "./read-ahead.js";
import { safe, warn } from "./terminal.js";

/** An export or a log, with the path that it came from. */
export interface TraceFile extends Traces {
  file: string;
}

/** What one path on the command line gave. */
export interface Source {
  path: string;
  files: TraceFile[];
  /** For a folder, how many of its files are not logs. */
  passedOver?: number;
  /** Those of them that are named as JSON, and so may be logs in an unknown shape. The largest is first. */
  ignoredJson?: string[];
}

/** All that the command line named. */
export interface Input {
  sources: Source[];
  files: TraceFile[];
  calls: TraceCall[];
  /** Groups of files that have the same bytes, and whose calls were all counted. */
  identicalFiles: string[][];
  /** Whether every part of every log could be read. */
  isWhole: boolean;
  /** Whether a file that was named is damaged or in no known format. */
  hasBadFile: boolean;
}

const IN_A_DATABASE = "OpenCode's database is not read. Save a session with `opencode export <id> > session.json`.";
const SEE_FORMATS = "`toolsift analyze --help` lists the formats.";
const PLACES_SHOWN = 5;
const NAMES_SHOWN = 3;
/** The most files of one folder that get a warning each. */
const FILES_WARNED_OF = 10;

/**
 * Reads files, folders and standard input, and says on standard error what was wrong with them.
 * With a store, the calls go into it, and the result may hold only the first call of each file.
 */
export async function readInput(
  paths: string[],
  heap = new HeapBudget(),
  store?: CallStore,
  open = openInput,
): Promise<Input> {
  keepYoungGenerationSmall();
  const listings = list(paths);
  const ahead = new ReadAhead(listings.flatMap((listing) => listing.files));
  const reading = new Reading(heap, store, open, ahead);
  const sources: Source[] = [];
  try {
    for (const listing of listings)
      sources.push(await (listing.isFolder ? reading.folder(listing) : reading.file(listing)));
  } finally {
    ahead.close();
  }
  const files = sources.flatMap((source) => source.files);
  // The analysis drops the copies of a call that has an id. Without ids, a copy looks like a run that went the same way.
  const withoutIds = files.filter(({ calls: [first] }) => first && !first.spanId);
  const identicalFiles = await identicalAmong(withoutIds.map(({ file }) => file));
  tell(notesOnIdentical(identicalFiles));
  const { isWhole, hasBadFile } = reading;
  return { sources, files, calls: files.flatMap((file) => file.calls), identicalFiles, isWhole, hasBadFile };
}

class Reading {
  isWhole = true;
  hasBadFile = false;
  readonly #heap: HeapBudget;
  readonly #store: CallStore | undefined;
  readonly #open: typeof openInput;
  readonly #ahead: ReadAhead;
  #faultyFiles = 0;

  constructor(heap: HeapBudget, store: CallStore | undefined, open: typeof openInput, ahead: ReadAhead) {
    this.#ahead = ahead;
    this.#open = open;
    this.#store = store;
    this.#heap = heap;
  }

  async file({ path, files: [file] }: Listing): Promise<Source> {
    if (!file) return { path, files: [] };
    const traces = await this.#traces(file);
    const { damage, problem, calls } = traces;
    if (damage && calls.length === 0) throw new Failure(`${nameOf(path)}: ${damage.message}`);
    this.isWhole &&= !damage && traces.skipped.count === 0;
    this.hasBadFile ||= damage?.isCut === false || problem?.kind === "unknown_format";
    tell([...faultsOf(path, traces), ...adviceOn(path, traces)]);
    return { path, files: [asFile(path, traces)] };
  }

  async folder({ path, files: listed, others, faults }: Listing): Promise<Source> {
    for (const fault of faults) this.#noteFaults([fault]);
    tell(others.filter((file) => basename(file) === "opencode.db").map((file) => `${file}: ${IN_A_DATABASE}`));
    const files: TraceFile[] = [];
    const unknown: string[] = [];
    for (const file of listed) {
      const traces = await this.#tracesInFolder(file);
      if (traces === "no log") unknown.push(file.path);
      else if (traces) files.push(asFile(file.path, traces));
    }
    if (this.#faultyFiles > FILES_WARNED_OF) {
      tell([`${path}: parts of ${counted(this.#faultyFiles - FILES_WARNED_OF, "more file")} could not be read`]);
    }
    this.#faultyFiles = 0;
    const [passedOver, ignoredJson] = [others.length + unknown.length, jsonAmong(unknown)];
    const best = files.find((file) => file.calls.length > 0) ?? files[0];
    if (!best) tell([`${path}: found no log or trace export among ${counted(passedOver, "file")}. ${SEE_FORMATS}`]);
    else if (files.every((file) => file.problem)) tell(adviceOn(best.file, best));
    tell(notesOnIgnored(ignoredJson));
    return { path, files, passedOver, ignoredJson };
  }

  async #tracesInFolder(file: NumberedFile): Promise<FileTraces | "no log" | undefined> {
    const { path } = file;
    const traces = await this.#traces(file).catch((error) => {
      if (!(error instanceof Failure) || error instanceof HeapFull) throw error;
      this.#noteFaults([error.message]);
      return undefined;
    });
    if (!traces) return undefined;
    if (isNoLog(traces)) return "no log";
    const { format } = traces;
    this.#noteFaults([...faultsOf(path, traces), ...(format === "unknown" ? adviceOn(path, traces) : [])]);
    return format === "unknown" ? undefined : traces;
  }

  async #traces(file: NumberedFile): Promise<FileTraces> {
    const meter = this.#heap.meter();
    const fromThread = await this.#ahead.take(file);
    const traces = fromThread ? this.#adopt(file.path, fromThread) : await this.#read(file, meter);
    meter(traces.calls);
    return traces;
  }

  #read({ path, number }: NumberedFile, meter: (calls: readonly TraceCall[]) => void): Promise<FileTraces> {
    const progress = createProgress(nameOf(path));
    const reader = this.#store?.open(path, number) ?? readerOfFile(number);
    return readTraceFile(path, this.#open(path, progress.read), meter, reader).finally(progress.clear);
  }

  #adopt(path: string, { batches, summary }: SerializedTraces): FileTraces {
    const calls = this.#store?.add(path, batches) ?? batches.flatMap((batch): TraceCall[] => JSON.parse(batch));
    nameFile(calls, path);
    return { calls, ...summary };
  }

  #noteFaults(faults: string[]): void {
    if (faults.length === 0) return;
    this.isWhole = false;
    if (++this.#faultyFiles <= FILES_WARNED_OF) tell(faults);
  }
}

function asFile(file: string, { damage: _, ...traces }: FileTraces): TraceFile {
  return { file, ...traces };
}

function tell(notes: string[]): void {
  for (const note of notes) warn(`toolsift: ${safe(note)}`);
}

/** A log is usually larger than the settings beside it, so the largest files are named first. */
function jsonAmong(paths: string[]): string[] {
  const sized = paths.filter(isJsonByName).map((path) => ({ path, size: sizeOf(path) }));
  return sized.sort((a, b) => b.size - a.size).flatMap(({ path, size }) => (size > 0 ? [path] : []));
}

function notesOnIgnored(paths: string[]): string[] {
  if (paths.length === 0) return [];
  const ignored = `ignored ${counted(paths.length, "JSON file")} in no known format: ${someOf(paths, NAMES_SHOWN)}.`;
  return [`${ignored} To learn why a file is not read, run \`toolsift analyze\` on that file alone.`];
}

function notesOnIdentical(groups: string[][]): string[] {
  const notes = groups.slice(0, NAMES_SHOWN).map((paths) => `identical files: ${someOf(paths, NAMES_SHOWN)}`);
  if (groups.length > notes.length) notes.push(`and ${counted(groups.length - notes.length, "more such group")}`);
  const advice = "each identical file was counted. Leave out any that is a copy: it repeats calls, and can make loops.";
  return notes.length > 0 ? [...notes, advice] : [];
}

/** The parts of a file that could not be read. */
function faultsOf(path: string, { damage, format, skipped }: FileTraces): string[] {
  const name = nameOf(path);
  const notes = damage ? [`${name}: ${damage.message}; only what comes before is read`] : [];
  // In an unknown format every part is skipped, and the places would only hide the cause.
  if (format === "unknown") return notes;
  const shown = skipped.places.slice(0, PLACES_SHOWN);
  notes.push(...shown.map(({ line, column, reason }) => `${name}:${line}:${column}: skipped: ${reason}`));
  if (skipped.count > shown.length) notes.push(`${name}: skipped ${figure(skipped.count - shown.length)} more`);
  return notes;
}

function adviceOn(path: string, { problem, calls }: Traces): string[] {
  // Such times could also be milliseconds since a process started, so they are not converted.
  const { time = 0 } = calls[0] ?? {};
  const inSeconds = time > 1e9 && time < 4e9;
  const advice = [
    problem?.message,
    inSeconds && "the times fall in 1970. They are read as milliseconds: multiply seconds by 1000.",
  ];
  return advice.flatMap((text) => (text ? [`${nameOf(path)}: ${text}`] : []));
}
