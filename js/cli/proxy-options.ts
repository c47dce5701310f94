// What `proxy` and `tools` share.

import { readFileSync } from "node:fs";
import type { ProxyOptions, Source } from "../proxy/index.js";
import { UsageError } from "./command.js";
import { safe, warn } from "./terminal.js";

const MAX_WARNINGS = 100;
const list = { type: "string", multiple: true } as const;

export const SHARED_OPTIONS = {
  config: { type: "string", multiple: true },
  only: list,
  exclude: list,
  pin: list,
  wait: { type: "string" },
  cache: { type: "string" },
} as const;

export const SHARED_HELP = `  --only <pattern>     Serve only these tools. * stands for any text. Any pattern option may be repeated
  --exclude <pattern>  Leave out these tools, which then cannot be called
  --pin <pattern>      Keep these tools listed when --search hides the others
  --cache <folder>     Cache servers' lists and embeddings here (default: your cache folder)`;

interface SharedValues {
  only?: string[];
  exclude?: string[];
  pin?: string[];
  wait?: string;
  cache?: string;
}

/** The options, and the command line that follows `--`. */
export function splitAtCommand(args: string[]): [options: string[], command: string[]] {
  const end = args.indexOf("--");
  return end < 0 ? [args, []] : [args.slice(0, end), args.slice(end + 1)];
}

export function sourceOf(files: readonly string[], [command, ...args]: readonly string[]): Source {
  const [config] = files;
  if (files.length > 1) throw new UsageError("name one settings file, and put a server's command after --");
  if (config && command === undefined) return { config };
  if (command && config === undefined) return { command, args };
  throw new UsageError("name either a settings file, or a server's command after --");
}

export function patternsOf(given: readonly string[] | undefined): string[] | undefined {
  return given?.flatMap((text) => text.split(",")).map((pattern) => pattern.trim());
}

export function millisecondsOf(flag: string, seconds: string | undefined): number | undefined {
  if (seconds === undefined) return undefined;
  if (!/^\d+(\.\d+)?$/.test(seconds)) throw new UsageError(`${flag} must be a number of seconds, such as 30`);
  return Number(seconds) * 1000;
}

export function sharedOptionsOf({ only, exclude, pin, wait, cache }: SharedValues): ProxyOptions {
  const say = (message: string): void => warn(`toolsift: ${safe(message)}`);
  const warned = new Set<string>();
  return {
    version: JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8")).version,
    only: patternsOf(only),
    exclude: patternsOf(exclude),
    pin: patternsOf(pin),
    waitMs: millisecondsOf("--wait", wait),
    cache,
    warned,
    say,
    warn(message) {
      if (warned.has(message) || warned.size >= MAX_WARNINGS) return;
      warned.add(message);
      say(message);
    },
  };
}
