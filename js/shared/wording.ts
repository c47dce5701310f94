import type { TraceCall } from "toolsift";

const numbers = new Intl.NumberFormat("en");

/** A number with its thousands marked, the same in every locale. */
export function figure(number: number): string {
  return numbers.format(number);
}

/** "1 call", "1,200 calls". */
export function counted(number: number, noun: string, plural = `${noun}s`): string {
  return `${figure(number)} ${number === 1 ? noun : plural}`;
}

/** "300 B", "1.2 kB", "45 MB", or nothing if it is unknown. Sizes are recorded roughly, so two digits are enough. */
export function byteSize(bytes: number | undefined): string {
  if (bytes === undefined) return "";
  const rough = Number(bytes.toPrecision(2));
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, rough)) / 3));
  return `${figure(rough / 1000 ** power)} ${["B", "kB", "MB", "GB"][power]}`;
}

export function duration(milliseconds: number): string {
  if (milliseconds < 999.5) return `${Math.round(milliseconds)} ms`;
  if (milliseconds < 100_000) return `${(milliseconds / 1000).toFixed(1)} s`;
  if (milliseconds < 6_000_000) return `${Math.round(milliseconds / 60_000)} min`;
  return `${figure(Math.round(milliseconds / 3_600_000))} h`;
}

/** A share from 0 to 1, or nothing if it is unknown. Only none and all round to 0% and 100%. */
export function percent(share: number | undefined): string {
  if (share === undefined) return "";
  return `${Number.isInteger(share) ? 100 * share : Math.min(99, Math.max(1, Math.round(100 * share)))}%`;
}

/** Where a log has a call's text, as editors and terminals take it: "session.jsonl:42". */
export function placeOf({ file, line }: Pick<TraceCall, "file" | "line">): string | undefined {
  if (line === undefined) return undefined;
  return file === undefined || file === "-" ? `line ${line}` : `${file}:${line}`;
}

/** An error's message, without the library's prefix. */
export function messageOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).replace(/^toolsift: /, "");
}

/** A clause as a sentence of its own. */
export function sentence(clause: string): string {
  return clause.replace(/^./, (first) => first.toUpperCase()).replace(/[^.]$/, "$&.");
}

/** "2026-03-14 09:30:03 UTC", or nothing if the time is unknown. */
export function moment(milliseconds: number | undefined): string {
  const date = new Date(milliseconds ?? Number.NaN);
  return Number.isNaN(date.getTime()) ? "" : date.toISOString().replace(/T(.{8}).*/, " $1 UTC");
}

/** "a, b, c and 4 more". */
export function someOf(names: string[], limit: number): string {
  return names.slice(0, limit).join(", ") + (names.length > limit ? ` and ${figure(names.length - limit)} more` : "");
}
