import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import type { OnError, ToolList } from "toolsift";
import { FileFault, isObject, parseJson, readTextFile } from "../shared/files.js";
import { GzipFault } from "../shared/gzip.js";
import { parseToolList } from "../shared/tool-list.js";
import { messageOf } from "../shared/wording.js";
import { Failure } from "./command.js";
import { safe, warn } from "./terminal.js";

/** Called with the number of bytes read so far, and the file's size if that is known. */
export type OnRead = (bytes: number, size: number | undefined) => void;

const PIECE_BYTES = 1 << 18;
/** Buffers are used again, because V8 lets 64 MB of dead ones pile up on each thread. */
const idleBuffers: Uint8Array[] = [];

const CAUSES: Record<string, string> = {
  ENOENT: "no such file",
  ENOTDIR: "no such file",
  EACCES: "permission denied",
  EISDIR: "this is a directory; name a file in it",
};

/** What to call an input in a message. */
export function nameOf(path: string): string {
  return path === "-" ? "standard input" : path;
}

/** An error of the file system, in the user's words. */
export function unreadable(path: string, error: unknown): Failure {
  return new Failure(`${nameOf(path)}: ${CAUSES[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error)}`);
}

/** The bytes of a file, or of standard input for `-`. Copy a piece to keep it. */
export async function* openInput(path: string, onRead?: OnRead): AsyncGenerator<Uint8Array> {
  let file: number | undefined;
  try {
    file = path === "-" ? undefined : openSync(path, "r");
    const size = (file !== undefined && fstatSync(file).size) || undefined;
    let bytes = 0;
    for await (const piece of file === undefined ? process.stdin : piecesOf(file)) {
      bytes += piece.length;
      onRead?.(bytes, size);
      yield piece;
    }
  } catch (error) {
    throw unreadable(path, error);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** Reads synchronously, because opening a stream takes longer than analyzing a small file. */
function* piecesOf(file: number): Generator<Uint8Array> {
  const buffer = idleBuffers.pop() ?? new Uint8Array(PIECE_BYTES);
  for (let size = readSync(file, buffer); size > 0; size = readSync(file, buffer)) yield buffer.subarray(0, size);
  idleBuffers.push(buffer);
}

/** Parses a file's text, and adds the file's name to any error in its content. */
export async function parseFile<Result>(path: string, parse: (text: string) => Result): Promise<Result> {
  try {
    return parse(await readTextFile(openInput(path)));
  } catch (error) {
    if (!(error instanceof FileFault || error instanceof GzipFault)) throw error;
    const line = error instanceof FileFault && error.line ? `:${error.line}` : "";
    throw new Failure(`${nameOf(path)}${line}: ${error.message}`);
  }
}

/** The object in a JSON file. */
export async function readObject(path: string): Promise<Record<string, unknown>> {
  const value = await parseFile(path, parseJson);
  if (!isObject(value)) throw new Failure(`${nameOf(path)}: the file must hold a JSON object`);
  return value;
}

/** The tools in a JSON file. */
export async function readToolFile(path: string): Promise<ToolList<object>> {
  const { tools, warning } = await parseFile(path, parseToolList);
  if (warning) warn(`toolsift: ${safe(nameOf(path))} ${warning}`);
  return tools;
}

/** Prints an error that the library recovered from, as a warning. */
export const warnOfError: OnError = (error) => warn(`toolsift: ${safe(messageOf(error))}`);
