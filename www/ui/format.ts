const numbers = new Intl.NumberFormat("en");

export function integer(value: number): string {
  return numbers.format(value);
}

/** "1 call", "2,000 calls". */
export function count(value: number, noun: string): string {
  return `${integer(value)} ${noun}${value === 1 ? "" : "s"}`;
}

export function score(value: number): string {
  return value.toFixed(2);
}

export function duration(milliseconds: number): string {
  if (milliseconds < 999.5) return `${Math.round(milliseconds)} ms`;
  if (milliseconds < 100_000) return `${(milliseconds / 1000).toFixed(1)} s`;
  if (milliseconds < 6_000_000) return `${Math.round(milliseconds / 60_000)} min`;
  return `${integer(Math.round(milliseconds / 3_600_000))} h`;
}

/** "retry_loop" as "Retry loop". */
export function words(identifier: string): string {
  return identifier.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());
}

/** Why something failed, as a sentence for the page. */
export function reasonOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message.replace(/^toolsift: /, "").replace(/[^.]$/, "$&.");
}
