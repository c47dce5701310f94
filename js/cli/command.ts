import { type ParseArgsConfig, parseArgs } from "node:util";
import { messageOf } from "../shared/wording.js";

/** One row of the command table. */
export interface Command {
  /** What it does, in one line. */
  summary: string;
  /** Its name and arguments. */
  usage: string;
  /** The rest of its `--help`. */
  help: string;
  /** Does the work, and gives the exit code. */
  run(args: string[]): Promise<number>;
}

/** As in diff: 1 means that the check found something, and 2 that it could not be done. */
export const EXIT = { ok: 0, findings: 1, trouble: 2 } as const;

/** An error that the user can fix. Only its message is printed, with control codes escaped. */
export class Failure extends Error {}

/** A `Failure` in the command line itself, which also prints the usage. */
export class UsageError extends Failure {}

type Options = NonNullable<ParseArgsConfig["options"]>;
type Parsed<Known extends Options> = ReturnType<typeof parseArgs<{ options: Known; allowPositionals: true }>>;

/** Reads a command's options and positional arguments. */
export function parse<const Known extends Options>(args: string[], options: Known): Parsed<Known> {
  try {
    const { tokens, ...parsed } = parseArgs({ args, options, allowPositionals: true, tokens: true });
    // Node would keep the last value, and drop the others in silence.
    const names = tokens.flatMap((token) => (token.kind === "option" && token.value !== undefined ? [token.name] : []));
    const repeated = names.find((name, at) => !options[name]?.multiple && names.indexOf(name) < at);
    if (repeated) throw new Error(`--${repeated} can be given only once`);
    return parsed;
  } catch (error) {
    // The rest of Node's message is advice on `--` that fits few mistakes.
    throw new UsageError(messageOf(error).split(/\.\s/)[0]);
  }
}

/** The value of an option that counts something. */
export function countOption(name: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new UsageError(`--${name} must be a whole number from 1, not "${text}"`);
  return Number(text);
}

/** Runs library code on the user's input, so that a refusal is a `Failure` that names its source. */
export async function blaming<Result>(source: string, work: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof TypeError || error instanceof RangeError) throw new Failure(`${source}: ${messageOf(error)}`);
    throw error;
  }
}
