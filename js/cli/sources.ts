import { basename } from "node:path";
import type { TraceCall, Traces } from "toolsift";
import { type FileTraces, isNoLog, readerOfFile, readTraceFile } from "../shared/files.js";
import { inNamedOrder } from "../shared/log-names.js";
import { counted, figure } from "../shared/wording.js";
import type { CallStore } from "../traces/store.js";
import { Failure } from "./command.js";
import { filesUnder, identityOf, isFolder, mayBeLog } from "./folders.js";
import { HeapBudget, HeapFull, keepYoungGenerationSmall } from "./heap.js";
import { nameOf, openInput } from "./input.js";
import { createProgress } from "./progress.js";
import { safe, warn } from "./terminal.js";

/** An export or a log, with the path that it came from. */
export interface TraceFile extends Traces {
  file: string;
}

/** What one path on the command line gave. */
export interface Source {
  path: string;
  files: TraceFile[];
  /** For a folder, how many of its files were no logs. */
  passedOver?: number;
}

/** All that the command line named. */
export interface Input {
  sources: Source[];
  files: TraceFile[];
  calls: TraceCall[];
  /** Whether every part of every log could be read. */
  isWhole: boolean;
  /** Whether a file that was named is damaged or in no known format. */
  hasBadFile: boolean;
}

const IN_A_DATABASE = "OpenCode's database is not read. Save a session with `opencode export <id> > session.json`.";
const PLACES_SHOWN = 5;
/** Of the files in folders, so many get warnings. */
const FILES_WARNED_OF = 10;

/**
 * Reads files, folders and standard input, and says on standard error what was wrong with them.
 * With a store, the calls go there, and only those that it gives back are here.
 */
export async function readInput(
  paths: string[],
  heap = new HeapBudget(),
  store?: CallStore,
  open = openInput,
): Promise<Input> {
  keepYoungGenerationSmall();
  const reading = new Reading(heap, store, open);
  const sources: Source[] = [];
  for (const path of new Set(inNamedOrder(paths))) {
    sources.push((await isFolder(path)) ? await reading.folder(path) : await reading.file(path));
  }
  const files = sources.flatMap((source) => source.files);
  const { isWhole, hasBadFile } = reading;
  return { sources, files, calls: files.flatMap((file) => file.calls), isWhole, hasBadFile };
}

class Reading {
  isWhole = true;
  hasBadFile = false;
  readonly #read = new Set<string>();
  readonly #heap: HeapBudget;
  readonly #store: CallStore | undefined;
  readonly #open: typeof openInput;
  #faultyFiles = 0;

  constructor(heap: HeapBudget, store: CallStore | undefined, open: typeof openInput) {
    this.#open = open;
    this.#store = store;
    this.#heap = heap;
  }

  async file(path: string): Promise<Source> {
    const traces = await this.#traces(path);
    if (!traces) return { path, files: [] };
    const { damage, problem, calls } = traces;
    if (damage && calls.length === 0) throw new Failure(`${nameOf(path)}: ${damage.message}`);
    this.isWhole &&= !damage && traces.skipped.count === 0;
    this.hasBadFile ||= damage?.isCut === false || problem?.kind === "unknown_format";
    tell([...faultsOf(path, traces), ...adviceOn(path, traces)]);
    return { path, files: [asFile(path, traces)] };
  }

  async folder(path: string): Promise<Source> {
    const files: TraceFile[] = [];
    let passedOver = 0;
    for await (const file of filesUnder(path, ({ message }) => this.#noteFaults([message]))) {
      const traces = (await mayBeLog(file)) ? await this.#tracesInFolder(file) : "no log";
      if (basename(file) === "opencode.db") tell([`${file}: ${IN_A_DATABASE}`]);
      if (traces === "no log") passedOver++;
      else if (traces) files.push(asFile(file, traces));
    }
    if (this.#faultyFiles > FILES_WARNED_OF) {
      tell([`${path}: parts of ${counted(this.#faultyFiles - FILES_WARNED_OF, "more file")} could not be read`]);
    }
    this.#faultyFiles = 0;
    const furthest = files.find((file) => file.calls.length > 0) ?? files[0];
    if (!furthest) tell([`${path}: no trace export or log is among the ${counted(passedOver, "file")} here`]);
    else if (files.every((file) => file.problem)) tell(adviceOn(furthest.file, furthest));
    return { path, files, passedOver };
  }

  async #tracesInFolder(path: string): Promise<FileTraces | "no log" | undefined> {
    const traces = await this.#traces(path).catch((error) => {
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

  /** Nothing for a file that was read under another name. */
  async #traces(path: string): Promise<FileTraces | undefined> {
    const identity = await identityOf(path);
    if (this.#read.has(identity)) return undefined;
    this.#read.add(identity);
    const progress = createProgress(nameOf(path));
    const meter = this.#heap.meter();
    const reader = this.#store?.open(path) ?? readerOfFile(this.#read.size - 1);
    const reading = readTraceFile(path, this.#open(path, progress.read), meter, reader);
    const traces = await reading.finally(progress.clear);
    meter(traces.calls);
    return traces;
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
