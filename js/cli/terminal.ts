/** Control codes, line breaks, and invisible marks such as bidi overrides. Scripts and emoji need the two joiners. */
const UNSAFE = /(?![\u200c\u200d])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;

const BATCH_CHARACTERS = 1 << 16;

/** Text from a file or an argument, with whatever could command a terminal written as `\uXXXX`. */
export function safe(text: string): string {
  const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(UNSAFE, (character) => character.split("").map(escaped).join(""));
}

/** Wraps text in a colour or a weight, if standard output shows them. */
export type Style = (text: string) => string;

function hasColour(): boolean {
  const { FORCE_COLOR, NO_COLOR, TERM } = process.env;
  if (FORCE_COLOR !== undefined) return !["0", "false"].includes(FORCE_COLOR);
  return Boolean(process.stdout.isTTY) && !NO_COLOR && TERM !== "dumb";
}

function style(on: number, off: number): Style {
  return hasColour() ? (text) => `\x1b[${on}m${text}\x1b[${off}m` : (text) => text;
}

export const bold: Style = style(1, 22);
export const dim: Style = style(2, 22);
export const red: Style = style(31, 39);
export const green: Style = style(32, 39);
export const yellow: Style = style(33, 39);
export const cyan: Style = style(36, 39);

/** Writes a line to standard output. */
export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** Writes a line to standard error. */
export function warn(text: string): void {
  process.stderr.write(`${text}\n`);
}

/** Writes any amount of text at its reader's pace, and stops if the reader leaves. */
async function printAll(parts: Iterable<string>): Promise<void> {
  const written = (text: string) => new Promise((resolve) => process.stdout.write(text, (error) => resolve(!error)));
  let batch = "";
  for (const part of parts) {
    batch += part;
    if (batch.length < BATCH_CHARACTERS) continue;
    if (!(await written(batch))) return;
    batch = "";
  }
  await written(batch);
}

/** `printAll`, with a line break after each part. */
export function printLines(lines: string[]): Promise<void> {
  return printAll(lines.map((line) => `${line}\n`));
}

/** Writes JSON with a line for each item of its outer lists, so that no one string has to hold it all. */
export function printJson(value: object): Promise<void> {
  // JSON reads `\uXXXX` back as the character, so `safe` changes no value.
  const json = (part: unknown) => safe(JSON.stringify(part));
  function* list(part: unknown, indent: string): Generator<string> {
    if (!Array.isArray(part) || part.length === 0) return yield json(part);
    for (const [position, item] of part.entries()) yield `${position === 0 ? "[" : ","}\n${indent}  ${json(item)}`;
    yield `\n${indent}]`;
  }
  function* document(): Generator<string> {
    if (Array.isArray(value)) {
      yield* list(value, "");
      return yield "\n";
    }
    yield "{";
    for (const [position, [name, member]] of Object.entries(value).entries()) {
      yield `${position === 0 ? "" : ","}\n  ${json(name)}: `;
      yield* list(member, "  ");
    }
    yield "\n}\n";
  }
  return printAll(document());
}
